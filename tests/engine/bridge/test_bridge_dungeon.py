"""Spells, changing ground, large actors, time and flight, as a game meets them."""

import inspect
import json
import pickle

import numpy as np
import pytest
from games import CLOAK, FOOL, TABLE, Orc, actors, field, play

import emberfield as ef
from emberfield.engine.bridge.commands import KeyedCommands

DOOR = ef.Ground(thing=(ef.Door(), ef.Flammable("wood")))
GROUNDS = TABLE | {"=": "bridge", ":": "chasm", "|": "wood_wall", "/": "ice", "+": DOOR, "o": "oil", "L": "lava"}
each_layout = pytest.mark.parametrize(("grid", "order"), [("square8", "xy"), ("square4", "yx"), ("hex", "yx")])


def texts(report, **options):
    return [line.text for line in report.lines(limit=99, **options)]


def reloads(fire):
    return [pickle.loads(pickle.dumps(fire)), ef.Bridge.from_json(json.loads(json.dumps(fire.to_json())))]


def test_each_command_has_the_simulations_own_arguments_and_defaults():
    shared = [name for name in vars(KeyedCommands) if name[0] != "_" and hasattr(ef.Simulation, name)]
    assert len(shared) > 30
    for name in set(shared) - {"explode"}:
        ours, theirs = (
            inspect.signature(getattr(kind, name)).parameters.values() for kind in (ef.Bridge, ef.Simulation)
        )
        assert [(each.name.replace("key", "entity"), each.default) for each in ours] == [
            (each.name, each.default) for each in theirs
        ]
        assert getattr(ef.Bridge, name).__doc__ or name == "cell"


SPELLS = {
    "contact": lambda fire, by: fire.flame(fire.disc(5, 4, 1), by=by),
    "current": lambda fire, by: fire.shock(fire.ray(1, 4, 9, 4), "2d4", by=by),
    "poison": lambda fire, by: fire.release("poison", fire.cone(3, 4, (5, 4), 3), 200, by=by),
    "burning": lambda fire, by: fire.set_alight("orc", by=by),
    "lightning": lambda fire, by: fire.strike(5, 4, by=by),
}


@pytest.mark.parametrize("kind", SPELLS)
def test_a_spell_is_reported_and_told_in_its_casters_name(kind):
    fire, mage = field(tile=".", roofed=True), Orc(0, 0)
    cast = [ef.Actor("orc", 5, 4, 90, 90, "the orc", traits=[FOOL]), ef.Actor(mage, 19, 8, 9, 9, "the mage")]
    fire.update(cast)
    SPELLS[kind](fire, mage)
    hit = fire.turn(cast, 3).damage[0]
    assert (hit.actor, hit.kind) == ("orc", kind) and hit.by is mage
    assert sum("the mage is to blame" in line for line in fire.story("orc")) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda fire: fire.flame((50, 1), by="stranger"),
        lambda fire: fire.flame((1, 1), 0, by="stranger"),
        lambda fire: fire.release("mustard", (1, 1), 9, by="stranger"),
        lambda fire: fire.shock((1, 1), "lots", by="stranger"),
        lambda fire: fire.strike(1, 50, by="stranger"),
        lambda fire: fire.set_alight("nobody", by="stranger"),
        lambda fire: fire.set_alight("dead", by="stranger"),
        lambda fire: fire.detonate("a", by="stranger"),
        lambda fire: fire.turn([], 2, time=5),
        lambda fire: fire.turn([], time=0.5),
        lambda fire: fire.catch_up(),
        lambda fire: fire.catch_up(time=99),
        lambda fire: fire.turn([ef.Actor("a", 1, 1, 5, 5, cells=[(1, 50)])], time=30),
        lambda fire: fire.turn([ef.Actor("a", 2, 1, 5, 5, conscious="no")]),
    ],
)
def test_a_refused_command_changes_nothing(call):
    fire = field()
    fire.turn([ef.Actor("a", 1, 1, 5, 5), ef.Actor("dead", 1, 2, 0, 5)])
    before = fire.to_json()
    with pytest.raises(ef.EmberfieldError):
        call(fire)
    assert fire.to_json() == before


def test_one_killed_earlier_in_the_turn_can_still_be_aimed_at():
    fire = field(tile=".")
    fire.update([ef.Actor("rat", 1, 1, 1, 1)])
    fire.hurt("rat", 5, "fire")
    assert (fire.set_alight("rat"), fire.drop_and_roll("rat"), fire.actors_in((1, 1))) == (False, False, [])


