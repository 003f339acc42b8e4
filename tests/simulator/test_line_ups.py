import numpy as np

from npp_console.learning.corpus import calm_runs, pooled
from npp_console.learning.simulated import simulated_examples
from npp_console.plant.spans import Spans
from npp_console.simulator.commands import simulated_plant
from npp_console.simulator.line_ups import LINE_UPS, is_line_up, is_upset
from npp_console.simulator.sampling import Mix, draw_scenarios

INPUTS = simulated_plant().plant.inputs
TAGS = [sensor.tag for sensor in INPUTS]


def test_a_line_up_never_masks_its_runs_event_and_boration_always_ends():
    hidden = {line_up[:2]: line_up.hides for line_up in LINE_UPS}
    drawn = set()
    for scenario in draw_scenarios(240, 0, Mix(line_ups=1.0)):
        moves = [(action.control, action.value) for action in scenario.action]
        events = {malfunction.event for malfunction in scenario.malfunction}
        assert any(map(is_line_up, scenario.action))
        assert not any(map(is_upset, scenario.action))
        assert not any(events & {*hidden.get(move, ())} for move in moves)
        assert moves.count(("makeup", "borate")) == moves.count(("makeup", "auto"))
        drawn |= {*moves}
    assert drawn >= {*hidden}


def test_a_line_up_is_normal_but_no_part_of_the_envelope():
    mix = Mix(("normal",), start=(5, 5), after=5, line_ups=0.5)
    examples = list(simulated_examples(TAGS, 12, 0, mix))
    usual = sum(not example.lined_up for example in examples)
    assert {example.label.event for example in examples} == {"normal"}
    assert 0 < len(calm_runs(pooled(examples, Spans(INPUTS), 1, 5))) == usual < 12


def test_an_upset_shows_and_is_unknown_from_its_start():
    mix = Mix(("normal",), start=(20, 20), after=180, load_changes=0, upsets=1.0)
    for example in simulated_examples(TAGS, 22, 0, mix):
        shares = Spans(INPUTS).to_share(example.readings)
        assert (example.label.event, example.label.start) == ("unknown", 20)
        assert np.abs(shares[19] - shares[0]).max() < 0.01 < np.abs(shares[-1] - shares[0]).max()
