"""Decides what each card of the banner says."""

from dataclasses import replace
from typing import TYPE_CHECKING

from npp_console.plant.definition import DIAGNOSING, NORMAL, UNKNOWN
from npp_console.session.history import History
from npp_console.session.wording import event_name
from npp_console.ui.banner.cards import Card, Symbol
from npp_console.ui.moment import Verdict, flags_now, per_cent, verdict_now
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import clock

if TYPE_CHECKING:
    from npp_console.guidance.handbook import Advice, SafetyStatus

_ADVICE = "Recommended procedure"
_FADED = 0.5
"""Below this probability, a confirmed event is no longer what the readings show."""


class BannerWording:
    """The cards for the step on screen."""

    def __init__(self, view: ViewModel, history: History) -> None:
        self._view, self._history, self._theme = view, history, view.theme
        self._verdict = verdict_now(view)
        self._stale = view.client.stale
        self._advice: Advice | None = None
        self._challenge: SafetyStatus | None = None
        self._forecast = ""
        handbook, guidance = history.handbook, history.guidance
        if handbook and guidance:
            self._advice = handbook.advice(guidance, view.step)
            self._challenge = handbook.challenge(
                guidance, view.step, view.advised, units=view.units.system
            )
            if not view.restrictions.hide_adviser and (
                trip := handbook.time_to_trip(guidance, view.step)
            ):
                self._forecast = trip.text

    def procedure(self) -> str | None:
        """The procedure that the first card names."""
        if self._challenge and self._challenge.governs:
            return self._challenge.procedure
        if self._advice is None or self._view.restrictions.hide_adviser:
            return None
        named = self._advice.procedures or (self._advice.side,)
        return named[0].id if named[0] else None

    def action(self) -> Card:
        if self._stale:
            last = f"Last advice: {self._live_action().title}" if self.procedure() else ""
            caption = f"Stale since {clock(self._history.time[-1])}"
            return self._void(caption, "The console is not updating", self._stale, last)
        if self._view.client.at_end and (reason := self._history.present.stop_reason):
            last = f"Last advice: {self._live_action().title}" if self.procedure() else ""
            return self._void("Simulator stopped", "Outside its valid range", reason, last)
        return self._live_action()

    def safety(self) -> Card | None:
        """A red or orange path that the first card does not already show."""
        path = self._challenge
        if path is None or (path.governs and self.action() == self._path_card(path)):
            return None
        when = "" if path.governs else " when directed"
        return replace(
            self._path_card(path),
            caption=f"{path.colour} path · {path.procedure}{when}",
            title=path.name,
        )

    def diagnosis(self) -> Card | None:
        if self._verdict is None:
            return None
        card = self._verdict_card(self._verdict)
        if self._stale:
            return replace(card, caption="Diagnosis · stale", tone=self._theme.suspect)
        return card

    def sensors(self) -> Card | None:
        results, step, suspect = self._history.results, self._view.step, self._theme.suspect
        if self._verdict is None or results is None:
            return None
        caption = "Sensors · stale" if self._stale else "Sensors"
        if self._verdict.foreign:
            return Card(caption, "Not checked", tone=suspect)
        flags = flags_now(self._view)
        lines: tuple[str, ...]
        missing = int((results.missing[step] & ~results.flagged[step]).sum())
        gaps = f"{missing} missing, estimated" if missing else ""
        if len(flags) == 1:
            flag, info = flags[0], self._history.info
            lines = (info.sensors[info.column[flag.tag]].name, flag.text.capitalize())
            return Card(f"{caption} · 1 flagged", f"Distrust {flag.tag}", lines, suspect)
        if flags:
            title = f"Distrust {', '.join(flag.tag for flag in flags)}"
            lines = tuple(f"{flag.tag} {flag.text}" for flag in flags)
            return Card(f"{caption} · {len(flags)} flagged", title, lines, suspect)
        checked = f"{results.flagged.shape[1] - missing} checked against each other"
        if self._verdict.blind:
            return Card(caption, f"{missing} missing", tone=suspect)
        return Card(caption, "None flagged", (checked, gaps), suspect if self._stale else None)

    def _live_action(self) -> Card:
        verdict, advice, theme = self._verdict, self._advice, self._theme
        if verdict and verdict.other_plant:
            hint = "Check the file's units and columns, or open it as another plant."
            return self._void("No advice", "These are not this plant's readings", hint)
        if self._challenge and self._challenge.governs:
            return self._path_card(self._challenge)
        if self._view.restrictions.hide_adviser:
            return self._adviser_off()
        if advice and advice.procedures:
            now, *later = advice.procedures
            emergency = advice.emergency
            lead = "Then expect" if emergency else "Also see"
            expected = f"{lead} {later[0].id}  {later[0].title}" if later else ""
            if len(later) > 1:
                expected = f"{lead} {', '.join(procedure.id for procedure in later)}"
            side = f"Alongside: {advice.side.id}  {advice.side.title}" if advice.side else ""
            return Card(
                f"{self._plant_state()} · {_ADVICE}" if emergency else _ADVICE,
                f"{now.id}  {now.title}",
                tuple(filter(None, (self._forecast, expected or self._entry(now.id), side))),
                theme.warning if emergency else theme.caution,
                solid=True,
                symbol=Symbol.ACT,
            )
        if advice and advice.side:
            lines = (f"A controller may be reading {', '.join(advice.side_tags)}", self._forecast)
            title = f"{advice.side.id}  {advice.side.title}"
            return Card(_ADVICE, title, lines, theme.caution, solid=True, symbol=Symbol.ACT)
        if verdict is None:
            reason = "No trained model goes with it, so nothing is diagnosed."
            return Card("Trends only", self._history.info.title, (reason,))
        return self._without_procedure(verdict)

    def _entry(self, procedure: str) -> str:
        handbook, guidance = self._history.handbook, self._history.guidance
        if not (handbook and guidance and procedure in handbook.procedures):
            return ""
        entry = handbook.entry(procedure, guidance, self._view.step)
        return f"{entry.met} of {entry.available} entry conditions met" if entry.available else ""

    def _without_procedure(self, verdict: Verdict) -> Card:
        caution, forecast = self._theme.caution, self._forecast
        if verdict.blind or verdict.id == UNKNOWN:
            lines = ("No procedure's entry conditions are met", forecast)
            return Card(_ADVICE, "Follow the symptoms", lines, caution, True, Symbol.QUERY)
        if verdict.event:
            lines = ("This plant names none for it. Follow the symptoms.", forecast)
            return Card(_ADVICE, "No procedure for this event", lines, caution, True, Symbol.ACT)
        if verdict.id == DIAGNOSING or forecast:
            tone = None if verdict.leading == NORMAL and not forecast else caution
            reason = forecast or "Too early to name a procedure"
            return Card(_ADVICE, "Watch the plant", (reason,), tone, symbol=Symbol.WAIT)
        return Card(_ADVICE, "No procedure needed", symbol=Symbol.CALM)

    def _adviser_off(self) -> Card:
        state = self._plant_state()
        lines = ("Diagnose from the instruments and the procedures.",)
        tone = self._theme.warning if state else None
        return Card("Adviser off", state or "You have the plant", lines, tone)

    def _plant_state(self) -> str:
        advice = self._advice
        if advice and advice.injection:
            return "Safety injection"
        if advice and advice.tripped:
            return "Reactor tripped"
        # Seeing that a trip is required is the trainee's job.
        told = not self._view.restrictions.hide_adviser
        return "Trip required" if advice and advice.required and told else ""

    def _verdict_card(self, verdict: Verdict) -> Card:
        theme, confidence = self._theme, per_cent(verdict.confidence)
        since = clock(verdict.since)
        if verdict.other_plant:
            return Card("Diagnosis", "Not this plant", ("Nothing is diagnosed",), theme.suspect)
        if verdict.foreign:
            earlier = f"Earlier: {verdict.name}" if verdict.event else ""
            lines = ("Readings are beyond all it was taught", earlier)
            return Card("Diagnosis", "Cannot diagnose", lines, theme.suspect, True, Symbol.VOID)
        if verdict.blind:
            earlier = f"Earlier: {verdict.name}" if verdict.event else ""
            lines = ("Too many inputs are lost", earlier)
            return Card("Diagnosis", "Cannot diagnose", lines, theme.suspect, True, Symbol.VOID)
        if verdict.id == NORMAL:
            return Card("Diagnosis", verdict.name, (f"Confidence {confidence}",))
        if verdict.id == UNKNOWN:
            meaning = "Abnormal, and like nothing it was taught"
            return Card(f"Diagnosis · since {since}", verdict.name, (meaning,), theme.warning)
        if verdict.id == DIAGNOSING and verdict.leading == NORMAL:
            return Card("Diagnosis", "Diagnosing…", ("Gathering readings",))
        if verdict.id == DIAGNOSING:
            lines = (f"Leading at {confidence}:", event_name(self._view.plant, verdict.leading))
            return Card("Diagnosis · not confirmed", "Diagnosing…", lines, theme.caution)
        caveat = (
            "Unphysical in this plant: see Why" if verdict.event and verdict.event.caveat else ""
        )
        lines = (f"Confidence {confidence}", caveat)
        if verdict.confidence < _FADED:
            change = "Its symptoms have faded" if verdict.leading == NORMAL else "Symptoms changed"
            lines = ("It stands as the initiating event", caveat or change)
        return Card(f"Diagnosis · confirmed {since}", verdict.name, lines, theme.warning)

    def _path_card(self, path: SafetyStatus) -> Card:
        handbook, procedure = self._history.handbook, path.procedure
        title = f"{procedure}  {handbook.title(procedure)}" if handbook and procedure else path.name
        return Card(
            f"{path.colour} path · {path.name}",
            title,
            (path.reason, self._doubt(path)),
            self._theme.danger if path.colour == "red" else self._theme.warning,
            solid=True,
            symbol=Symbol.URGENT,
        )

    def _void(self, caption: str, title: str, *lines: str) -> Card:
        return Card(caption, title, lines, self._theme.suspect, solid=True, symbol=Symbol.VOID)

    @staticmethod
    def _doubt(path: SafetyStatus) -> str:
        return "Unverified: flagged reading" if path.unverified else ""
