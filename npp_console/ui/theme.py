"""Named colour roles. All is grey while the plant is well; strong colour means abnormal."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tone:
    """The colours of one abnormal state. Always pair them with a word or a shape."""

    fill: str
    """A solid badge or bar."""
    on_fill: str
    """Text on `fill`."""
    ink: str
    """Text or a thin line on an ordinary surface."""
    wash: str
    """A faint ground for a whole row; ordinary text stays readable on it."""


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    """The ground between panels."""
    surface: str
    """The ground of a panel, a list or a plot."""
    raised: str
    """Buttons, headers and the tracks of bars."""
    border: str
    grid: str
    text: str
    muted: str
    """Secondary text."""
    disabled: str
    neutral: str
    """Bars, pipes and equipment that are as they should be."""
    accent: Tone
    """Selection, focus and the user's own marks. Never a plant state."""
    danger: Tone
    """A red path, an alarm of first priority."""
    warning: Tone
    """An orange path, a confirmed event, an alarm of second priority."""
    caution: Tone
    """A yellow path, an unconfirmed event, an alarm of third priority."""
    good: Tone
    """A condition met, a task passed. Use it sparingly: normal running is grey."""
    suspect: Tone
    """Data that cannot be trusted: flagged, missing, estimated or stale."""
    traces: tuple[str, ...]


LIGHT = Theme(
    name="light",
    window="#dfe2e6",
    surface="#f7f8f9",
    raised="#e8eaed",
    border="#c3c8cf",
    grid="#e2e5e9",
    text="#1b2026",
    muted="#59626d",
    disabled="#9aa1aa",
    neutral="#8b949f",
    accent=Tone("#2560a8", "#ffffff", "#1f5799", "#d9e6f6"),
    danger=Tone("#c01f2a", "#ffffff", "#b01823", "#f9dfe0"),
    warning=Tone("#f08a1c", "#1b1205", "#9c4d00", "#fce8d2"),
    caution=Tone("#f2cd3c", "#1f1a04", "#776000", "#faf2cd"),
    good=Tone("#2c7a4b", "#ffffff", "#226b3f", "#dcefe3"),
    suspect=Tone("#8a3aa8", "#ffffff", "#7f2f9e", "#eedff5"),
    traces=("#27567f", "#1d8580", "#8a6a3a", "#5a6470", "#6b78c9", "#6c8430"),
)

DARK = Theme(
    name="dark",
    window="#14171b",
    surface="#1f2329",
    raised="#2c3139",
    border="#3d444e",
    grid="#2b3037",
    text="#e4e7eb",
    muted="#9ea7b3",
    disabled="#636c78",
    neutral="#727c89",
    accent=Tone("#3672bd", "#ffffff", "#7fb2f0", "#253852"),
    danger=Tone("#d02f39", "#ffffff", "#ff8087", "#472428"),
    warning=Tone("#ef9129", "#1b1205", "#f7ab57", "#43311d"),
    caution=Tone("#e8c63f", "#1f1a04", "#e8cc5c", "#3c381f"),
    good=Tone("#31804f", "#ffffff", "#72cb95", "#203a2c"),
    suspect=Tone("#9748b8", "#ffffff", "#d79cf0", "#3a2a47"),
    traces=("#86b7e3", "#5cc8bf", "#d1b183", "#b4bcc7", "#a3acf2", "#abc470"),
)

THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
