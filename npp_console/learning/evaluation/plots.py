"""The figures of an evaluation, as data."""

from collections import Counter
from collections.abc import Iterable

import polars as pl

from npp_console.learning.evaluation.estimates import confidence_bin
from npp_console.learning.evaluation.report import OURS, SINCE_START, Confusion, Line, Plot
from npp_console.learning.evaluation.scoring import HORIZONS
from npp_console.learning.evaluation.tables import at, evenly_spaced, groups, typical
from npp_console.learning.trials import CONDITIONS, SECONDS_AFTER
from npp_console.plant.definition import NORMAL
from npp_console.runs.noise import Noise

_NOISE_LEVELS = {
    condition.name: 100 * condition.noise.relative
    for condition in CONDITIONS
    if not condition.faults and condition.noise == Noise(relative=condition.noise.relative)
}
_accuracy = 100 * pl.mean("right")


def evaluation_figures(trials: pl.DataFrame, guesses: pl.DataFrame) -> dict[str, Plot | Confusion]:
    ours = guesses.filter(pl.col("classifier") == OURS)
    plots = {
        **{f"noise-{seconds}": _against_noise(at(guesses, seconds)) for seconds in HORIZONS},
        "time": _against_time(ours),
        "confirmation": _confirmation(trials.filter(pl.col("event") != NORMAL)),
        "calibration": _reliability(evenly_spaced(guesses)),
    }
    figures: dict[str, Plot | Confusion] = {name: p for name, p in plots.items() if p.lines}
    for seconds in HORIZONS:
        chosen = at(typical(ours), seconds)
        title = f"Confusion at {seconds} s, {chosen['case'][0]}"
        figures[f"confusion-{seconds}"] = confusion(title, chosen["event"], chosen["guess"])
    return figures


def confusion(title: str, true: Iterable[str], said: Iterable[str]) -> Confusion:
    counts = Counter(zip(true, said, strict=True))
    rows = sorted({event for event, _ in counts})
    columns = rows + sorted({guess for _, guess in counts} - {*rows})
    matrix = [[counts[event, guess] for guess in columns] for event in rows]
    return Confusion(title=title, true=rows, said=columns, counts=matrix)


def _line(frame: pl.DataFrame, x: pl.Expr, y: pl.Expr) -> Line:
    points = frame.group_by(x=x).agg(y=y).sort("x")
    return Line(x=points["x"].to_list(), y=points["y"].to_list())


def _against_noise(guesses: pl.DataFrame) -> Plot:
    level = pl.col("case").replace_strict(_NOISE_LEVELS)
    noisy = groups(guesses.filter(pl.col("case").is_in(list(_NOISE_LEVELS))), "classifier")
    return Plot(
        title=f"Accuracy against noise, {guesses['seconds'][0]} s after the event starts",
        x_label="Noise (% of the reading)",
        y_label="Accuracy (%)",
        lines={name: _line(own, level, _accuracy) for name, own in noisy.items()},
    )


def _against_time(guesses: pl.DataFrame) -> Plot:
    cases = groups(guesses.filter(pl.col("seconds") > 0), "case")
    lines = {name: _line(own, pl.col("seconds"), _accuracy) for name, own in cases.items()}
    return Plot(
        title="Accuracy against time", x_label=SINCE_START, y_label="Accuracy (%)", lines=lines
    )


def _confirmation(trials: pl.DataFrame) -> Plot:
    times = [float(seconds) for seconds in range(0, int(SECONDS_AFTER) + 1, 10)]
    lines = {
        name: Line(x=times, y=[100 * (own["confirmed_after"] <= t).sum() / len(own) for t in times])
        for name, own in groups(trials, "case").items()
    }
    return Plot(
        title="Time to confirmation",
        x_label=SINCE_START,
        y_label="Right event confirmed (% of trials)",
        lines=lines,
    )


def _reliability(guesses: pl.DataFrame) -> Plot:
    stated = (100 * pl.mean("confidence")).over(confidence_bin())
    return Plot(
        title="Calibration, in all conditions",
        x_label="Probability of the leading event (%)",
        y_label="How often it is right (%)",
        lines={
            OURS: _line(guesses.with_columns(stated=stated), pl.col("stated"), _accuracy),
            "Ideal": Line(x=[0, 100], y=[0, 100], reference=True),
        },
    )
