import numpy as np

from npp_console.diagnosis.filters import Filter
from npp_console.diagnosis.model import Design
from npp_console.learning.corpus import Recording
from npp_console.learning.stories import Storyteller
from npp_console.plant.definition import Sensor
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


def test_shifts_are_hours_of_the_long_normal_runs_alone():
    short, long = (np.full((beats, 1), 0.5, dtype=np.float32) for beats in (90, 2880))
    runs = [
        Recording(truth, truth, Label(event), 0, (), 0)
        for event, truth in (("normal", short), ("normal", long), ("leak", long))
    ]
    teller = Storyteller(DESIGN, runs, 0, np.random.default_rng(0))
    teller.add_shifts(1)
    stories = [teller.tell() for _ in range(30)]
    assert {story.source for story in stories} == {1}
    assert all(360 <= len(story.truth) <= 1080 and story.credit[:, 0].all() for story in stories)
    without = Storyteller(DESIGN, runs[::2], 0, np.random.default_rng(0))
    without.add_shifts(1)
    assert {without.tell().source for _ in range(30)} >= {0, 1}
