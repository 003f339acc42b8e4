import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from npp_console.plant.conditions import TRUE, UNKNOWN, ConditionError, Conditions, names_in

NAN = np.nan


def truths(text, step=1.0, **series):
    conditions = Conditions([text], list(series), step)
    values = np.array(list(series.values()), dtype=float).T[None]
    outputs, _ = conditions.evaluate(values, conditions.start())
    return "".join("F?T"[int(2 * truth)] for truth in outputs[0, :, 0])


def numbers(text, step=1.0, **series):
    conditions = Conditions([], list(series), step, numbers=[text])
    values = np.array(list(series.values()), dtype=float).T[None]
    return conditions.evaluate(values, conditions.start())[0][0, :, 0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a < 2", "TTF?FT"),
        ("a >= 2", "FFT?TF"),
        ("0 < a <= 2", "FTT?FT"),
        ("a != 1", "TFT?TF"),
        ("a > 0 and b", "FTFF?T"),
        ("a > 2 or b", "TTF?TT"),
        ("not b", "FFTT?F"),
        ("known(a)", "TTTFTT"),
        ("surely(b)", "TTFFFT"),
        ("count(a > 0, b) >= 2", "FTFFFT"),
        ("held(a > 0, 1)", "FFT??T"),
        ("held(a >= 0, 2)", "FFT???"),
        ("within(a == 1, 1)", "FTT?FT"),
        ("latched(a == 2)", "FFTTTT"),
        ("latched(a == 1, a == 3)", "FTTTFT"),
        ("1 / (a - 1) > 0", "F?T?T?"),
    ],
)
def test_truth_has_three_values(text, expected):
    assert truths(text, a=[0, 1, 2, NAN, 3, 1], b=[1, 1, 0, 0, NAN, 1]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-a * 2 + 1", [-1, -5, NAN, -3, -15]),
        ("rate(a, 10)", [NAN, 0.2, NAN, NAN, 0.6]),
        ("ago(a, 20)", [NAN, NAN, 1, 3, NAN]),
        ("mean(a, 20)", [1, 2, 2, 2.5, 5]),
        ("median(a, 40)", [1, 2, 2, 2, 2.5]),
        ("highest(a, 10)", [1, 3, 3, 2, 8]),
        ("last(a, a < 3)", [1, 1, 1, 2, 2]),
        ("middle(a, 0, 4)", [1, 3, 2, 2, 4]),
        ("max(a, 2)", [2, 3, NAN, 2, 8]),
        ("first_known(a, 7)", [1, 3, 7, 2, 8]),
        ("1 if a > 2 else -1", [-1, 1, NAN, -1, 1]),
    ],
)
def test_numbers(text, expected):
    np.testing.assert_allclose(numbers(text, step=10, a=[1, 3, NAN, 2, 8]), expected, rtol=1e-6)


def test_an_untrusted_input_is_unknown():
    conditions = Conditions(["low"], ["PT-455"], 1, {"low": "`PT-455` < limit", "limit": 12.4})
    trusted = np.array([[[True], [False]]])
    outputs, _ = conditions.evaluate(np.full((1, 2, 1), 12.0), conditions.start(), trusted)
    assert outputs.ravel().tolist() == [TRUE, UNKNOWN]
    assert conditions.inputs_of(0) == ("PT-455",)


def test_names_are_listed_in_order():
    assert names_in("held(p < 12.4, 5) and not control.si or p > 1") == ("p", "control.si")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("presure < 1", "Did you mean pressure"),
        ("hold(pressure < 1, 5)", "Did you mean held"),
        ("held(pressure < 1)", "takes 2"),
        ("held(pressure < 1, pressure)", "fixed number of seconds"),
        ("mean(pressure, 1e6) > 1", "0 to 3600"),
        ("pressure = 1", "=="),
        ("pressure < 12,4", "decimals with a point"),
        ("pressure < 12 MPa", "unit"),
        ("pressure < 1 AND pressure > 0", "lower case"),
        ("__import__('os').getcwd()", "not part of the language"),
        ("[x for x in pressure]", "not part of the language"),
        ("9" * 400, "not part of the language"),
        ("-" * 100 + "pressure", "nested"),
        ("(" * 900 + "1" + ")" * 900, "nested"),
        ("pressure + " * 500 + "1", "2000 characters"),
        ("loop", "defined by itself"),
    ],
    ids=lambda text: text[:24],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(ConditionError, match=message):
        Conditions([text], ["pressure"], 1, {"loop": "not loop"})


@given(st.text("ab01.<>=()`, -*notandheld\0\n\\'", max_size=20))
def test_any_text_is_a_condition_or_a_clear_error(text):
    try:
        assert set(truths(text, a=[0, 1], b=[1, NAN])) <= set("TF?")
    except ConditionError as error:
        assert str(error)


@given(st.integers(0, 1000), st.lists(st.integers(1, 39), max_size=8))
def test_cutting_into_blocks_changes_nothing(seed, cuts):
    conditions = Conditions(
        ["held(a > 0, 2) or within(b > 1, 3)", "latched(rate(a, 3) > 0.5, held(b < 0, 1))"],
        ["a", "b"],
        1,
        numbers=["median(a, 4) + mean(b, 5) - lowest(a, 2)", "last(a, b > 0)"],
    )
    random = np.random.default_rng(seed)
    values = np.where(random.random((3, 40, 2)) < 0.1, NAN, random.normal(size=(3, 40, 2)))
    start = state = conditions.start(3)
    pieces = []
    for block in np.split(values, sorted(cuts), axis=1):
        outputs, state = conditions.evaluate(block, state)
        pieces.append(outputs)
    whole, _ = conditions.evaluate(values, start)
    np.testing.assert_array_equal(np.concatenate(pieces, axis=1), whole)
