"""Creatures that burn with no gear, and those that fire hurts more."""

import pytest
from stage import GRIDS, Stage
from sync import assert_in_sync

import emberfield as ef


def ogre_alight(rules="tabletop", ticks=None, drawing="@..O.."):
    stage = Stage(drawing, {"base": rules, "harm": {"panics": False}})
    assert stage.sim.set_alight(stage.ogre, ticks, by=stage.hero)
    return stage


def test_it_hurts_as_one_burning_item_each_round_until_its_time_is_up():
    stage = ogre_alight(ticks=70)
    stage.play(70)
    assert stage.sim.is_burning(stage.ogre)
    stage.play()
    assert not stage.sim.is_burning(stage.ogre)
    hits = [(hit.tick, hit.kind, hit.by, hit.rolls[0].dice) for hit in stage.seen(ef.Damaged)]
    assert hits == [(tick, "burning", stage.hero, "1d3") for tick in (1, 31, 61)]


def test_lighting_it_again_lengthens_the_fire_and_never_shortens_it():
    for first, second in ((5, 20), (20, 5)):
        stage = ogre_alight(ticks=first)
        stage.sim.set_alight(stage.ogre, second)
        stage.play(25)
        assert [event.tick for event in stage.seen(ef.CaughtFire | ef.Extinguished)] == [1, 21]


@pytest.mark.parametrize("rules", ef.presets())
def test_flames_set_a_bare_creature_alight_only_in_roguelike(rules):
    stage = Stage("O", rules)
    stage.sim.flame(None)
    stage.play()
    assert stage.lost(stage.ogre) and stage.sim.is_burning(stage.ogre) == (rules == "roguelike")


@pytest.mark.parametrize(
    "quench",
    [
        lambda stage: stage.sim.move(stage.ogre, 2, 0),
        lambda stage: stage.sim.set_fuel("water", (1, 0)),
        lambda stage: stage.sim.douse((1, 0)),
        lambda stage: stage.sim.freeze((1, 0)),
        lambda stage: stage.sim.extinguish(stage.ogre),
        lambda stage: stage.sim.drop_and_roll(stage.ogre),
        lambda stage: stage.sim.smother(stage.ogre, by=stage.hero),
        lambda stage: stage.sim.set(stage.ogre, ef.Resistance(100)),
    ],
)
def test_whatever_puts_out_gear_puts_out_a_body(quench):
    stage = ogre_alight(drawing="@O~")
    stage.play()
    quench(stage)
    assert not stage.sim.is_burning(stage.ogre)
    stage.play(40)
    assert len(stage.seen(ef.Damaged, kind="burning")) == 1


def test_it_gives_light_and_is_a_danger():
    view = ogre_alight().sim.layers()
    assert (view.flame[3, 0], view.danger[3, 0]) == (1, 3) and view.light[4, 0]


def test_the_immune_and_those_in_water_do_not_catch_and_the_dead_are_refused():
    stage = Stage("SMO", floor="water")
    stage.sim.set_fuel("bare", (0, 0))
    assert not stage.sim.set_alight(stage.salamander) and not stage.sim.set_alight(stage.monk)
    stage.sim.set(stage.ogre, ef.Health(0, 1))
    with pytest.raises(ef.EmberfieldError, match="dead"):
        stage.sim.set_alight(stage.ogre)
    with pytest.raises(ef.EmberfieldError, match="ticks"):
        stage.sim.set_alight(stage.monk, 0)


FIRES = {
    "flame": lambda stage: stage.sim.flame(None),
    "lava": lambda stage: stage.sim.set_fuel("lava"),
    "burning": lambda stage: stage.sim.set_alight(stage.ogre),
    "burst": lambda stage: stage.sim.explode(0, 0, "20x1//1", kind="burst"),
    "hurt": lambda stage: stage.sim.hurt(stage.ogre, 7, "fire"),
}
OTHERS = {
    "blast": lambda stage: stage.sim.explode(0, 0, "20x1//1"),
    "shock": lambda stage: stage.sim.shock(None, "2d6"),
}


@pytest.mark.parametrize("rules", ["tabletop", "tactical", "roguelike"])
@pytest.mark.parametrize("harm", FIRES | OTHERS)
def test_negative_resistance_adds_to_all_fire_damage_and_to_no_other(harm, rules):
    amounts = []
    for percent in (0, -50):
        stage = Stage("O", rules)
        stage.sim.set(stage.ogre, ef.Resistance(percent))
        (FIRES | OTHERS)[harm](stage)
        stage.play()
        amounts.append([hit.amount for hit in stage.seen(ef.Damaged)])
    assert amounts[0] and amounts[1] == [each * 3 // 2 if harm in FIRES else each for each in amounts[0]]


@pytest.mark.parametrize("grid", GRIDS)
def test_burning_creatures_stay_in_sync(grid):
    script = {0: lambda sim: [sim.set_alight(each) for each in sim.each(ef.Health)]}
    events = assert_in_sync(lambda: Stage('""O""~ "b"@"~', grid=grid, floor="grass").sim, 12, script)
    assert any(isinstance(event, ef.Panicked) for event in events)


@pytest.mark.parametrize("later", ["nothing", "a keg", "rain"])
def test_gear_that_lies_burning_on_stone_is_still_a_torch_on_what_comes_to_its_cell(later):
    def make():
        sim = ef.Simulation(3, 1)
        sim.spawn(ef.Position(1, 0), ef.Gear((ef.Item("cloak", "leather", bonus=-20),)))
        sim.flame((1, 0))
        return sim

    act, outcome = {
        "nothing": (lambda sim: None, (ef.GearDestroyed, 91)),
        "a keg": (lambda sim: sim.spawn(ef.Position(1, 0), ef.Explosive()), (ef.Exploded, 12)),
        "rain": (lambda sim: sim.set_rain("downpour"), None),
    }[later]
    events = {(type(each), each.tick) for each in assert_in_sync(make, 100, {10: act})}
    assert outcome in events if outcome else ef.GearDestroyed not in dict(events)
