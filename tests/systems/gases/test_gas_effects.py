"""Section 12 of the rules: what gases do, and where they show."""

import numpy as np
import pytest
from forgery import forged
from sync import assert_in_sync
from trials import of

import emberfield as ef


def vault(width=15, height=9, **options):
    sim = ef.Simulation(width, height, **options)
    sim.set_roof()
    return sim


def person(sim, x, y, *more, hp=100):
    return sim.spawn(ef.Position(x, y), ef.Health(hp, hp), *more)


@pytest.mark.parametrize(
    ("gas", "trait", "harmed"),
    [
        ("poison", ef.Name("plain"), True),
        ("poison", ef.Flying(), True),
        ("poison", ef.Resistance(100), True),
        ("poison", ef.Breathless(), False),
        ("steam", ef.Flying(), True),
        ("steam", ef.Breathless(), True),
        ("steam", ef.Resistance(100), False),
        ("swamp_gas", ef.Name("plain"), False),
    ],
)
def test_a_gas_harms_in_every_tick_those_to_whom_it_is_a_danger(gas, trait, harmed):
    sim = vault()
    culprit, victim = sim.spawn(ef.Name("culprit")), person(sim, 5, 5, trait)
    sim.release(gas, None, 500, by=culprit)
    assert sim.layers(entity=victim).danger[5, 5] == 3 * harmed
    hits = [(hit.tick, hit.kind, hit.by) for hit in of(sim.advance(3), ef.Damaged)]
    assert hits == [(tick, gas, culprit) for tick in (1, 2, 3)] * harmed


@pytest.mark.parametrize("gas", ["poison", "smoke"])
def test_a_large_creature_is_harmed_once_by_the_worst_of_its_cells(gas):
    still = {"spread_cells": 0, "settling_ticks": 0}
    sim = vault(90, 9, rules={"base": "roguelike", "smoke": still, "gases": {"poison": still}})
    wyrm = person(sim, 5, 5, ef.Body(tuple((x, 0) for x in range(1, 8))))
    sim.release(gas, (11, 5), 200)
    sim.release(gas, (12, 5), 900, by=wyrm)
    assert sim.in_gas() == [(wyrm, gas, 900, wyrm)]
    sim.advance(14)
    assert [(hit.kind, hit.by) for hit in of(sim.step(), ef.Damaged)] == [(gas, wyrm)]


def test_a_harmful_gas_at_rest_harms_whoever_walks_into_it_long_after():
    sim = vault(200, 9, rules={"gases": {"poison": {"settling_ticks": 0}}})
    walker = person(sim, 190, 4, hp=10)
    sim.release("poison", (4, 4), 4000)
    sim.run_until_idle()
    sim.advance(1000)
    sim.set(walker, ef.Position(4, 4))
    assert [death.kind for death in of(sim.run_until_idle(), ef.Died)] == ["poison"]
    assert sim.idle


def test_a_game_is_told_who_stands_in_how_much_of_its_own_gas():
    sim = vault(rules={"gases": {"healing_spores": {}}})
    druid, far = person(sim, 3, 3), person(sim, 14, 8)
    sim.release("healing_spores", (3, 3), 600, by=druid)
    events = sim.step()
    amount = sim.layers().gas("healing_spores")[3, 3]
    assert events == [ef.GasEntered(1, druid, "healing_spores", amount, druid)]
    assert sim.in_gas() == sim.in_gas("healing_spores") == [(druid, "healing_spores", amount, druid)]
    assert (sim.in_gas("poison"), sim.find(far, ef.InGas)) == ([], None)
    assert [line.text for line in ef.log_lines(sim, events, player=druid)] == ["You are in a cloud of healing spores."]
    assert [(type(event), event.entity) for event in sim.run_until_idle()] == [(ef.GasLeft, druid)]


