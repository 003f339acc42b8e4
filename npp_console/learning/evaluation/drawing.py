"""A report's figures as images."""

from io import BytesIO
from itertools import cycle
from typing import Literal

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from npp_console.learning.evaluation.report import OURS, Confusion, Plot

# Okabe and Ito's colours, which colour-blind readers can tell apart; markers serve in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666")
_MARKERS = "os^vDPX"
_MOST_MARKERS = 10
_INCHES_PER_CLASS = 0.27


def draw(content: Plot | Confusion, file_format: Literal["svg", "png"]) -> bytes:
    # A dollar sign in an event's name is no formula.
    with matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none", "font.size": 9}):
        figure = Figure(figsize=(6.4, 3.6), layout="constrained")
        axes = figure.add_subplot()
        if isinstance(content, Plot):
            _draw_lines(axes, content)
        else:
            sides = np.array([len(content.said), len(content.true)])
            figure.set_size_inches(*(2.6 + _INCHES_PER_CLASS * sides))
            _draw_confusion(axes, content)
        figure.suptitle(content.title, fontsize=10, fontweight="bold", wrap=True)
        image = BytesIO()
        figure.savefig(image, format=file_format, dpi=120)
    return image.getvalue()


def _draw_lines(axes: Axes, plot: Plot) -> None:
    styles = cycle(zip(_COLOURS, _MARKERS, strict=True))
    for name, line in plot.lines.items():
        colour, marker = ("black", "*") if name == OURS else next(styles)
        axes.plot(
            line.x,
            line.y,
            color=colour,
            linestyle="--" if line.reference else "-",
            linewidth=1.3,
            marker=marker,
            markersize=4,
            markevery=max(1, len(line.x) // _MOST_MARKERS),
        )
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
    axes.grid(color="#e3e6ea")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(axes.lines, plot.lines, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _draw_confusion(axes: Axes, confusion: Confusion) -> None:
    counts = np.array(confusion.counts)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for row, column in np.argwhere(counts).tolist():
        colour = "white" if shares[row, column] > 0.5 else "black"
        text = str(counts[row, column])
        axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=7)
    axes.set_xticks(range(len(confusion.said)), confusion.said, rotation=45, ha="right")
    axes.set_yticks(range(len(confusion.true)), confusion.true)
    axes.set(xlabel="Most probable event", ylabel="True event")
