"""Draws one strip of a chart.

pyqtgraph builds the paths, but its scene of items is left out: it took four times as long a frame.
"""

import math
from functools import cache, lru_cache, partial
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap

from npp_console.plant.arrays import Floats
from npp_console.ui.theme import Theme
from npp_console.ui.trends.scales import TimeAxis, ValueAxis
from npp_console.ui.trends.sheet import Readout, Strip, Stroke, Trace
from npp_console.ui.widgets import RIGHT, broken_in_two, draw_text, scaled_font

_FAINT_ALPHA = 70
_DASHES = {Stroke.DASHED: [6.0, 4.0], Stroke.DOTTED: [2.0, 3.0]}
_MARKERS = (
    ((-3, -3), (3, -3), (3, 3), (-3, 3)),
    ((0, -4.5), (4, 3), (-4, 3)),
    ((0, -4.5), (4.5, 0), (0, 4.5), (-4.5, 0)),
    ((-4, -3), (4, -3), (0, 4.5)),
    ((-3, -4), (4.5, 0), (-3, 4)),
    ((3, -4), (-4.5, 0), (3, 4)),
)
_MARKER_SPACING = 16
_BAND_TRAVEL = 4
"""A trace that travels this many times its strip's width and height is a band, not a line."""
_SWATCH_SIDE = 16
_SMOOTH = QPainter.RenderHint.Antialiasing

_value_ticks = lru_cache(maxsize=256)(ValueAxis.ticks)


@cache
def hairline(colour: str, stroke: Stroke = Stroke.BOLD) -> QPen:
    """One device pixel wide: the only pen that Qt draws both smoothly and quickly."""
    shade = QColor(colour)
    if stroke is Stroke.FAINT:
        shade.setAlpha(_FAINT_ALPHA)
    pen = QPen(shade, 0)
    if stroke in _DASHES:
        pen.setDashPattern(_DASHES[stroke])
    return pen


@cache
def _swatch(colour: str, stroke: Stroke | None, marker: int | None, pixel_ratio: float) -> QPixmap:
    """A piece of line, a marker, or both. Copying one is quicker than smoothing it again."""
    pixmap = QPixmap(round(_SWATCH_SIDE * pixel_ratio), round(_SWATCH_SIDE * pixel_ratio))
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    middle = _SWATCH_SIDE / 2
    with QPainter(pixmap) as painter:
        painter.setRenderHint(_SMOOTH)
        painter.translate(middle, middle)
        if stroke is not None:
            painter.setPen(hairline(colour, stroke))
            painter.drawLines([QLineF(-middle, y, middle, y) for y in (-0.3, 0.3)])
        if marker is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawPolygon([QPointF(*corner) for corner in _MARKERS[marker % len(_MARKERS)]])
    return pixmap


def _crosses(spot: QRectF, x: Floats, y: Floats) -> bool:
    beside = y[x.searchsorted(spot.left()) : x.searchsorted(spot.right())]
    return bool((beside <= spot.bottom()).any() and (beside >= spot.top()).any())


