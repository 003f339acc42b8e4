from collections import Counter

from npp_console.simulator.events import EVENTS
from npp_console.simulator.oddities import simulate_oddities


def test_a_slow_or_cleared_event_has_a_usual_size_and_the_others_lie_on_either_side():
    seen = Counter()
    for oddity, run in simulate_oddities(10, seed=0):
        low, high = EVENTS[run.label.event].modes[0].size.usual
        side = "small" if run.label.size < low else "large" if run.label.size > high else "usual"
        seen[oddity, side] += 1
    usual = {("slow", "usual"): 4, ("cleared", "usual"): 2}
    assert seen == usual | {("small", "small"): 2, ("large", "large"): 2}
