"""True quantities that no instrument shows, for triggers, instructors and drill scoring."""

from dataclasses import dataclass

from npp_console.simulator.events import LOOPS


@dataclass(frozen=True)
class HiddenQuantity:
    name: str
    meaning: str
    unit: str


def _per_loop(name: str, meaning: str, unit: str) -> list[HiddenQuantity]:
    return [HiddenQuantity(f"{name}_{loop}", meaning.format(loop), unit) for loop in LOOPS]


HIDDEN = (
    HiddenQuantity("BREAK_FLOW", "Coolant lost through loop breaks", "kg/s"),
    HiddenQuantity("RELIEF_FLOW", "Flow through pressurizer relief and safety valves", "kg/s"),
    HiddenQuantity("PORV_POSITION", "True position of pressurizer relief valve 1", "%"),
    HiddenQuantity("SPRAY_FLOW", "Pressurizer spray flow", "kg/s"),
    HiddenQuantity("AUX_LEAK", "Leak into the auxiliary building", "kg/s"),
    HiddenQuantity("STEAM_LEAK", "Flow through steam and feed line breaks", "kg/s"),
    *_per_loop("TUBE_LEAK", "Flow through the broken tubes of steam generator {}", "kg/s"),
    *_per_loop("SG_FILL", "Water volume of steam generator {}; 100 is overfilled, 0 is dry", "%"),
    HiddenQuantity("COOLANT_MASS", "Reactor coolant, pressurizer included", "t"),
    HiddenQuantity("LOOP_VOID", "Steam in the loops and vessel, by volume", "%"),
    HiddenQuantity("CORE_UNCOVERED", "Height of the core above the water", "%"),
    HiddenQuantity("FUEL_T", "Mean fuel temperature", "degC"),
    HiddenQuantity("CORE_HEAT", "Fission and decay heat", "MW"),
    HiddenQuantity("REACTIVITY", "Net reactivity", "pcm"),
    HiddenQuantity("PRT_BURST", "1 once the relief tank's disc has burst", ""),
    HiddenQuantity("RELEASED", "Reactor coolant carried to the air with vented steam", "kg"),
)
HIDDEN_NAMES = tuple(quantity.name for quantity in HIDDEN)
