"""A game's own rows of ground meet spells, liquids and paths."""

import emberfield as ef

BURNS = {"torch_ticks": 1, "spreading_ticks": 1, "burning_ticks": 3}
FUELS = {
    "hedge": BURNS | {"walkable": False},
    "fungus": BURNS | {"seen_through": False},
    "snow": {"melts_to": "bare", "glyph": "s"},
    "ice_wall": {"solid": True, "melts_to": "water"},
}


def with_one_cell_of(ground):
    sim = ef.Simulation(3, 1, rules={"base": "roguelike", "fuels": FUELS})
    sim.set_fuel(ground, (1, 0))
    return sim


def test_the_ash_of_a_hedge_can_be_walked_on():
    sim = with_one_cell_of("hedge")
    assert sim.layers().path_cost()[1, 0] == 0
    sim.flame((1, 0))
    sim.run_until_idle()
    assert (sim.layers().path_cost()[1, 0], sim.layers().danger[1, 0]) == (1, 0) and sim.burnt[1, 0]


def test_oil_on_its_ash_does_not_bring_back_a_screen():
    sim = with_one_cell_of("fungus")
    assert sim.layers().opaque[1, 0]
    sim.flame((1, 0))
    sim.run_until_idle()
    sim.spill("oil")
    assert not sim.layers().opaque[1, 0]


def test_a_wall_of_fire_outlasts_the_snow_that_it_melts():
    sim = with_one_cell_of("snow")
    sim.flame([(0, 0), (1, 0)], 10)
    for _ in range(12):
        sim.step()
        assert sim.burning[0, 0] == sim.burning[1, 0]
    assert sim.cell(1, 0).fuel == "bare"


def test_a_wand_melts_a_wall_of_ice_point_blank():
    sim = with_one_cell_of("ice_wall")
    sim.flame(sim.ray(0, 0, 2, 0))
    sim.step()
    assert sim.cell(1, 0).fuel == "water"
