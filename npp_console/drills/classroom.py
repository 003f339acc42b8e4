"""A class's results: the attempts that were handed in, as a table."""

import csv
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from npp_console.drills.attempt import Attempt
from npp_console.plant.files import replacing
from npp_console.runs.writing import as_spreadsheet_text
from npp_console.session.reports.rows import Row

COLUMNS = (
    "Trainee",
    "Drill",
    "Started",
    "Result",
    "Points",
    "Seconds to diagnosis",
    "Critical tasks done",
    "Critical tasks",
    "Wrong calls",
    "Failed sensors caught",
    "Sound sensors blamed",
    "Hints",
    "Backtracks",
    "Adviser",
    "Seed",
    "Lesson",
    "Drill code",
    "Missed",
)


@dataclass(frozen=True)
class ClassEntry:
    attempt: Attempt
    """Scored afresh from its journal, whatever score the file claimed."""
    rows: list[Row]


@dataclass(frozen=True)
class ClassResults:
    entries: list[ClassEntry]
    problems: list[str]
    """The files that could not be used, and why."""

    @property
    def by_drill(self) -> dict[str, list[ClassEntry]]:
        """Drills that share a title but differ, as an edited one would, are kept apart."""
        drills: dict[tuple[str, str], list[ClassEntry]] = {}
        for entry in self.entries:
            key = entry.attempt.drill.title, entry.attempt.assignment.fingerprint
            drills.setdefault(key, []).append(entry)
        uses = Counter(title for title, _ in drills)
        return {
            title if uses[title] == 1 else f"{title} ({code})": entries
            for (title, code), entries in drills.items()
        }


def table_row(entry: ClassEntry) -> list[str]:
    attempt, score = entry.attempt, entry.attempt.score
    assert score is not None
    tasks = [line.met for line in score.lines if line.section == "Critical tasks"]
    cells = (
        attempt.trainee,
        attempt.drill.title,
        f"{attempt.started:%Y-%m-%d %H:%M}",
        "passed" if score.passed else "not passed",
        score.points,
        "" if score.seconds_to_diagnosis is None else round(score.seconds_to_diagnosis),
        sum(tasks),
        len(tasks),
        score.wrong_calls,
        score.sensors_caught,
        score.sensors_blamed,
        score.hints,
        score.backtracks,
        attempt.assignment.adviser,
        attempt.assignment.seed,
        attempt.lesson,
        f"#{attempt.assignment.fingerprint}",
        "; ".join(line.text for line in score.failures),
    )
    return [str(cell) for cell in cells]


def write_class_csv(results: ClassResults, path: Path) -> None:
    # Without the byte-order mark, Excel garbles names that are not ASCII.
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        writer.writerows(map(as_spreadsheet_text, table_row(entry)) for entry in results.entries)
