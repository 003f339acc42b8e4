from types import SimpleNamespace

import numpy as np
import pytest

from npp_console.diagnosis.signs import Signs

TAGS = "abcdexyz"
SHARES_OF_QUANTITY = np.array([1, 1, 1, 1, 1, 1 / 3, 1 / 3, 1 / 3])


def among(chosen):
    return np.array([tag in chosen for tag in TAGS])[None, :, None]


def signs(off="", lasting=True, failed="", doubted="", called_sound="", noise=0.001):
    """The last three sensors are channels of one quantity."""
    health = SimpleNamespace(
        reading=0.2 * among(off),
        despiked=0.2 * among(off) * lasting,
        estimate=0.0 * among(""),
        noise=noise + among(""),
        surprise=3.0 * among(off),
        misfit=np.sort(3.0 * among(off), axis=1)[:, ::-1],
        consistency=1.0 * ~among(failed) - 0.7 * among(doubted),
        missing=among(""),
    )
    return Signs(health, SHARES_OF_QUANTITY, -1 * among(called_sound)[0].T)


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
    ],
)
def test_a_plant_has_left_when_four_sound_quantities_are_away(off, options, expected):
    assert signs(off, **options).has_left((0.0,) * len(TAGS), (0, 0)) == expected
