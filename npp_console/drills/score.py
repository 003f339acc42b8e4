"""A score, and the rules behind it as the trainee reads them."""

from typing import Literal

from npp_console.plant.files import Schema

WRONG_CALLS_ALLOWED = 1
SOUND_SENSORS_ALLOWED = 1
PENALTY = 5

RULES = (
    "You pass by meeting every required line. Points say how well you did; they decide nothing.",
    "Declare the event, and its location if it has one, within the time allowed, and stand by it "
    "to the end. Declare normal operation if you find the plant itself healthy.",
    f"You may correct {WRONG_CALLS_ALLOWED} wrong call. Naming an event before it starts is a "
    "wrong call; 'unknown' never is.",
    "Distrust the sensors that have failed in a way that matters. Blaming more than "
    f"{SOUND_SENSORS_ALLOWED} sound sensor, at any time, fails the drill.",
    "Do each critical task before its limit, do nothing that is forbidden, and keep the plant "
    "safe. These are judged on true values, and you see them in the debrief.",
    "Naming the procedure to be in, and a quick diagnosis, earn points.",
    f"Each hint, backtrack, wrong call or sound sensor blamed costs {PENALTY} points.",
    "If you finish early, the plant runs on untouched to the drill's end, and is judged there.",
)

type Section = Literal["Critical tasks", "Diagnosis", "Sensors", "Plant", "Help"]


class ScoreLine(Schema):
    section: Section
    text: str
    met: bool
    required: bool
    points: int
    """Below zero for a penalty."""
    possible: int
    detail: str = ""


class Score(Schema):
    passed: bool
    points: int
    """Out of 100."""
    lines: tuple[ScoreLine, ...]
    seconds_to_diagnosis: float | None = None
    wrong_calls: int
    sensors_caught: int
    sensors_blamed: int
    hints: int
    backtracks: int

    @property
    def failures(self) -> list[ScoreLine]:
        return [line for line in self.lines if line.required and not line.met]