def test_who_is_in_which_gas():
    fire = field(tile=".", roofed=True)
    fire.release("swamp_gas", fire.disc(5, 4, 2), 100, by="bog")
    report = fire.turn([ef.Actor("in", 5, 4, 9, 9), ef.Actor("out", 19, 0, 9, 9)])
    assert [(each.actor, each.gas, each.by) for each in report.gases] == [("in", "swamp_gas", "bog")]
    assert report.gases[0].amount == fire.layers().gas("swamp_gas")[5, 4]
    assert texts(report, player="in") == ["You are in a cloud of swamp gas."]


# Tiles


@each_layout
def test_a_bridge_becomes_a_chasm_and_all_but_a_flyer_fall(grid, order):
    fire = ef.Bridge([".===.", ".:::."], GROUNDS, grid=grid, order=order)
    immune = ef.Resistance(100)
    cast = [
        ef.Actor("orc", 3, 0, 9, 9, "the orc", traits=[immune]),
        ef.Actor("bat", 2, 0, 9, 9, traits=[immune, ef.Flying()]),
    ]
    fire.flame([(2, 0), (3, 0)], by="hero")
    report = fire.turn(cast, 20, things=[ef.Thing("anvil", 3, 0)])
    assert (report.fell, report.things) == (["orc"], [("anvil", "fell", "hero")])
    assert [(*tile, tile.becomes, tile.how) for tile in report.tiles] == [
        (x, 0, "turned", "chasm", "burnt") for x in (1, 2, 3)
    ]
    tiles = np.zeros((5, 2) if order == "xy" else (2, 5), int)
    tiles[report.became("chasm")] = 1
    assert (tiles if order == "yx" else tiles.T).tolist() == [[0, 1, 1, 1, 0], [0] * 5]
    assert not len(report.burnt[0])
    assert [line.partition(": ")[2][:40] for line in fire.story("orc")] == [
        "The bridge burns through at (3, 0).",
        "The orc falls into the depths, and somet",
    ]
    fire.set_tile(1, 0, "bridge")
    assert fire.cell(1, 0).fuel == "bridge"


def test_a_burnt_wall_and_a_broken_door_are_open_floor():
    fire = ef.Bridge([".|.#.+."], GROUNDS)
    fire.flame((1, 0))
    fire.explode(4, 0, "40x3//3")
    report = fire.turn([], 40)
    changes = {tile.x: (tile.state, tile.becomes, tile.how) for tile in report.tiles if tile.becomes}
    assert changes == {1: ("burnt", "bare", "burnt"), 5: ("burnt", "bare", "broken")}
    assert report.burnt[0].tolist() == report.became("bare")[0].tolist() == [1, 5]
    assert [pickle.loads(pickle.dumps(tile)).how for tile in report.tiles] == [tile.how for tile in report.tiles]


def test_a_game_that_copies_the_last_report_does_not_undo_a_newer_frost():
    fire = ef.Bridge(["./."], GROUNDS)
    fire.flame((1, 0))
    assert fire.turn([], 3).became("water")[0].tolist() == [1]
    fire.freeze((1, 0))
    fire.set_tiles([".~."], GROUNDS)
    (tile,) = fire.turn([]).tiles
    assert (tile.state, tile.becomes, tile.how, fire.cell(1, 0).fuel) == ("turned", "ice", "frozen", "ice")


def test_laying_floor_over_oil_takes_the_oil_and_leaves_the_gas():
    fire = ef.Bridge(["#o#"], GROUNDS, roofed=True)
    fire.release("poison", (1, 0), 100)
    fire.set_tile(1, 0, "bare")
    assert (fire.cell(1, 0).liquid, fire.layers().gas("poison").sum()) == (None, 100)


# The game's last word


def test_a_sleeper_who_is_woken_sleeps_on_if_the_game_says_so():
    fire, orc = field(tile="."), Orc(1, 1, traits=(ef.Activity("asleep"),))
    fire.update(actors([orc]))
    for _ in range(2):
        fire.hurt(orc, 1, "kick")
        assert play(fire, [orc])[0].states == [(orc, "woke")]
        fire.update(actors([orc]))
        assert fire.sim.get(fire.entity(orc), ef.Activity).level == "asleep"
    orc.traits = ()
    fire.hurt(orc, 1, "kick")
    play(fire, [orc], 2)
    assert not fire.sim.has(fire.entity(orc), ef.Activity)


