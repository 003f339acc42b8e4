from itertools import pairwise

from npp_console.simulator.events import EVENTS
from npp_console.simulator.sampling import Mix, draw_scenarios


def test_trims_move_the_load_by_a_few_per_cent_within_its_range():
    for scenario in draw_scenarios(20, 0, Mix(("normal",), after=5000, load_changes=1, trims=1)):
        loads = [scenario.initial.power, *(change.to for change in scenario.load_change)]
        assert len(loads) > 2
        assert all(abs(to - load) <= 4 and 30 <= to <= 100 for load, to in pairwise(loads))


def test_sizes_can_be_drawn_from_the_top_of_their_range_alone():
    usual = {mode.id: mode.size.usual for mode in EVENTS["sgtr"].modes}
    for scenario in draw_scenarios(30, 0, Mix(("sgtr",), smallest=0.5)):
        (malfunction,) = scenario.malfunction
        low, high = usual[malfunction.mode]
        assert 0.99 * (low * high) ** 0.5 <= malfunction.size <= high
