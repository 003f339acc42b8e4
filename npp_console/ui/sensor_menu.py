"""What a user can do to one sensor, wherever it is shown."""

from functools import partial

from PySide6.QtWidgets import QMenu

from npp_console.session.commands import Overrule, RepairSensor
from npp_console.ui.dialogs.instruments import FaultDialog, faults_allowed
from npp_console.ui.moment import overrules_now
from npp_console.ui.view_model import ViewModel


def add_sensor_items(menu: QMenu, view: ViewModel, tag: str) -> None:
    model = view.history.model if view.history else None
    if view.advised and model and tag in model.tags:
        menu.addSeparator()
        current = overrules_now(view).get(tag, "model")
        for text, command in (
            ("Let the model judge it", Overrule(tag=tag, verdict="model")),
            ("Call it failed, and use the estimate", Overrule(tag=tag, verdict="failed")),
            ("Call it sound, and use the reading", Overrule(tag=tag, verdict="sound")),
        ):
            item = menu.addAction(text, partial(view.send, command))
            item.setCheckable(True)
            item.setChecked(command.verdict == current)
    if faults_allowed(view) and view.plant and tag in view.plant.sensor_by_tag:
        menu.addSeparator()
        menu.addAction("Make it fail…", lambda: FaultDialog(view, menu.parentWidget(), tag).open())
        menu.addAction("Repair it", partial(view.send, RepairSensor(tag=tag)))
    view.sensor_menu_opening.emit(menu, tag)
