"""Sleepers, the prone, the trapped and those who carry kegs do what anyone would."""

import pytest
from camps import of
from stage import Stage
from sync import assert_in_sync

import emberfield as ef

FLAT = ef.BlastDefence(reaction="fall_flat"), ef.Abilities(reflexes=20)


def test_in_tactical_the_heat_of_lava_wakes_a_sleeper():
    stage = Stage("Lg....", "tactical")
    stage.sim.set(stage.goblin, ef.Activity("asleep"))
    stage.play(30)
    assert stage.seen(ef.Woke, tick=1) and stage.lost(stage.goblin) == 10


def smoky_hall():
    """A crate burns just inside the doorway."""
    stage = Stage("#########... #....g..#... #.......#... #......C.... #.......#... #########...", "tabletop")
    stage.sim.set_roof(True, ef.Window(0, 0, 9, 6))
    stage.sim.flame((7, 3))
    return stage


def test_rather_than_choke_it_squeezes_between_a_flame_and_a_wall():
    stage = smoky_hall()
    stage.play(150)
    assert stage.place(stage.goblin)[0] > 8 and not stage.lost(stage.goblin)


def test_no_cell_under_a_roof_with_a_fire_is_a_shelter_but_for_the_breathless():
    stage = smoky_hall()
    assert not stage.sim.escape_route(1, 1, ticks=5, entity=stage.goblin).sheltered
    stage.sim.set(stage.goblin, ef.Breathless())
    assert stage.sim.escape_route(1, 1, ticks=5, entity=stage.goblin).sheltered


def test_one_who_is_shut_in_with_a_lit_keg_backs_into_the_far_corner():
    def make():
        stage = Stage("######### #.......# #..g....# #.......# #########", "tabletop")
        stage.sim.spawn(ef.Position(2, 2), ef.Explosive("20x3//5", fuse_ticks=8))
        stage.sim.ignite(2, 2)
        return stage.sim

    events = assert_in_sync(make, 8)
    assert of(events, ef.Trapped) and of(events, ef.Moved)[-1].path[-1][0] == 7


def test_nobody_is_called_sheltered_on_the_way_to_a_patch_that_the_fire_cuts_off():
    sim = ef.Simulation(30, 10)
    sim.set_fuel("grass")
    sim.set_fuel("bare", (28, 6))
    sim.flame(ef.Window(0, 9, 30, 1))
    sim.spawn(ef.Position(1, 3), ef.Health(99, 99), ef.Flight("clever"))
    assert [each.sheltered for each in of(sim.advance(10), ef.Trapped)] == [False]


@pytest.mark.parametrize("carrier", [(ef.Health(99, 99),), (), (ef.Flammable(),)], ids=["carried", "rolled", "wooden"])
@pytest.mark.parametrize(("way", "lit"), [("..L...", True), ("..L~..", False), ("..~.L.", True)])
def test_flames_on_the_way_light_a_keg_unless_water_comes_after(way, lit, carrier):
    stage = Stage(way + "...", "tabletop")
    keg = stage.sim.spawn(ef.Position(0, 0), ef.Explosive(fuse_ticks=3), *carrier)
    stage.sim.move(keg, 8, 0)
    stage.play(5)
    assert bool(stage.seen(ef.Exploded)) == lit


def test_a_burning_crate_lights_the_oil_that_it_is_dragged_over():
    stage = Stage("C.......", "tabletop")
    stage.sim.spill("oil", (4, 0))
    stage.sim.flame((0, 0))
    stage.play()
    stage.sim.move(stage.crate, 7, 0)
    assert stage.sim.cell(4, 0).burning


def test_one_who_has_fallen_flat_gets_up_to_run():
    stage = Stage("r.........", "tabletop")
    stage.sim.set(stage.rat, ef.Posture("prone"))
    stage.sim.mark_danger((0, 0))
    stage.play()
    assert stage.seen(ef.Moved) and stage.sim.get(stage.rat, ef.Posture).stance == "standing"


@pytest.mark.parametrize(("ground", "traits", "reaction"), [(".", (), "fall_flat"), (":", (ef.Flying(),), "none")])
def test_a_flyer_does_not_dodge_by_dropping_into_the_chasm(ground, traits, reaction):
    stage = Stage(ground + "..", "tabletop")
    stage.sim.spawn(ef.Position(0, 0), ef.Health(60, 60), *FLAT, *traits)
    stage.sim.explode(1, 0, "10x1//2")
    stage.play(2)
    assert stage.seen(ef.Dodged, reaction=reaction) and not stage.seen(ef.Fell)


@pytest.mark.parametrize("holder", [(ef.Health(99, 99),), (ef.Health(1, 1),), (ef.Health(0, 9),), ()])
def test_acid_tests_armour_once_wherever_it_is(holder):
    stage = Stage("...", "tabletop")
    stage.sim.spawn(ef.Position(1, 0), ef.Gear((ef.Item("mail", "hard_metal", kind="armour"),)), *holder)
    stage.sim.explode(1, 0, "20x3//5", kind="acid")
    stage.play()
    assert len(stage.seen(ef.GearDamaged) + stage.seen(ef.GearSaved)) == 1


