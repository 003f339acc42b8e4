"""Laying out the procedure panel's two pages: the ranked library, and one procedure."""

from collections.abc import Callable, Sequence
from functools import partial

from npp_console.guidance.checks import CheckStatus, Finding, Value
from npp_console.guidance.commands import GoToStep, MarkStep
from npp_console.guidance.handbook import EntryStatus
from npp_console.plant.procedures import Place, Procedure, Step, place_of
from npp_console.ui.guidance.sheet import Mark, Page, line_height, width_of
from npp_console.ui.guidance.sight import Sight
from npp_console.ui.view_model import ViewModel

GENERIC = "Generic training material. Not for operating a plant."

_MARGIN, _GAP, _SIGN_WIDTH, _NUMBER_WIDTH = 8, 5, 17, 30
_LEFT_SHARE = 0.58
_SIGNS: dict[Finding, str] = {
    "met": "✓",
    "not met": "✗",
    "unknown": "?",
    "unavailable": "–",
    "by hand": "○",
}
_EXPLANATIONS: dict[Finding, str] = {
    "unknown": "Cannot tell yet, or a reading is flagged or missing",
    "unavailable": "Not measured on this plant",
}


def tally(entry: EntryStatus) -> str:
    if not entry.checks:
        return ""
    return f"{entry.met} of {entry.available} met" if entry.available else "not measured"


