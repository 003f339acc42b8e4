"""Scoring an attempt, by the rules in `score.RULES`."""

from collections.abc import Sequence
from dataclasses import dataclass

from npp_console.drills.attempt import Attempt
from npp_console.drills.drill import Drill
from npp_console.drills.judging import Judge, TaskState
from npp_console.drills.playing import Played
from npp_console.drills.score import (
    PENALTY,
    SOUND_SENSORS_ALLOWED,
    WRONG_CALLS_ALLOWED,
    Score,
    ScoreLine,
    Section,
)
from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.runs.faults import SensorFault
from npp_console.session.commands import Backtracked, Declare, Entry, TakeHint
from npp_console.session.wording import clock, event_name
from npp_console.simulator.scenario import Malfunction

_TASK_POINTS = 20
_EVENT_POINTS = 25
_SPEED_POINTS = 10
_PROCEDURE_POINTS = 10
_SENSOR_POINTS = 15
_PLANT_POINTS = 10
_QUICK_SHARE = 0.5
"""Of the time allowed, within which a diagnosis earns all its points for speed."""


@dataclass(frozen=True)
class _Call:
    time: float
    declared: Declare
    withdrawn: bool = False
    """Undone by a backtrack: it counts only if it was wrong."""


def onset(drill: Drill, played: Played) -> float:
    """When the trouble that the trainee must name began."""
    answer = drill.answer
    if answer.onset is not None:
        return answer.onset
    times = [
        time
        for time, command in played.fired
        if (isinstance(command, Malfunction) and command.event == answer.event)
        or (answer.event == UNKNOWN and isinstance(command, Malfunction))
        or (answer.event == NORMAL and isinstance(command, SensorFault))
    ]
    return min(times, default=0.0)


def clock_starts(drill: Drill, played: Played) -> float:
    return max(onset(drill, played), drill.start)


def score(attempt: Attempt, played: Played) -> Score:
    drill, entries = attempt.drill, attempt.entries
    judge, calls = Judge(drill, played), _calls(entries)
    standing = [call for call in calls if not call.withdrawn]
    final = standing[-1].declared if standing else Declare()
    seconds = _seconds_to_diagnosis(drill, played, standing)
    wrong = _wrong_calls(drill, played, calls)
    blamed = _sound_sensors_blamed(drill, played, entries, calls)
    hints = sum(isinstance(entry.command, TakeHint) for entry in entries)
    backtracks = sum(isinstance(entry.command, Backtracked) for entry in entries)
    lines = [
        *map(_task_line, judge.tasks()),
        *_diagnosis_lines(drill, played, final, seconds),
        _penalty_line("Diagnosis", "wrong call", wrong, WRONG_CALLS_ALLOWED),
        *_sensor_lines(drill, played, final),
        _penalty_line("Sensors", "sound sensor blamed", blamed, SOUND_SENSORS_ALLOWED),
        *_plant_lines(drill, played, judge),
        *(
            ScoreLine(
                section="Help",
                text=text,
                met=False,
                required=False,
                points=-PENALTY * count,
                possible=0,
            )
            for text, count in (
                (f"Hints taken: {hints}", hints),
                (f"Backtracks: {backtracks}", backtracks),
            )
            if count
        ),
    ]
    earned = sum(line.points for line in lines if line.possible)
    penalties = sum(line.points for line in lines if not line.possible)
    points = round(100 * earned / sum(line.possible for line in lines)) + penalties
    return Score(
        passed=all(line.met for line in lines if line.required),
        points=max(points, 0),
        lines=tuple(lines),
        seconds_to_diagnosis=seconds,
        wrong_calls=len(wrong),
        sensors_caught=len({*drill.answer.all_sensors} & {*final.distrusted}),
        sensors_blamed=len(blamed),
        hints=hints,
        backtracks=backtracks,
    )


def _calls(entries: Sequence[Entry]) -> list[_Call]:
    calls = []
    for entry in entries:
        if isinstance(entry.command, Declare) and entry.by == "operator":
            calls.append(_Call(entry.time, entry.command))
        elif isinstance(entry.command, Backtracked):
            time = entry.command.from_time
            calls += [_Call(time, declared, withdrawn=True) for declared in entry.command.withdrawn]
    return calls


def _is_right(drill: Drill, declared: Declare) -> bool:
    answer = drill.answer
    return declared.event == answer.event and answer.location in (None, declared.location)


def _seconds_to_diagnosis(drill: Drill, played: Played, calls: Sequence[_Call]) -> float | None:
    """To the first of the right calls that were kept to the end."""
    began, seconds = clock_starts(drill, played), None
    for call in reversed(calls):
        # A healthy plant may be called so at any time; an event only once it has begun.
        too_early = call.time < began and drill.answer.event != NORMAL
        if not _is_right(drill, call.declared) or too_early:
            break
        if {*drill.answer.sensors} <= {*call.declared.distrusted} or drill.answer.event != NORMAL:
            seconds = max(call.time - began, 0.0)
    return seconds


