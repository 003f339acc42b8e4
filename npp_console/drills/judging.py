"""Judging a drill's conditions on what really happened."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from npp_console.drills.drill import Drill, Task
from npp_console.drills.playing import Played
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.conditions import TRUE, Conditions, names_in
from npp_console.plant.controls import AUTO, Control, load_controls
from npp_console.simulator.scenario import Action

_PRESSED = "pressed"


@dataclass(frozen=True)
class TaskState:
    name: str
    status: Literal["waiting", "due", "done", "missed"]
    cued: float | None = None
    done: float | None = None
    limit: float | None = None
    """When its limit was passed, if it was."""


class Judge:
    """Knows, for each of a drill's conditions, the steps at which it held."""

    def __init__(self, drill: Drill, played: Played) -> None:
        self._drill = drill
        texts = [
            *(text for task in drill.task for text in (task.cue, task.done, task.before) if text),
            *(forbidden.when for forbidden in drill.forbidden),
            *(text for outcome in drill.outcome for text in (outcome.always, outcome.at_end)),
        ]
        on_watch = played.steps.time >= min(drill.start, played.steps.time[-1])
        self.time = played.steps.time[on_watch]
        self.held: dict[str, Bools] = {}
        if texts:
            signals = _signals(played, {name for text in texts for name in names_in(text)})
            conditions = Conditions(texts, inputs=list(signals), step=played.folder.plant.step)
            values = np.column_stack(list(signals.values())).astype(np.float32)[np.newaxis]
            outputs, _ = conditions.evaluate(values, conditions.start(runs=1))
            self.held = dict(zip(texts, (outputs[0, on_watch] == TRUE).T, strict=True))

    def first(self, held: Bools, since: float = 0.0) -> float | None:
        times = self.time[held & (self.time >= since)]
        return float(times[0]) if len(times) else None

    def tasks(self) -> tuple[TaskState, ...]:
        return tuple(self._task(task) for task in self._drill.task)

    def _task(self, task: Task) -> TaskState:
        cued = self.first(self.held[task.cue])
        if cued is None:
            return TaskState(task.name, "waiting")
        late = self.time > cued + (task.within or np.inf)
        limit = self.first(late | self.held[task.before] if task.before else late, cued)
        done = self.first(self.held[task.done], cued)
        if done is not None and (limit is None or done < limit):
            return TaskState(task.name, "done", cued, done)
        return TaskState(task.name, "due" if limit is None else "missed", cued, done, limit)


def _signals(played: Played, wanted: set[str]) -> dict[str, Floats]:
    steps = played.steps
    assert steps.truth is not None and steps.hidden is not None
    signals = {
        "time": steps.time,
        **dict(zip(played.folder.plant.tags, steps.truth.T, strict=True)),
        **dict(zip(played.hidden_names, steps.hidden.T, strict=True)),
    }
    for control in load_controls(played.folder).controls:
        signals |= _control_signals(control, played)
    # A name that is not known needs all the others, so that its message can suggest one.
    if wanted <= signals.keys():
        return {name: signals[name] for name in ("time", *sorted(wanted))}
    return signals


def _control_signals(control: Control, played: Played) -> dict[str, Floats]:
    """`ID POSITION` is true while a control is there; `control.ID` is a number it was set to."""
    time = played.steps.time
    words = {"button": (_PRESSED,), "controller": (AUTO,)}.get(control.kind, control.positions)
    at_first = None if control.kind == "button" else next(iter(words), control.initial)
    moves = [
        (at, control.checked(command.value) if control.kind != "button" else _PRESSED)
        for at, command in played.fired
        if isinstance(command, Action) and command.control == control.id
    ]
    settings = [at_first, *(setting for _, setting in moves)]
    current = np.searchsorted([at for at, _ in moves], time, side="right")
    by_setting = {f"{control.id} {word}": [one == word for one in settings] for word in words}
    signals = {name: np.array(truths, dtype=np.float32) for name, truths in by_setting.items()}
    if control.kind in ("setpoint", "controller"):
        numbers = [one if isinstance(one, float) else np.nan for one in settings]
        signals[f"control.{control.id}"] = np.array(numbers, dtype=np.float32)
    return {name: values[current] for name, values in signals.items()}
