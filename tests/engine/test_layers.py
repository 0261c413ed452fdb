"""The arrays that a game draws and steers by."""

import tracemalloc

import numpy as np
import pytest
import tcod.console
import tcod.path
from trials import crowd, hearth

import emberfield as ef

ARRAYS = ["burning", "burnt", "fuel", "surface", "moisture", "roofed", "solid", "flame", "burnt_share"]
ARRAYS += ["light", "smoke", "opaque", "heat", "danger"]


def busy(grid="square8", order="xy"):
    sim = ef.Simulation(61, 47, grid=grid, order=order)
    walls = np.random.default_rng(0).random((61, 47)) < 0.08
    walls[50, 40] = False
    sim.set_fuel("grass", ef.Window(0, 0, 45, 47))
    sim.set_fuel("wall", walls if order == "xy" else walls.T)
    sim.set_roof(True, ef.Window(0, 0, 20, 20))
    sim.set_wind(8, 120)
    sim.ignite_area(ef.Window(18, 18, 2, 2))
    sim.campfire(50, 40, "medium")
    sim.advance(22)
    sim.ignite_area(ef.Window(2, 44, 3, 1))
    return sim


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_every_array_is_read_only_in_either_order_and_the_same_through_any_window(grid):
    sim, other = busy(grid), busy(grid, "yx")
    digest = sim.digest()
    for name in ARRAYS:
        whole = getattr(sim.layers(), name)
        assert whole.shape == (61, 47)
        assert whole.any() or name == "moisture"
        assert not whole.flags.writeable
        assert (whole == getattr(other.layers(), name).T).all()
        for x, y, width, height in [(25, 21, 20, 13), (0, 30, 9, 17), (44, 34, 17, 8), (5, 5, 0, 0)]:
            assert np.array_equal(
                getattr(sim.layers((x, y, width, height)), name), whole[x : x + width, y : y + height]
            ), name
    assert sim.digest() == digest


def test_look_gives_one_cell_of_each_array():
    sim = busy()
    for x, y in [(30, 25), (8, 8), (49, 40), (60, 0)]:
        assert sim.look(x, y)[:-1] == tuple(getattr(sim.layers(), name)[x, y] for name in ef.Look._fields[:-1])


@pytest.mark.parametrize("grid", ["square8", "hex"])
def test_the_map_of_heat_agrees_with_the_warmth_of_each_cell(grid):
    sim = busy(grid)
    heat, burning = sim.layers().heat, sim.burning
    points = [(x, y) for x in range(1, 60, 3) for y in range(0, 47, 3) if not burning[x, y]]
    assert [heat[point] for point in points] == [sim.warmth_at(*point) for point in points]
    assert (heat[burning] == 1000).all()


@pytest.mark.parametrize("campfire", [False, True])
def test_light_fades_with_distance_and_walls_and_shut_doors_cast_shadows(campfire):
    sim = ef.Simulation(30, 9) if campfire else hearth()
    if campfire:
        sim.campfire(2, 4, "small")
    light = sim.layers().light[2:, 4].tolist()
    assert light[:7] == sorted(set(light[:7]), reverse=True) and light == sorted(light, reverse=True)
    assert (light[0], light[80 // 6] > 0, light[-1]) == (255, True, 0)
    sim.set_fuel("wall", [(5, y) for y in range(9) if y != 4])
    door = sim.spawn(ef.Position(5, 4), ef.Door())
    assert sim.layers().light[5, 4]
    assert not sim.layers().light[6:].any()
    sim.set(door, ef.Door(open=True))
    assert sim.layers().light[7, 4]
    assert not sim.layers().light[6, 1]


def test_a_burning_creature_gives_light():
    sim = hearth()
    (runner,) = crowd(sim, 1, ef.Gear((ef.Item("cloak", "cloth", -30),)), at=(1, 4))
    sim.move(runner, 20, 4)
    assert sim.look(21, 4).light


def test_danger_rises_towards_the_flames_and_covers_a_lit_fuse():
    sim = hearth()
    sim.set_fuel("grass", ef.Window(3, 4, 9, 1))
    assert sim.layers().danger[:8, 4].tolist() == [0, 2, 4, 3, 1, 1, 0, 0]
    sim.spawn(ef.Position(20, 4), ef.Explosive(fuse_ticks=5))
    assert sim.look(21, 4).danger == 0
    sim.ignite(20, 4)
    assert sim.look(21, 4).danger == 3


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int32, np.float32])
def test_path_costs_keep_walls_at_zero_and_never_overflow(dtype):
    sim = hearth(changes={"display": {"danger_costs": [2, 6, 20, 100_000]}})
    cost = np.full((30, 9), 125, dtype)
    cost[2, 3] = cost[20, 3] = 0
    raised = sim.layers().path_cost(cost)
    assert (raised[2, 3], raised[20, 3], raised[20, 4], cost[2, 4]) == (0, 0, 125, 125)
    assert raised[2, 4] == 125 + 125 * 100_000


