from camps import TURN, of, ticks_of

import emberfield as ef


def play(name):
    scenario = ef.load_scenario(name)
    sim = scenario.start()
    return sim, sim.advance(scenario.ticks)


def test_an_untended_campfire_becomes_a_wildfire():
    sim, events = play("campfire")
    assert ticks_of(events, ef.CampfireEscaped) == [10 + TURN]
    assert (sim.burning | sim.burnt).mean() > 0.5


def test_on_a_winter_night_only_the_party_with_a_fire_lives():
    sim, events = play("winter_night")
    assert [sim.get(event.entity, ef.Name).text for event in of(events, ef.Died)] == ["cold sleeper"] * 4
    assert {sim.get(event.entity, ef.Name).text for event in of(events, ef.Damaged)} == {"cold sleeper"}


def test_the_large_crew_holds_its_line_and_the_small_one_does_not():
    sim, _ = play("crews")
    reached = sim.burning | sim.burnt
    assert reached[:10, :10].any() and not reached[22:, :10].any() and reached[38:, 11:].any()
