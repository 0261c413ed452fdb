"""A game adds ground as rows of a table, with no code."""

import pytest

import emberfield as ef

BURNS = {"torch_ticks": 1, "spreading_ticks": 1, "burning_ticks": 3}


def strip(fuels, *grounds):
    sim = ef.Simulation(len(grounds), 1, rules={"base": "roguelike", "fuels": fuels})
    for x, ground in enumerate(grounds):
        sim.set_fuel(ground, (x, 0))
    return sim


def test_a_trapdoor_burns_into_a_games_own_pit_and_is_saved_with_it():
    fuels = {"trap_door": BURNS | {"burns_to": "shaft"}, "shaft": {"pit": True}}
    sim = strip(fuels, "trap_door")
    rock = sim.spawn(ef.Position(0, 0), ef.Name("the rock"))
    sim.ignite(0, 0)
    sim = ef.Simulation.from_bytes(sim.to_bytes())
    lines = [line.text for line in ef.log_lines(sim, sim.advance(6))]
    assert {"The trap door burns through.", "The rock falls into the depths!"} <= set(lines)
    assert sim.cell(0, 0).fuel == "shaft" and sim.has(rock, ef.Fallen)


def test_a_curtain_hides_what_is_behind_it_until_it_has_burnt():
    sim = strip({"curtain": BURNS | {"seen_through": False, "burns_to": "bare"}}, "bare", "curtain")
    assert sim.layers().opaque[:, 0].tolist() == [False, True]
    sim.ignite(1, 0)
    sim.run_until_idle()
    assert not sim.layers().opaque.any()


def test_bars_stop_walkers_and_flyers_but_not_a_ray():
    sim = strip({"bars": {"walkable": False, "flyable": False}, "fence": {"walkable": False}}, "bare", "bars", "fence")
    bat = sim.spawn(ef.Position(0, 0), ef.Health(5, 5), ef.Flying())
    assert sim.layers().path_cost()[:, 0].tolist() == [1, 0, 0]
    assert sim.layers(entity=bat).path_cost()[:, 0].tolist() == [1, 0, 1]
    assert sim.ray(0, 0, 2, 0) == [(1, 0), (2, 0)]


def test_frost_can_turn_lava_to_rock_and_a_wall_of_ice_can_melt():
    fuels = {"lava": {"freezes_to": "bare"}, "ice_wall": {"solid": True, "melts_to": "water"}}
    sim = strip(fuels, "lava", "bare", "bare", "ice_wall")
    assert sim.layers().light.any()
    sim.freeze((0, 0))
    assert not sim.layers().light.any()
    sim.flame((2, 0))
    sim.advance(2)
    assert [sim.cell(x, 0).fuel for x in range(4)] == ["bare", "bare", "bare", "water"]
    assert not sim.cell(3, 0).solid


def test_a_games_own_eternal_flame_lights_its_neighbours():
    sim = strip({"hellfire": {"always_alight": True}}, "hellfire", "grass")
    sim.run_until_idle()
    assert sim.burnt[1, 0] and sim.cell(0, 0).flames == "low"


@pytest.mark.parametrize("name", ["lava", "Lava", "bridge", "wood_wall", "chasm", "ice"])
def test_a_games_whole_row_replaces_the_built_in_one_of_its_name(name):
    sim = strip({name: BURNS}, name, "water")
    sim.spawn(ef.Position(0, 0), ef.Health(50, 50))
    assert sim.advance(3) == [] and not sim.cell(0, 0).solid
    sim.ignite(0, 0)
    sim.run_until_idle()
    assert sim.burnt[0, 0] and sim.cell(0, 0).fuel == name


def test_part_of_a_row_changes_the_built_in_one():
    bridge = strip({"bridge": {"burning_ticks": 2}}, "bare").rules.fuels["bridge"]
    assert (bridge.burning_ticks, bridge.burns_to) == (2, "chasm")


def test_a_games_liquid_called_ice_is_not_what_water_freezes_to():
    sim = strip({"ice": {"liquid": True, "spreading_ticks": 1, "burning_ticks": 3}}, "water")
    sim.freeze(None)
    assert sim.cell(0, 0).fuel == "water"


def test_built_in_rows_give_way_to_a_game_that_fills_the_table():
    fuels = {f"fuel_{number}": BURNS for number in range(53)}
    sim = strip(fuels, "fuel_52")
    assert len(sim.fuel_names) == 64 and "web" not in sim.fuel_names


def test_a_games_glyph_wins_over_a_built_in_one():
    scenario = ef.load_scenario({"rules": {"fuels": {"straw": BURNS | {"glyph": "*"}}}, "map": "*L"})
    sim = scenario.start()
    assert [sim.cell(x, 0).fuel for x in range(2)] == ["straw", "lava"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (BURNS | {"burns_to": "chasn"}, "did you mean 'chasm'"),
        (BURNS | {"burns_to": "oil"}, "'oil' is a liquid"),
        (BURNS | {"burns_to": "mine"}, "would never end"),
        ({"melts_to": "mine"}, "would never end"),
        (BURNS | {"solid": True}, "needs burns_to"),
        (BURNS | {"pit": True}, "cannot burn"),
        ({"pit": True, "water": True}, "only one of"),
        ({"burns_to": "bare"}, "ground that burns"),
        ({"liquid": True, "spreading_ticks": 1, "burning_ticks": 3, "walkable": False}, "lies on top"),
        ({"walkabel": False}, "walkable"),
        ({"walkable": "no"}, "walkable"),
        ({"solid": True, "toughness": -1}, "toughness"),
    ],
)
def test_a_bad_row_is_an_error_that_names_the_row_and_the_cause(row, cause):
    with pytest.raises(ef.EmberfieldError, match=cause) as error:
        ef.load_rules({"fuels": {"mine": row}})
    assert "mine" in str(error.value)
