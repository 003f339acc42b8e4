import numpy as np
import pytest

from npp_console.diagnosis.filters import Filter
from npp_console.diagnosis.model import Design
from npp_console.learning.corpus import Recording, pooled
from npp_console.learning.examples import Example
from npp_console.learning.stories import Storyteller
from npp_console.plant.definition import Sensor
from npp_console.plant.spans import Spans
from npp_console.runs.run import Label

DESIGN = Design(
    sensors=(Sensor(tag="level", name="Level", low=0, high=100),),
    step=10,
    filter=Filter(seconds=20),
    events={"leak": (), "seep": (), "trip": ()},
    operable=("trip",),
)
RUNS = {
    "normal": (),
    "leak": (),
    "seep": (),
    "trip": (),
    "unknown, trip first": ("trip", "leak"),
    "unknown, trip second": ("leak", "trip"),
}


def test_what_an_operator_may_do_is_never_told_as_a_second_event():
    flat, names = np.full((60, 1), 0.5, dtype=np.float32), [*RUNS]
    runs = [
        Recording(flat, flat, Label(name.split(",")[0], start=100), 11, parts, 0)
        for name, parts in RUNS.items()
    ]
    teller = Storyteller(DESIGN, runs, 0, np.random.default_rng(0))
    told = {teller.tell().source for _ in range(300)} - {None}
    assert {names[source] for source in told} == {*RUNS} - {"unknown, trip second"}
    firsts = [teller.any_event(5, 5) for _ in range(60)]
    pairs = {(names[one.source], names[teller.any_event(5, 5, one).source]) for one in firsts}
    assert pairs == {("leak", "seep"), ("seep", "leak"), ("trip", "leak"), ("trip", "seep")}


def test_shifts_are_hours_of_the_long_runs_alone():
    short, long = (np.full((beats, 1), 0.5, dtype=np.float32) for beats in (90, 2880))
    runs = [
        Recording(truth, truth, Label(event), 0, (), 0)
        for event in ("normal", "leak")
        for truth in (short, long)
    ]
    teller = Storyteller(DESIGN, runs, 0, np.random.default_rng(0))
    teller.add_shifts(1)
    stories = [teller.tell() for _ in range(30)]
    assert {story.source for story in stories} == {1, 3}
    assert all(360 <= len(story.truth) <= 1080 for story in stories)
    without = Storyteller(DESIGN, runs[::2], 0, np.random.default_rng(0))
    without.add_shifts(1)
    assert {without.tell().source for _ in range(30)} >= {0, 1}


def test_the_first_event_is_right_until_a_later_one_shows_in_several_sensors():
    sensors = [Sensor(tag=tag, name=tag, low=0, high=100) for tag in "abc"]
    alone = np.full((100, 3), 50, dtype=np.float32)
    alone[10:, 0] = 20
    lone = alone.copy()
    lone[40:, 0] += 1
    lone[70:, 0] += 5
    echoed = lone.copy()
    echoed[70:, 1:] += 2
    examples = [
        Example(both, Label("unknown", start=95), parts=("leak", "seep"), first_alone=alone)
        for both in (lone, echoed)
    ]
    runs = pooled(examples, Spans(sensors), DESIGN.step, 1)
    teller = Storyteller(DESIGN, runs, 0, np.random.default_rng(0))
    stories = [story for story in (teller.tell() for _ in range(20)) if story.source is not None]
    assert {story.source for story in stories} == {1}
    for story in stories:
        level = (100 * story.truth[:, 0]).round(3)
        right = {
            reading: {DESIGN.classes[i] for i in np.flatnonzero((credit == 1).all(axis=0))}
            for reading in (20, 21, 26)
            if len(credit := story.credit[level == reading][1:-1])
        }
        assert right == {20: {"leak"}, 21: {"leak", "unknown"}, 26: {"unknown"}}


@pytest.mark.parametrize(
    ("oddity", "early", "late"), [("", 0, 0), ("slow", 1, 0), ("cleared", 1, 1)]
)
def test_normal_stays_right_while_an_unusual_event_need_not_show(oddity, early, late):
    sensors = [Sensor(tag=tag, name=tag, low=0, high=100) for tag in "abc"]
    readings = np.full((100, 3), 50, dtype=np.float32)
    readings[10:, 0] = 80
    readings[30:] += 2
    example = Example(readings, Label("seep", start=95), oddity=oddity)
    runs = pooled([example], Spans(sensors), DESIGN.step, 1)
    story = Storyteller(DESIGN, runs, 0, np.random.default_rng(0)).any_event(5, 60)
    seep = DESIGN.classes.index("seep")
    assert story.credit[[2, 15, 40]][:, [0, seep]].tolist() == [[1, 0], [early, 1], [late, 1]]
