"""What the instructor follows: the trainee's actions, critical tasks, and snapshots."""

from time import monotonic

from PySide6.QtWidgets import QLineEdit

from npp_console.drills.jobs import WatchTasks
from npp_console.session.commands import Bookmark, Declare, Entry
from npp_console.session.messages import Done
from npp_console.session.wording import Wording
from npp_console.ui.panel import Panel
from npp_console.ui.training.parts.layouts import column, push_button, row
from npp_console.ui.training.parts.table import Column, Line, Table
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import clock

_LONGEST_NOTE = 500
_SHORT_BACKTRACK_SECONDS = 30
_SECONDS_BETWEEN_TASK_CHECKS = 1.0


class ActionLog(Panel):
    """Newest first."""

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self._shown: tuple[Entry, ...] | None = None
        self.table: Table[Entry] = Table(
            Column("Time", "0:00:00"), Column("Action"), empty="The trainee has done nothing yet."
        )
        self.setLayout(column(self.table))

    def rebuild(self) -> None:
        self._shown = None

    def redraw(self) -> None:
        history = self.view.history
        assert history
        if history.present.journal == self._shown:
            return
        self._shown = history.present.journal
        describe, ink = Wording(history.info).describe, self.view.theme.accent.ink
        self.table.show_lines(
            [
                Line(
                    entry,
                    (clock(entry.time), describe(entry.command)),
                    ink if isinstance(entry.command, Declare) else "",
                )
                for entry in reversed(self._shown)
                if entry.by == "operator"
            ]
        )


class TaskList(Panel):
    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.has_tasks = False
        self._asked_about, self._asked_at = -1, 0.0
        self.table: Table[str] = Table(
            Column("Task"), Column("State", "✗ Missed at 00:00"), empty="There are none to judge."
        )
        self.setLayout(column(self.table))
        view.noticed.connect(self._hear)

    def rebuild(self) -> None:
        self._asked_about, self._asked_at = -1, 0.0
        self.table.show_lines([])

    def redraw(self) -> None:
        view = self.view
        assert view.history
        due = not view.playing or monotonic() - self._asked_at >= _SECONDS_BETWEEN_TASK_CHECKS
        is_news = view.history.revision != self._asked_about
        # A question that arrived after the next session had opened would be refused.
        if self.has_tasks and due and is_news and view.client.opening is None:
            self._asked_about, self._asked_at = view.history.revision, monotonic()
            view.client.ask(WatchTasks())

    def _hear(self, notice: object) -> None:
        if not (isinstance(notice, Done) and isinstance(notice.job, WatchTasks) and self.has_tasks):
            return
        assert isinstance(notice.result, tuple)
        theme, lines = self.view.theme, []
        for task in notice.result:
            state, ink = {
                "waiting": ("Not cued yet", theme.muted),
                "due": (f"Due since {clock(task.cued or 0)}", theme.warning.ink),
                "done": (f"✓ Done at {clock(task.done or 0)}", theme.good.ink),
                "missed": (f"✗ Missed at {clock(task.limit or 0)}", theme.danger.ink),
            }[task.status]
            lines.append(Line(task.name, (task.name, state), ink, inked=1))
        self.table.show_lines(lines)


class Snapshots(Panel):
    """Any bookmark is a snapshot, since the plant can be taken back to any moment."""

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.earliest = 0.0
        self.note = QLineEdit(placeholderText="A note, if you like", maxLength=_LONGEST_NOTE)
        self.note.returnPressed.connect(self._take)
        self.take = push_button("Snapshot", self._take, "Bookmark this moment, with the note")
        self.table: Table[float] = Table(
            Column("Time", "0:00:00"), Column("Note"), empty="No snapshots yet."
        )
        undone = "What was done since is undone, and later snapshots go"
        self.restore = push_button("Backtrack to it", self._restore, undone)
        self.rewind = push_button(f"Back {_SHORT_BACKTRACK_SECONDS} s", self._rewind, undone)
        self.table.chosen_changed.connect(self.redraw)
        self.setLayout(
            column(row(self.note, self.take), self.table, row(None, self.rewind, self.restore))
        )

    def redraw(self) -> None:
        history = self.view.history
        assert history
        self.table.show_lines(
            [
                Line(entry.time, (clock(entry.time), entry.command.note or "Snapshot"))
                for entry in history.present.journal
                if isinstance(entry.command, Bookmark)
            ]
        )
        self.restore.setEnabled(self.table.chosen is not None)
        self.rewind.setEnabled(self.view.time > self.earliest)

    def _take(self) -> None:
        self.view.send(Bookmark(note=self.note.text().strip()), by="instructor")
        self.note.clear()

    def _restore(self) -> None:
        if self.table.chosen is not None:
            self._backtrack(self.table.chosen)

    def _rewind(self) -> None:
        self._backtrack(self.view.time - _SHORT_BACKTRACK_SECONDS)

    def _backtrack(self, seconds: float) -> None:
        self.view.pause()
        self.view.client.backtrack(max(seconds, self.earliest))
