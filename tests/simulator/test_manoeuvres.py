from collections import Counter

from npp_console.simulator.crews import TRIP
from npp_console.simulator.events import EVENTS
from npp_console.simulator.manoeuvres import ROUTINE, SCORED, pairings
from npp_console.simulator.sampling import Mix, draw_scenarios


def test_no_crew_makes_a_manoeuvre_in_an_event_for_which_it_is_drawn():
    for scenario in draw_scenarios(20 * len(EVENTS), 0, Mix(tuple(EVENTS), crews=1.0)):
        (malfunction,) = scenario.malfunction
        sound = "c" if malfunction.chosen_location != "C" else "a"
        made = {(one.control, one.value) for one in scenario.action}
        drawn = [one for one in SCORED if malfunction.event not in one.usual_in]
        assert not any(made | {TRIP} >= set(one.moves(sound)) for one in drawn), malfunction.event


def test_each_new_pairing_of_event_and_manoeuvre_is_for_training_or_scoring_but_never_both():
    new = [(event, one) for event in EVENTS for one in SCORED if event not in one.usual_in]
    routine = [(event, one) for event in EVENTS for one in ROUTINE]
    assert Counter(pairings()) + Counter(pairings(for_training=True)) == Counter(new + routine)
    assert {one for _, one in pairings()} == set(SCORED)


def test_stray_actions_follow_the_event_and_hardly_ever_include_a_scored_manoeuvre():
    scored = [one.moves(loop) for one in SCORED for loop in "abc"]
    worked, included = set(), 0
    for scenario in draw_scenarios(1000, 0, Mix(tuple(EVENTS), stray_actions=1.0)):
        made = {(one.control, one.value) for one in scenario.action}
        assert min(one.at for one in scenario.action) > scenario.malfunction[0].at + 60
        included += any(made >= set(moves) for moves in scored)
        worked |= made
    assert included < 10
    assert {TRIP, ("msiv_a", "shut"), ("afw_valve_b", 0)} <= worked
