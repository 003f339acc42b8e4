"""Scoring a model on the runs that were held out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.learning.examples import Example
from npp_console.learning.outcomes import outcomes
from npp_console.learning.trials import Condition, make_trials
from npp_console.plant.definition import NORMAL
from npp_console.runs.noise import Noise

CONDITIONS = (Condition("as recorded"), Condition("3 % noise", Noise(relative=0.03)))
_VALUES_PER_BATCH = 2_000_000


@dataclass(frozen=True)
class Score:
    """How the diagnosis of one run went."""

    event: str
    final: str
    wrong_advice: bool
    confirmed_after: float
    healthy_flagged: bool


def score_runs(model: Model, examples: Sequence[Example], condition: Condition) -> list[Score]:
    largest = max((example.readings.size for example in examples), default=1)
    count = max(1, _VALUES_PER_BATCH // largest)
    scores = []
    for first in range(0, len(examples), count):
        batch = examples[first : first + count]
        trials = make_trials(batch, model.sensors, model.step, condition, first, random_start=False)
        found = outcomes(model, trials, Pipeline(model).run(trials.readings))
        scores += [
            Score(
                event=example.label.event,
                final=model.verdicts[found.final[run]],
                wrong_advice=bool(found.wrong_advice[run]),
                confirmed_after=float(found.confirmed_after[run]),
                healthy_flagged=bool(found.healthy_flagged[run]),
            )
            for run, example in enumerate(batch)
        ]
    return scores


def describe_scores(scores: Sequence[Score], condition: Condition) -> list[str]:
    events = sorted({score.event for score in scores})
    width = max(len(name) for name in (*events, "Event"))
    lines = [
        f"Held-out runs, {condition.name}",
        f"  {'Event':<{width}}  Right at end  Wrong advice  Sensor flagged  Confirmed after",
    ]
    groups = [(event, [score for score in scores if score.event == event]) for event in events]
    for name, group in [*groups, ("All", list(scores))]:
        right = f"{sum(score.final == score.event for score in group)} of {len(group)}"
        wrong = sum(score.wrong_advice for score in group)
        flagged = sum(score.healthy_flagged for score in group)
        waits = [s.confirmed_after for s in group if s.event != NORMAL and s.final == s.event]
        wait = f"{np.median(waits):g} s" if waits else "-"
        others = Counter(score.final for score in group if score.final != score.event)
        ended = ", ".join(f"{count} ended as {final}" for final, count in others.most_common())
        line = f"  {name:<{width}}  {right:>12}  {wrong:>12}  {flagged:>14}  {wait:>15}"
        lines.append(f"{line}  ({ended})" if ended and name != "All" else line)
    return lines
