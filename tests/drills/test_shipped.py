import pytest

from npp_console.drills.attempt import Attempt, assign
from npp_console.drills.drill import shipped_drills
from npp_console.drills.playing import model_actions, play, with_model_declaration
from npp_console.drills.scoring import clock_starts, score
from npp_console.drills.surprise import surprise_me
from npp_console.drills.validity import cautions, check_answer
from npp_console.plant.catalog import load_plant
from npp_console.session.commands import Declare, Entry

PATHS = shipped_drills()


@pytest.fixture(scope="module")
def played():
    """Each drill's model answer and its idle trainee, all in one batch."""
    pairs = [(model_actions(one), Attempt.new("idle", one)) for one in map(assign, PATHS)]
    attempts = [attempt for pair in pairs for attempt in pair]
    both = list(zip(attempts, play(attempts), strict=True))
    return {path: both[2 * index : 2 * index + 2] for index, path in enumerate(PATHS)}


def declaring(attempt, time, declarations):
    entries = [Entry(int(time), time, declared) for declared in declarations]
    return attempt.with_entries([*attempt.entries, *entries], attempt.drill.end)


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_only_the_model_answer_passes(played, path):
    (acting, happened), (idle, untouched) = played[path]
    drill, plant = acting.drill, happened.folder.plant
    start = clock_starts(drill, happened)
    model_answer = with_model_declaration(acting, start)
    right = model_answer.entries[-1].command
    assert (score(model_answer, happened).passed, score(idle, untouched).passed) == (True, False)
    assert not cautions(drill, happened.folder, path.stem)

    blames_all = right.model_copy(update={"distrusted": plant.tags})
    assert not score(declaring(acting, start + 9, [blames_all, right]), happened).passed
    in_turn = [Declare(event=event.id) for event in plant.events]
    assert not score(declaring(acting, start + 9, [*in_turn, right]), happened).passed
    if drill.task:
        assert not score(declaring(idle, start + 9, [right]), untouched).passed


def test_surprises_are_seeded_varied_and_valid():
    folder = load_plant("pwr3")
    drawn = [surprise_me(seed) for seed in range(60)]
    for assignment in drawn:
        check_answer(assignment.drill, folder)
        assert not cautions(assignment.drill, folder, "")
    assert surprise_me(7) == drawn[7]
    assert len({assignment.drill.answer.event for assignment in drawn}) > 15
    aimed = [surprise_me(seed, ["sgtr"]).drill.answer.event for seed in range(60)]
    assert aimed.count("sgtr") > 20
