"""The row of cards across the top of the window."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout

from npp_console.ui.banner.cards import Card, CardWidget
from npp_console.ui.banner.wording import BannerWording
from npp_console.ui.moment import flags_now
from npp_console.ui.panel import Panel
from npp_console.ui.view_model import ViewModel

_NOTHING_OPEN = Card(
    "", "No run yet", ("Choose a sample, or drop a recording or a scenario here.",)
)
_SHARE_OF_WINDOW = 0.115
_LEAST_LINES, _MOST_LINES = 6.3, 9.0


class Banner(Panel):
    interval = 0.15
    panel_requested = Signal(str)

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.action, self.safety = CardWidget(prominence=1), CardWidget(prominence=0.8)
        self.diagnosis, self.sensors = CardWidget(prominence=0.8), CardWidget(prominence=0.8)
        self._procedure: str | None = None
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(6)
        for card, width in (
            (self.action, 46),
            (self.safety, 35),
            (self.diagnosis, 33),
            (self.sensors, 22),
        ):
            row.addWidget(card, width)
        for card in (self.safety, self.diagnosis, self.sensors):
            card.hide()
        self._invite()
        view.appearance_changed.connect(self._invite)
        self.action.clicked.connect(self._open_procedure)
        self.safety.clicked.connect(lambda: self.panel_requested.emit("safety"))
        self.diagnosis.clicked.connect(lambda: self.panel_requested.emit("why"))
        self.sensors.clicked.connect(self._trend_flagged)

    def fit(self, window_height: int) -> None:
        line = self.fontMetrics().height()
        wanted = max(_SHARE_OF_WINDOW * window_height, _LEAST_LINES * line)
        self.setFixedHeight(round(min(wanted, _MOST_LINES * line)))

    def redraw(self) -> None:
        assert self.view.history
        wording, theme = BannerWording(self.view, self.view.history), self.view.theme
        self._procedure = wording.procedure()
        self.action.show_card(wording.action(), theme)
        self.safety.show_card(wording.safety(), theme)
        self.diagnosis.show_card(wording.diagnosis(), theme)
        self.sensors.show_card(wording.sensors(), theme)

    def _invite(self) -> None:
        if not self.view.ready:
            self.action.show_card(_NOTHING_OPEN, self.view.theme)

    def _open_procedure(self) -> None:
        if self._procedure:
            self.view.show_procedure(self._procedure)

    def _trend_flagged(self) -> None:
        self.panel_requested.emit("sensors")
        if flags := flags_now(self.view):
            self.view.trend(*(flag.tag for flag in flags))
