"""The tables of an evaluation. Each function takes the trials, or the guesses, that it is about."""

from collections.abc import Callable, Sequence

import polars as pl

from npp_console.learning.evaluation.cases import SLIGHT_NOISE
from npp_console.learning.evaluation.estimates import (
    calibration_error,
    mean,
    proportion,
    quantile,
    share,
)
from npp_console.learning.evaluation.report import OURS, Cell, Row, Table
from npp_console.learning.evaluation.scoring import EARLY, HORIZONS, LATE, SPACING
from npp_console.learning.evaluation.sequels import SECONDS_TO_GIVE_WAY
from npp_console.learning.evaluation.standards import EventRange
from npp_console.learning.examples import FEWEST_VISIBLE, VISIBLE
from npp_console.plant.definition import NORMAL, UNKNOWN

_VISIBLE = f"at least {FEWEST_VISIBLE} instruments by {100 * VISIBLE:g} % of span"
_is_event = pl.col("event") != NORMAL
_is_ours = pl.col("classifier") == OURS
_final = pl.col("final")
_confirmed_in_time = pl.when(_is_event).then("stands_late")


def groups(frame: pl.DataFrame, column: str) -> dict[str, pl.DataFrame]:
    return {key: group for (key,), group in frame.group_by(column, maintain_order=True)}


def at(guesses: pl.DataFrame, seconds: int) -> pl.DataFrame:
    return guesses.filter(pl.col("seconds") == seconds)


def typical(frame: pl.DataFrame) -> pl.DataFrame:
    """The rows at 1 % noise or, if that was not scored, of the first condition that was."""
    cases = groups(frame, "case")
    return cases.get(SLIGHT_NOISE.name, next(iter(cases.values())))


