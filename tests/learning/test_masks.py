from collections import Counter
from dataclasses import replace

import numpy as np

from npp_console.diagnosis.filters import Filter
from npp_console.diagnosis.model import Design
from npp_console.learning.corpus import Recording
from npp_console.learning.episodes import Instruments
from npp_console.learning.masks import Masks, credit_under
from npp_console.learning.stories import Storyteller
from npp_console.plant.definition import Sensor
from npp_console.runs.noise import Noise
from npp_console.runs.run import Label

POWER, SUMP, HEATER, *LEVELS = range(6)
DESIGN = Design(
    sensors=(
        *(Sensor(tag=tag, name=tag, low=0, high=1) for tag in ("power", "sump", "heater")),
        *(Sensor(tag=f"L{n}", name="L", low=0, high=1, channel_of="level") for n in range(3)),
    ),
    step=10,
    filter=Filter(seconds=20),
    events={"leak": (), "trip": (), "swell": ()},
)


def recording(event, moved):
    truth = np.full((90, 6), 0.3, dtype=np.float32)
    truth[10:, moved] = 0.6
    return Recording(truth, truth, Label(event, start=95), 10, (), 0)


RUNS = [
    recording("leak", [POWER, SUMP, HEATER]),
    recording("swell", LEVELS),
    recording("normal", []),
    *[recording("trip", [POWER])] * 7,
]


def drawn(run):
    masks, rng = Masks(DESIGN, RUNS, np.arange(6) == HEATER), np.random.default_rng(0)
    return Counter(tuple(sorted(masks.draw(run, rng))) for _ in range(400))


def test_the_symptom_that_few_runs_share_is_masked_most_and_a_cycling_sensor_never():
    counts = drawn(0)
    assert counts.most_common(1)[0][0] == (SUMP,)
    assert counts[HEATER,] == 0


def test_two_of_three_channels_are_masked():
    assert {len(columns) for columns in drawn(1) if {*columns} & {*LEVELS}} == {2}


def test_a_symptoms_whole_group_is_lost_at_times_unless_that_would_blind_the_model():
    def widest(others):
        sensors = [
            Sensor(tag=f"s{n}", name="s", low=0, high=1, group="leak" if n < 3 else "other")
            for n in range(3 + others)
        ]
        truth = np.full((90, len(sensors)), 0.3, dtype=np.float32)
        truth[10:, 0] = 0.6
        design, rng = DESIGN.model_copy(update={"sensors": sensors}), np.random.default_rng(0)
        masks = Masks(design, [replace(RUNS[0], truth=truth)], np.zeros(len(sensors), dtype=bool))
        return max((masks.draw(0, rng) for _ in range(50)), key=len)

    assert widest(9) == dict.fromkeys(range(3), "dropout")
    assert widest(3).keys() == {0}


def test_a_healthy_plant_gets_the_masks_of_events_too():
    assert drawn(2)[SUMP,] > 10
    assert drawn(None)[SUMP,] > 10


def test_an_event_that_its_mask_hides_wholly_may_be_called_normal():
    story = Storyteller(DESIGN, RUNS[:1], 0, np.random.default_rng(0)).any_event(20, 30)
    assert credit_under({SUMP: "stuck"}, story)[-1, 0] == 0
    assert credit_under(dict.fromkeys([POWER, SUMP, HEATER], "stuck"), story)[-1, 0] == 1


def test_a_masked_sensor_hides_its_symptom_and_counts_as_failed_once_it_should_have_moved():
    rng = np.random.default_rng(0)
    story = Storyteller(DESIGN, RUNS[:1], 0, rng).any_event(20, 30)
    episode = Instruments(DESIGN, rng).report(story, Noise(), None, {SUMP: "stuck"})
    assert episode.truth[-1, SUMP] > 0.5 > np.nanmax(episode.shares[:, SUMP])
    assert episode.failed[-1, SUMP] == 1 > episode.failed[: story.onset, SUMP].max()
