from collections import Counter

from npp_console.simulator.crews import PUMP_CRITERION, TRIP
from npp_console.simulator.events import EVENTS
from npp_console.simulator.manoeuvres import MANOEUVRES, pairings
from npp_console.simulator.sampling import Mix, draw_scenarios


def test_no_crew_makes_a_manoeuvre_in_an_event_for_which_it_is_drawn():
    for scenario in draw_scenarios(20 * len(EVENTS), 0, Mix(tuple(EVENTS), crews=1.0)):
        (malfunction,) = scenario.malfunction
        sound = "c" if malfunction.chosen_location != "C" else "a"
        made = {(one.control, one.value) for one in scenario.action if one.when != PUMP_CRITERION}
        drawn = [one for one in MANOEUVRES if malfunction.event not in one.taught_in]
        assert made & {one.moves(sound)[-1] for one in drawn} <= {TRIP}, malfunction.event


def test_each_new_pairing_of_event_and_manoeuvre_is_for_training_or_scoring_but_never_both():
    new = [(event, one) for event in EVENTS for one in MANOEUVRES if event not in one.taught_in]
    assert Counter(pairings()) + Counter(pairings(for_training=True)) == Counter(new)
    assert {one for _, one in pairings()} == set(MANOEUVRES)


def test_stray_actions_follow_the_event_and_never_amount_to_a_scored_manoeuvre():
    scored = [one.moves(loop) for one in MANOEUVRES for loop in "abc" if one.moves(loop) != [TRIP]]
    worked = set()
    for scenario in draw_scenarios(200, 0, Mix(tuple(EVENTS), stray_actions=1.0)):
        made = {(one.control, one.value) for one in scenario.action}
        assert min(one.at for one in scenario.action) > scenario.malfunction[0].at + 60
        assert not any(made >= set(moves) for moves in scored)
        worked |= made
    assert {TRIP, ("msiv_a", "shut"), ("afw_valve_b", 0)} <= worked
