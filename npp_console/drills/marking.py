"""Marking many attempts in one batch: a class's, or the two that test a drill."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from npp_console.drills.attempt import Assignment, Attempt, assign
from npp_console.drills.classroom import ClassEntry, ClassResults
from npp_console.drills.lessons import HAND_IN_SUFFIX, read_hand_in
from npp_console.drills.playing import Played, model_actions, play, with_model_declaration
from npp_console.drills.score import Score
from npp_console.drills.scoring import clock_starts, score
from npp_console.drills.validity import cautions, check_answer
from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError, about
from npp_console.session.wording import Wording


@dataclass(frozen=True)
class Check:
    model_answer: Score
    no_action: Score
    cautions: list[str]

    @property
    def sound(self) -> bool:
        return self.model_answer.passed and not self.no_action.passed


def check_drills(paths: Sequence[Path]) -> list[Check | InputError]:
    """Play each drill's model answer, and a trainee who does nothing."""
    outcomes: dict[int, Check | InputError] = {}
    assignments: dict[int, Assignment] = {}
    for index, path in enumerate(paths):
        try:
            assignments[index] = assign(path)
        except InputError as error:
            outcomes[index] = error
    attempts = [
        attempt
        for assignment in assignments.values()
        for attempt in (model_actions(assignment), Attempt.new("No action", assignment))
    ]
    tried = iter(zip(attempts, _play_each(attempts), strict=True))
    for index in assignments:
        model_answer, no_action = next(tried), next(tried)
        try:
            with about(paths[index].name):
                outcomes[index] = _check(paths[index], model_answer, no_action)
        except InputError as error:
            outcomes[index] = error
    return [outcomes[index] for index in range(len(paths))]


def _check(path: Path, *tried: tuple[Attempt, Played | InputError]) -> Check:
    (model_answer, model_played), (idle, idle_played) = tried
    if isinstance(model_played, InputError):
        raise model_played
    if isinstance(idle_played, InputError):
        raise idle_played
    drill = idle.drill
    model_answer = with_model_declaration(model_answer, clock_starts(drill, model_played))
    no_action = score(idle, idle_played)
    found = cautions(drill, idle_played.folder, path.stem)
    found += [
        f"The critical task '{line.text}' is met with no action at all."
        for line in no_action.lines
        if line.section == "Critical tasks" and line.met
    ]
    return Check(score(model_answer, model_played), no_action, found)


def _play_each(attempts: Sequence[Attempt]) -> list[Played | InputError]:
    """In one batch; if one cannot be played, the halves are tried until it is found."""
    try:
        return [*play(attempts)]
    except InputError as error:
        if len(attempts) == 1:
            return [error]
        half = len(attempts) // 2
        return _play_each(attempts[:half]) + _play_each(attempts[half:])


def read_class(folder: Path) -> ClassResults:
    """Every attempt handed in to the folder or below it, each counted once."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    found: dict[str, tuple[Path, Attempt]] = {}
    problems = []
    # Hidden files are macOS's companions on a memory stick, or a hand-in still being written.
    for path in sorted(folder.rglob(f"[!.]*{HAND_IN_SUFFIX}")):
        try:
            attempt = read_hand_in(path)
            with about(path.name):
                check_answer(attempt.drill, load_plant(attempt.assignment.plant))
            found.setdefault(attempt.model_dump_json(exclude={"score"}), (path, attempt))
        except InputError as error:
            problems.append(str(error))
    if not found and not problems:
        raise InputError(f"{folder} holds no handed-in sessions (*{HAND_IN_SUFFIX}).")
    entries = []
    attempts = [attempt for _, attempt in found.values()]
    for (path, attempt), played in zip(found.values(), _play_each(attempts), strict=True):
        try:
            entries.append(_entry(attempt, played))
        except InputError as error:
            problems.append(f"{path.name}: {error}")
    entries.sort(key=lambda one: (one.attempt.trainee.casefold(), one.attempt.started.timestamp()))
    return ClassResults(entries, problems)


def _entry(attempt: Attempt, played: Played | InputError) -> ClassEntry:
    # Only a class needs these, and they bring the whole diagnosis with them.
    from npp_console.drills.review import trainee_rows
    from npp_console.drills.running import source_info

    if isinstance(played, InputError):
        raise played
    scored = attempt.model_copy(update={"score": score(attempt, played)})
    return ClassEntry(scored, trainee_rows(attempt, Wording(source_info(attempt, played))))
