"""Spells, gas and falling ground in the order of a game's turn: the player acts, monsters move, and time passes."""

import pickle

import pytest
from stage import GRIDS, Stage

import emberfield as ef

GROUND = {".": "bare", "#": "wall", "=": "bridge", ":": "chasm", "L": "lava", "/": "ice", "_": "wood"}
GROUND["+"] = ef.Ground(thing=(ef.Door(), ef.Flammable("wood")))
FOOL = ef.Abilities(wisdom=0)


def level(*rows, **options):
    return ef.Bridge(list(rows), GROUND, roofed=True, **options)


def kinds(report):
    return [hit.kind for hit in report.damage]


@pytest.mark.parametrize("step", [(0, 0), (0, -1), (1, 0)], ids=["stays", "steps aside", "steps along it"])
def test_a_wand_burns_whoever_is_in_its_ray_once_however_they_then_move(step):
    fire = level(*["." * 9] * 3)
    orc = ef.Actor("orc", 6, 1, 30, 30, "the orc")
    fire.update([orc])
    fire.flame(fire.ray(0, 1, 8, 1), by="hero")
    orc.x, orc.y = orc.x + step[0], orc.y + step[1]
    report = fire.turn([orc])
    assert [hit.by for hit in report.damage if hit.kind == "contact"] == ["hero"] and report.caught_fire == ["orc"]
    assert [line.kind for line in report.lines()][:2] == ["GroundChanged", "Damaged"]


def test_a_hasted_casters_wand_hits_before_any_tick():
    fire = level("...")
    fire.update([orc := ef.Actor("orc", 1, 0, 30, 30)])
    fire.flame((1, 0))
    assert kinds(fire.turn([orc], time=1)) == ["contact"] and fire.sim.tick == 0


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("x", [1, 2], ids=["from a step back", "point-blank"])
@pytest.mark.parametrize("shape", ["ray", "cone"])
@pytest.mark.parametrize("quencher", ["freeze", "douse"])
def test_a_spell_lights_a_door_and_puts_it_out_at_any_range(quencher, shape, x, grid):
    fire = level("...+...", grid=grid)
    where = fire.ray(x, 0, 6, 0) if shape == "ray" else fire.cone(x, 0, (6, 0), 5)
    assert where == pickle.loads(pickle.dumps(where)) == [(2, 0)][: 2 - x]
    with fire.sim.record() as recording:
        fire.flame(where)
        fire.turn([], 5)
        assert fire.cell(3, 0).burning
        getattr(fire, quencher)(where)
        assert not fire.cell(3, 0).burning
    assert ef.replay(recording).digest() == fire.sim.digest()


@pytest.mark.parametrize("by_itself", [False, True])
def test_nobody_bolts_on_to_a_bridge_in_the_tick_that_it_falls(by_itself):
    fire = level("#.===.")
    fire.flame(ef.Window(2, 0, 3, 1))
    fire.turn([], 6)
    fire.update([orc := ef.Actor("orc", 1, 0, 99, 99, traits=[FOOL, ef.Flight()])])
    fire.set_alight("orc")
    report = fire.catch_up(7) if by_itself else fire.turn([orc])
    assert len(report.became("chasm")[0]) == 3 and ("orc", "panicked") in report.states
    assert (report.moves, report.fell, report.ended) == ([], [], [])


@pytest.mark.parametrize("x", [3, 4], ids=["beside it", "on it"])
def test_an_imp_keeps_off_a_burning_bridge(x):
    fire = level("#...=====......")
    fire.flame(ef.Window(4, 0, 5, 1))
    fire.turn([], 2)
    fire.update([ef.Actor("imp", x, 0, 400, 400, traits=[ef.Resistance(100), ef.Flight()])])
    fire.release("poison", ef.Window(1, 0, 3, 1), 30)
    assert fire.layers(key="imp").danger[6, 0] == 4
    assert fire.catch_up(40).fell == [] and fire.cell(4, 0).fuel == "chasm"


