"""The built-in scenarios about creatures show what they say they do."""

from collections import Counter

from trials import of

import emberfield as ef


def play(name):
    scenario = ef.load_scenario(name)
    sim = scenario.start()
    events = sim.advance(scenario.ticks)
    return sim, events, {entity: name.text for entity, name in sim.each(ef.Name).items()}


def test_in_the_stampede_the_herd_gets_across_the_river_and_only_the_calf_is_lost():
    sim, events, names = play("stampede")
    assert [names[death.entity] for death in of(events, ef.Died)] == ["lame calf"]
    places = {entity: sim.get(entity, ef.Position) for entity in names}
    assert Counter(place.x > 56 for entity, place in places.items() if names[entity] == "deer") == {True: 34}
    herders = [place for entity, place in places.items() if names[entity] == "herder"]
    assert {sim.cell(place.x, place.y).fuel for place in herders} == {"bare"}


def test_in_the_tavern_the_bard_panics_smoke_takes_the_sleeper_and_the_door_saves_the_cook():
    sim, events, names = play("tavern")
    assert [names[panic.entity] for panic in of(events, ef.Panicked)] == ["bard"]
    assert ("sleeper", "smoke") in [(names[death.entity], death.kind) for death in of(events, ef.Died)]
    assert not [hit for hit in of(events, ef.Damaged) if names[hit.entity] in ("cook", "drinker")]
    assert sim.look(23, 3).smoke == 0 < sim.look(18, 3).smoke
