from trials import of

import emberfield as ef


def play(name):
    scenario = ef.load_scenario(name)
    sim = scenario.start()
    return sim, sim.advance(scenario.ticks), {entity: name.text for entity, name in sim.each(ef.Name).items()}


def test_the_powder_store_goes_up_but_for_the_back_room_and_the_saboteur_is_to_blame():
    sim, events, names = play("powder_store")
    assert [names[event.by] for event in of(events, ef.Exploded)] == ["saboteur"] * 14
    assert [(names[event.entity], names[event.by]) for event in of(events, ef.Died, kind="blast")] == [
        ("guard", "saboteur")
    ] * 2
    assert {names[event.entity] for event in of(events, ef.Damaged, kind="blast")} == {"guard"}
    assert [sim.get(keg, ef.Position).x for keg in sim.entities(ef.Explosive)] == [44, 44]


def test_the_thunderstorm_strikes_knights_and_trees_starts_fires_and_spares_the_hut():
    sim, events, names = play("thunderstorm")
    strikes, covers = of(events, ef.LightningStruck), ef.load_scenario("thunderstorm").start().cover_map()
    assert {names[entity] for event in strikes for entity in event.victims} >= {"knight", "boaster"}
    assert "lone_tree" in {sim.cover_names[covers[event.x, event.y]] for event in strikes}
    assert "crofter" not in {names[event.entity] for event in of(events, ef.Damaged)}
    assert sim.burnt.any() and sim.storm is None
