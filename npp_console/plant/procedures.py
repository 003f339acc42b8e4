"""Procedures, and the rules for which of them to name."""

import re
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.conditions import ConditionText
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema, read_toml
from npp_console.plant.library import procedure_files, rules_file

ADVICE_FILE = "advice.toml"
_STEP_MARK = " step "


class Place(NamedTuple):
    procedure: str
    step: str


class Check(Schema):
    text: str
    """May hold quantities such as {12.4 MPa}, which are shown in the user's units."""
    when: ConditionText | None = None
    """Without one, only a person can tell."""


class EntryCondition(Schema):
    text: str
    when: ConditionText
    essential: bool = False


class Transition(Schema):
    text: str
    when: ConditionText
    go_to: str
    """A procedure's id, or a step of one: "E-0 step 6"."""


class Step(Schema):
    id: str = Field(min_length=1)
    action: str
    expect: tuple[Check, ...] = ()
    then: str | None = None
    """Where to go on the expected response, if not to the next step."""
    otherwise: str = ""
    """The right-hand column: what to do when the response is not obtained."""
    otherwise_go_to: str | None = None
    immediate: bool = False
    continuous: bool = False
    caution: str = ""
    note: str = ""
    controls: tuple[str, ...] = ()
    """Ids of the controls that the step calls for. * stands for any letters, ? for one."""
    starts_safety_watch: bool = False
    """From this step on, a red or orange path governs."""


class Procedure(Schema):
    type: Literal["procedure"] = "procedure"
    format: Literal[1] = 1
    id: str
    title: str
    family: Literal["abnormal", "emergency", "restoration"]
    generic: bool = False
    """Generic training material, rather than a site's own procedure."""
    purpose: str = ""
    overrides_safety_functions: bool = False
    """While it is in use, red and orange paths are for information only."""
    entry: tuple[EntryCondition, ...] = ()
    entry_needs: int = Field(default=1, ge=1)
    """How many entry conditions must be met, the essential ones among them."""
    foldout: tuple[Transition, ...] = ()
    steps: tuple[Step, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if len(self.step_by_id) < len(self.steps):
            raise ValueError("two steps have the same id")
        if self.entry and self.entry_needs > len(self.entry):
            raise ValueError("entry_needs is more than the number of entry conditions")
        return self

    @cached_property
    def step_by_id(self) -> dict[str, Step]:
        return {step.id: step for step in self.steps}

    @property
    def entry_met(self) -> str:
        """One condition for the whole of the entry."""
        conditions = ", ".join(entry.when for entry in self.entry) or "false"
        essential = (f"({entry.when})" for entry in self.entry if entry.essential)
        return " and ".join([f"count({conditions}) >= {self.entry_needs}", *essential])

    @property
    def conditions(self) -> list[str]:
        checks = (check.when for step in self.steps for check in step.expect if check.when)
        return [*(each.when for each in self.entry), *(each.when for each in self.foldout), *checks]

    @property
    def targets(self) -> list[str]:
        of_steps = (target for step in self.steps for target in (step.then, step.otherwise_go_to))
        return [*filter(None, of_steps), *(transition.go_to for transition in self.foldout)]


class Expectation(Schema):
    procedure: str
    when: ConditionText
    urgent: bool = False
    """Stays in the list for as long as it applies, even once the crew has been through it."""


class AdviceRules(Schema):
    type: Literal["advice"] = "advice"
    format: Literal[1] = 1
    first: str
    """The procedure that leads after any trip or injection."""
    instrument_failure: str
    after_trip: tuple[Expectation, ...] = ()
    """In the order in which they are named."""


def load_advice_rules(folder: PlantFolder) -> AdviceRules:
    return read_toml(rules_file(folder, ADVICE_FILE), AdviceRules)


def procedure_ids(folder: PlantFolder) -> list[str]:
    """In reading order: AOP-2 comes before AOP-10."""
    return sorted(procedure_files(folder), key=lambda id: re.sub(r"\d+", _padded, id))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(6)


def load_procedures(folder: PlantFolder) -> dict[str, Procedure]:
    files = procedure_files(folder)
    procedures = {id: _read_procedure(files[id]) for id in procedure_ids(folder)}
    for procedure in procedures.values():
        for target in procedure.targets:
            if place_of(target, procedures) is None:
                raise InputError(f"{procedure.id}.toml: it leads to {target}, which is not there.")
    return procedures


def _read_procedure(path: Path) -> Procedure:
    procedure = read_toml(path, Procedure)
    if procedure.id != path.stem:
        raise InputError(f"{path.name}: its id is {procedure.id}, so name it {procedure.id}.toml.")
    return procedure


def place_of(target: str, procedures: dict[str, Procedure]) -> Place | None:
    id, _, step = target.partition(_STEP_MARK)
    if id not in procedures:
        return None
    step = step or procedures[id].steps[0].id
    return Place(id, step) if step in procedures[id].step_by_id else None
