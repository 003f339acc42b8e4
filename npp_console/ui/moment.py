"""What the model says at the step on screen, in the user's words. Nothing later is read."""

from dataclasses import dataclass

import numpy as np

from npp_console.plant.arrays import last_change
from npp_console.plant.definition import DIAGNOSING, NORMAL, Event
from npp_console.session.commands import Overrule
from npp_console.session.steps import unrecognised
from npp_console.session.wording import event_name
from npp_console.ui.theme import Theme, Tone
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import clock


@dataclass(frozen=True)
class Verdict:
    id: str
    name: str
    event: Event | None
    since: float
    confidence: float
    leading: str
    """The most probable class, which a confirmed event need not be."""
    blind: bool
    foreign: bool
    """The readings lie outside all that the model knows."""
    other_plant: bool
    """They have done so from the start, so the rules are not applied to them either."""


@dataclass(frozen=True)
class RaisedFlag:
    tag: str
    since: float
    kind: str

    @property
    def text(self) -> str:
        return f"{self.kind} since {clock(self.since)}"


def class_tone(theme: Theme, class_id: str) -> Tone | None:
    return {NORMAL: None, DIAGNOSING: theme.caution}.get(class_id, theme.warning)


def per_cent(probability: float) -> str:
    """No model is certain, so nothing rounds up to 100 %."""
    return ">99 %" if probability >= 0.995 else f"{100 * probability:.0f} %"


def verdict_now(view: ViewModel) -> Verdict | None:
    history, step = view.history, view.step
    if not (view.advised and history and history.model and history.results):
        return None
    model, results = history.model, history.results
    verdict = model.verdicts[results.diagnosis[step]]
    return Verdict(
        id=verdict,
        name=event_name(view.plant, verdict, model.location(results.location[step])),
        event=view.plant.event_by_id.get(verdict) if view.plant else None,
        since=float(history.time[last_change(results.diagnosis[: step + 1])]),
        confidence=float(results.confidence[step]),
        leading=model.classes[results.probability[step].argmax()],
        blind=bool(results.blind[step]),
        foreign=bool(results.foreign[step]),
        other_plant=bool(results.foreign[step] and unrecognised(results[: step + 1])[-1]),
    )


def flags_now(view: ViewModel) -> list[RaisedFlag]:
    """Oldest first. The kind of each failure follows from the worker a moment after a seek."""
    history, step = view.history, view.step
    if not (view.advised and history and history.model and history.results):
        return []
    flagged = history.results.flagged
    columns = np.flatnonzero(flagged[step])
    if not len(columns):
        return []
    view.client.explain(view.units.system)
    explained = view.client.explained
    kinds = {flag.tag: flag.kind for flag in explained.flags} if explained else {}
    kinds |= {tag: "called failed" for tag, call in overrules_now(view).items() if call == "failed"}
    flags = []
    for column in columns:
        tag, first = history.model.tags[column], last_change(flagged[: step + 1, column])
        flags.append(RaisedFlag(tag, float(history.time[first]), kinds.get(tag, "flagged")))
    return sorted(flags, key=lambda flag: flag.since)


def overrules_now(view: ViewModel) -> dict[str, str]:
    """The sensors that the user has called "failed" or "sound"."""
    step = view.step
    calls = {
        entry.command.tag: entry.command.verdict
        for entry in (view.history.journal if view.history else ())
        if isinstance(entry.command, Overrule) and entry.step <= step
    }
    return {tag: call for tag, call in calls.items() if call != "model"}
