"""Turning a session that an instructor improvised into a drill."""

from npp_console.drills.drill import MOST_RULES, Answer, Drill, Task, procedures_for
from npp_console.plant.controls import AUTO
from npp_console.plant.errors import InputError
from npp_console.session.history import History
from npp_console.session.wording import Wording
from npp_console.simulator.commands import Action, Command, FailedSensor, simulated_controls
from npp_console.simulator.scenario import Scenario, label_of

_SECONDS_TO_SPARE = 120.0
_LONGEST_DIAGNOSIS = 300.0
_SETTING_TOLERANCE = 0.05
"""As a share of the control's range."""


def drill_from_session(scenario: Scenario, history: History, title: str, briefing: str) -> Drill:
    """The instructor's commands join the scenario. The operator's become the model answer, and
    each control that they left moved becomes a critical task, with two minutes to spare."""
    folder, end = history.info.folder, float(history.time[-1])
    if not title.strip():
        raise InputError("A drill needs a title.")
    if folder is None or history.info.kind != "simulation" or end == 0:
        raise InputError("Run the simulator first: a drill is made from what has happened in it.")
    fired = [(time, one) for time, one in history.present.fired if isinstance(one, Command)]
    worked = [entry.command for entry in history.present.journal if entry.by == "operator"]
    actions, inserted = [], []
    for time, command in fired:
        timed = command.model_copy(update={"at": time, "when": None, "delay": 0.0})
        if isinstance(command, Action) and command in worked:
            actions.append(Action.model_validate(timed))
        elif command not in scenario.commands:
            inserted.append(timed)

    if len(actions) > MOST_RULES:
        raise InputError(f"A model answer takes {MOST_RULES} actions; this has {len(actions)}.")
    label = label_of(fired)
    event = folder.plant.event_by_id.get(label.event)
    faults = [(time, one.tag) for time, one in fired if isinstance(one, FailedSensor)]
    onset = label.start if event else min((time for time, _ in faults), default=0.0)
    final = {action.control: action for action in actions}.values()
    wording = Wording(history.info)
    return Drill(
        title=title.strip(),
        topic=event.name if event else "",
        briefing=briefing,
        scenario=scenario.with_commands(inserted).model_copy(
            update={"duration": end, "title": "", "description": ""}
        ),
        answer=Answer(
            event=label.event,
            location=label.location,
            procedures=procedures_for(event, folder) if event else (),
            sensors=tuple(dict.fromkeys(tag for _, tag in faults)),
            within=min(_LONGEST_DIAGNOSIS, max(end - onset, 1.0)),
            action=tuple(actions),
        ),
        task=tuple(
            Task(
                name=wording.describe(action.model_copy(update={"at": 0.0})),
                cue=f"time >= {onset:g}",
                done=condition,
                within=max(action.at - onset, 0) + _SECONDS_TO_SPARE,
            )
            for action in final
            if (condition := _condition_for(action))
        ),
    )


def _condition_for(action: Action) -> str | None:
    """None for a control that is back where it started."""
    control = simulated_controls().by_id[action.control]
    setting = control.checked(action.value)
    if setting is None:
        return f"`{control.id} pressed`"
    if isinstance(setting, str):
        return None if setting in (AUTO, *control.positions[:1]) else f"`{control.id} {setting}`"
    tolerance = _SETTING_TOLERANCE * (control.high - control.low)
    return f"abs(control.{control.id} - {setting:g}) <= {tolerance:g}"
