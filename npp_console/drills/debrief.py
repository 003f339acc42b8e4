"""The debrief: an attempt replayed with the truth revealed, beside the model answer."""

from dataclasses import dataclass
from pathlib import Path

from npp_console.drills.attempt import Attempt
from npp_console.drills.score import RULES, Score
from npp_console.plant.files import write_text
from npp_console.session.reports.charts import Chart
from npp_console.session.reports.rows import Row

TRUTH, ALARM, ADVISER, TRAINEE, MODEL_ANSWER = LANES = (
    "Truth",
    "Alarm",
    "Adviser",
    "Trainee",
    "Model answer",
)


@dataclass(frozen=True)
class Debrief:
    attempt: Attempt
    score: Score
    truth: str
    """What really happened, in a sentence."""
    adviser: str
    """How the adviser behaved."""
    rows: list[Row]
    charts: list[Chart]


def save_debrief(debrief: Debrief, path: Path) -> Path:
    from npp_console.session.reports.pages import render

    page = render("npp_console.drills", "debrief.html", debrief=debrief, lanes=LANES, rules=RULES)
    write_text(path, page)
    return path
