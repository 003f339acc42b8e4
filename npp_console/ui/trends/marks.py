"""The moments of a run that deserve a mark on a time axis."""

from bisect import bisect_right

import numpy as np

from npp_console.plant.arrays import Bools, true_cells
from npp_console.plant.definition import DIAGNOSING, NORMAL
from npp_console.session.commands import Bookmark
from npp_console.session.history import History
from npp_console.session.wording import event_name
from npp_console.ui.trends.sheet import Mark
from npp_console.ui.view_model import ViewModel

_MOST_MARKS = 200


class Marks:
    """Looks at each step once, and never at one after the step on screen."""

    def __init__(self, view: ViewModel, history: History) -> None:
        self._view, self._history = view, history
        self._found: list[Mark] = []
        self._next_step = 1
        self._revision = history.revision

    def until_now(self) -> list[Mark]:
        history, view = self._history, self._view
        if history.rewritten_since(self._revision) is not None:
            self._found, self._next_step = [], 1
        self._revision = history.revision
        if view.step >= self._next_step:
            found = self._find(slice(self._next_step - 1, view.step + 1))
            self._found += sorted(found, key=lambda mark: mark.time)
            self._next_step = view.step + 1
        now = view.time
        seen = self._found[: bisect_right(self._found, now, key=lambda mark: mark.time)]
        bookmarks = [
            Mark(entry.time, entry.command.note or "Bookmark", view.theme.accent)
            for entry in history.journal
            if isinstance(entry.command, Bookmark) and entry.time <= now
        ]
        return sorted(seen[-_MOST_MARKS:] + bookmarks, key=lambda mark: mark.time)

    def _find(self, steps: slice) -> list[Mark]:
        """Changes from each of `steps` to the next."""
        history, theme = self._history, self._view.theme
        time, marks = history.time[steps][1:], []
        if guidance := history.guidance:
            for label, state in ("Trip", guidance.tripped), ("Injection", guidance.injection):
                rises = np.flatnonzero(_rises(state[steps]))
                marks += [Mark(float(time[index]), label, theme.danger) for index in rises]
        if self._view.advised and (results := history.results) and (model := history.model):
            verdicts = results.diagnosis[steps]
            for index in np.flatnonzero(np.diff(verdicts)).tolist():
                if (verdict := model.verdicts[verdicts[index + 1]]) not in (NORMAL, DIAGNOSING):
                    name = event_name(self._view.plant, verdict)
                    marks.append(Mark(float(time[index]), name, theme.warning))
            for index, column in true_cells(_rises(results.flagged[steps])):
                marks.append(
                    Mark(float(time[index]), f"{model.tags[column]} flagged", theme.suspect)
                )
        return marks


def _rises(state: Bools) -> Bools:
    return state[1:] & ~state[:-1]
