"""The mimic's pipes and equipment, as shapes."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from npp_console.plant.mimic import Equipment, Line
from npp_console.ui.theme import Theme

_WIDTHS = {"coolant": 5.0, "steam": 3.0, "water": 2.0, "shaft": 5.0, "wall": 1.5}
_OUTLINE = 1.6
_WATER_OPACITY = 0.45


def draw_lines(painter: QPainter, lines: tuple[Line, ...], theme: Theme) -> None:
    for line in lines:
        points = QPolygonF([QPointF(*point) for point in line.points])
        pen = QPen(QColor(theme.neutral), _WIDTHS[line.kind])
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if line.kind == "wall":
            pen.setColor(QColor(theme.border))
            painter.setPen(pen)
            painter.setBrush(QColor(theme.raised))
            painter.drawPolygon(points)
            continue
        if line.arrow:
            points = _shortened_by_arrow(painter, points, 5 + 1.4 * pen.widthF(), theme)
        painter.setPen(pen)
        painter.drawPolyline(points)


def _shortened_by_arrow(
    painter: QPainter, points: QPolygonF, size: float, theme: Theme
) -> QPolygonF:
    *before, tip = points.toList()
    run = tip - before[-1]
    along = run * (size / (math.hypot(run.x(), run.y()) or 1))
    across = QPointF(-along.y(), along.x()) * 0.55
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.neutral))
    painter.drawPolygon(QPolygonF([tip, tip - along + across, tip - along - across]))
    return QPolygonF([*before, tip - along * 0.9])


def outline(equipment: Equipment) -> QPainterPath:
    box, path = QRectF(*equipment.box), QPainterPath()
    width, height = box.width(), box.height()
    match equipment.shape:
        case "tank":
            path.addRoundedRect(box, 4, 4)
        case "pump":
            path.addEllipse(box)
        case "turbine":
            inlet = QPointF(0, height / 5)
            corners = [box.topLeft() + inlet, box.topRight(), box.bottomRight()]
            path.addPolygon(QPolygonF([*corners, box.bottomLeft() - inlet]))
        case "valve":
            first, second = box.topRight(), box.bottomLeft()
            first, second = (second, first) if width > height else (first, second)
            path.addPolygon(QPolygonF([box.topLeft(), first, second, box.bottomRight()]))
        case "steam_generator":
            drum, shell = QPainterPath(), QPainterPath()
            drum.addRoundedRect(box.adjusted(0, 0, 0, -0.52 * height), 0.4 * width, 0.3 * width)
            waist = 0.12 * width
            shell.addRoundedRect(box.adjusted(waist, height / 4, -waist, 0), width / 4, width / 4)
            path = drum.united(shell)
        case _:
            path.addRoundedRect(box, width / 2, min(width / 2, 22))
    path.closeSubpath()
    return path


def draw_equipment(
    painter: QPainter,
    equipment: Equipment,
    shape: QPainterPath,
    theme: Theme,
    level: float,
    on: bool,
    edge: str,
) -> None:
    """What runs or is open is drawn solid, and what is stopped or shut hollow."""
    box = QRectF(*equipment.box)
    solid = on and equipment.shape in ("pump", "valve")
    painter.fillPath(shape, QColor(theme.muted if solid else theme.surface))
    if math.isfinite(level):
        water = QColor(theme.neutral)
        water.setAlphaF(_WATER_OPACITY)
        painter.save()
        painter.setClipRect(box.adjusted(0, (1 - min(max(level, 0), 1)) * box.height(), 0, 0))
        painter.fillPath(shape, water)
        painter.restore()
    painter.strokePath(shape, QPen(QColor(edge), _OUTLINE))
    painter.strokePath(
        _inside(equipment, box), QPen(QColor(theme.surface if solid else theme.muted), _OUTLINE)
    )


def _inside(equipment: Equipment, box: QRectF) -> QPainterPath:
    """Fuel, tubes or an impeller."""
    path = QPainterPath()

    def at(across: float, down: float) -> QPointF:
        return box.topLeft() + QPointF(across * box.width(), down * box.height())

    match equipment.shape:
        case "reactor":
            for across in (0.28, 0.39, 0.5, 0.61, 0.72):
                path.addPolygon(QPolygonF([at(across, 0.5), at(across, 0.8)]))
        case "steam_generator":
            path.moveTo(at(0.3, 0.97))
            path.lineTo(at(0.3, 0.62))
            path.cubicTo(at(0.3, 0.48), at(0.7, 0.48), at(0.7, 0.62))
            path.lineTo(at(0.7, 0.97))
        case "pump":
            path.addEllipse(box.center(), box.width() / 6, box.height() / 6)
    return path
