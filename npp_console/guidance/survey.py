"""All that a session watches on one plant, gathered into one set of conditions."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import accumulate, pairwise

from npp_console.guidance.checks import Basis, Measure
from npp_console.guidance.handbook import Handbook
from npp_console.guidance.inputs import DOUBT, RAW, Inputs
from npp_console.guidance.trees import Trees, inputs_known
from npp_console.plant.alarms import ALARMS_FILE, TRIPPING_ACTIONS, load_alarms, voted
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.conditions import ConditionError, Conditions
from npp_console.plant.controls import load_controls
from npp_console.plant.errors import about
from npp_console.plant.procedures import AdviceRules, Place, Procedure
from npp_console.plant.safety import SAFETY_FILE, load_safety_functions
from npp_console.plant.setpoints import Setpoint
from npp_console.plant.signals import Signals

_STATUS = ("tripped", "injection", "action_required")


class Survey:
    """`advice`, `status`, `alarms`, `checks`, `values` and `first_out` locate the outputs."""

    def __init__(
        self,
        folder: PlantFolder,
        signals: Signals,
        inputs: Inputs,
        rules: AdviceRules,
        procedures: dict[str, Procedure],
        procedure_ids: tuple[str, ...],
        for_advice: Sequence[str],
    ) -> None:
        self._signals = signals
        alarms = load_alarms(folder, signals.setpoints)
        functions = load_safety_functions(folder)
        by_file = {f"{id}.toml": procedure.conditions for id, procedure in procedures.items()}
        by_file[ALARMS_FILE] = [alarm.when for alarm in alarms.alarms]
        by_file[SAFETY_FILE] = [path.when for each in functions for path in each.paths]
        by_file[SAFETY_FILE] += [inputs_known(each, signals.lacking) for each in functions]
        checks = list(dict.fromkeys(text for texts in by_file.values() for text in texts))
        annunciated = [alarm.condition(alarms.delay) for alarm in alarms.alarms]
        by_file[ALARMS_FILE] += annunciated

        quantities = [name for name in signals.vocabulary.quantities if name not in signals.lacking]
        setpoints = signals.setpoints.setpoints
        tripping = [each for each in setpoints if TRIPPING_ACTIONS.intersection(each.actions)]
        values = [*quantities, *(self._protected_value(setpoint) for setpoint in tripping)]
        first_out = signals.own.first_out
        cause = f"first_known(last(`{first_out}`, true), 0)" if first_out else "0"

        groups = (for_advice, _STATUS, annunciated, checks)
        edges = list(accumulate(map(len, (*groups, values)), initial=0))
        self.advice, self.status, self.alarms, self.checks, self.values = (
            slice(*pair) for pair in pairwise(edges)
        )
        self.first_out = edges[-1]
        texts = [text for group in groups for text in group]
        self.conditions = _compiled(inputs, texts, [*values, cause], by_file)

        measures = {name: self._measure(name, column) for column, name in enumerate(quantities)}
        bases = {text: self._basis(text, column, measures) for column, text in enumerate(checks)}
        controls = load_controls(folder).controls
        steps = {Place(id, step.id): step for id in procedures for step in procedures[id].steps}
        self.handbook = Handbook(
            plant=folder.plant,
            signals=signals.own,
            rules=rules,
            procedures=procedures,
            procedure_ids=procedure_ids,
            places={place: index for index, place in enumerate(steps)},
            controls={
                place: {
                    control.id: control.name
                    for pattern in step.controls
                    for control in controls
                    if fnmatchcase(control.id, pattern)
                }
                for place, step in steps.items()
            },
            checks=bases,
            trees=Trees(functions, bases, signals.lacking),
            alarms=alarms.alarms,
            setpoints=setpoints,
            tripping={len(quantities) + index: each for index, each in enumerate(tripping)},
        )

    def _protected_value(self, setpoint: Setpoint) -> str:
        """Unsmoothed, so that the scatter of a trend can be judged."""
        return voted(setpoint, [f"`{RAW}{tag}` + `{DOUBT}{tag}`" for tag in setpoint.tags])

    def _measure(self, name: str, column: int) -> Measure:
        quantity = self._signals.vocabulary.quantities[name]
        tags = _tags(self.conditions.inputs_of(self.values.start + column))
        return Measure(quantity.name, quantity.unit, column, tags)

    def _basis(self, text: str, column: int, measures: dict[str, Measure]) -> Basis:
        read = self.conditions.inputs_of(self.checks.start + column)
        shown = (measures[name] for name in self._signals.quantities_in(text) if name in measures)
        lacks_signal = any(name in self._signals.lacking for name in read)
        return Basis(column, _tags(read), tuple(shown), lacks_signal)


def _tags(inputs: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.removeprefix(RAW) for name in inputs if name.startswith(RAW))


def _compiled(
    inputs: Inputs, texts: list[str], numbers: list[str], by_file: dict[str, list[str]]
) -> Conditions:
    try:
        return inputs.conditions(texts, numbers)
    except ConditionError:
        # Find the file to blame.
        for name, of_file in by_file.items():
            with about(name):
                inputs.conditions(of_file)
        raise