def test_dousing_flames_makes_steam_that_blocks_sight_scalds_and_is_soon_gone():
    sim = vault()
    sim.spill("oil", ef.Window(2, 2, 5, 5))
    sim.ignite_area(ef.Window(2, 2, 5, 5))
    sim.douse()
    person(sim, 4, 4)
    assert sim.layers().opaque[2:7, 2:7].all()
    assert [hit.kind for hit in of(sim.step(), ef.Damaged)] == ["steam"]
    sim.advance(15)
    assert not sim.layers().gases


def test_water_makes_steam_only_where_it_meets_fire_or_lava():
    sim = vault()
    sim.douse()
    sim.set_fuel("water", (1, 1))
    assert not sim.layers().gases
    sim.set_fuel("lava", (2, 1))
    assert np.argwhere(sim.layers().gas("steam")).tolist() == [[1, 1]]
    sim.advance(20)
    assert not sim.layers().gases


def test_one_who_jumps_into_water_alight_is_not_scalded_by_his_own_steam():
    sim = vault()
    sim.set_fuel("water", (5, 5))
    man = person(sim, 4, 5)
    sim.set_alight(man)
    sim.move(man, 5, 5)
    assert sim.layers().gases == ["steam"]
    assert not of(sim.advance(10), ef.Damaged, kind="steam")


@pytest.mark.parametrize("order", ["xy", "yx"])
def test_gases_are_in_look_draw_danger_and_path_costs(order):
    sim = vault(order=order)
    sim.release("poison", (3, 2), 200)
    sim.release("steam", (3, 2), 70)
    sim.release("poison", (4, 2), 10)
    at = (lambda x, y: (x, y)) if order == "xy" else (lambda x, y: (y, x))
    layers = sim.layers()
    assert sim.look(3, 2).gases == {"poison": 200, "steam": 70} and sim.look(9, 2).gases == {}
    assert [layers.danger[at(x, 2)] for x in (3, 4, 5)] == [3, 1, 0]
    assert layers.path_cost()[at(3, 2)] > layers.path_cost()[at(4, 2)] > layers.path_cost()[at(5, 2)]
    assert np.argwhere(layers.opaque).tolist() == [list(at(3, 2))]
    assert np.count_nonzero(layers.picture.touched) == 2
    red, green, blue = layers.picture.background[at(4, 2)].tolist()
    assert blue > green < red
    assert sim.layers((3, 2, 2, 1)).gas("poison").ravel().tolist() == [200, 10]


def test_those_who_flee_leave_a_cloud_and_the_breathless_stay():
    sim = vault(30, 9)
    orc, golem = person(sim, 6, 4, ef.Flight("clever")), person(sim, 6, 5, ef.Flight("clever"), ef.Breathless())
    sim.release("poison", ef.Window(0, 0, 9, 9), 200)
    sim.advance(40)
    assert sim.get(orc, ef.Position).x > 9 and sim.get(orc, ef.Health).hp > 90
    assert sim.get(golem, ef.Position) == ef.Position(6, 5)


@pytest.mark.parametrize("seed", range(12))
def test_whoever_follows_a_safe_route_is_unharmed_by_gas_and_the_forecast_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    sim = vault(90, 14, grid=["square8", "square4", "hex"][seed % 3], rules="roguelike")
    sim.set_fuel("wall", rng.random((90, 14)) < 0.12)
    sim.set_fuel("bare", ef.Window(58, 6, 6, 3))
    sim.release("poison", (59, 7), 9000)
    sim.spawn(ef.Position(58, 6), ef.Vent("steam", 2000, 5000))
    sim.spawn(ef.Position(58, 8), ef.Flammable("lumber"))
    sim.ignite(58, 8)
    before = sim.digest()
    route = sim.escape_route(62, 7, ticks=40)
    assert sim.digest() == before and route == sim.escape_route(62, 7, ticks=40)
    assert route.path and not route.trapped
    walker, events = person(sim, 62, 7), []
    for move in [*route.moves, *[()] * (40 - len(route.moves))]:
        for point in move:
            sim.move(walker, *point)
        events += sim.step()
    assert not of(events, ef.Damaged)