def test_one_who_fell_flat_gets_up_unless_the_game_says_otherwise():
    fire = field(tile=".")
    orc = Orc(5, 4, traits=(ef.BlastDefence(reaction="fall_flat"), ef.Abilities(reflexes=99)))
    fire.update(actors([orc]))
    fire.explode(6, 4, "5x1//3")
    assert (orc, "fell flat") in play(fire, [orc])[0].states
    play(fire, [orc])
    assert not fire.sim.has(fire.entity(orc), ef.Posture)


@pytest.mark.parametrize("said", [None, True, False])
def test_the_game_has_the_last_word_on_who_is_conscious(said):
    fire = field(tile=".", rules="tabletop")
    orc = ef.Actor("orc", 1, 1, 60, 60, traits=[ef.Posture("prone"), ef.Abilities(constitution=0)])
    fire.flame((1, 1), 90)
    while ("orc", "knocked out") not in (report := fire.turn([orc])).states:
        orc.hp -= sum(hit.amount for hit in report.damage)
    orc.hp -= sum(hit.amount for hit in report.damage)
    fire.douse()
    orc.conscious = said
    assert ("orc", "came round") not in fire.turn([orc]).states
    for each in (fire, *reloads(fire)):
        assert each.sim.has(each.entity("orc"), ef.Unconscious) == (said is not True)


def test_one_whom_the_game_has_stunned_neither_flees_nor_comes_round():
    fire, orc = field(), ef.Actor("orc", 5, 4, 900, 900, traits=[ef.Flight()], conscious=False)
    fire.flame((3, 4))
    report = fire.turn([orc], 2)
    assert (report.moves, report.states) == ([], [])
    orc.conscious = True
    assert fire.turn([orc]).moves


def test_a_lamp_goes_out_once_in_water_and_burns_again_when_the_game_says_so():
    fire, hero = ef.Bridge([".~."], GROUNDS), Orc(0, 0, traits=(ef.Lamp(),))
    play(fire, [hero])
    hero.x = 1
    assert [report.lamps_out for report in play(fire, [hero], 3)] == [[hero], [], []]
    assert not fire.layers().light.any()
    hero.x = 2
    play(fire, [hero], 2)
    assert fire.layers().light.all()


# Large actors


def giant(x=4, y=3, hp=500):
    return ef.Actor("giant", x, y, hp, 500, "the giant", cells=[(x + dx, y + dy) for dx in range(3) for dy in range(3)])


HAZARDS = {
    "contact": lambda fire, where: fire.flame(where),
    "current": lambda fire, where: fire.shock(where, "2d4"),
    "lightning": lambda fire, where: fire.strike(*where[-1]),
    "blast": lambda fire, where: fire.explode(*where[-1], "40x2//1", direct="giant"),
}


@each_layout
@pytest.mark.parametrize("kind", HAZARDS)
@pytest.mark.parametrize("where", [[(6, 5)], giant().cells], ids=["its far corner", "all of it"])
def test_a_large_actor_is_harmed_once(kind, where, grid, order):
    fire = field(tile=".", grid=grid, order=order)
    fire.update([giant()])
    for each in (*reloads(fire), fire):
        HAZARDS[kind](each, where)
        report = each.turn([giant()], 2)
        assert [hit.kind for hit in report.damage].count(kind) == 1
    assert any("giant" in text for text in texts(report, visible={(6, 5)}))
    assert fire.actors_in((6, 5)) == ["giant"]


def test_a_large_actor_is_burnt_by_lava_under_its_tail_and_falls_only_with_nothing_under_it():
    fire = ef.Bridge(["..L"], GROUNDS)
    assert [hit.kind for hit in fire.turn([ef.Actor("worm", 0, 0, 99, 99, cells=[(1, 0), (2, 0)])], 3).damage] == [
        "lava"
    ] * 3
    fire = ef.Bridge([".::"], GROUNDS)
    assert fire.turn([ef.Actor("worm", 1, 0, 9, 9, cells=[(0, 0)])]).fell == []
    assert fire.turn([ef.Actor("worm", 2, 0, 9, 9, cells=[(1, 0)])]).fell == ["worm"]


@pytest.mark.parametrize("water", [1, 2], ids=["under its head", "under its tail"])
@pytest.mark.parametrize("how", ["wades in", "the ice melts", "wades through"])
def test_water_under_any_part_of_a_large_actor_puts_it_out(water, how):
    def worm(y):
        return ef.Actor("worm", 1, y, 99, 99, traits=[FOOL], cells=[(2, y)])

    middle = "".join(("/" if how == "the ice melts" else "~") if x == water else "." for x in range(4))
    fire = ef.Bridge(["....", middle, "...."], GROUNDS | {"~": "water"})
    fire.update([worm(1 if how == "the ice melts" else 0)])
    assert fire.set_alight("worm", 50)
    if how == "the ice melts":
        fire.sim.set_fuel("water", (water, 1))
    fire.update([worm(2 if how == "wades through" else 1)])
    assert not fire.is_burning("worm")
    assert fire.set_alight("worm") == (how == "wades through")


