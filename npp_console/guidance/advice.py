"""Which procedures to name, and in what order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from npp_console.guidance.results import MOST_PROCEDURES, NONE
from npp_console.plant.arrays import Bools, Ints
from npp_console.plant.definition import UNKNOWN, Plant
from npp_console.plant.procedures import AdviceRules, Procedure

# Entry conditions count once they have stood this long, and until they have been gone this long.
_ENTRY_SECONDS, _EXIT_SECONDS = 10, 120


@dataclass(frozen=True)
class Crew:
    """How far the user's place-keeping has come since the trip."""

    procedure: str | None = None
    visited: frozenset[str] = frozenset()


NOBODY = Crew()


def entry_conditions(procedures: Mapping[str, Procedure], rules: AdviceRules) -> dict[str, str]:
    """For each procedure that symptoms alone can call for at power, when they do."""
    return {
        id: f"latched(held({procedure.entry_met}, {_ENTRY_SECONDS}), "
        f"held(not ({procedure.entry_met}), {_EXIT_SECONDS}))"
        for id, procedure in procedures.items()
        if procedure.family == "abnormal" and procedure.entry and id != rules.instrument_failure
    }


class Adviser:
    """Reads the truths of `conditions`, followed by those of any entry conditions."""

    def __init__(
        self, plant: Plant, rules: AdviceRules, verdicts: Sequence[str], ids: Sequence[str]
    ) -> None:
        self._rules, self._verdicts, self._events = rules, verdicts, plant.event_by_id
        self._ids = ids
        self._index = {id: index for index, id in enumerate(ids)}
        self._ruled = {rules.first, *(rule.procedure for rule in rules.after_trip)}
        self.conditions = ["emergency", *(rule.when for rule in rules.after_trip)]

    def procedures(
        self,
        met: Bools,
        diagnosis: Ints,
        entries: Sequence[str],
        crew: Crew = NOBODY,
        leading: Ints | None = None,
    ) -> Ints:
        """Time × MOST_PROCEDURES. `leading` is a procedure that displaces the crew's, or NONE."""
        steps = len(diagnosis)
        leading = np.full(steps, NONE) if leading is None else leading
        # The list changes seldom, so it is only worked out where something has changed.
        changed = np.ones(steps, dtype=bool)
        changed[1:] = (met[1:] != met[:-1]).any(axis=1)
        changed[1:] |= (diagnosis[1:] != diagnosis[:-1]) | (leading[1:] != leading[:-1])
        starts = changed.nonzero()[0]
        rows = np.full((len(starts), MOST_PROCEDURES), NONE, dtype=np.int16)
        for row, step in zip(rows, starts, strict=True):
            verdict, truths = self._verdicts[diagnosis[step]], met[step].tolist()
            if truths[0]:
                named = self._after_trip(verdict, truths[1 : len(self.conditions)], crew)
                if leading[step] != NONE:
                    named.insert(0, self._ids[leading[step]])
            else:
                named = self._at_power(verdict, entries, truths[len(self.conditions) :])
            indices = [self._index[id] for id in dict.fromkeys(named)][:MOST_PROCEDURES]
            row[: len(indices)] = indices
        by_step: Ints = rows.take(changed.cumsum() - 1, axis=0)
        return by_step

    def _at_power(self, verdict: str, entries: Sequence[str], met: list[bool]) -> list[str]:
        if verdict == UNKNOWN:
            return [id for id, is_met in zip(entries, met, strict=True) if is_met]
        return list(self._events[verdict].at_power) if verdict in self._events else []

    def _after_trip(self, verdict: str, met: list[bool], crew: Crew) -> list[str]:
        rules = (rule for rule, is_met in zip(self._rules.after_trip, met, strict=True) if is_met)
        expected = [
            rule.procedure for rule in rules if rule.urgent or rule.procedure not in crew.visited
        ]
        if verdict in self._events:
            # No rule speaks of a site's additional procedures, so the event's word stands.
            known = self._ruled | crew.visited
            expected += [id for id in self._events[verdict].after_trip if id not in known]
        return [crew.procedure or self._rules.first, *expected]
