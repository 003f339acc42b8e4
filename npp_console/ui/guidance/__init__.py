"""The panels for procedures, safety functions, alarms, the event log and the plant mimic."""

from typing import TYPE_CHECKING

from npp_console.ui.actions import Action
from npp_console.ui.guidance.alarms import AlarmPanel
from npp_console.ui.guidance.log import LogPanel
from npp_console.ui.guidance.mimic import MimicPanel
from npp_console.ui.guidance.procedures import ProcedurePanel
from npp_console.ui.guidance.safety import SafetyPanel

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow

_MENU = "&Operate"


def install(window: MainWindow) -> None:
    view = window.view
    procedures, alarms = ProcedurePanel(view), AlarmPanel(view)
    window.add_panel("procedure", "Procedure", procedures, "right", "Ctrl+5")
    window.add_panel("safety", "Safety functions", SafetyPanel(view), "upper right", "Ctrl+6")
    window.add_panel("alarms", "Alarms", alarms, "bottom", "Ctrl+7")
    window.add_panel("log", "Event log", LogPanel(view), "bottom", "Ctrl+8")
    window.add_panel("mimic", "Plant", MimicPanel(view), "centre", "Ctrl+9")

    def guided() -> bool:
        return view.history is not None and view.history.handbook is not None

    def find_procedure() -> None:
        window.show_panel("procedure")
        procedures.search.setFocus()

    window.add_actions(
        Action(_MENU, "&Acknowledge alarms", alarms.acknowledge, "A", guided),
        Action(_MENU, "&Reset cleared alarms", alarms.reset, "Shift+A", guided),
        Action(_MENU, "Alarm &sound", alarms.sound.toggle, checked=alarms.sound.isChecked),
        Action(_MENU, "Start, or step &done", procedures.go_on, "F2", guided, starts_group=True),
        Action(_MENU, "Response &not obtained", procedures.not_obtained, "F3", guided),
        Action(_MENU, "&Find a procedure", find_procedure, "F4", guided),
    )