@pytest.mark.parametrize("preset", ["roguelike", "tactical"])
def test_no_heat_reaches_the_fallen(preset):
    fire = level(":L", rules=preset)
    assert fire.turn([ef.Actor("orc", 0, 0, 20, 20)]).fell == ["orc"]
    assert fire.catch_up(100).damage == [] and fire.sim.idle


@pytest.mark.parametrize("lamp", [ef.Lamp(), ef.Lamp(lit=False)])
def test_swamp_gas_is_a_danger_only_to_one_who_carries_a_flame(lamp):
    fire = level("." * 20)
    fire.update([hero := ef.Actor("hero", 3, 0, 99, 99, traits=[lamp])])
    fire.release("swamp_gas", ef.Window(8, 0, 12, 1), 100)
    fire.mark_danger(ef.Window(0, 0, 8, 1), 2, 30)
    assert (fire.layers(key="hero").danger[12, 0], fire.layers().danger[12, 0]) == (4 * lamp.lit, 0)
    route = fire.escape_route(3, 0, key="hero", ticks=8)
    assert route.trapped == lamp.lit
    for move in [*route.moves, *[()] * 8][: route.safe_ticks]:
        hero.x, hero.y = move[-1] if move else (hero.x, hero.y)
        assert fire.turn([hero]).damage == []


def test_a_torch_bearer_flees_away_from_swamp_gas():
    fire = level("." * 30)
    fire.release("swamp_gas", ef.Window(0, 0, 12, 1), 60)
    fire.update([ef.Actor("miner", 15, 0, 30, 30, traits=[ef.Lamp(), ef.Flight()])])
    fire.mark_danger(ef.Window(14, 0, 8, 1), 2, 30)
    report = fire.catch_up(12)
    assert report.damage == [] and report.ended[0].x > 21


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("x", [3, 4])
def test_whoever_is_in_a_cloud_that_explodes_is_hurt_once_and_catches_fire(x, seed):
    fire = level("." * 9, seed=seed)
    fire.release("swamp_gas", None, 60)
    fire.release("swamp_gas", (0, 0), 1000)
    fire.update([orc := ef.Actor("orc", x, 0, 500, 500)])
    fire.ignite(8, 0)
    report = fire.turn([orc])
    assert any(isinstance(event, ef.Exploded) for event in report.events)
    assert kinds(report) in (["blast"], ["contact"]) and report.caught_fire == ["orc"]


@pytest.mark.parametrize(("flame", "culprit"), [("brazier", "hero"), ("lava", "hero"), ("a carried torch", "miner")])
def test_gas_on_nobodys_flame_is_blamed_on_whoever_released_it(flame, culprit):
    fire = level("L..." if flame == "lava" else "....")
    actors = [ef.Actor("orc", 2, 0, 90, 90)]
    actors += [ef.Actor("miner", 0, 0, 90, 90, traits=[ef.Lamp()])] * (culprit == "miner")
    fire.update(actors, [ef.Thing("brazier", 0, 0, traits=[ef.Lamp()])] * (flame == "brazier"))
    fire.release("swamp_gas", None, 100, by="hero")
    assert {hit.by for hit in fire.turn(actors).damage} == {culprit}


def test_one_creature_among_things_is_no_crowd():
    fire = level("/")
    orc = ef.Actor("orc", 0, 0, 30, 30, "the orc")
    fire.update([orc], [ef.Thing(key, 0, 0, "the scroll", material="paper") for key in (1, 2)])
    fire.flame((0, 0), magical=True)
    doused = [line.text for line in fire.turn([orc]).lines(limit=20) if "doused" in line.text]
    assert [text for text in doused if "scroll" not in text] == ["The orc is doused by the water."]


def test_a_bolt_is_told_before_the_fire_that_it_starts():
    stage = Stage("***")
    stage.sim.strike(1, 0)
    assert stage.play(2) == ["The air crackles!", "Lightning strikes!", "The web catches fire."]
