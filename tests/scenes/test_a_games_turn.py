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
def test_swamp_gas_is_a_danger_most_to_one_who_carries_a_flame(lamp):
    fire = level("." * 20)
    fire.update([hero := ef.Actor("hero", 3, 0, 99, 99, traits=[lamp])])
    fire.release("swamp_gas", ef.Window(8, 0, 12, 1), 100)
    fire.mark_danger(ef.Window(0, 0, 8, 1), 2, 30)
    assert (fire.layers(key="hero").danger[12, 0], fire.layers().danger[12, 0]) == (4 * lamp.lit, lamp.lit)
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


def test_a_route_counts_the_walkers_own_campfire_as_a_flame_that_stays():
    stage = Stage("...M" + "." * 20, roofed=True)
    stage.sim.campfire(12, 0, "small", by=stage.monk)
    stage.sim.release("swamp_gas", ef.Window(0, 0, 10, 1), 100)
    route = stage.sim.escape_route(3, 0, ticks=10, entity=stage.monk)
    assert route.trapped and stage.play_until(lambda: stage.lost(stage.monk)) == route.safe_ticks + 1


def test_oil_that_is_lit_under_someone_burns_them_though_they_step_away():
    fire = level("...")
    fire.spill("oil", (0, 0))
    fire.update([orc := ef.Actor("orc", 0, 0, 30, 30)])
    fire.ignite(0, 0, by="hero")
    orc.x = 1
    assert [hit.by for hit in fire.turn([orc]).damage if hit.kind == "contact"] == ["hero"]


def test_a_ray_lights_a_door_that_it_meets_at_a_corner():
    fire = level("...", "...", "..+")
    fire.flame(fire.ray(0, 0, 2, 2))
    fire.turn([], 5)
    assert fire.cell(2, 2).burning


@pytest.mark.parametrize("saved", [False, True])
def test_a_kill_is_reported_though_the_game_has_dropped_the_victim_and_then_it_is_forgotten(saved):
    fire = level("...")
    fire.update([ef.Actor("rat", 1, 0, 3, 3, "the rat")])
    fire.hurt("rat", 9, "fire", by="hero")
    fire.update([])
    if saved:
        fire = ef.Bridge.from_json(fire.to_json())
    report = fire.turn([])
    assert [hit[:4] for hit in report.damage] == [("rat", 9, "fire", "hero")] and report.states == [("rat", "died")]
    assert report.lines({(1, 0)})[-1].text == "The rat dies!"
    assert fire.turn([]).damage == [] and fire.sim.entities() == [fire.entity("hero")]


def test_one_who_is_listed_again_before_that_report_stays():
    fire = level("...")
    fire.update([rat := ef.Actor("rat", 1, 0, 9, 9)])
    fire.hurt("rat", 1, "fire")
    fire.update([])
    fire.turn([rat])
    fire.turn([rat])
    assert fire.actors_in(None) == ["rat"]


def test_damage_just_before_the_stairs_is_in_the_old_levels_report():
    above, below = level("..."), level("...")
    above.update([ef.Actor("orc", 1, 0, 30, 30)])
    above.hurt("orc", 6, "fall")
    above.transfer("orc", below, 1, 0)
    assert kinds(above.turn([])) == ["fall"]


def test_a_vent_takes_its_blame_down_the_stairs():
    above, below = level("...."), level("....")
    below.update([dog := ef.Actor("dog", 1, 0, 30, 30)])
    above.update([], [ef.Thing("censer", 1, 0, traits=[ef.Vent("poison", by=above.entity("hero"))])])
    above.transfer("censer", below, 1, 0)
    assert {hit.by for hit in below.turn([dog], 5).damage} == {"hero"}


def test_whoever_a_games_system_blames_is_remembered():
    class Spores(ef.GameSystem):
        def process(self, sim, events):
            for event in events:
                if isinstance(event, ef.Died):
                    sim.release("poison", (1, 0), 900, by=event.entity)

    fire = level("....")
    fire.sim.add_system(Spores())
    fire.update(both := [ef.Actor("bloat", 1, 0, 1, 1), ef.Actor("hero", 2, 0, 50, 50)])
    fire.flame((1, 0))
    fire.turn(both)
    assert {hit.by for hit in fire.turn(both[1:], 2).damage} == {"bloat"}


def test_oil_that_burns_off_a_lake_leaves_the_lake():
    fire = ef.Bridge(["w"], {"w": ef.Ground("water", liquid="oil")})
    fire.flame((0, 0))
    report = fire.turn([], 30)
    assert [(tile.state, tile.becomes) for tile in report.tiles] == [("turned", "water")]
    assert (len(report.burnt[0]), len(report.became("water")[0])) == (0, 1)