def errors(guesses: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        return {
            _beside(name, f"{seconds} s"): share(at(own, seconds), ~pl.col("right"))
            for name, own in groups(group, "classifier").items()
            for seconds in HORIZONS
        }

    note = "The share of trials whose most probable event is wrong, so long after the event starts."
    if guesses["classifier"].n_unique() > 1:
        note += f" The first two columns are {OURS}'s, which alone is not told when that is."
    return Table(title="Error", heading="Condition", rows=_rows(guesses, row), note=note)


def advice(trials: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        events = group.filter(_is_event)
        return {
            "Wrong advice": share(group, pl.col("wrong_advice")),
            f"Unconfirmed at {LATE} s": share(events, ~pl.col("stands_late")),
            "Criterion missed": share(events, ~pl.col("criterion_met")),
            "Median wait": quantile(events, "confirmed_after", 0.5),
            "90 % within": quantile(events, "confirmed_after", 0.9),
        }

    note = (
        "Wrong advice: a wrong event or location is ever confirmed, or any event before one "
        "starts. The other columns are over the runs that have an event. The criterion is paper "
        "2's: the right event above 0.8 for 300 s on end. A wait ends with the confirmation."
    )
    return Table(title="Advice", heading="Condition", rows=_rows(trials, row), note=note)


def sensors(trials: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        late, large = (int(group[column].sum()) for column in ("late_faults", "large_faults"))
        misses, faults = pl.sum("estimate_errors"), pl.sum("faults")
        return {
            "Healthy sensor flagged": share(group, pl.col("healthy_flagged")),
            "Large faults": large or None,
            "Flagged late": proportion(late, large),
            "Estimate's error": mean(group, misses, faults, percent=True),
        }

    note = (
        "A large fault passes 10 % of span; late is without a flag in the next 60 s. The error is "
        "that of a failed sensor's estimate at the end of the run, as a share of span."
    )
    return Table(title="Sensors", heading="Condition", rows=_rows(trials, row), note=note)


def calibration(guesses: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        horizons = groups(group.filter(pl.col("seconds").is_in(HORIZONS)), "classifier")
        return {
            "Whole run": calibration_error(evenly_spaced(group)),
            **{
                _beside(name, f"{EARLY} and {LATE} s"): calibration_error(own)
                for name, own in horizons.items()
            },
        }

    note = (
        "The mean gap, over ten bins, between the leading event's probability and how often it is "
        f"right. The whole run is sampled every {SPACING} s. Few trials make it read high."
    )
    return Table(
        title="Calibration error", heading="Condition", rows=_rows(guesses, row), note=note
    )


def evenly_spaced(guesses: pl.DataFrame) -> pl.DataFrame:
    return guesses.filter(_is_ours & (pl.col("seconds") % SPACING == 0))


def events(trials: pl.DataFrame, guesses: pl.DataFrame) -> Table:
    trials, guesses = typical(trials).sort("event"), typical(guesses).filter(_is_ours)

    def row(group: pl.DataFrame) -> Row:
        own = guesses.filter(pl.col("event").is_in(group["event"].unique().to_list()))
        return {
            f"Error at {EARLY} s": share(at(own, EARLY), ~pl.col("right")),
            f"Confirmed by {LATE} s": share(group, _confirmed_in_time),
            "Wrong advice": share(group, pl.col("wrong_advice")),
            "Median wait": quantile(group.filter(_is_event), "confirmed_after", 0.5),
            "Otherwise ends as": _other_endings(group, pl.col("event")),
        }

    rows = _rows(trials, row, by="event") | {"all events": _counted(trials, row)}
    return Table(title=f"By event, {trials['case'][0]}", heading="Event", rows=rows)


def paper_1(guesses: pl.DataFrame, ranges: Sequence[EventRange]) -> Table:
    covered = pl.any_horizontal(~_is_event, *(entry.holds() for entry in ranges))

    def row(group: pl.DataFrame) -> Row:
        classifiers = groups(group, "classifier")
        return {name: share(own, pl.col("right")) for name, own in classifiers.items()}

    return Table(
        title=f"Paper 1's events and normal running: accuracy at {EARLY} s",
        heading="Condition",
        rows=_rows(at(guesses, EARLY).filter(covered), row),
        note="Each classifier still chooses among all the plant's events.",
    )


def paper_2(trials: pl.DataFrame, ranges: Sequence[EventRange]) -> Table:
    covered = trials.filter(pl.any_horizontal(entry.holds() for entry in ranges))
    return Table(
        title="Paper 2's events: the right one above 0.8 for 300 s on end",
        heading="Condition",
        rows=_rows(covered, lambda group: {"Met": share(group, pl.col("criterion_met"))}),
    )


def whole_files(trials: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        return {
            "Final event wrong": share(group, _final != pl.col("event")),
            "Wrong advice": share(group, pl.col("wrong_advice")),
            "Healthy sensor flagged": share(group, pl.col("healthy_flagged")),
        }

    return Table(title="Whole files", heading="Case", rows=_rows(trials, row))


def cut_runs(trials: pl.DataFrame) -> Table:
    rows = _rows(trials, _ending_row)
    return Table(title="Runs with another beginning", heading="Case", rows=rows)


def masked_symptoms(trials: pl.DataFrame) -> Table:
    rows = _rows(trials, _ending_row)
    return Table(title="Events with an early symptom masked", heading="Its sensor is", rows=rows)


def oddities(trials: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        return _ending_row(group) | {"Left flagged": share(group, pl.col("left_flagged") > 0)}

    rows = _rows(_by_kind_and_case(trials), row)
    return Table(title="Slow, small, large and cleared events", heading="Case", rows=rows)


def untaught(trials: pl.DataFrame) -> Table:
    note = f"Runs of any fold in which the event moves {_VISIBLE}."
    rows = _rows(trials, _strange_row)
    return Table(title="Events that were not taught", heading="Condition", rows=rows, note=note)


def untaught_events(trials: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        return _strange_row(group) | {"Otherwise ends as": _other_endings(group, pl.lit(UNKNOWN))}

    rows = _rows(trials.sort("event"), row, by="event")
    return Table(title="Events that were not taught, in all conditions", heading="Event", rows=rows)


def pairs(trials: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        as_part = share(group, pl.col("ends_as_part"))
        return {"Ends as one of the two": as_part, **_strange_row(group)}

    note = f"Runs that move {_VISIBLE}. A wrong event is one that is neither of the two."
    return Table(
        title="Two events at once", heading="Condition", rows=_rows(trials, row), note=note
    )


def sequels(trials: pl.DataFrame) -> Table:
    note = (
        "Trials whose first event stood confirmed when the second began, and in which that one "
        f"moves {_VISIBLE}. Time counts from then. A wrong event is neither of the two."
    )
    rows = _rows(trials.filter("stood_before"), _sequel_row)
    return Table(title="A second event, minutes later", heading="Condition", rows=rows, note=note)


def sequel_events(trials: pl.DataFrame) -> Table:
    confirmed = trials.filter("stood_before").sort("second_event")
    rows = _rows(confirmed, _sequel_row, by="second_event")
    return Table(title="A second event, in all conditions", heading="Second event", rows=rows)


def manoeuvres(trials: pl.DataFrame) -> Table:
    confirmed = trials.filter("stood_before")
    rows = _rows(confirmed.sort("manoeuvre"), _manoeuvre_row, by="manoeuvre")
    note = (
        "Trials, in all conditions, whose event stood confirmed when the operator acted, 2 to 6 "
        "minutes into it. It stands if the verdict never changes from then on. Wrong advice and "
        "flags count over the whole trial."
    )
    return Table(title="After a manoeuvre", heading="Manoeuvre", rows=rows, note=note)


def manoeuvred_events(trials: pl.DataFrame) -> Table:
    rows = _rows(trials.filter("stood_before").sort("event"), _manoeuvre_row, by="event")
    return Table(title="After a manoeuvre, by event", heading="Event", rows=rows)


def healthy(trials: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        return {
            "Event named": share(group, pl.col("named_another")),
            "Ends unknown": share(group, _final == UNKNOWN),
            "Healthy sensor flagged": share(group, pl.col("healthy_flagged")),
        }

    note = "After an upset or a trip, unknown is the right verdict."
    return Table(
        title="A healthy plant",
        heading="Case",
        rows=_rows(_by_kind_and_case(trials), row),
        note=note,
    )


def long_running(runs: pl.DataFrame) -> Table:
    def row(group: pl.DataFrame) -> Row:
        return {
            "Event named": share(group, pl.col("named_event")),
            "Unknown": share(group, pl.col("said_unknown")),
            "Sensor flagged": share(group, pl.col("flagged")),
            "Time not normal": mean(group, pl.sum("doubting_steps"), pl.sum("steps"), percent=True),
        }

    note = "The first three are shares of the runs in which that ever happens."
    return Table(
        title="Normal running with load changes", heading="Case", rows=_rows(runs, row), note=note
    )


def _by_kind_and_case(trials: pl.DataFrame) -> pl.DataFrame:
    in_order = trials.sort("kind", maintain_order=True)
    return in_order.with_columns(case=pl.format("{}, {}", "kind", "case"))


def _ending_row(group: pl.DataFrame) -> Row:
    return {
        "Ends right": share(group, _final == pl.col("event")),
        "Ends unknown": share(group, _final == UNKNOWN),
        "Ends normal": share(group, _final == NORMAL),
        "Wrong advice": share(group, pl.col("wrong_advice")),
        "Healthy sensor flagged": share(group, pl.col("healthy_flagged")),
    }


def _strange_row(group: pl.DataFrame) -> Row:
    return {
        "Ends unknown": share(group, _final == UNKNOWN),
        "Ends normal": share(group, _final == NORMAL),
        "Wrong event confirmed": share(group, pl.col("named_another")),
        "Healthy left flagged": mean(group, pl.sum("left_flagged"), pl.len(), percent=False),
    }


def _sequel_row(group: pl.DataFrame) -> Row:
    return {
        f"First gives way in {SECONDS_TO_GIVE_WAY:g} s": share(group, pl.col("gives_way_in_time")),
        "First stands at the end": share(group, pl.col("stands_after")),
        "Wrong event confirmed": share(group, pl.col("named_another")),
        "Healthy sensor flagged": share(group, pl.col("healthy_flagged")),
    }


def _manoeuvre_row(group: pl.DataFrame) -> Row:
    return {
        "Event stands": share(group, pl.col("stands_after")),
        "Wrong advice": share(group, pl.col("wrong_advice")),
        "Healthy sensor flagged": share(group, pl.col("healthy_flagged")),
        "Otherwise ends as": _other_endings(group, pl.col("event")),
    }


def _other_endings(group: pl.DataFrame, expected: pl.Expr) -> Cell:
    endings = group.filter(_final != expected).group_by("final").len()
    commonest = endings.sort("len", "final", descending=[True, False]).head(3)
    return ", ".join(f"{final} {count}" for final, count in commonest.iter_rows()) or None


def _beside(classifier: str, column: str) -> str:
    return column if classifier == OURS else f"{classifier}, {column}"


def _rows(
    frame: pl.DataFrame, row: Callable[[pl.DataFrame], Row], by: str = "case"
) -> dict[str, Row]:
    return {name: _counted(group, row) for name, group in groups(frame, by).items()}


def _counted(group: pl.DataFrame, row: Callable[[pl.DataFrame], Row]) -> Row:
    return {"Runs": group["run"].n_unique(), **row(group)}
