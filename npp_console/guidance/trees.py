"""Reading the status trees of the critical safety functions from stored checks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from npp_console.guidance.checks import Basis
from npp_console.guidance.results import AS_READ, NONE, TRUSTING, Outcome
from npp_console.plant.arrays import Ints
from npp_console.plant.conditions import names_in
from npp_console.plant.safety import PathColour, SafetyFunction, SafetyPath

Colour = Literal["red", "orange", "yellow", "unknown", "green", "unavailable"]
CHALLENGES = ("red", "orange")
_SEVERITY = get_args(PathColour)


@dataclass(frozen=True)
class SafetyStatus:
    name: str
    colour: Colour
    reason: str
    procedure: str | None = None
    unverified: bool = False
    """Only a flagged reading gives this colour."""
    governs: bool = False
    """Its procedure comes before any other."""
    tags: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    """The paths for which this plant has no instruments."""


def inputs_known(function: SafetyFunction, lacking: Sequence[str]) -> str:
    """A condition: every signal of the function that the plant has can be trusted."""
    names = dict.fromkeys(name for path in function.paths for name in names_in(path.when))
    return " and ".join(f"known(`{name}`)" for name in names if name not in lacking) or "true"


class Trees:
    def __init__(
        self,
        functions: Sequence[SafetyFunction],
        bases: Mapping[str, Basis],
        lacking: Sequence[str],
    ) -> None:
        self.functions, self._bases = functions, bases
        self._known = [bases[inputs_known(function, lacking)].column for function in functions]
        paths = [(function, path) for function in functions for path in function.paths]
        # Colour outranks the order of the functions.
        self.paths = sorted(paths, key=lambda pair: _SEVERITY.index(pair[1].colour))
        self._challenges = [path for _, path in self.paths if path.colour in CHALLENGES]

    def governing(self, checks: Ints, procedure_ids: Sequence[str]) -> Ints:
        """From time × conditions: the procedure of the worst red or orange path, or NONE."""
        worst = np.full(len(checks), NONE)
        for path in reversed(self._challenges):
            if path.procedure in procedure_ids:
                met = checks[:, self.column(path)] == Outcome.MET.value
                worst[met] = procedure_ids.index(path.procedure)
        return worst

    def column(self, path: SafetyPath) -> int:
        return self._bases[path.when].column

    def statuses(self, checks: Ints, watching: bool, use_flags: bool) -> list[SafetyStatus]:
        """From one step's (TRUSTING, AS_READ) × conditions."""
        trusted, as_read = checks[[TRUSTING if use_flags else AS_READ, AS_READ]].tolist()
        return [
            self._status(function, trusted, as_read, trusted[known] == Outcome.MET, watching)
            for function, known in zip(self.functions, self._known, strict=True)
        ]

    def _status(
        self,
        function: SafetyFunction,
        trusted: list[int],
        as_read: list[int],
        inputs_trusted: bool,
        watching: bool,
    ) -> SafetyStatus:
        name, paths = function.name, [path for owner, path in self.paths if owner is function]
        for path in paths:
            basis, challenge = self._bases[path.when], path.colour in CHALLENGES
            verified = trusted[basis.column] == Outcome.MET
            if verified or (challenge and as_read[basis.column] == Outcome.MET):
                governs = watching and verified and challenge
                return SafetyStatus(
                    name, path.colour, path.text, path.procedure, not verified, governs, basis.tags
                )
        bases = [self._bases[path.when] for path in paths]
        checked = [basis for basis in bases if not basis.lacks_signal]
        if not checked:
            return SafetyStatus(name, "unavailable", "This plant has no instruments for it")
        tags = tuple(dict.fromkeys(tag for basis in checked for tag in basis.tags))
        if not inputs_trusted or any(trusted[each.column] == Outcome.UNKNOWN for each in checked):
            return SafetyStatus(name, "unknown", "An input is flagged or missing", tags=tags)
        unchecked = (path.text for path in paths if self._bases[path.when].lacks_signal)
        return SafetyStatus(name, "green", "Satisfied", tags=tags, unchecked=tuple(unchecked))


def worst_challenge(statuses: Sequence[SafetyStatus]) -> SafetyStatus | None:
    """A path that governs comes before one that only a flagged reading gives."""
    challenged = [status for status in statuses if status.colour in CHALLENGES]
    return min(
        challenged, key=lambda each: (not each.governs, CHALLENGES.index(each.colour)), default=None
    )
