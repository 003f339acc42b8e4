"""What guidance says at the step on screen, as far as this user may see it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from npp_console.plant.units import UnitSystem
from npp_console.ui.theme import Theme, Tone
from npp_console.ui.view_model import ViewModel

if TYPE_CHECKING:
    from npp_console.guidance.checks import CheckStatus
    from npp_console.guidance.handbook import EntryStatus, Handbook
    from npp_console.guidance.results import GuidanceResults
    from npp_console.guidance.wording import Wording

NO_PLANT = "This table belongs to no plant, so there is nothing to show here."
PRIORITY_SIGNS = {1: "■", 2: "▲", 3: "◆"}


@dataclass(frozen=True)
class Sight:
    handbook: Handbook
    results: GuidanceResults
    step: int
    advised: bool
    """False in a drill without the adviser: no advice, no ranking and no flags."""
    units: UnitSystem

    @property
    def wording(self) -> Wording:
        return self.handbook.wording(self.units)

    def check(self, text: str, when: str | None) -> CheckStatus:
        return self.handbook.check(text, when, self.results, self.step, self.advised)

    def entry(self, procedure: str) -> EntryStatus:
        return self.handbook.entry(procedure, self.results, self.step, self.advised)


def sight_of(view: ViewModel) -> Sight | None:
    history = view.history
    if history is None or history.handbook is None or history.guidance is None:
        return None
    advised = not view.restrictions.hide_adviser
    return Sight(history.handbook, history.guidance, view.step, advised, view.units.system)


def priority_tone(theme: Theme, priority: int) -> Tone:
    return (theme.danger, theme.warning, theme.caution)[priority - 1]
