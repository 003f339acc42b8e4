"""What a whole run comes to: the verdict, the flags and the timeline that `diagnose` prints."""

from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np

from npp_console.diagnosis.results import Results
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.definition import NORMAL, Plant
from npp_console.plant.units import UnitSystem
from npp_console.session.analyst import Analyst
from npp_console.session.history import ModelNames
from npp_console.session.steps import Steps

_SIGNIFICANT_DIGITS = 7
_TIME_DECIMALS = 6


@dataclass(frozen=True)
class Call:
    """What the console says from `time` on."""

    time: float
    diagnosis: str
    location: str | None
    procedures: list[str]
    """The one to be in now, then those to expect."""
    evidence: list[str]
    """Sensor tags, strongest first."""
    confidence: float
    reasons: list[str]
    """The evidence in words."""


@dataclass(frozen=True)
class FaultySensor:
    tag: str
    time: float
    cleared: float | None
    kind: str


@dataclass(frozen=True)
class Trace:
    """One value for each step of the model."""

    time: Floats
    probability: dict[str, Floats]
    consistency: dict[str, Floats]
    estimate: dict[str, Floats]


@dataclass(frozen=True)
class Diagnosis:
    file: str
    plant: Plant
    duration: float
    timeline: list[Call]
    faulty_sensors: list[FaultySensor]
    warnings: list[str]
    trace: Trace | None = None

    @property
    def diagnosis(self) -> str:
        return self.timeline[-1].diagnosis

    @property
    def location(self) -> str | None:
        return self.timeline[-1].location

    @property
    def procedures(self) -> list[str]:
        return self.timeline[-1].procedures

    def to_dict(self) -> dict[str, Any]:
        """Plain data that is strict JSON: a missing number is None."""
        plain: dict[str, Any] = {
            "file": self.file,
            "plant": self.plant.id,
            "diagnosis": self.diagnosis,
            "location": self.location,
            "procedures": self.procedures,
            "faulty_sensors": [asdict(sensor) for sensor in self.faulty_sensors],
            "timeline": [asdict(call) for call in self.timeline],
            "duration": self.duration,
            "warnings": self.warnings,
        }
        if self.trace is not None:
            plain["trace"] = {"time": self.trace.time.round(_TIME_DECIMALS).tolist()} | {
                field.name: _plain_series(getattr(self.trace, field.name))
                for field in fields(Trace)[1:]
            }
        return plain


def summarise(
    file: str,
    analyst: Analyst,
    steps: Steps,
    procedures: Ints,
    notes: tuple[str, ...],
    *,
    trace: bool = False,
    units: UnitSystem = "SI",
) -> Diagnosis:
    """`steps` hold results; `procedures` is the guide's advice at each of them."""
    results, names = steps.results, analyst.names
    assert results is not None and names is not None
    return Diagnosis(
        file=file,
        plant=analyst.folder.plant,
        duration=_seconds(steps.time[-1]),
        timeline=[
            call_at(analyst, steps, procedures[step], step, units)
            for step in changes(results, procedures)
        ],
        faulty_sensors=faulty_sensors(analyst, steps),
        warnings=[*notes, *_doubts(results, steps.time)],
        trace=_trace(names, results, steps.time) if trace else None,
    )


def changes(results: Results, procedures: Ints) -> list[int]:
    """The first step, and each at which the diagnosis, its location or the procedures change."""
    said = np.column_stack([results.diagnosis, results.location, procedures])
    return [0, *(np.flatnonzero((said[1:] != said[:-1]).any(axis=1)) + 1).tolist()]


def call_at(
    analyst: Analyst, steps: Steps, procedures: Ints, step: int, units: UnitSystem = "SI"
) -> Call:
    """`procedures` is the guide's advice at this step."""
    results, names = steps.results, analyst.names
    assert results is not None and names is not None
    diagnosis = names.verdicts[results.diagnosis[step]]
    # Until a verdict is given, the readings speak only for a guess, which is not shown.
    has_verdict = diagnosis in names.classes and diagnosis != NORMAL
    reasons = analyst.explain(steps, step, units).reasons if has_verdict else ()
    return Call(
        time=_seconds(steps.time[step]),
        diagnosis=diagnosis,
        location=names.location(int(results.location[step])),
        procedures=list(analyst.guide.named(procedures)),
        evidence=[reason.tag for reason in reasons],
        confidence=round(float(results.confidence[step]), 4),
        reasons=[reason.text for reason in reasons],
    )


def faulty_sensors(analyst: Analyst, steps: Steps) -> list[FaultySensor]:
    return [
        FaultySensor(
            flag.tag, _seconds(flag.raised), flag.cleared and _seconds(flag.cleared), flag.kind
        )
        for flag in analyst.flags(steps)
    ]


def _doubts(results: Results, time: Floats) -> list[str]:
    doubts = []
    for stretch, text in (
        (results.foreign, "readings lay outside all that the model knows: check units and plant"),
        (results.blind, "too many readings were missing to diagnose"),
    ):
        if stretch.any():
            share = max(1, round(100 * float(stretch.mean())))
            doubts.append(
                f"For {share} % of the run, first at {time[stretch.argmax()]:g} s, {text}."
            )
    return doubts


def _trace(names: ModelNames, results: Results, time: Floats) -> Trace:
    def by_name(labels: tuple[str, ...], values: Floats) -> dict[str, Floats]:
        return dict(zip(labels, values.T.copy(), strict=True))

    return Trace(
        time=time,
        probability=by_name(names.classes, results.probability),
        consistency=by_name(names.tags, results.consistency),
        estimate=by_name(names.tags, results.estimate),
    )


def _plain_series(series: dict[str, Floats]) -> dict[str, list[float | None]]:
    """Rounded to what single precision holds, so that 0.1 is not printed as 0.10000000149."""
    values = np.array(list(series.values()), dtype=np.float64)
    with np.errstate(all="ignore"):
        magnitude = np.floor(np.log10(np.abs(values))).clip(min=-_SIGNIFICANT_DIGITS)
        scale = 10.0 ** (_SIGNIFICANT_DIGITS - 1 - magnitude).clip(min=0)
        rounded = np.round(values * scale) / scale
    plain = rounded.astype(object)
    plain[~np.isfinite(rounded)] = None
    return dict(zip(series, plain.tolist(), strict=True))


def _seconds(time: float) -> float:
    return round(float(time), _TIME_DECIMALS)
