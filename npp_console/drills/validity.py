"""Checking a drill against its plant, and for the slips that would spoil it."""

import re

from npp_console.drills.drill import Drill
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.plant.errors import InputError, about
from npp_console.plant.files import not_one_of
from npp_console.plant.procedures import procedure_ids

LONGEST_ADVISED_SECONDS = 20 * 60


def check_answer(drill: Drill, folder: PlantFolder) -> None:
    plant, answer = folder.plant, drill.answer
    event = plant.event_by_id.get(answer.event)
    failing = [fault.tag for fault in drill.source.sensor_fault]
    with about("answer"):
        _require("event", [answer.event], [NORMAL, UNKNOWN, *plant.event_by_id])
        _require("decoy", [answer.decoy], [id for id in plant.event_by_id if id != answer.event])
        if answer.location is not None and not (event and event.locations):
            raise InputError(f"location: {answer.event} has no locations.")
        _require("location", [answer.location], list(event.locations) if event else [])
        _require("procedures", list(answer.procedures), list(procedure_ids(folder)))
        _require("sensors", list(answer.all_sensors), list(plant.tags))
        _require("trends", list(answer.trends), list(plant.tags))
        if drill.recording is not None:
            if event is not None and event.caveat:
                raise InputError(f"event: {answer.event} cannot be drilled. {event.caveat}")
            if answer.event != NORMAL and answer.onset is None:
                raise InputError("onset: give the second at which the recording's event starts.")
        elif sound := [tag for tag in answer.all_sensors if tag not in failing]:
            raise InputError(f"sensors: the scenario does not fail {sound[0]}.")
    with about("sensor_fault"):
        _require("tag", list(failing), list(plant.tags))


def _require(field: str, values: list[str | None], allowed: list[str]) -> None:
    for value in values:
        if value is not None and value not in allowed:
            raise InputError(f"{field}: {not_one_of(value, allowed)}")


def cautions(drill: Drill, folder: PlantFolder, file_name: str) -> list[str]:
    answer, found = drill.answer, []
    event = folder.plant.event_by_id.get(answer.event)
    secrets = [*answer.all_sensors, *([event.id, event.name] if event else [])]
    shown = {
        "file name": file_name,
        "title": drill.title,
        "briefing": drill.briefing,
        "objectives": " ".join(drill.objectives),
    }
    for place, text in shown.items():
        if given := next((secret for secret in secrets if _words(secret) in _words(text)), None):
            found.append(f"'{given}' in the {place} gives the answer away.")
    if drill.scenario is not None and answer.event != UNKNOWN:
        events = [malfunction.event for malfunction in drill.scenario.malfunction] or [NORMAL]
        if answer.event not in events:
            found.append(f"The answer is {answer.event}, but the scenario has {', '.join(events)}.")
        for malfunction in drill.scenario.malfunction:
            where = malfunction.chosen_location
            if malfunction.event == answer.event and answer.location not in (None, where):
                found.append(f"The answer's location is {answer.location}, the scenario's {where}.")
    if drill.length > LONGEST_ADVISED_SECONDS:
        found.append("It lasts over 20 minutes: consider starting part-way into the accident.")
    return found


def _words(text: str) -> str:
    return f" {' '.join(re.findall(r'[a-z0-9]+', text.lower()))} "
