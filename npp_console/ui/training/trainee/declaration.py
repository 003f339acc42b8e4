"""Where a trainee says what they make of the plant."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.session.commands import Declare
from npp_console.session.history import History
from npp_console.session.wording import event_name
from npp_console.ui.dialogs.forms import choice_box, fill_choices
from npp_console.ui.panel import Panel
from npp_console.ui.training.parts.layouts import column, push_button
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import plain_label, plain_tip

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def standing_declaration(history: History) -> Declare:
    commands = (entry.command for entry in reversed(history.journal))
    return next((command for command in commands if isinstance(command, Declare)), Declare())


class DeclarationPanel(Panel):
    """Nothing counts until the button is pressed, so browsing the lists makes no wrong call."""

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        history, plant = view.history, view.plant
        assert history and plant
        self._plant, self._standing = plant, Declare()
        self.is_changed = False
        """There are choices here that have not been declared."""
        ids = [NORMAL, *sorted(plant.event_by_id, key=lambda id: event_name(plant, id)), UNKNOWN]
        self.event_box = choice_box([("No event named yet", None)])
        for id in ids:
            self.event_box.addItem(event_name(plant, id), id)
        self.location = choice_box(())
        procedures = history.handbook.procedures.values() if history.handbook else ()
        self.procedure = choice_box([("No procedure named yet", None)])
        for procedure in procedures:
            self.procedure.addItem(f"{procedure.id}  {procedure.title}", procedure.id)
        self.search = QLineEdit(
            placeholderText="Find a sensor to distrust", clearButtonEnabled=True
        )
        self.sensors = QListWidget()
        self._items = {sensor.tag: self._item(sensor.tag, sensor.name) for sensor in plant.sensors}
        self.status = plain_label(role="muted", wrap=True)
        self.declare = push_button("Declare", self._declare, primary=True)
        self._arrange()
        self.event_box.currentIndexChanged.connect(self._list_locations)
        for box in (self.event_box, self.location, self.procedure):
            box.currentIndexChanged.connect(self._show_status)
        self.sensors.itemChanged.connect(self._show_status)
        self.search.textChanged.connect(self._filter)
        self._list_locations()
        self.follow_journal()

    @property
    def draft(self) -> Declare:
        return Declare(
            event=self.event_box.currentData(),
            location=self.location.currentData(),
            procedure=self.procedure.currentData(),
            distrusted=tuple(tag for tag in self._items if self.distrusts(tag)),
        )

    @property
    def lacks_location(self) -> bool:
        return self.location.count() > 1 and self.location.currentData() is None

    def distrusts(self, tag: str) -> bool:
        return self._items[tag].checkState() == _TICKED

    def set_distrust(self, tag: str, distrusted: bool) -> None:
        self._items[tag].setCheckState(_TICKED if distrusted else _UNTICKED)

    def scroll_to(self, tag: str) -> None:
        self.search.clear()
        self.sensors.setCurrentItem(self._items[tag])

    def follow_journal(self) -> None:
        """A resumed drill or a backtrack changes what stands."""
        assert self.view.history
        standing = standing_declaration(self.view.history)
        if standing != self._standing:
            self._standing = standing
            for box, value in (
                (self.event_box, standing.event),
                (self.location, standing.location),
                (self.procedure, standing.procedure),
            ):
                box.setCurrentIndex(max(box.findData(value), 0))
            for tag in self._items:
                self.set_distrust(tag, tag in standing.distrusted)
            self._show_status()

    def _item(self, tag: str, name: str) -> QListWidgetItem:
        item = QListWidgetItem(f"{tag}  {name}", self.sensors)
        item.setToolTip(plain_tip(name))
        item.setCheckState(_UNTICKED)
        return item

    def _arrange(self) -> None:
        self.sensors.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sensors.setMinimumHeight(40)
        self.sensors.setUniformItemSizes(True)
        self.sensors.setSpacing(2)
        for box, name in (self.event_box, "Event"), (self.procedure, "Procedure"):
            box.setAccessibleName(name)
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
        self.location.setAccessibleName("Location")
        self.setLayout(
            column(
                self.event_box,
                self.location,
                self.procedure,
                self.search,
                self.sensors,
                self.status,
                self.declare,
                grow=self.sensors,
                margin=6,
            )
        )

    def _list_locations(self) -> None:
        event = self._plant.event_by_id.get(self.event_box.currentData())
        places = event.locations if event else ()
        choices = [(f"Location {place}", place) for place in places]
        fill_choices(self.location, [("No location named yet", None), *choices])
        self.location.setVisible(bool(places))
        self._show_status()

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        for item in self._items.values():
            item.setHidden(not all(word in item.text().casefold() for word in words))

    def _show_status(self) -> None:
        draft = self.draft
        self.is_changed = draft != self._standing
        distrust = f"Distrusted: {', '.join(draft.distrusted)}. " if draft.distrusted else ""
        if self.is_changed:
            state = "It counts once you press Declare."
        else:
            state = "Choose, then press Declare." if draft == Declare() else "✓ Declared."
        unplaced = " It needs a location too." if self.lacks_location else ""
        self.status.setText(distrust + state + unplaced)
        self.declare.setEnabled(self.is_changed)
        self.view.mark_dirty()

    def _declare(self) -> None:
        self.view.send(self.draft)
