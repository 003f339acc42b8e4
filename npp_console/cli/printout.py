"""A diagnosis as people read it in a terminal."""

from typing import TYPE_CHECKING

from npp_console.cli.terminal import printable

if TYPE_CHECKING:
    from npp_console.session.summary import Diagnosis

_REASONS_SHOWN = 3


def printout(result: Diagnosis) -> str:
    from npp_console.session.wording import advice_text, clock, event_name

    plant = result.plant
    lines = [
        f"{result.file}: {plant.name}, {clock(result.duration)} long",
        f"  Diagnosis  {event_name(plant, result.diagnosis, result.location)}",
        f"  Procedure  {advice_text(result.procedures) or 'none'}",
    ]
    if (event := plant.event_by_id.get(result.diagnosis)) and event.caveat:
        lines.append(f"  Caution    {event.caveat}")
    flags = [
        f"{plant.sensor_by_tag[flag.tag].name} ({flag.tag}): {flag.kind}, from {clock(flag.time)}"
        + ("" if flag.cleared is None else f" to {clock(flag.cleared)}")
        for flag in result.faulty_sensors
    ]
    for index, flag_text in enumerate(flags or ["none flagged"]):
        lines.append(f"  {'' if index else 'Sensors':<11}{flag_text}")
    lines.append("  Timeline")
    explained = None
    for call in result.timeline:
        name = event_name(plant, call.diagnosis, call.location)
        advice = f": {advice_text(call.procedures)}" if call.procedures else ""
        lines.append(f"  {clock(call.time):>9}  {name}{advice}")
        if call.diagnosis != explained:
            lines += [f"{'':13}- {reason}" for reason in call.reasons[:_REASONS_SHOWN]]
        explained = call.diagnosis
    return "".join(f"{printable(line)}\n" for line in lines)
