"""The score, line by line, with what really happened."""

from itertools import groupby
from operator import attrgetter

from npp_console.drills.debrief import Debrief
from npp_console.drills.score import RULES, Score, ScoreLine
from npp_console.ui.panel import Panel
from npp_console.ui.theme import Theme
from npp_console.ui.training.parts.layouts import row
from npp_console.ui.training.parts.page import Page, PageView
from npp_console.ui.units import MISSING
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import clock


def result_words(score: Score) -> str:
    return "✓ Passed" if score.passed else "✗ Not passed"


def result_ink(score: Score, theme: Theme) -> str:
    return theme.good.ink if score.passed else theme.danger.ink


def time_to_diagnosis(score: Score) -> str:
    return MISSING if score.seconds_to_diagnosis is None else clock(score.seconds_to_diagnosis)


class ScorePanel(Panel):
    """The story on the left, and the score on the right."""

    def __init__(self, view: ViewModel, debrief: Debrief) -> None:
        super().__init__(view)
        self._debrief = debrief
        self.story, self.lines = PageView(), PageView()
        self.setLayout(row(self.story, self.lines))

    def rebuild(self) -> None:
        self.story.show_page(self._story_page())
        self.lines.show_page(self._score_page())

    def _story_page(self) -> Page:
        debrief, page = self._debrief, Page(self.view.theme)
        score, drill = debrief.score, debrief.attempt.drill
        page.title(result_words(score), result_ink(score, page.theme))
        page.note(f"{score.points} of 100 points · {debrief.attempt.trainee}")
        if score.failures:
            page.heading("Required, and not met")
            for line in score.failures:
                page.item("✗", page.theme.danger.ink, line.text)
        page.heading("What really happened")
        page.lead(debrief.truth)
        page.prose(drill.answer.explanation)
        page.heading("The adviser")
        page.prose(debrief.adviser)
        return page

    def _score_page(self) -> Page:
        page = Page(self.view.theme)
        for section, lines in groupby(self._debrief.score.lines, attrgetter("section")):
            page.heading(section)
            for line in lines:
                _add_line(page, line)
        page.heading("The rules")
        page.bullets(RULES)
        return page


def _add_line(page: Page, line: ScoreLine) -> None:
    theme = page.theme
    missed = ("✗", theme.danger.ink) if line.required else ("○", theme.muted)
    sign, colour = ("✓", theme.good.ink) if line.met else missed
    optional = "Not needed to pass." if line.possible and not line.required else ""
    penalty = f"−{-line.points}" if line.points else ""
    points = f"{line.points} / {line.possible}" if line.possible else penalty
    page.item(sign, colour, line.text, f"{line.detail} {optional}".strip(), points)
