"""The readings that speak for the leading diagnosis."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout

from npp_console.plant.definition import DIAGNOSING, NORMAL, UNKNOWN
from npp_console.session.wording import event_name
from npp_console.ui.icons import shape_icon
from npp_console.ui.moment import Verdict, flags_now, verdict_now
from npp_console.ui.panel import Panel
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import plain_label, scaled_font, tool_button

if TYPE_CHECKING:
    from npp_console.diagnosis.evidence import Explanation

_TAG = Qt.ItemDataRole.UserRole
_REASONS, _CONTRASTS = 4, 2
_ROOMY_LINES = 14
"""In a lower panel there is one fewer of each."""


@dataclass(frozen=True)
class Line:
    text: str
    tag: str | None = None
    """A line without one is a remark, or a heading."""


class WhyPanel(Panel):
    interval = 0.5

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.lines: list[Line] = []
        self.heading = plain_label(role="heading", wrap=True)
        self.plot_button = tool_button("Plot", "Plot these readings", self.plot_evidence)
        self.caveat = plain_label(role="caveat", wrap=True)
        self.caveat.hide()
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(1)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setMinimumHeight(40)
        self.list.setIconSize(QSize(11, 11))
        self.list.setCursor(Qt.CursorShape.PointingHandCursor)
        self.list.itemClicked.connect(self._plot_item)
        self.list.itemActivated.connect(self._plot_item)
        top = QHBoxLayout()
        top.addWidget(self.heading, 1)
        top.addWidget(self.plot_button, alignment=Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        column.setContentsMargins(9, 6, 6, 2)
        column.setSpacing(3)
        column.addLayout(top)
        column.addWidget(self.caveat)
        column.addWidget(self.list, 1)

    def plot_evidence(self) -> None:
        self.refresh()
        if tags := dict.fromkeys(line.tag for line in self.lines if line.tag):
            self.view.trend(*tags)

    def rebuild(self) -> None:
        self._show([])

    def redraw(self) -> None:
        view, verdict = self.view, verdict_now(self.view)
        view.client.explain(view.units.system)
        explanation = view.client.explained.explanation if view.client.explained else None
        heading, lines = self._words(verdict, explanation)
        self.heading.setText(heading)
        leading = verdict and view.plant and view.plant.event_by_id.get(verdict.leading)
        event = verdict and (verdict.event or (leading if verdict.id == DIAGNOSING else None))
        self.caveat.setText(event.caveat if event else "")
        self.caveat.setVisible(bool(self.caveat.text()))
        self.plot_button.setVisible(any(line.tag for line in lines))
        self._show(lines)

    def _words(
        self, verdict: Verdict | None, explanation: Explanation | None
    ) -> tuple[str, list[Line]]:
        if verdict is None:
            return "Nothing is diagnosed", []
        if verdict.foreign:
            heading_text = "Not this plant" if verdict.other_plant else "Cannot diagnose"
            return heading_text, [Line("The readings are far from any that the model knows.")]
        if verdict.blind:
            return "Cannot diagnose", [
                Line("Too many of the model's inputs are missing or failed.")
            ]
        leading = verdict.leading if verdict.id == DIAGNOSING else verdict.id
        if leading == NORMAL:
            remark = "When an event begins, the readings that speak for it are listed here."
            return "No reading points to an event", [Line(remark)]
        name = event_name(self.view.plant, leading)
        heading = {DIAGNOSING: f"Not confirmed: {name}", UNKNOWN: "What is abnormal"}
        # An answer about another diagnosis is still on its way out.
        if explanation is None or explanation.leading != leading:
            return heading.get(verdict.id, name), []
        flagged = {flag.tag for flag in flags_now(self.view)}
        reasons, contrast = (
            [Line(reason.text, reason.tag) for reason in given if reason.tag not in flagged]
            for given in (explanation.reasons, explanation.contrast)
        )
        cramped = self.height() < _ROOMY_LINES * self.fontMetrics().height()
        lines = reasons[: _REASONS - cramped] or [Line("No single reading stands out.")]
        if contrast:
            runner_up = event_name(self.view.plant, explanation.runner_up)
            lines += [Line(f"Set apart from {runner_up} by:")]
            lines += [
                self._brief(line) if line in lines else line
                for line in contrast[: _CONTRASTS - cramped]
            ]
        return heading.get(verdict.id, name), lines

    def _brief(self, line: Line) -> Line:
        """A reason that stands above is only named."""
        sensor = self.view.plant.sensor_by_tag.get(line.tag or "") if self.view.plant else None
        return Line(sensor.name, line.tag) if sensor else line

    def _show(self, lines: list[Line]) -> None:
        if lines == self.lines:
            return
        self.lines, bullet = lines, shape_icon("bullet", self.view.theme.neutral)
        while self.list.count() > len(lines):
            self.list.takeItem(self.list.count() - 1)
        for row, line in enumerate(lines):
            item = self.list.item(row) or QListWidgetItem(self.list)
            item.setText(line.text)
            item.setData(_TAG, line.tag)
            item.setIcon(bullet if line.tag else QIcon())
            item.setFont(scaled_font(self.font(), 1 if line.tag else 0.95))
            palette = self.palette()
            item.setForeground(palette.text() if line.tag else palette.placeholderText())

    def _plot_item(self, item: QListWidgetItem) -> None:
        if tag := item.data(_TAG):
            self.view.trend(tag)