class Writer:
    """Writes down a page. `page.height` is how far it has come."""

    def __init__(self, page: Page, view: ViewModel, sight: Sight) -> None:
        self.page, self._view, self._sight, self._theme = page, view, sight, view.theme
        self._width = page.width - _MARGIN
        self.step_tops: dict[str, int] = {}

    def library(
        self, rows: Sequence[tuple[EntryStatus, str]], open_one: Callable[[str], object]
    ) -> None:
        """Each procedure comes with a word on its standing, such as "Now"."""
        page, theme, sight = self.page, self._theme, self._sight
        id_width = max((width_of(each.procedure.id, "strong") for each, _ in rows), default=0) + 8
        for entry, standing in rows:
            procedure = entry.procedure
            count = tally(entry) if sight.advised and (standing or entry.has_symptom) else ""
            count_width = width_of(count, "small")
            top, left = page.height + _GAP, _MARGIN + id_width
            page.line(_MARGIN, top, id_width, procedure.id, "strong", theme.text)
            room = page.width - left - count_width - 2 * _GAP
            bottom = page.text(left, top, room, procedure.title, "body", theme.text)
            ink = theme.text if entry.satisfied else theme.muted
            page.line(page.width - count_width - 2, top + 1, count_width, count, "small", ink)
            row = (0, page.height, page.width, bottom + _GAP - page.height)
            page.link(row, f"Open {procedure.id}", partial(open_one, procedure.id))
            if standing:
                page.line(_MARGIN, bottom + _GAP, id_width, standing, "caption", theme.accent.ink)
                checked = self._checks(entry.checks, left, bottom, page.width - left)
                bottom = max(checked, bottom + _GAP + line_height("caption"))
            page.height = self._rule(bottom + _GAP)

    def procedure(self, procedure: Procedure, place: Place | None) -> None:
        page, theme, sight = self.page, self._theme, self._sight
        heading = f"{procedure.id}  {procedure.title}"
        bottom = page.text(_MARGIN, _GAP, self._width, heading, "title", theme.text)
        if procedure.generic:
            bottom = page.text(_MARGIN, bottom + 2, self._width, GENERIC, "small", theme.muted)
        purpose = sight.wording.fill(procedure.purpose)
        page.height = page.text(_MARGIN, bottom + _GAP, self._width, purpose, "small", theme.text)
        if procedure.entry:
            self._entry(procedure)
        if procedure.foldout:
            self._heading("Watch throughout")
            for transition in procedure.foldout:
                self._transition(sight.check(transition.text, transition.when), transition.go_to)
        self._heading("Action and expected response", "Response not obtained")
        done = sight.handbook.done(sight.results, sight.step)
        for step in procedure.steps:
            here = Place(procedure.id, step.id)
            self.step_tops[step.id] = page.height
            self._step(step, here, current=here == place, done=here in done)

    def _rule(self, top: int) -> int:
        self.page.marks.append(Mark((_MARGIN, top, self._width, 1), fill=self._theme.grid))
        return top + 1

    @property
    def _split(self) -> int:
        return round(self.page.width * _LEFT_SHARE)

    def _heading(self, left: str, right: str = "") -> None:
        page, top, ink = self.page, self.page.height + 2 * _GAP, self._theme.muted
        page.height = page.text(_MARGIN, top, self._split - _MARGIN, left, "caption", ink)
        end = page.text(self._split + _GAP, top, page.width - self._split, right, "caption", ink)
        page.height = self._rule(max(page.height, end) + 3)

    def _entry(self, procedure: Procedure) -> None:
        entry = self._sight.entry(procedure.id)
        checks: Sequence[CheckStatus] = entry.checks
        if not self._sight.advised:
            # Whether to enter is the trainee's call, so only the values are given.
            checks = [CheckStatus(each.text, "by hand", each.values, each.tags) for each in checks]
        self._heading("Entry conditions", tally(entry) if self._sight.advised else "")
        self.page.height = self._checks(checks, _MARGIN, self.page.height, self._width)

    def _checks(
        self, checks: Sequence[CheckStatus], left: int, top: int, width: int, expected: bool = False
    ) -> int:
        """Colour marks what is abnormal: an entry condition met, or an expected response not."""
        page, theme, wording = self.page, self._theme, self._sight.wording
        notable = "not met" if expected else "met"
        inks = {notable: theme.warning.ink, "unknown": theme.suspect.ink}
        for check in checks:
            start, room, indent = top + _GAP - 1, width - _SIGN_WIDTH, left + _SIGN_WIDTH
            ink = inks.get(check.finding, theme.muted)
            page.line(left, start, _SIGN_WIDTH, _SIGNS[check.finding], "strong", ink)
            ink = theme.muted if check.finding == "unavailable" else theme.text
            top = page.text(indent, start, room, wording.fill(check.text), "body", ink)
            sound = [self._value(each) for each in check.values if not each.suspect]
            top = page.text(indent, top, room, " · ".join(sound), "small", theme.muted)
            if flagged := [self._value(each) for each in check.values if each.suspect]:
                why, ink = f"Flagged: {' · '.join(flagged)}", theme.suspect.ink
            else:
                why, ink = _EXPLANATIONS.get(check.finding, ""), theme.muted
            top = page.text(indent, top, room, why, "small", ink)
            if check.tags:
                plot = partial(self._view.trend, *check.tags)
                page.link((left, start, width, top - start), f"Plot {', '.join(check.tags)}", plot)
        return top

    def _value(self, value: Value) -> str:
        shown = self._sight.wording.value(value.value, value.measure.unit)
        return f"{value.measure.name} " + shown.replace(" ", "\N{NO-BREAK SPACE}")

    def _transition(self, check: CheckStatus, target: str) -> None:
        page, theme, top = self.page, self._theme, self.page.height + 3
        met, text = check.finding == "met", self._sight.wording.fill(check.text)
        sign_ink = theme.warning.ink if met else theme.muted
        page.line(_MARGIN, top, _SIGN_WIDTH, "▶" if met else "·", "strong", sign_ink)
        left, room = _MARGIN + _SIGN_WIDTH, self._width - _SIGN_WIDTH
        if met:
            bottom = self._go_to(
                target, left, page.text(left, top, room, text, "strong", theme.text)
            )
            page.ground((2, top - 2, page.width - 2, bottom - top + 6), theme.warning.wash)
        else:
            bottom = page.text(left, top, room, f"{text} ({target})", "small", theme.muted)
        page.height = bottom + 2

    def _go_to(self, target: str, left: int, top: int) -> int:
        accent = self._theme.accent
        area = self.page.badge(left, top + _GAP, f"Go to {target}", accent.ink, "", accent.ink)
        if place := place_of(target, self._sight.handbook.procedures):
            self.page.link(area, f"Go to {target}", partial(self._move, place))
        return area[1] + area[3]

    def _move(self, place: Place) -> None:
        self._view.send(GoToStep(procedure=place.procedure, step=place.step))

    def _warning(self, word: str, text: str, top: int, fill: str) -> int:
        if not text:
            return top
        page, text = self.page, f"{word}: {self._sight.wording.fill(text)}"
        left, room = _MARGIN + _GAP, self._width - 3 * _GAP
        bottom = page.text(left, top + 3, room, text, "small", self._theme.text) + 3
        page.ground((_MARGIN, top, self._width - _GAP, bottom - top), fill)
        return bottom + _GAP

    def _step(self, step: Step, here: Place, current: bool, done: bool) -> None:
        page, theme, sight, first = self.page, self._theme, self._sight, self.page.height
        top = self._warning("CAUTION", step.caution, first + _GAP + 1, theme.caution.wash)
        top = self._warning("NOTE", step.note, top, theme.raised)
        left, right = _MARGIN + _NUMBER_WIDTH, self._split + _GAP
        room, ink = self._split - left - _GAP, theme.muted if done else theme.text
        bottom = page.text(left, top, room, sight.wording.fill(step.action), "strong", ink)
        kind = "Immediate action" if step.immediate else "Continuous" if step.continuous else ""
        bottom = page.text(left, bottom, room, kind.upper(), "caption", theme.muted)
        checks = [sight.check(check.text, check.when) for check in step.expect]
        bottom = self._checks(checks, left, bottom, room, expected=True)
        bottom = self._go_to(step.then, left, bottom) if step.then else bottom
        if (controls := sight.handbook.controls[here]) and self._is_simulation():
            area = page.badge(
                left, bottom + _GAP, "Controls…", theme.text, theme.raised, theme.border
            )
            name = f"Show the controls for step {step.id}"
            page.link(area, name, partial(self._view.show_controls, *controls))
            bottom = area[1] + area[3]

        applies = any(check.finding == "not met" for check in checks)
        otherwise, ink = sight.wording.fill(step.otherwise), theme.text if applies else theme.muted
        end = page.text(right, top, page.width - right - _GAP, otherwise, "body", ink)
        end = self._go_to(step.otherwise_go_to, right, end) if step.otherwise_go_to else end
        bottom = max(bottom, end, top + 2 * line_height("body") + 3 * _GAP)
        page.marks.append(Mark((self._split - 1, top, 1, bottom - top), fill=theme.border))
        self._gutter(here, top, current, done)
        whole = (0, first, page.width, bottom + _GAP + 1 - first)
        page.link(whole, f"Keep place at step {step.id}", partial(self._move, here))
        if current:
            page.ground(whole, theme.accent.wash, theme.accent.ink)
        page.height = self._rule(bottom + _GAP + 1)

    def _gutter(self, here: Place, top: int, current: bool, done: bool) -> None:
        """The step's number, and under it a box to tick."""
        page, theme, size = self.page, self._theme, line_height("body") + 3
        number = (_MARGIN, top - 1, _NUMBER_WIDTH - 6, size)
        ink, fill = (theme.accent.on_fill, theme.accent.fill) if current else (theme.text, "")
        page.marks.append(Mark(number, here.step, "strong", ink, fill, centred=True))
        box = (_MARGIN + 4, top + size + 3, _NUMBER_WIDTH - 14, _NUMBER_WIDTH - 14)
        tick = "✓" if done else ""
        page.marks.append(Mark(box, tick, "strong", theme.text, theme.surface, theme.neutral, True))
        command = MarkStep(procedure=here.procedure, step=here.step, done=not done)
        name = f"Mark step {here.step} as {'not done' if done else 'done'}"
        page.link(box, name, partial(self._view.send, command))

    def _is_simulation(self) -> bool:
        return self._view.history is not None and self._view.history.info.kind == "simulation"