# Time


def test_short_and_long_actions_add_up_to_the_same_fire():
    def burn(times):
        fire, orc = field(time_per_tick=12), Orc(4, 4)
        fire.flame((3, 4))
        for time in times:
            orc.hp -= sum(hit.amount for hit in fire.turn(actors([orc]), time=time).damage)
            fire = pickle.loads(pickle.dumps((fire, orc)))
            fire, orc = fire
        return fire.time, fire.sim.tick, orc.hp, fire.sim.digest()

    assert burn([4] * 25) == burn([25] * 4) == burn([100])
    assert burn([100])[:2] == (100, 8) and burn([100])[2] < 100


def test_a_hasted_casters_blast_is_reported_at_once_and_only_once():
    fire = field(tile=".")
    orc = ef.Actor("orc", 5, 4, 900, 900)
    fire.update([orc])
    fire.explode(5, 4, "20x3//1", direct="orc")
    (hit,) = fire.turn([orc], time=50).damage
    orc.hp -= hit.amount
    for each in (*reloads(fire), fire):
        assert each.turn([orc], time=25).damage == each.turn([orc], time=25).damage == []
        assert (each.sim.tick, each.sim.get(each.entity("orc"), ef.Health).hp) == (1, orc.hp)


# Flight

CAMP = [
    "#" * 24,
    *["#,,,,,,,,,,#...........#"] * 3,
    "#,,,,,,,,,,+...........#",
    *["#,,,,,,,,,,#...........#"] * 3,
    "#" * 24,
]


def test_a_fleeing_actor_says_which_door_it_would_open():
    fire = ef.Bridge(CAMP, GROUNDS, roofed=True)
    fire.flame(ef.Window(7, 1, 1, 7), 9)
    report = fire.turn([ef.Actor("orc", 10, 4, 9, 9, traits=[ef.Flight("clever")])])
    assert report.doors == [("orc", 11, 4)]
    assert fire.cell(11, 4).solid


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_orcs_run_while_the_player_is_away_and_end_on_tiles_of_their_own(grid, tmp_path):
    fire = ef.Bridge(CAMP, GROUNDS, roofed=True, grid=grid)
    orcs = [Orc(x, y, traits=(ef.Flight("clever"),)) for x in (7, 8, 9) for y in range(1, 7)]
    statue = Orc(6, 4)
    with fire.sim.record(tmp_path / "away"):
        fire.update(actors([*orcs, statue]))
        fire.ignite(1, 4)
        report = fire.catch_up(60)
    assert ef.replay(tmp_path / "away").digest() == fire.sim.digest()
    assert [change.actor for change in report.states if change.state == "died" and change.actor is not statue] == []
    assert len({(x, y) for _, x, y in report.ended}) == len(report.ended) == 18
    assert all(x >= 11 for _, x, _ in report.ended)
    assert [spot[1:] for spot in report.doors] == [(11, 4)]
    assert all(fire.sim.has(fire.entity(orc), ef.Steered) for orc in orcs)


def test_a_game_that_ignores_where_an_actor_ran_does_not_drag_it_back_through_the_flames():
    fire, orc = ef.Bridge([".oo" + "." * 20], GROUNDS), Orc(3, 0, traits=(ef.Flight(),))
    fire.update(actors([orc]))
    fire.ignite(1, 0)
    assert fire.catch_up(6).ended[0].x > 5
    fire.flame((4, 0))
    assert play(fire, [orc])[0].damage == []


# Stairs


def test_a_burning_body_and_a_lit_fuse_take_the_stairs():
    above, below = field(tile="."), field(tile=".", order="yx")
    sapper = Orc(5, 4, gear=(CLOAK,), traits=(FOOL, ef.Explosive("10x1//2", fuse_ticks=5)))
    above.update(actors([sapper]))
    above.flame((5, 4), by="hero")
    play(above, [sapper], 2)
    due = above.sim.get(above.entity(sapper), ef.Primed).due
    below.catch_up(2)
    above.transfer(sapper, below, 5, 4)
    assert below.sim.afflictions(below.entity(sapper)).alight_for
    (report,) = play(below, [sapper], ticks=9)
    assert [(event.tick, below.key(event.by)) for event in report.events if isinstance(event, ef.Exploded)] == [
        (due, "hero")
    ]
