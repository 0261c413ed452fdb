import pytest
from camps import field
from forgery import load_edited
from sync import assert_in_sync

import emberfield as ef

STEP = 3600
QUICK = {"weather": {"drying_ticks": 10}, "scale": {"round_ticks": 4}}


def moistures(sim, *ticks, at=(5, 5)):
    seen = []
    for tick in ticks:
        sim.advance(tick - sim.tick)
        seen.append(sim.cell(*at).moisture)
    return seen


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_watered_ground_dries_a_step_at_a_time_and_then_all_is_idle(grid):
    sim = field("grass", grid=grid)
    sim.pour_water(5, 5, 200)
    assert moistures(sim, STEP - 1, STEP, 2 * STEP - 1) == ["wet", "damp", "damp"] and not sim.idle
    assert moistures(sim, 2 * STEP) == ["dry"] and sim.idle


def test_a_splash_is_dry_after_one_step_which_falls_at_the_end_of_a_round():
    sim = field("grass")
    sim.step()
    sim.pour_water(5, 5, 1)
    assert moistures(sim, STEP + 29, STEP + 30) == ["damp", "dry"]


@pytest.mark.parametrize("own", ["damp", "wet"])
def test_it_gets_no_drier_than_the_game_made_it_however_often_it_is_watered(own):
    sim = field("grass")
    sim.set_moisture(own)
    for _ in range(2):
        sim.pour_water(5, 5, 5)
        sim.advance(100)
    assert moistures(sim, 3 * STEP) == [own] and sim.idle


def test_more_water_starts_the_drying_again():
    sim = field("grass")
    sim.pour_water(5, 5, 5)
    sim.advance(STEP + 300)
    sim.pour_water(5, 5, 5)
    assert moistures(sim, 2 * STEP, 2 * STEP + 300, 3 * STEP + 300) == ["wet", "damp", "dry"]


def test_moisture_that_the_game_sets_afterwards_stays():
    sim = field("grass")
    sim.pour_water(5, 5, 5)
    sim.set_moisture("wet", (5, 5))
    sim.step()
    assert sim.idle and moistures(sim, 3 * STEP) == ["wet"]


def test_what_buckets_wet_dries():
    sim = field("heavy_brush")
    sim.ignite(5, 5)
    sim.crew(7, 5, 40, "buckets")
    assert moistures(sim, 30, 2 * STEP + 30) == ["wet", "dry"]


def test_a_wet_strip_that_will_have_dried_is_not_said_to_hold():
    sim = field("heavy_brush", 30, 1, rules={"weather": {"drying_ticks": 30}})
    sim.pour_water(25, 0, 5)
    sim.ignite(0, 0)
    verdict = sim.strip_holds((25, 0))
    assert not verdict
    sim.advance(verdict.ticks)
    assert sim.cell(26, 0).burning


def test_drying_stays_in_sync_under_a_fire():
    def make():
        sim = field("grass", 12, 12, grid="hex", rules=QUICK)
        sim.set_moisture("damp", ef.Window(0, 0, 12, 4))
        sim.pour_water(5, 5, 152)
        return sim

    script = {
        3: lambda sim: sim.ignite(0, 11),
        6: lambda sim: sim.pour_water(6, 5, 40),
        9: lambda sim: sim.set_fuel("wall", (5, 5)),
        14: lambda sim: sim.set_moisture("dry", ef.Window(4, 0, 1, 12)),
    }
    assert assert_in_sync(make, 60, script)


@pytest.mark.parametrize("place, value", [(0, 0), (0, 10 * STEP), (1, "wet")])
def test_a_file_with_impossible_drying_is_refused(place, value):
    sim = field("grass")
    sim.pour_water(5, 5, 5)
    with pytest.raises(ef.EmberfieldError, match="cannot be drying"):
        load_edited(sim, lambda state: state["systems"]["Weather"][0].__setitem__(place, value))


@pytest.mark.parametrize("wet", ["douse", "extinguish", "wading"])
def test_ground_and_objects_dry_however_the_water_came(wet):
    sim = ef.Simulation(3, 1)
    sim.set_fuel("water", (1, 0))
    crate = sim.spawn(ef.Position(0, 0), ef.Flammable())
    {"douse": sim.douse, "extinguish": lambda: sim.extinguish(crate), "wading": lambda: sim.move(crate, 2, 0)}[wet]()
    moistures = []
    for _ in range(3):
        moistures.append(sim.get(crate, ef.Flammable).moisture)
        assert sim.cell(0, 0).moisture == (moistures[-1] if wet == "douse" else "dry")
        sim.advance(3600)
    assert moistures == ["wet", "damp", "dry"] and sim.idle
