"""From an evaluation's scores to its report."""

from collections.abc import Mapping, Sequence

from npp_console.learning.evaluation import tables
from npp_console.learning.evaluation.plots import evaluation_figures
from npp_console.learning.evaluation.report import Estimate, Report, Row, Setting, Table
from npp_console.learning.evaluation.scoring import Scores
from npp_console.learning.evaluation.splits import Split
from npp_console.learning.evaluation.standards import Target, load_standards
from npp_console.plant.errors import InputError

_INTERVALS = "Brackets hold 95 % confidence intervals, which count runs and not repeats."


def summarise(split: Split, scores: Scores, settings: dict[str, Setting]) -> Report:
    sections = {} if scores.trials is None else tables.groups(scores.trials, "section")
    found: dict[str, Table] = {}
    figures = {}
    if scores.guesses is not None:
        trials, guesses = sections["conditions"], scores.guesses
        figures = evaluation_figures(trials, guesses)
        found |= {
            "error": tables.errors(guesses),
            "advice": tables.advice(trials),
            "sensors": tables.sensors(trials),
            "calibration": tables.calibration(guesses),
            "events": tables.events(trials, guesses),
        }
        if split.is_simulated:
            found["paper-1"] = tables.paper_1(guesses, load_standards().paper_1_events)
            found["paper-2"] = tables.paper_2(trials, load_standards().paper_2_events)
    for name, section, tabulate in (
        ("whole", "whole", tables.whole_files),
        ("cut", "cut", tables.cut_runs),
        ("masked", "masked", tables.masked_symptoms),
        ("untaught", "untaught", tables.untaught),
        ("untaught-events", "untaught", tables.untaught_events),
        ("pairs", "pairs", tables.pairs),
        ("sequels", "sequels", tables.sequels),
        ("sequels-events", "sequels", tables.sequel_events),
        ("odd", "odd", tables.oddities),
        ("manoeuvres", "manoeuvres", tables.manoeuvres),
        ("manoeuvres-events", "manoeuvres", tables.manoeuvred_events),
        ("healthy", "healthy", tables.healthy),
    ):
        if section in sections:
            found[name] = tabulate(sections[section])
    if scores.long_running is not None:
        found["long"] = tables.long_running(scores.long_running)
    if not any(table.rows for table in found.values()):
        raise InputError(
            "None of these runs suits the sections chosen. 'untaught' needs an event that is new "
            "to the model and moves several instruments; 'pairs', 'odd' and 'long', simulated "
            "runs; 'sequels' and 'manoeuvres', simulated events that it confirms; 'healthy', "
            "normal runs; the others, events that it knows."
        )

    if 2 * (scores.trained_on or 0) < scores.runs or not scores.runs:
        found["targets"] = _against_targets(found, _targets_for(split))
    described = " ".join(f"{name.capitalize()}: {value}." for name, value in settings.items())
    return Report(
        title=f"Evaluation on {split.folder.plant.name}",
        settings=settings,
        warnings=(*_training_warning(scores), *split.warnings),
        notes=[described, _INTERVALS],
        tables={name: table for name, table in found.items() if table.rows},
        figures=figures,
    )


def _training_warning(scores: Scores) -> list[str]:
    if scores.runs and scores.trained_on is None:
        return ["This model keeps no record of its training runs, so these may be among them."]
    if not scores.trained_on:
        return []
    return [
        f"The model was trained on {scores.trained_on:,} of these {scores.runs:,} runs, or on "
        "exact copies. Its figures on those show what it remembers, not how it does on new runs."
    ]


def _targets_for(split: Split) -> Sequence[Target]:
    if split.is_simulated:
        return load_standards().simulated_targets
    return load_standards().nppad_targets if split.is_nppad else ()


def _against_targets(found: Mapping[str, Table], targets: Sequence[Target]) -> Table:
    rows: dict[str, Row] = {}
    for target in (target for target in targets if target.table in found):
        table, sign = found[target.table], -1 if target.at_least else 1
        measured = {
            name: cell
            for name, row in table.rows.items()
            if target.row in (None, name) and isinstance(cell := row[target.column], Estimate)
        }
        if measured:
            name, worst = max(measured.items(), key=lambda entry: sign * entry[1].value)
            label = f"{target.table}: {target.column}" + (f", {name}" if target.row else "")
            bound = "at least" if target.at_least else "at most"
            rows[label] = {
                "Measured": worst,
                "Worst in": name if len({cell.value for cell in measured.values()}) > 1 else None,
                "Target": f"{bound} {target.limit:g} {worst.unit}".strip(),
                "Result": "met" if sign * worst.value <= sign * target.limit else "MISSED",
            }
    return Table(title="Targets", heading="Table: measure", rows=rows)
