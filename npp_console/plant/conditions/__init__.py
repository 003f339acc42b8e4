"""The one language for conditions, such as `held(rcs_pressure < 12.4, 5) and not si`.

Alarms, safety functions, procedure steps, scenario triggers and drill scoring all use it.
Text is parsed, never executed. docs/procedures.md is the reference.
"""

from npp_console.plant.conditions.evaluation import Conditions, ConditionState
from npp_console.plant.conditions.operations import FALSE, TRUE, UNKNOWN
from npp_console.plant.conditions.parsing import ConditionError, ConditionText, names_in

__all__ = [
    "FALSE",
    "TRUE",
    "UNKNOWN",
    "ConditionError",
    "ConditionState",
    "ConditionText",
    "Conditions",
    "names_in",
]
