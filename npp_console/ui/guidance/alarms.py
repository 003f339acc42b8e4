"""The alarm list, with first-out and the time to a trip."""

from __future__ import annotations

from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QHBoxLayout, QVBoxLayout

from npp_console.guidance.commands import Acknowledge, ResetAlarms
from npp_console.guidance.results import AlarmState
from npp_console.ui.guidance.sheet import Mark, Page, Sheet, line_height, width_of
from npp_console.ui.guidance.sight import NO_PLANT, PRIORITY_SIGNS, Sight, priority_tone, sight_of
from npp_console.ui.panel import Panel
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import ElidedLabel, clock, plain_label, tool_button

if TYPE_CHECKING:
    from npp_console.guidance.handbook import AlarmStatus

_COLUMN_WIDTH, _MARKER_WIDTH, _GAP = 350, 28, 6
_FLASH_MILLISECONDS = 500
_SECONDS_BETWEEN_BEEPS = 3
_UNACKNOWLEDGED = (AlarmState.NEW, AlarmState.CLEARED_UNSEEN)


class AlarmPanel(Panel):
    interval = 0.25

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self._beat, self._beeped_at = 0, 0.0
        self._flasher = QTimer(self, interval=_FLASH_MILLISECONDS, singleShot=True)
        self._flasher.timeout.connect(self._flash)
        self.headline, self.count = ElidedLabel(role="heading"), plain_label(role="muted")
        self.acknowledge_button = tool_button("Acknowledge", "All alarms (A)", self.acknowledge)
        self.reset_button = tool_button("Reset", "Remove cleared alarms (Shift+A)", self.reset)
        self.sound = tool_button("Sound", "Beep until new alarms are acknowledged", view.mark_dirty)
        self.sound.setCheckable(True)
        self.sheet = Sheet()
        self.sheet.resized.connect(view.mark_dirty)
        bar = QHBoxLayout()
        bar.setContentsMargins(8, 4, 8, 0)
        bar.addWidget(self.headline, 1)
        bar.addWidget(self.count)
        for button in self.acknowledge_button, self.reset_button, self.sound:
            bar.addWidget(button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(bar)
        layout.addWidget(self.sheet, 1)
        # The horn sounds even while this panel is behind another.
        view.frame.connect(self._sound_horn)

    def acknowledge(self) -> None:
        self.view.send(Acknowledge())

    def reset(self) -> None:
        self.view.send(ResetAlarms())

    def _sound_horn(self) -> None:
        due = self.sound.isChecked() and monotonic() - self._beeped_at >= _SECONDS_BETWEEN_BEEPS
        sight = sight_of(self.view) if due and self.view.playing else None
        if sight and AlarmState.NEW in sight.results.alarms[sight.step]:
            self._beeped_at = monotonic()
            QApplication.beep()

    def _flash(self) -> None:
        self._beat += 1
        if not self.visibleRegion().isEmpty():
            self.refresh()

    def redraw(self) -> None:
        sight = sight_of(self.view)
        alarms = sight.handbook.alarms_at(sight.results, sight.step, sight.advised) if sight else []
        unacknowledged = sum(each.state in _UNACKNOWLEDGED for each in alarms)
        self.headline.setText(_headline(sight) if sight else "")
        self.count.setText(f"{unacknowledged} new of {len(alarms)}" if alarms else "")
        self.acknowledge_button.setEnabled(unacknowledged > 0)
        self.reset_button.setEnabled(any(each.state == AlarmState.CLEARED for each in alarms))
        if unacknowledged and not self._flasher.isActive():
            self._flasher.start()
        if not alarms:
            self.sheet.say("No alarms." if sight else NO_PLANT, self.view.theme.muted)
            return
        page = self.sheet.new_page()
        height = line_height("body") + _GAP
        room = max(self.sheet.height() // height, 1)
        # In a flood the list spreads over columns, read across, so the worst stay in view.
        columns = max(min(page.width // _COLUMN_WIDTH, -(-len(alarms) // room)), 1)
        width = page.width // columns
        for index, status in enumerate(alarms):
            row, column = divmod(index, columns)
            self._row(page, column * width + 8, row * height, width - 8, status)
            page.height = (row + 1) * height
        self.sheet.show_page(page)

    def _row(self, page: Page, left: int, top: int, width: int, status: AlarmStatus) -> None:
        theme, alarm = self.view.theme, status.alarm
        tone, height = priority_tone(theme, alarm.priority), line_height("body") + _GAP - 2
        # Only the marker flashes: quickly for a new alarm, slowly for one that came and went.
        beats = {AlarmState.NEW: self._beat % 2 == 0, AlarmState.CLEARED_UNSEEN: self._beat % 4 < 2}
        lit = beats.get(status.state, status.stands)
        marker, sign = (
            (left, top, _MARKER_WIDTH, height),
            f"{PRIORITY_SIGNS[alarm.priority]}{alarm.priority}",
        )
        ink, fill = (tone.on_fill, tone.fill) if lit else (tone.ink, "")
        if status.state == AlarmState.NEW:
            page.marks.append(Mark((left, top, width, height), fill=tone.wash))
        page.marks.append(Mark(marker, sign, "caption", ink, fill, tone.fill, centred=True))
        page.link(
            marker,
            f"Acknowledge: {alarm.text}",
            partial(self.view.send, Acknowledge(alarm=alarm.id)),
        )

        time, note = clock(status.since), "" if status.stands else "cleared"
        if status.suspect_tags:
            note = f"flagged {', '.join(status.suspect_tags)}"
        start = left + _MARKER_WIDTH + _GAP
        page.line(start, top + 3, width_of(time, "small"), time, "small", theme.muted)
        start += width_of(time, "small") + _GAP
        note_width = min(width_of(note, "small"), width // 2)
        end = left + width - note_width - _GAP
        page.line(
            start,
            top + 2,
            end - start,
            alarm.text,
            "body",
            theme.text if status.stands else theme.muted,
        )
        page.line(
            end,
            top + 3,
            note_width,
            note,
            "small",
            theme.suspect.ink if status.suspect_tags else theme.muted,
        )
        page.link(
            (left, top, width, height),
            f"Plot: {alarm.text}",
            partial(self.view.trend, *status.tags[:3]),
        )


def _headline(sight: Sight) -> str:
    handbook = sight.handbook
    if first_out := handbook.first_out(sight.results, sight.step):
        return f"First out: {first_out.text}"
    if forecast := handbook.time_to_trip(sight.results, sight.step, sight.advised):
        return forecast.text
    return ""
