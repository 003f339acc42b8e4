from types import SimpleNamespace

import numpy as np
import pytest

from npp_console.diagnosis.health import Health, taken_as_sound
from npp_console.diagnosis.model import Precedents, Ranges
from npp_console.diagnosis.signs import Signs
from npp_console.diagnosis.symptoms import Symptoms

TAGS = "abcdefgxyz"
SHARES_OF_QUANTITY = np.array([1, 1, 1, 1, 1, 1, 1, 1 / 3, 1 / 3, 1 / 3])
RANGES = Ranges(*np.array([[0, 0.2], [0.05, 1]])[..., None].repeat(len(TAGS), axis=2))
PRECEDENTS = np.zeros((3, 2, len(TAGS)))
PRECEDENTS[0, 1, 0], PRECEDENTS[1, :, 1], PRECEDENTS[2] = 0.1, 0.2, np.nan
MODEL = SimpleNamespace(
    ranges=RANGES,
    precedents=Precedents(PRECEDENTS),
    envelope=True,
    design=SimpleNamespace(steering=[TAGS.index("x")], groups=np.arange(len(TAGS))),
)
AT_ZERO = (0.0,) * len(TAGS)


def among(chosen):
    return np.array([tag in chosen for tag in TAGS])[None, :, None]


def signs(off="", lasting=True, failed="", doubted="", called_sound="", noise=0.001, **learned):
    """The last three sensors are channels of one quantity, and the first of them steers."""
    health = Health(*[None] * len(Health._fields))._replace(
        reading=0.2 * among(off),
        despiked=0.2 * among(off) * lasting,
        estimate=0.0 * among(""),
        noise=noise + among(""),
        surprise=3.0 * among(off),
        misfit=np.sort(3.0 * among(off), axis=1)[:, ::-1],
        consistency=1.0 * ~among(failed) - 0.7 * among(doubted),
        trust=1.0 * ~among(failed),
        missing=among(""),
    )
    model = SimpleNamespace(**vars(MODEL) | learned)
    believed = taken_as_sound(health, among(called_sound)[0])
    return Signs(model, SHARES_OF_QUANTITY, believed, 0.0 * among(""), None)


@pytest.mark.parametrize(
    ("off", "options", "expected"),
    [
        ("a", {}, False),
        ("ab", {}, True),
        ("xyz", {}, False),
        ("axyz", {}, True),
        ("ab", {"lasting": False}, False),
        ("ab", {"failed": "a"}, False),
        ("ab", {"failed": "a", "called_sound": "a"}, True),
        ("abcde", {"failed": "abcde"}, True),
    ],
)
def test_discord_takes_two_quantities_that_no_failure_or_outlier_explains(off, options, expected):
    assert signs(off, **options).discord == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"failed": "a"}, True),
        ({"failed": "ab", "doubted": "c"}, True),
        ({"failed": "ab", "doubted": "cd"}, False),
        ({"doubted": "a"}, False),
        ({"failed": "a", "called_sound": "a"}, False),
    ],
)
def test_few_failed_takes_a_plain_failure_and_no_crowd(options, expected):
    assert signs(**options).few_failed == expected


@pytest.mark.parametrize(
    ("off", "options", "expected"),
    [
        ("abcd", {}, True),
        ("abxyz", {}, False),
        ("abcd", {"failed": "a"}, False),
        ("abcd", {"noise": 0.1}, False),
        ("abcd", {"failed": "y"}, True),
        ("abcd", {"failed": "x"}, False),
    ],
)
def test_a_plant_has_left_when_four_sound_quantities_are_away(off, options, expected):
    assert signs(off, **options).has_left(AT_ZERO, (0, 0)) == expected


@pytest.mark.parametrize(
    ("off", "options", "expected"),
    [
        ("", {}, [False, True]),
        ("a", {}, [True, True]),
        (TAGS, {}, [True, False]),
        ("a", {"doubted": "a"}, [False, True]),
        ("a", {"failed": "a", "called_sound": "a"}, [True, True]),
        ("a", {"lasting": False}, [False, True]),
        ("a", {"noise": 0.05}, [False, False]),
    ],
)
def test_one_sound_sensor_far_outside_an_events_range_rules_it_out(off, options, expected):
    assert [signs(off, **options).rule_out(event, (0, 0)) for event in (0, 1)] == expected


@pytest.mark.parametrize(
    ("off", "options", "expected"),
    [
        ("a", {}, [True, False]),
        ("a", {"doubted": "a"}, [False, False]),
        ("a", {"lasting": False}, [False, False]),
        ("a", {"noise": 0.05}, [False, False]),
        ("a", {"residuals": None}, [False, False]),
    ],
)
def test_one_sound_sensor_misfits_an_event_that_never_had_it_so_far_from_its_estimate(
    off, options, expected
):
    highest = np.array([[0.1], [0.3]]).repeat(len(TAGS), axis=1)
    found = signs(off, **{"residuals": Ranges(-highest, highest)} | options)
    assert [found.show_misfit(event, (0, 0)) for event in (0, 1)] == expected