def test_a_pathfinder_given_the_costs_goes_round_the_fire():
    sim = hearth()
    path = tcod.path.path2d(
        sim.layers().path_cost(), start_points=[(0, 4)], end_points=[(6, 4)], cardinal=2, diagonal=3
    )
    assert len(path) > 1
    assert not sim.layers().danger[tuple(path.T)].any()


def test_an_array_in_the_other_order_is_named():
    with pytest.raises(ef.EmberfieldError, match=r"cost has shape \(9, 30\).*order='yx'"):
        hearth().layers().path_cost(np.ones((9, 30), np.int8))


@pytest.mark.parametrize(("order", "memory"), [("xy", "F"), ("yx", "C")])
def test_fire_is_drawn_over_a_consoles_own_tiles_where_it_is_visible(order, memory):
    sim, console = hearth(order=order), tcod.console.Console(40, 12, order=memory)
    console.rgb["ch"] = ord("x")
    sim.layers().draw(console.rgb, visible=np.zeros_like(sim.burning))
    assert (console.rgb["ch"] == ord("x")).all()
    sim.layers().draw(console.rgb)
    tiles = console.rgb if order == "xy" else console.rgb.T
    assert (chr(tiles["ch"][2, 4]), chr(tiles["ch"][9, 4])) == ("^", "x")
    assert tiles["fg"][2, 4][0] > tiles["fg"][2, 4][2]


def test_a_console_with_alpha_gets_the_same_picture_and_is_opaque_only_where_it_is_drawn_on():
    sim, plain, clear = hearth(), tcod.console.Console(30, 9, order="F"), tcod.console.Console(30, 9, order="F")
    clear.rgba["fg"][..., 3] = clear.rgba["bg"][..., 3] = 0
    sim.layers().draw(plain.rgb)
    sim.layers().draw(clear.rgba)
    assert (clear.rgb == plain.rgb).all()
    for name in ("fg", "bg"):
        assert (clear.rgba[name][..., 3] == 255 * sim.layers().picture.touched).all()


def test_smoke_tints_a_games_own_glyphs_and_glows_in_firelight_and_flames_flicker_between_turns():
    def drawn(**options):
        console = tcod.console.Console(12, 5, order="F")
        console.rgb["ch"] = ord(">")
        sim.layers().draw(console.rgb, **options)
        return console.rgb.copy()

    sim = ef.Simulation(12, 5)
    sim.set_roof()
    sim.flame(ef.Window(0, 0, 3, 5), 9)
    sim.release("smoke", None, 255)
    sim.step()
    (glyph, _, grey), (_, _, lit) = drawn()[3, 2], drawn(light=True)[3, 2]
    assert chr(glyph) == ">" and 0 < grey[0] <= grey[2] and lit[0] > 3 * int(lit[2])
    assert (drawn(frame=1) == drawn(frame=1)).all()
    assert (drawn(frame=1) != drawn(frame=2))[:3].any() and (drawn(frame=1) == drawn(frame=2))[3:].all()


def test_the_picture_of_kept_layers_follows_the_fire():
    sim = hearth()
    view = sim.layers()
    assert view.picture.touched[2, 4]
    sim.spill("oil", (20, 4))
    assert view.picture.touched[20, 4]


def test_reading_a_campfires_heat_in_ever_new_winds_keeps_no_memory():
    def read(bearings):
        for bearing in bearings:
            sim.set_wind(3, bearing)
            assert sim.layers().heat.any()
        return tracemalloc.get_traced_memory()[0]

    sim = ef.Simulation(9, 9)
    sim.campfire(4, 4)
    tracemalloc.start()
    try:
        before = read(range(40))
        assert read(range(40, 140)) - before < 60_000
    finally:
        tracemalloc.stop()


def test_a_look_sees_each_command_and_tick_since_the_last():
    sim = ef.Simulation(20, 20, rules="roguelike")
    assert (sim.look(5, 5).flame, sim.look(5, 5).gases, sim.sight_range(6, 5)) == (0, {}, None)
    sim.flame([(5, 5)], 1)
    sim.release("poison", (6, 5), 300)
    assert sim.look(5, 5).flame > 0
    assert (sim.look(6, 5).gases["poison"], "poison" in sim.look(7, 5).gases) == (300, False)
    sim.advance(3)
    assert sim.look(5, 5).flame == 0
