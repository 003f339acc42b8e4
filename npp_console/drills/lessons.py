"""The two files that pass between an instructor and a class: lessons, and handed-in attempts."""

import re
from pathlib import Path
from typing import Literal

from pydantic import Field

from npp_console.drills.attempt import Assignment, Attempt
from npp_console.drills.sealed import read_sealed, write_sealed
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema

LESSON_SUFFIX = ".npplesson"
HAND_IN_SUFFIX = ".nppsession"
_LONGEST_STEM = 40


class Lesson(Schema):
    type: Literal["lesson"] = "lesson"
    format: Literal[1] = 1
    title: str
    assignments: tuple[Assignment, ...] = Field(min_length=1)


def write_lesson(lesson: Lesson, path: Path) -> None:
    write_sealed(path, lesson)


def read_lesson(path: Path) -> Lesson:
    return read_sealed(path, Lesson)


def hand_in_name(attempt: Attempt) -> str:
    """A file name that any system takes, and that no other attempt has."""
    trainee = re.sub(r"\W+", "-", attempt.trainee).strip("-")[:_LONGEST_STEM] or "trainee"
    return f"{trainee}-{attempt.id}{HAND_IN_SUFFIX}"


def hand_in(attempt: Attempt, path: Path) -> None:
    if not attempt.finished:
        raise InputError("Finish the drill before handing it in.")
    write_sealed(path, attempt)


def read_hand_in(path: Path) -> Attempt:
    return read_sealed(path, Attempt)
