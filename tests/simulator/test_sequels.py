from npp_console.simulator.sequels import simulate_sequels


def test_a_sequel_is_its_first_event_alone_until_minutes_into_it():
    differing = 0
    for sequel in simulate_sequels(10, seed=0):
        first, second = sequel.events
        assert first == sequel.first_alone.label.event != second
        differs = (sequel.run.values != sequel.first_alone.values).any(axis=1)
        assert not differs[: int(sequel.run.label.start) + 100].any()
        differing += differs.any()
    assert differing >= 5
