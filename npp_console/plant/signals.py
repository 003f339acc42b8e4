"""Named signals, which let one procedure serve plants with different tags and units.

The library's `rules/signals.toml` declares the names. A plant's `signals.toml` says how its own
instruments give each of them.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Literal

from pydantic import Field

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.conditions import ConditionText, names_in
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema, not_one_of, read_toml
from npp_console.plant.library import rules_files
from npp_console.plant.setpoints import Setpoints, load_setpoints

SIGNALS_FILE = "signals.toml"


class Quantity(Schema):
    """A signal that is a measurement, and so is shown beside the checks that read it."""

    name: str
    unit: str = ""


class Vocabulary(Schema):
    type: Literal["vocabulary"] = "vocabulary"
    format: Literal[1] = 1
    background: tuple[str, ...] = ()
    """Symptoms whose quantities are not shown beside a check."""
    quantities: dict[str, Quantity] = Field(default_factory=dict)
    states: dict[str, str] = Field(default_factory=dict)
    """Signals that are true or false, with what each means."""
    symptoms: dict[str, ConditionText] = Field(default_factory=dict)
    """Written once for all plants, in terms of the signals above."""

    def overlaid_by(self, site: Vocabulary) -> Vocabulary:
        """Names that a site leaves out keep their meaning, since shipped procedures use them."""
        named = {*site.quantities, *site.states, *site.symptoms}
        merged = {
            kind: {name: it for name, it in getattr(self, kind).items() if name not in named}
            | getattr(site, kind)
            for kind in ("quantities", "states", "symptoms")
        }
        background = (*site.background, *(name for name in self.background if name not in named))
        return site.model_copy(update={**merged, "background": background})


class Smoothing(Schema):
    """Seconds of running median, which removes outliers, and then of running mean."""

    median: float = Field(default=0, ge=0, le=120)
    mean: float = Field(default=0, ge=0, le=120)


class ShownUnit(Schema):
    unit: str
    scale: float = Field(gt=0)


class PlantSignals(Schema):
    type: Literal["signals"] = "signals"
    format: Literal[1] = 1
    smoothing: Smoothing = Field(default_factory=Smoothing)
    controlling: tuple[str, ...] = ()
    """Tags of the channels that can feed a controller."""
    first_out: str | None = None
    """The tag of an indication whose states name the cause of a trip."""
    units: dict[str, ShownUnit] = Field(default_factory=dict)
    """What to show in place of a unit of the library's."""
    signals: dict[str, ConditionText] = Field(default_factory=dict)


@dataclass(frozen=True)
class Signals:
    """Every name that a plant's procedures, safety functions and alarms may use."""

    own: PlantSignals
    vocabulary: Vocabulary
    setpoints: Setpoints
    definitions: dict[str, str | float]
    lacking: tuple[str, ...]
    """Signals of the vocabulary for which this plant has no instrument."""

    def quantities_in(self, text: str) -> list[str]:
        """The quantities that a condition reads, directly or through symptoms."""
        found: list[str] = []
        names = list(names_in(text))
        for name in names:
            definition = self.definitions.get(name)
            if name in self.vocabulary.quantities:
                found.append(name)
            elif isinstance(definition, str) and name not in self.vocabulary.background:
                names.extend(each for each in names_in(definition) if each not in names)
        return found


def load_signals(folder: PlantFolder) -> Signals:
    """A plant without the file lacks every signal."""
    path = folder.path / SIGNALS_FILE
    own = read_toml(path, PlantSignals) if path.is_file() else PlantSignals()
    for tag in (*own.controlling, *filter(None, [own.first_out])):
        if tag not in folder.plant.sensor_by_tag:
            raise InputError(f"{SIGNALS_FILE}: {not_one_of(tag, folder.plant.tags)}")
    layers = (read_toml(path, Vocabulary) for path in rules_files(folder, SIGNALS_FILE))
    vocabulary = reduce(Vocabulary.overlaid_by, layers)
    setpoints = load_setpoints(folder)
    definitions: dict[str, str | float] = {
        **{f"setpoint.{setpoint.id}": setpoint.value for setpoint in setpoints.setpoints},
        **vocabulary.symptoms,
        **own.signals,
    }
    declared = (*vocabulary.quantities, *vocabulary.states)
    lacking = tuple(name for name in declared if name not in definitions)
    return Signals(own, vocabulary, setpoints, definitions, lacking)