@pytest.mark.parametrize(
    ("off", "options", "expected"),
    [
        ("ab", {"lasting": False}, (0,)),
        ("a", {}, ()),
        ("axy", {}, ()),
        ("ab", {"failed": "a"}, ()),
        ("ab", {"noise": 0.05}, ()),
    ],
)
def test_two_trusted_quantities_misfit_an_events_opening(off, options, expected):
    highest = np.array([[0.1], [0.3]]).repeat(len(TAGS), axis=1)
    found = signs(off, openings=Ranges(-highest, highest), **options)
    assert found.opening_misfits((0, 0)) == expected


def test_a_symptom_out_of_range_is_unexplained_however_failed_it_looks_unless_pegged():
    found, at_zero = signs("a", failed="a"), (1,)
    assert [found.leave_unexplained(event, (0,), (0, 0)) for event in (0, 1)] == [True, False]
    assert found.rule_out(1, (0, 0))
    assert not found.leave_unexplained(1, at_zero, (0, 0))


def test_first_symptoms_have_just_moved_and_have_no_redundant_channel():
    far = 2 * among("ax") + 30 * among("b")
    found = Signs(MODEL, SHARES_OF_QUANTITY, None, None, Symptoms(None, None, None, far))
    assert found.first_symptoms((0, 0)) == (TAGS.index("a"),)


@pytest.mark.parametrize(
    ("lone", "doubtful", "expected"),
    [(True, False, [True, False]), (True, True, [True, True]), (False, False, [False, False])],
)
def test_a_lone_symptom_will_do_only_if_new_and_for_an_event_that_often_has_no_other(
    lone, doubtful, expected
):
    model = SimpleNamespace(envelope=SimpleNamespace(lone_shares=[0, 0.3]))
    found = Signs(
        model,
        SHARES_OF_QUANTITY,
        None,
        None,
        Symptoms(*np.array([[[lone]], [[doubtful]]]), None, None),
    )
    assert [found.lack_witness(event, (0, 0)) for event in (0, 1)] == expected


@pytest.mark.parametrize(
    ("off", "options", "expected"),
    [
        ("a", {}, [False, True, False]),
        ("b", {}, [True, False, False]),
        ("b", {"failed": "b"}, [False, False, False]),
        ("b", {"noise": 0.05}, [False, False, False]),
    ],
)
def test_a_slight_event_needs_a_precedent_if_it_has_any(off, options, expected):
    found = signs(off, **options)
    assert [found.lack_precedent(event, AT_ZERO, (), (0, 0)) for event in range(3)] == expected


@pytest.mark.parametrize(
    ("off", "failed", "expected"),
    [("ab", "", False), ("ab", "b", True), ("ab", "d", False), ("abc", "b", False)],
)
def test_an_event_lacks_distinction_if_only_a_failed_sensor_tells_it_from_another(
    off, failed, expected
):
    moves = [0.2 * among(moved)[..., 0] for moved in (off, "a")] + [PRECEDENTS[2, :1]]
    found = signs(off, failed=failed, precedents=Precedents(np.array(moves)))
    assert found.lack_distinction(0, AT_ZERO, (0, 0)) == expected
    assert not found.lack_distinction(2, AT_ZERO, (0, 0))


@pytest.mark.parametrize(
    ("moved", "off", "flagged", "expected"),
    [
        ("ab", "a", "b", True),
        ("ab", "a", "", False),
        ("ab", "a", "d", False),
        ("b", "a", "b", False),
        ("b", "", "b", False),
        ("abc", "a", "b", False),
        ("abc", "ac", "b", True),
    ],
)
def test_a_suspect_could_be_the_symptom_of_an_event_that_only_a_flagged_sensor_would_bear_out(
    moved, off, flagged, expected
):
    precedents = Precedents(np.array([0.2 * among(moved)[..., 0], PRECEDENTS[2, :1]]))
    found = signs(off, failed="a" + flagged, precedents=precedents)
    assert found.could_be_symptom(0, among(flagged)[0, :, 0], (0, 0)) == expected


def test_one_symptom_that_every_precedent_has_must_be_there_however_well_the_rest_fit():
    moves = np.full((1, 1, len(TAGS)), 0.2)
    found = [signs(off, precedents=Precedents(moves)) for off in (TAGS, TAGS[1:])]
    assert [each.lack_precedent(0, AT_ZERO, (), (0, 0)) for each in found] == [False, True]


@pytest.mark.parametrize(
    ("groups", "symptoms", "expected"),
    [("1112222222", (0,), True), ("1122222222", (0,), False), ("1112222222", (), False)],
)
def test_a_first_symptom_that_looks_failed_needs_a_precedent_if_its_group_has_moved(
    groups, symptoms, expected
):
    design = SimpleNamespace(groups=np.array([*groups]))
    moves = Precedents(0.2 * among("bc").transpose(0, 2, 1))
    found = signs("abc", failed="a", design=design, precedents=moves)
    assert found.lack_precedent(0, AT_ZERO, symptoms, (0, 0)) == expected


@pytest.mark.parametrize(
    ("off", "expected"), [("a", (True, False)), ("abcd", (False, False)), ("abcde", (False, True))]
)
def test_an_event_is_slight_or_an_upheaval_by_how_much_has_moved(off, expected):
    found = signs(off)
    assert (found.are_slight(AT_ZERO, (0, 0)), found.shows_upheaval(AT_ZERO, (0, 0))) == expected
