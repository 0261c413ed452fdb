"""Campfires, liquids, kegs, blazes and water, where one meets another."""

import pytest
from camps import TURN, field, of, person
from sync import assert_in_sync

import emberfield as ef

KEG = ef.Explosive("10x1//1")


def tended():
    sim = field()
    cook = person(sim, 24, 20)
    return sim, sim.campfire(20, 20, by=cook), cook


def test_oil_spilt_on_a_tended_campfire_catches_at_once():
    sim, _, cook = tended()
    victim = person(sim, 20, 23)
    sim.advance(5)
    sim.spill("oil", ef.Window(20, 20, 1, 4))
    events = sim.advance(2)
    assert sim.cells_alight == 4
    assert {(hurt.entity, hurt.by) for hurt in of(events, ef.Damaged)} == {(victim, cook)}


@pytest.mark.parametrize("armed_later", [False, True])
def test_a_keg_in_a_tended_campfire_goes_off(armed_later):
    sim, _, cook = tended()
    keg = sim.spawn(ef.Position(20, 20), *[KEG] * (not armed_later))
    if armed_later:
        sim.advance(5)
        sim.set(keg, KEG)
    assert [(blast.entity, blast.by) for blast in of(sim.step(), ef.Exploded)] == [(keg, cook)]


def test_a_crate_in_a_tended_campfire_catches_in_its_torch_time():
    sim, *_ = tended()
    crate = sim.spawn(ef.Position(20, 20), ef.Flammable("lumber"))
    assert [(each.entity, each.tick) for each in of(sim.advance(60), ef.ObjectIgnited)] == [(crate, 1 + 50)]


def test_a_tended_campfire_spares_a_keg_beside_it_and_one_carried_by_somebody_sitting_by_it():
    sim, fire, _ = tended()
    sim.spawn(ef.Position(21, 20), KEG)
    sim.stand_by(person(sim, 19, 20, KEG), fire, 3)
    events = sim.advance(100)
    assert not of(events, ef.Exploded)


def test_a_spark_can_set_off_a_keg_on_bare_ground():
    sim = field(rules={"campfire": {"sparks": {"catch_one_in": 1}}})
    sim.set_wind(26, 90)  # 10 ft and 26 more is six cells
    sim.campfire(20, 20, "small")
    keg = sim.spawn(ef.Position(26, 20), KEG)
    assert [(blast.entity, blast.tick) for blast in of(sim.advance(2 * TURN), ef.Exploded)] == [(keg, 2 * TURN)]


def test_a_blaze_lights_a_laid_campfire_that_it_passes_over():
    def make():
        sim = field("grass", 30, 1)
        sim.lay_campfire(25, 0)
        sim.ignite(0, 0, by=sim.spawn(ef.Name("arsonist")))
        return sim

    sim = make()
    reached = make().forecast(200)[25, 0]
    lit = of(assert_in_sync(make, 80), ef.CampfireLit)
    assert [(each.tick, each.by) for each in lit] == [(reached, *sim.entities(ef.Name))]


def test_a_splash_puts_out_a_fuse():
    sim = field()
    sim.spawn(ef.Position(5, 5), ef.Explosive("10x1//2", fuse_ticks=10))
    sim.ignite(5, 5)
    sim.pour_water(5, 5, 1)
    assert not of(sim.advance(20), ef.Exploded)


def test_things_put_in_a_campfire_stay_in_sync():
    script = {
        2: lambda sim: sim.spawn(ef.Position(20, 20), ef.Flammable("grass")),
        4: lambda sim: sim.spawn(ef.Position(20, 20), ef.Explosive("10x1//1", fuse_ticks=3)),
        25: lambda sim: sim.spill("alcohol", (20, 20)),
    }
    assert of(assert_in_sync(lambda: tended()[0], 40, script), ef.Exploded)


def test_a_sentry_whose_post_is_walled_up_stops_beside_it():
    sim = field(rules={"campfire": {"sparks": {"catch_one_in": 1}}})
    sim.set_fuel("grass", (26, 20))
    sim.set_wind(26, 90)
    fire, sentry = sim.campfire(20, 20, "small"), person(sim, 20, 23, ef.Sentry())
    sim.advance(TURN + 2)
    assert sim.has(sentry, ef.Errand)
    sim.remove(fire)
    sim.set_fuel("wall", (20, 23))
    sim.advance(30)
    assert sim.idle