def _wrong_calls(drill: Drill, played: Played, calls: Sequence[_Call]) -> list[str]:
    """Each event or location named that was not there at the time, once."""
    answer, began = drill.answer, onset(drill, played)
    present = [(began, answer.event, answer.location)] + [
        (time, command.event, command.location)
        for time, command in played.fired
        if isinstance(command, Malfunction) and command.event != answer.event
    ]
    wrong = {
        (call.declared.event, call.declared.location): None
        for call in calls
        if call.declared.event not in (None, NORMAL, UNKNOWN)
        and not any(
            since <= call.time
            and event == call.declared.event
            and (location is None or call.declared.location in (None, location))
            for since, event, location in present
        )
    }
    return [event_name(played.folder.plant, event or "", location) for event, location in wrong]


def _sound_sensors_blamed(
    drill: Drill, played: Played, entries: Sequence[Entry], calls: Sequence[_Call]
) -> list[str]:
    commands = [*(command for _, command in played.fired), *(entry.command for entry in entries)]
    failed = {command.tag for command in commands if isinstance(command, SensorFault)}
    distrusted = dict.fromkeys(tag for call in calls for tag in call.declared.distrusted)
    return [tag for tag in distrusted if tag not in failed and tag not in drill.answer.all_sensors]


def _line(
    section: Section, text: str, met: bool, possible: int, detail: str, required: bool = True
) -> ScoreLine:
    return ScoreLine(
        section=section,
        text=text,
        met=met,
        required=required,
        points=possible * met,
        possible=possible,
        detail=detail,
    )


def _penalty_line(section: Section, fault: str, found: list[str], allowed: int) -> ScoreLine:
    shown = ", ".join(found[:5]) + (f" and {len(found) - 5} more" if len(found) > 5 else "")
    line = _line(section, f"At most {allowed} {fault}", len(found) <= allowed, 0, shown or "None.")
    return line.model_copy(update={"points": -PENALTY * len(found)})


def _task_line(task: TaskState) -> ScoreLine:
    if task.cued is None:
        detail = "Its cue never came."
    else:
        done = "not done" if task.done is None else f"done at {clock(task.done)}"
        limit = "" if task.limit is None else f"; the limit passed at {clock(task.limit)}"
        detail = f"Cue at {clock(task.cued)}, {done}{limit}."
    return _line("Critical tasks", task.name, task.status == "done", _TASK_POINTS, detail)


def _diagnosis_lines(
    drill: Drill, played: Played, final: Declare, seconds: float | None
) -> list[ScoreLine]:
    answer, plant = drill.answer, played.folder.plant
    said = f"You declared: {event_name(plant, final.event, final.location)}." if final.event else ""
    truth = event_name(plant, answer.event, answer.location)
    in_time = seconds is not None and seconds <= answer.within
    took = "" if seconds is None else f"It took {clock(seconds)}."
    left = 0.0 if seconds is None else (1 - seconds / answer.within) / (1 - _QUICK_SHARE)
    speed = _line(
        "Diagnosis", f"Declare it within {clock(answer.within)}", in_time, _SPEED_POINTS, took
    )
    lines = [
        _line(
            "Diagnosis",
            f"Declare: {truth}",
            _is_right(drill, final),
            _EVENT_POINTS,
            said or "No event was declared.",
        ),
        speed.model_copy(update={"points": round(_SPEED_POINTS * min(max(left, 0), 1))}),
    ]
    if answer.procedures:
        text = f"Name the procedure: {' or '.join(answer.procedures)}"
        named = f"You named {final.procedure or 'none'}."
        right = final.procedure in answer.procedures
        lines.append(_line("Diagnosis", text, right, _PROCEDURE_POINTS, named, required=False))
    return lines


def _sensor_lines(drill: Drill, played: Played, final: Declare) -> list[ScoreLine]:
    sensors = [played.folder.plant.sensor_by_tag[tag] for tag in drill.answer.all_sensors]
    points = max(_SENSOR_POINTS // max(len(sensors), 1), 1)
    return [
        _line(
            "Sensors",
            f"Distrust {sensor.name} ({sensor.tag})",
            sensor.tag in final.distrusted,
            points,
            "",
            required=sensor.tag in drill.answer.sensors,
        )
        for sensor in sensors
    ]


def _plant_lines(drill: Drill, played: Played, judge: Judge) -> list[ScoreLine]:
    lines = []
    for forbidden in drill.forbidden:
        done = judge.first(judge.held[forbidden.when])
        detail = "" if done is None else f"Done at {clock(done)}."
        lines.append(
            _line("Plant", f"Avoid: {forbidden.name}", done is None, _PLANT_POINTS, detail)
        )
    for outcome in drill.outcome:
        lost = judge.first(~judge.held[outcome.always])
        at_end = bool(judge.held[outcome.at_end][-1])
        detail = (
            f"Lost at {clock(lost)}."
            if lost is not None
            else ""
            if at_end
            else "Not so at the end."
        )
        lines.append(_line("Plant", outcome.name, not detail, _PLANT_POINTS, detail))
    if played.stop_reason:
        text = "The plant stays within what the simulator can follow"
        lines.append(_line("Plant", text, False, _PLANT_POINTS, played.stop_reason))
    return lines