def test_nothing_more_befalls_one_who_has_gone_with_news_untold():
    above, below = level(".:="), level("...")
    above.update([ef.Actor("bat", 1, 0, 9, 9, traits=[ef.Flying()]), ef.Actor("orc", 2, 0, 30, 30)])
    above.hurt("bat", 1, "fire")
    above.flame((2, 0))
    for key in ("bat", "orc"):
        above.transfer(key, below, 1, 0)
    report = above.catch_up(100)
    assert (kinds(report), report.fell, above.to_json()["roles"]) == (["fire", "contact"], [], [])


def test_one_who_is_killed_left_out_and_listed_again_dies_once():
    fire = level("...")
    fire.update([rat := ef.Actor("rat", 1, 0, 1, 1)])
    fire.flame((1, 0))
    fire.update([])
    assert fire.turn([rat]).states == [("rat", "died")]


def test_a_scroll_that_is_identified_burns_on():
    fire = level("...")
    hero = ef.Actor("hero", 1, 0, 90, 90, gear=[ef.Item("scroll", "paper", key="s")], traits=[FOOL])
    fire.update([hero])
    fire.flame((1, 0), magical=True)
    fire.turn([hero])
    hero.gear = [ef.Item("scroll of light", "paper", key="s")]
    assert ("scroll of light", "destroyed") in [change[1:3] for change in fire.turn([hero], 20).gear]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"traits": [ef.Door(open=True), ef.Flammable("wood")]}, {"traits": [ef.Door(), ef.Flammable("wood")]}),
        ({"traits": [ef.Explosive(fuse_ticks=1)]}, {"traits": [ef.Explosive(fuse_ticks=2)]}),
        ({"name": "the scroll", "material": "paper"}, {"name": "the ash", "material": "paper"}),
    ],
    ids=["door", "keg", "scroll"],
)
def test_a_thing_that_has_been_destroyed_stays_so_however_it_is_listed(before, after):
    fire = level("...")
    fire.update([], [ef.Thing("it", 1, 0, **before)])
    fire.flame((1, 0), magical=True)
    assert fire.turn([], 40).things[-1].gone
    fire.update([], [ef.Thing("it", 1, 0, **after)])
    assert not fire.cell(1, 0).solid
    fire.flame((1, 0), magical=True)
    assert fire.turn([], 40).things == []


def test_one_who_is_given_flight_comes_up_out_of_the_chasm_and_can_fall_again():
    fire = level(":")
    hero = ef.Actor("hero", 0, 0, 50, 50)
    assert fire.turn([hero]).fell == ["hero"]
    fire.update([flying := ef.Actor("hero", 0, 0, 50, 50, traits=[ef.Flying()])])
    fire.flame((0, 0))
    assert "contact" in kinds(fire.turn([flying])) and fire.turn([hero]).fell == ["hero"]


def test_an_item_keeps_its_damage_if_it_is_listed_as_covering_more_or_less():
    """Each item in a save of format 1 has `covers=25`, which the same call no longer gives."""
    fire = level("...")
    orc = ef.Actor("orc", 1, 0, 90, 90, gear=[ef.Item("helm", "soft_metal", bonus=-20, covers=25)])
    fire.update([orc])
    fire.flame((1, 0))
    fire.turn([orc])
    orc.gear = [ef.Item("helm", "soft_metal", bonus=-20)]
    fire.turn([orc])
    assert fire.sim.get(fire.entity("orc"), ef.Gear).items == (ef.Item("helm", "soft_metal", bonus=-20, quality=9),)


def test_a_flask_of_swamp_gas_goes_up_on_a_torch_though_its_bearer_steps_away():
    fire = level("....")
    fire.update([orc := ef.Actor("orc", 0, 0, 30, 30, traits=[ef.Lamp()])])
    fire.release("swamp_gas", (0, 0), 20)
    orc.x = 3
    orc.path = ()
    assert any(isinstance(event, ef.GasIgnited) for event in fire.turn([orc]).events)