class StripPainter:
    def __init__(self, painter: QPainter, theme: Theme, font: QFont, time: TimeAxis) -> None:
        self._painter, self._theme, self._time = painter, theme, time
        self._font, self._bold = font, scaled_font(font, 1, bold=True)
        self._small = scaled_font(font, 0.88)
        painter.setFont(font)
        self._line = painter.fontMetrics().height() + 1
        self._pixel_ratio = painter.device().devicePixelRatioF()

    def draw_plot(self, strip: Strip, box: QRectF, grid_times: list[float]) -> None:
        painter = self._painter
        painter.setFont(self._small)
        self._draw_grid(strip, box, grid_times)
        painter.save()
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        traces = sorted(strip.traces, key=lambda trace: trace.stroke.value)
        lines = [self._in_pixels(trace, strip, box) for trace in traces]
        self._draw_limits(strip, box, lines)
        for trace, (x, y) in zip(traces, lines, strict=True):
            self._draw_trace(trace, x, y, box)
        if strip.rescaled:
            corner = QRectF(box.left(), box.top(), box.width() - 5, self._line)
            draw_text(painter, corner, "rescaled", self._theme.accent.ink, RIGHT)
        painter.restore()

    def draw_scale(self, strip: Strip, box: QRectF) -> None:
        colour = self._theme.accent.ink if strip.rescaled else self._theme.muted
        half = self._line / 2
        self._painter.setFont(self._small)
        for y, label in self._ticks(strip, box):
            middle = min(max(y, box.top() + half - 2), box.bottom() - half + 2)
            label_box = QRectF(0, middle - half, box.left() - 5, self._line)
            draw_text(self._painter, label_box, label, colour, RIGHT)

    def draw_legend(self, strip: Strip, box: QRectF) -> None:
        painter, theme = self._painter, self._theme
        line = QRectF(box.left(), box.top(), box.width(), self._line)
        painter.setFont(self._small)
        unit_width = draw_text(painter, line, strip.unit, theme.muted, RIGHT)
        painter.setFont(self._font)
        width = box.width() - unit_width - 6
        first, *rest = broken_in_two(painter.fontMetrics(), strip.title, width)
        if rest and box.height() >= (len(strip.readouts) + 2) * self._line:
            draw_text(painter, line, first, theme.text)
            line.translate(0, self._line)
            draw_text(painter, line, rest[0], theme.text)
        else:
            draw_text(painter, line.adjusted(0, 0, -unit_width - 6, 0), strip.title, theme.text)
        for readout in strip.readouts:
            line.translate(0, self._line)
            self._draw_readout(readout, line)

    def _ticks(self, strip: Strip, box: QRectF) -> list[tuple[float, str]]:
        ticks = _value_ticks(strip.axis, min(6, box.height() / (1.6 * self._line)))
        return [(box.bottom() - share * box.height(), label) for share, label in ticks]

    def _draw_grid(self, strip: Strip, box: QRectF, grid_times: list[float]) -> None:
        painter, theme = self._painter, self._theme
        columns = [box.left() + self._time.share(time) * box.width() for time in grid_times]
        lines = [QLineF(x, box.top(), x, box.bottom()) for x in columns]
        lines += [QLineF(box.left(), y, box.right(), y) for y, _ in self._ticks(strip, box)]
        painter.setPen(hairline(theme.grid))
        painter.drawLines(lines)
        painter.setPen(hairline(theme.border))
        painter.drawRect(box)

    def _draw_limits(self, strip: Strip, box: QRectF, lines: list[tuple[Floats, Floats]]) -> None:
        shares = ((strip.axis.share_of(limit.value), limit.label) for limit in strip.limits)
        shown = {
            box.bottom() - share * box.height(): name for share, name in shares if 0 <= share <= 1
        }
        taken = [QRectF(box.left(), y - 0.5, box.width(), 1) for y in shown]
        for y, name in shown.items():
            self._painter.setPen(hairline(self._theme.neutral, Stroke.DASHED))
            self._painter.drawLine(QLineF(box.left(), y, box.right(), y))
            # The name goes where it hides no reading; failing that, it is left to the tooltip.
            width, height = self._painter.fontMetrics().horizontalAdvance(name) + 1, self._line - 3
            for left, top in product(
                (box.right() - width - 4, box.left() + 4), (y - height - 1, y + 1)
            ):
                spot = QRectF(left, top, width, height)
                clear = box.contains(spot) and not any(spot.intersects(other) for other in taken)
                if clear and not any(_crosses(spot, *line) for line in lines):
                    taken.append(spot)
                    draw_text(self._painter, spot, name, self._theme.muted)
                    break

    def _in_pixels(self, trace: Trace, strip: Strip, box: QRectF) -> tuple[Floats, Floats]:
        # Far outside the strip a line only costs time.
        heights = np.minimum(np.maximum(strip.axis.share(trace.values), -5), 6)
        across = box.width() / self._time.span
        x = trace.time * across + (box.left() - self._time.start * across)
        return x, heights * -box.height() + box.bottom()

    def _draw_trace(self, trace: Trace, x: Floats, y: Floats, box: QRectF) -> None:
        # Imported here, so that the window is on screen a quarter of a second sooner.
        from pyqtgraph.functions import arrayToQPath, arrayToQPolygonF

        painter, travel = self._painter, np.abs(y[1:] - y[:-1]).sum()
        if len(y) > 1 and math.isfinite(travel):
            draw = partial(painter.drawPolyline, arrayToQPolygonF(x, y))
            is_band = trace.stroke is Stroke.FAINT or travel > _BAND_TRAVEL * (
                box.width() + box.height()
            )
            # A band gains nothing from being smoothed or thickened.
            fine = not is_band or len(x) < box.width() / 4
        else:
            draw, fine = partial(painter.drawPath, arrayToQPath(x, y, connect="finite")), True
            self._draw_lone_samples(x, y, trace.colour)
        painter.setPen(hairline(trace.colour, trace.stroke))
        painter.setRenderHint(_SMOOTH, bool(fine))
        draw()
        if fine and trace.stroke in (Stroke.BOLD, Stroke.DASHED):
            # Drawing it again a little aside thickens it ten times faster than a wide pen does.
            for _ in range(round(self._pixel_ratio)):
                painter.translate(0.5 / self._pixel_ratio, 0.7 / self._pixel_ratio)
                draw()
            painter.resetTransform()
        if trace.marker is not None:
            index = x.searchsorted(x[-1] - trace.marker * _MARKER_SPACING)
            if math.isfinite(y[index]):
                self._draw_swatch(x[index], y[index], trace.colour, None, trace.marker)

    def _draw_lone_samples(self, x: Floats, y: Floats, colour: str) -> None:
        known = np.pad(np.isfinite(y), 1)
        for lone in np.flatnonzero(known[1:-1] & ~known[:-2] & ~known[2:]):
            self._painter.fillRect(QRectF(x[lone] - 1, y[lone] - 1, 2.5, 2.5), QColor(colour))

    def _draw_swatch(
        self, x: float, y: float, colour: str, stroke: Stroke | None, marker: int | None
    ) -> None:
        corner = QPointF(x - _SWATCH_SIDE / 2, y - _SWATCH_SIDE / 2)
        self._painter.drawPixmap(corner, _swatch(colour, stroke, marker, self._pixel_ratio))

    def _draw_readout(self, readout: Readout, line: QRectF) -> None:
        painter, theme = self._painter, self._theme
        if readout.suspect:
            painter.fillRect(line.adjusted(-3, 0, 3, 0), QColor(theme.suspect.wash))
        x, y = line.left() + _SWATCH_SIDE / 2, line.center().y()
        self._draw_swatch(x, y, readout.colour, readout.stroke, readout.marker)
        rest = line.adjusted(_SWATCH_SIDE + 4, 0, 0, 0)
        quiet = theme.suspect.ink if readout.suspect else theme.muted
        painter.setFont(self._small)
        if readout.change is not None:
            change_width = draw_text(painter, rest, readout.change, quiet, RIGHT)
            rest.setRight(rest.right() - max(change_width + 6, 4.4 * self._line))
        painter.setFont(self._bold)
        value_colour = theme.suspect.ink if readout.suspect else theme.text
        rest.setRight(rest.right() - draw_text(painter, rest, readout.value, value_colour, RIGHT))
        painter.setFont(self._small)
        draw_text(painter, rest.adjusted(0, 0, -4, 0), readout.label, quiet)
