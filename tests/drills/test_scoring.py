import pytest

from npp_console.drills.attempt import Attempt
from npp_console.drills.playing import play
from npp_console.drills.scoring import score
from npp_console.session.commands import Backtracked, Declare, Entry, TakeHint
from npp_console.simulator.scenario import Action, FailedSensor

RIGHT = Declare(event="sgtr", location="B", procedure="AOP-1", distrusted=("PZR_L_3",))
ISOLATE = Action(control="letdown", value="shut")


def attempt_with(assignment, timed):
    entries = [Entry(time + isinstance(one, Action), time, one) for time, one in timed]
    return Attempt.new("Ana", assignment).with_entries(entries, 40)


@pytest.fixture(scope="module")
def isolated(quick):
    return play([attempt_with(quick, [(10, ISOLATE)])])[0]


def but(**changes):
    return RIGHT.model_copy(update=changes)


@pytest.mark.parametrize(
    ("declared", "passed", "points"),
    [
        ([(10, RIGHT)], True, 100),
        ([(2, Declare(event="normal")), (7, Declare(event="unknown")), (10, RIGHT)], True, 100),
        ([(7, but(location=None)), (10, RIGHT)], True, 100),
        ([(10, but(procedure="E-1"))], True, 89),
        ([(25, RIGHT)], True, 89),
        ([(26, RIGHT)], False, 89),
        ([(7, Declare(event="loca")), (10, RIGHT)], True, 95),
        ([(7, but(location="A")), (8, but(location="C")), (10, RIGHT)], False, 90),
        ([(2, RIGHT)], False, 84),
        ([(10, RIGHT), (30, but(event="loca", location=None))], False, 56),
        ([(10, but(distrusted=()))], False, 83),
        ([(10, but(distrusted=("PZR_L_3", "TAVG")))], True, 95),
        ([(8, but(distrusted=("RCS_P", "TAVG"))), (10, RIGHT)], False, 90),
        ([(6, TakeHint()), (10, RIGHT)], True, 95),
    ],
)
def test_declarations(quick, isolated, declared, passed, points):
    result = score(attempt_with(quick, declared), isolated)
    assert (result.passed, result.points) == (passed, points)


def test_a_backtrack_does_not_wipe_wrong_calls(quick, isolated):
    guesses = (Declare(event="loca"), Declare(event="porv_leak"))
    timed = [(6, Backtracked(from_time=20, withdrawn=guesses)), (10, RIGHT)]
    result = score(attempt_with(quick, timed), isolated)
    assert (result.passed, result.wrong_calls, result.backtracks) == (False, 2, 1)


def test_late_and_forbidden_actions_fail_and_the_instructors_faults_are_fair_game(quick):
    added = [(1, FailedSensor(tag=tag, kind="stuck")) for tag in ("RCS_P", "TAVG")]
    attempts = [
        attempt_with(quick, timed)
        for timed in (
            [(10, RIGHT), (30, ISOLATE)],
            [(10, RIGHT), (10, ISOLATE), (35, Action(control="rcp_a", value="stop"))],
            [*added, (10, ISOLATE), (10, but(distrusted=("PZR_L_3", "RCS_P", "TAVG")))],
        )
    ]
    scores = map(score, attempts, play(attempts), strict=True)
    assert [[line.text for line in one.failures] for one in scores] == [
        ["Isolate letdown"],
        ["Avoid: Stopping a pump"],
        [],
    ]