def test_a_route_foresees_the_smoke_of_a_fire_that_has_only_just_caught():
    sim = vault(7, 3)
    sim.spawn(ef.Position(0, 1), ef.Flammable("heavy_brush"))
    sim.ignite(0, 1)
    route = sim.escape_route(6, 1, ticks=80)
    sleeper = person(sim, 6, 1)
    (out,) = of(sim.advance(80), ef.KnockedOut, entity=sleeper)
    assert route.trapped and route.safe_ticks == out.tick - 1


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda sim: sim.release("posion", (1, 1), 9), "did you mean 'poison'"),
        (lambda sim: sim.release("poison", (1, 1), 0), "amount"),
        (lambda sim: sim.release("poison", (1, 1), 10_001), "10,?000"),
        (lambda sim: sim.release("poison", (99, 1), 9), "off the map"),
        (lambda sim: sim.release("poison", (1, 1), 9, by=77), "no entity 77"),
        (lambda sim: sim.spawn(ef.Vent("poison")), "needs a Position"),
        (lambda sim: sim.spawn(ef.Position(1, 1), ef.Vent("swamp")), "swamp_gas"),
        (lambda sim: sim.layers().gas("fog"), "unknown gas 'fog'"),
        (lambda sim: sim.in_gas("fog"), "unknown gas 'fog'"),
        (lambda sim: ef.load_rules({"gases": {"posion": {"dice": "1"}}}), "did you mean 'poison'"),
        (lambda sim: ef.load_rules({"gases": {"smoke": {}}}), "smoke's row is the table"),
        (lambda sim: ef.load_rules({"gases": {"fog": {"explosive": 9}}}), "must be flammable"),
        (lambda sim: ef.load_rules({"gases": {"fog": {"charge": "big"}}}), "gases.fog"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(attempt, message):
    sim = vault()
    before = sim.digest()
    with pytest.raises(ef.EmberfieldError, match=message):
        attempt(sim)
    assert sim.digest() == before


@pytest.mark.parametrize("row", [(99, 1, 9, 0), (2, 2, 9, 0), (1, 1, 0, 0), (1, 1, 20_000, 0), (1, 1, 9, 500)])
def test_a_save_with_impossible_gas_is_refused(row):
    sim = vault()
    sim.set_fuel("wall", (2, 2))
    sim.release("poison", (1, 1), 9)
    cells = np.array([row], "<u2,<u2,<u2,<i4").tobytes()
    with pytest.raises(ef.EmberfieldError, match="poison is not possible"):
        ef.Simulation.from_bytes(forged(sim, lambda state: state["systems"]["Gases"]["poison"].update(cells=cells)))


def test_diff_names_the_cell_and_the_gas():
    thin, thick = vault(), vault()
    thin.release("poison", (3, 1), 9)
    thick.release("poison", (3, 1), 90)
    assert ef.diff(thin, thick) == [("cell (3, 1)", "poison.amount", 9, 90)]


def test_a_scenario_can_release_gas_and_have_vents():
    scenario = ef.load_scenario(
        {
            "map": "v....\n.....\n....p",
            "legend": {"v": {"Vent": {"gas": "swamp_gas"}}, "p": {}},
            "commands": [{"tick": 2, "do": "release", "gas": "poison", "where": "p", "amount": 900}],
        }
    )
    sim = scenario.start()
    sim.advance(4)
    assert "swamp_gas" in sim.look(0, 0).gases and "poison" in sim.look(4, 2).gases


def test_creatures_in_gas_stay_in_sync():
    def make():
        sim = vault(40, 9, rules="roguelike")
        for x in range(2, 30, 3):
            person(sim, x, 4, *[ef.Flight("clever")] * (x % 2), hp=20)
        sim.release("poison", (8, 4), 6000, by=3)
        return sim

    script = {9: lambda sim: sim.release("steam", ef.Window(15, 0, 9, 9), 300, by=4)}
    events = assert_in_sync(make, 40, script)
    assert of(events, ef.Died) and of(events, ef.GasLeft) and of(events, ef.Moved)
