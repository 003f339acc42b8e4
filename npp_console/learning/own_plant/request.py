"""What a user asks `train` to do. Light enough for the window to import."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from npp_console.plant.catalog import MODEL_FILE, PLANT_FILE
from npp_console.plant.layout import TableLayout

REPORT_FILE = "training-report.txt"
USUAL_UPDATES = 1200


@dataclass(frozen=True)
class TrainingRequest:
    runs: Path
    output: Path
    layout: TableLayout = field(default_factory=TableLayout)
    labels: Path | None = None
    if_present: Literal["refuse", "replace", "retrain"] = "refuse"
    """What to do with a plant that is already in `output`. Retraining keeps its plant.toml."""
    updates: int = USUAL_UPDATES
    filter: str | None = None
    repair: str | None = None


def holds_a_plant(folder: Path) -> bool:
    return any((folder / name).exists() for name in (PLANT_FILE, MODEL_FILE, REPORT_FILE))