@pytest.mark.parametrize("wake", [ef.Simulation.revive, lambda sim, entity: sim.set_conscious(entity, True)])
def test_one_who_comes_round_alight_rolls_it_out(wake):
    stage = Stage("M", "tabletop")
    stage.sim.set_conscious(stage.monk, False)
    stage.sim.set_alight(stage.monk)
    stage.play(3)
    wake(stage.sim, stage.monk)
    stage.play()
    assert stage.seen(ef.Extinguished, how="rolled", tick=4)


def test_a_spell_is_a_fresh_flame_to_one_who_stands_in_others():
    stage = Stage("O", "tabletop")
    stage.sim.set(stage.ogre, ef.Gear((ef.Item("ring", "hard_metal"),)))
    stage.sim.spill("oil")
    stage.sim.ignite(0, 0)
    stage.play(5)
    stage.sim.flame((0, 0), magical=True)
    stage.play()
    saves = stage.seen(ef.GearSaved, tick=6) + stage.seen(ef.GearDamaged, tick=6)
    assert [each.rolls[0].rule for each in saves] == ["magical_fire_save"] and len(stage.seen(ef.Damaged, tick=6)) == 1


def test_a_sleeper_smothers_nobody():
    stage = Stage("MO")
    stage.sim.set(stage.monk, ef.Activity("asleep"))
    stage.sim.set_alight(stage.ogre)
    assert not stage.sim.smother(stage.ogre, by=stage.monk)


def test_the_fireproof_ignore_a_lit_firebomb_whatever_kegs_lie_elsewhere():
    stage = Stage(".S" + "." * 30 + "K", "tabletop")
    stage.sim.spawn(ef.Position(0, 0), ef.Explosive(kind="burst", fuse_ticks=5))
    stage.sim.ignite(0, 0)
    stage.play(3)
    assert stage.seen(ef.FuseLit) and not stage.seen(ef.Moved)


def shut_in_with_a_keg(drawing, preset, charge="10x1//8"):
    stage = Stage(drawing, preset)
    stage.sim.spawn(ef.Position(1, 1), ef.Explosive(charge, fuse_ticks=12))
    stage.sim.ignite(1, 1)
    return stage


def test_backing_away_from_a_keg_keeps_nobody_in_flames_and_ends():
    stage = shut_in_with_a_keg("####### #....g# #######", "tabletop")
    stage.sim.flame((5, 1), 20)
    stage.play(10)
    assert [each.tick for each in stage.seen(ef.Moved)] == [1] and len(stage.seen(ef.Damaged)) == 1


def test_backing_away_from_a_keg_stops_short_of_the_heat_of_lava():
    stage = shut_in_with_a_keg("######## #.g...L# ########", "tactical")
    stage.play(10)
    assert stage.place(stage.goblin) == (4, 1) and not stage.lost(stage.goblin)


def test_backing_away_from_a_keg_minds_the_rest_of_its_chain():
    stage = shut_in_with_a_keg("######### #.g....K# #########", "tabletop", "10x1//12")
    stage.play(10)
    assert stage.place(stage.goblin) == (4, 1)


@pytest.mark.parametrize(("ticks_in_flames", "kinds"), [(1, ["contact"]), (5, [])])
def test_spells_in_one_tick_are_one_touch_and_none_to_the_engulfed(ticks_in_flames, kinds):
    stage = Stage("O", "tabletop")
    stage.sim.flame((0, 0), 20)
    stage.play(ticks_in_flames)
    for _ in range(3):
        stage.sim.flame((0, 0))
    assert [each.kind for each in of(stage.sim.step(), ef.Damaged)] == kinds


@pytest.mark.parametrize("gas, amount", [("smoke", 63), ("poison", 14)])
def test_harmless_gas_stops_nobody_from_backing_away_from_a_keg(gas, amount):
    sim = ef.Simulation(8, 1)
    sim.set_roof()
    sim.spawn(ef.Position(0, 0), ef.Explosive("10x1//12", fuse_ticks=8))
    goblin = sim.spawn(ef.Position(1, 0), ef.Health(300, 300), ef.Flight())
    sim.release(gas, ef.Window(0, 0, 8, 1), amount)
    sim.ignite(0, 0)
    sim.advance(6)
    assert sim.get(goblin, ef.Position).x == 7


def test_a_large_creature_between_a_keg_and_lava_settles_on_one_place():
    sim = ef.Simulation(5, 3, grid="square4")
    sim.set_fuel("lava", (2, 0))
    sim.spawn(ef.Position(3, 2), ef.Explosive("10x1//30", fuse_ticks=20))
    sim.spawn(ef.Position(0, 2), ef.Health(900, 900), ef.Flight(), ef.Body(((1, 0),)))
    sim.ignite(3, 2)
    sim.advance(6)
    assert not of(sim.advance(8), ef.Moved)


def test_one_who_runs_out_of_gas_that_is_at_rest_has_left_it():
    sim = ef.Simulation(30, 1)
    sim.set_roof()
    sim.release("swamp_gas", ef.Window(6, 0, 3, 1), 12)
    sim.advance(60)
    sim.spawn(ef.Position(7, 0), ef.Health(30, 30), ef.Flight())
    sim.spawn(ef.Position(2, 0), ef.Explosive("10x1//8", fuse_ticks=12))
    sim.step()
    sim.ignite(2, 0)
    events = sim.step()
    twin = ef.Simulation.from_bytes(sim.to_bytes())
    twin.advance(7)
    assert of(events + sim.advance(7), ef.GasLeft) and sim.digest() == twin.digest()
