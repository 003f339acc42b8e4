"""What a trainee is told about a drill. Nothing here gives its answer away."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from npp_console.drills.attempt import Assignment
from npp_console.drills.drill import AdviserMode, Drill
from npp_console.drills.score import RULES
from npp_console.ui.theme import Theme
from npp_console.ui.training.parts.layouts import column, push_button, row
from npp_console.ui.training.parts.page import Page, PageView
from npp_console.ui.widgets import clock, resize_within_screen

# A trainee who knew that the adviser was wrong would learn nothing from it.
ADVISER_AS_TOLD: dict[AdviserMode, str] = {
    "on": "on",
    "wrong": "on",
    "off": "off",
    "after_commit": "shown after you declare",
}
_WATCHING = "Watch the alarms, the trends and the Plant tab. Procedures are on the right."
_ACTING = "Act in the Controls tab, or click equipment in the Plant tab or a link in a procedure."
_DECLARING = "Say what you find in the Declare tab: the event, the procedure, any failed sensor."
_PACING = "Space pauses, and ] runs faster. Finish once the plant is as you want it."


def minutes(drill: Drill) -> str:
    return f"{math.ceil(drill.length / 60)} min"


def briefing_page(assignment: Assignment, theme: Theme, hints: Sequence[str] = ()) -> Page:
    drill, page = assignment.drill, Page(theme)
    page.title(drill.title)
    facts = [drill.level.capitalize(), minutes(drill)]
    facts.append("Simulator" if drill.scenario else "Recording: diagnosis only")
    page.note(" · ".join([*facts, f"Adviser {ADVISER_AS_TOLD[assignment.adviser]}"]))
    page.heading("Briefing")
    page.prose(drill.briefing)
    limit = f"Declare what is wrong within {clock(drill.answer.within)} of its start"
    limit += ", or of taking the watch if that is later." if drill.start else "."
    how = (_WATCHING, *([_ACTING] if drill.scenario else []), _DECLARING, _PACING)
    for heading, items in (
        ("Objectives", drill.objectives),
        ("Hints that you took", hints),
        ("How to play", how),
        ("How it is scored", (limit, *RULES)),
    ):
        if items:
            page.heading(heading)
            page.bullets(items)
    return page


class BriefingDialog(QDialog):
    """The briefing again, beside a drill that is under way."""

    def __init__(self, parent: QWidget, page: Page) -> None:
        super().__init__(parent)
        self.setWindowTitle("Briefing")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page = PageView()
        self.page.show_page(page)
        self.setLayout(column(self.page, row(None, push_button("Close", self.close)), margin=8))
        resize_within_screen(self, 620, 560)