@pytest.mark.parametrize("preset", ["roguelike", "tactical"])
@pytest.mark.parametrize("ticks", [1, 3])
def test_a_spell_harms_on_as_many_ticks_whether_its_victim_stands_or_walks_about_in_it(ticks, preset):
    def harmed_in(stride):
        fire = level("." * 9, rules=preset)
        fire.update([orc := ef.Actor("orc", 0, 0, 9000, 9000)])
        fire.flame(None, ticks)
        harmed = []
        for _ in range(6):
            orc.x += stride
            harmed += [fire.sim.tick + 1] * bool({"contact", "engulfed"} & set(kinds(fire.turn([orc]))))
        return len(harmed)

    assert harmed_in(0) == harmed_in(1) == ticks


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("lighter", ["grass", "keg", "lava"])
def test_everyone_leaves_swamp_gas_that_is_about_to_be_lit(lighter, grid):
    sim = ef.Simulation(40, 1, grid=grid)
    sim.set_roof(True, ef.Window(0, 0, 24, 1))
    goblin = sim.spawn(ef.Position(20, 0), ef.Health(30, 30), ef.Flight())
    sim.release("swamp_gas", ef.Window(10, 0, 12, 1), 100)
    assert sim.layers().danger[20, 0] == 0
    if lighter == "keg":
        sim.spawn(ef.Position(6, 0), ef.Explosive(fuse_ticks=6))
        sim.ignite(6, 0)
    else:
        sim.set_fuel(lighter, ef.Window(0, 0, 10 if lighter == "grass" else 6, 1))
        sim.flame((3, 0))
    assert sim.layers().danger[20, 0] == sim.look(20, 0).danger == 1
    assert any(isinstance(event, ef.GasIgnited) for event in sim.advance(60))
    assert sim.get(goblin, ef.Health).hp == 30


def test_gas_behind_a_wall_from_a_fire_is_no_danger():
    fire = level("._#....")
    fire.release("swamp_gas", ef.Window(3, 0, 4, 1), 100)
    fire.flame((1, 0))
    assert not fire.layers().danger[3:].any()


def test_no_shelter_is_claimed_where_gas_is_spreading_towards_lava_or_a_torch_is_on_the_floor():
    gassy, wooden = level("L" + "." * 29), level("_" + "." * 7, rules="tabletop")
    assert gassy.escape_route(25, 0, ticks=3).sheltered and wooden.escape_route(7, 0, ticks=3).sheltered
    gassy.release("swamp_gas", (14, 0), 5000)
    wooden.ignite(0, 0)
    assert not (gassy.escape_route(25, 0, ticks=3).sheltered or wooden.escape_route(7, 0, ticks=3).sheltered)


def test_a_forecast_knows_that_a_fuse_is_gone_before_gas_gets_to_it():
    sim = ef.Simulation(20, 5)
    sim.set_roof()
    sim.set_fuel("web", (15, 2))
    sim.spawn(ef.Position(5, 2), ef.Explosive("1x1//1", fuse_ticks=2))
    sim.ignite(5, 2)
    sim.step()
    sim.release("swamp_gas", (12, 2), 10_000)
    assert sim.forecast(60)[15, 2] == -1
    sim.advance(60)
    assert not sim.burnt[15, 2]


@pytest.mark.parametrize("meeting", ["a doused campfire", "water over flames", "water over lava", "a spell on ice"])
def test_steam_rises_from(meeting):
    stage = Stage({"water over lava": "L", "a spell on ice": "/"}.get(meeting, "."), roofed=True)
    sim = stage.sim
    if meeting == "a doused campfire":
        sim.campfire(0, 0)
        sim.douse()
    else:
        sim.flame((0, 0) if meeting != "water over lava" else [])
        sim.step() if meeting == "a spell on ice" else sim.set_fuel("water")
    assert sim.layers().gases == ["steam"]


@pytest.mark.parametrize("how", ["dropped", "unlisted"])
@pytest.mark.parametrize("alight", [1, 2])
def test_one_who_gets_rid_of_all_that_is_alight_is_reported_out(how, alight):
    fire = level("....")
    clothes = [ef.Item("cloak", "cloth"), ef.Item("hat", "cloth")]
    fire.update([hero := ef.Actor("hero", 1, 0, 99, 99, gear=clothes, traits=[FOOL])])
    for place in range(alight):
        fire.sim.set_item_alight(fire.entity("hero"), place, 50)
    fire.turn([hero])
    if how == "dropped":
        fire.drop_item("hero", "cloak")
    hero.gear = clothes[1:]
    changes = [change.change for change in fire.turn([hero]).gear]
    assert ("out" in changes, fire.is_burning("hero")) == (alight == 1, alight == 2)


def test_a_story_begins_with_the_flash_that_lit_the_floor_and_not_with_a_fire_behind_a_wall():
    fire = ef.Bridge(["......,,,,,,,,..........#.,."], GROUND | {",": "grass"}, roofed=True)
    orc, hero = both = ef.Actor("orc", 12, 0, 60, 60), ef.Actor("hero", 20, 0, 90, 90)
    fire.ignite(26, 0, by="hero")
    fire.turn(both, 3)
    fire.release("swamp_gas", ef.Window(1, 0, 7, 1), 20)
    hero.x, hero.traits = 1, [ef.Lamp()]
    assert any(hit.actor == orc.key for _ in range(25) for hit in fire.turn(both).damage)
    assert "swamp gas" in fire.story("orc")[0]
