"""Building a place: shapes, doors, removing, and undo."""

import numpy as np
import pygame
import pytest

import emberfield as ef
from emberfield.demo.files import open_playthrough
from emberfield.demo.shapes import patches


@pytest.fixture
def room(open_demo):
    """An empty map, with walls from (5, 5) to (12, 10) and a door in the south one."""
    hands = open_demo(open_playthrough("empty", 1, (30, 20)))
    hands.press("wall", "outline")
    hands.click((12, 10), (8, 8), (5, 5))
    hands.press("door")
    hands.click((8, 10))
    return hands


def count(sim, fuel):
    return int((sim.fuel == sim.fuel_names.index(fuel)).sum())


def test_an_outline_makes_a_room_and_a_door_takes_the_place_of_its_wall_and_opens(room):
    assert count(room.sim, "wall") == 2 * 8 + 2 * 4 - 1
    assert room.sim.cell(8, 10).solid
    room.click((8, 10))
    assert not room.sim.cell(8, 10).solid
    room.click((8, 10))
    assert list(room.sim.each(ef.Door).values()) == [ef.Door(open=False)]


def test_a_fill_stops_at_walls_and_at_a_door_though_it_is_open(room):
    room.click((8, 10))
    room.press("fuel", "fill")
    room.click((7, 7))
    assert count(room.sim, "grass") == 6 * 4


def test_a_rectangle_is_cut_at_the_maps_edge_and_escape_calls_it_off(room):
    room.press("fuel", "rectangle")
    room.post(pygame.MOUSEBUTTONDOWN, pos=room.camera.pixel_of((0, 0)), button=1)
    room.key(pygame.K_ESCAPE)
    room.post(pygame.MOUSEBUTTONUP, pos=room.camera.pixel_of((3, 3)), button=1)
    room.click((27, 18), (40, 25))
    assert count(room.sim, "grass") == 3 * 2


def test_a_wall_goes_round_a_door(room):
    room.press("wall")
    room.click((5, 5), (12, 10))
    assert room.sim.cell(8, 10).fuel == "bare"


def test_remove_takes_a_thing_then_a_wall_then_a_roof(room):
    room.game.command(lambda sim: sim.set_roof(True, (5, 7)))
    room.press("remove", "brush")
    room.click((8, 10))
    room.click((5, 7))
    assert (room.sim.entities(), room.sim.cell(5, 7).solid, room.sim.cell(5, 7).roofed) == ([], False, True)
    room.click((5, 7))
    assert not room.sim.cell(5, 7).roofed


@pytest.mark.parametrize(("hexes", "expected"), [(False, 4), (True, 2)])
def test_patches_join_cells_that_share_a_side(hexes, expected):
    rows = np.array([[0, 1, 0, 0, 1], [1, 0, 0, 0, 0], [0, 1, 1, 0, 0]], bool)
    assert len(np.unique(patches(rows, hexes))) - 1 == expected


def test_the_clock_of_an_empty_map_waits_until_something_is_lit(room):
    room.press("pause", "oil", "brush")
    room.click((20, 5))
    room.wait(1)
    assert room.sim.tick == 0
    room.press("torch")
    room.click((20, 5))
    room.wait(0.25)
    assert room.sim.tick == 1


def test_undo_takes_back_one_gesture_at_a_time_and_redo_brings_each_back(room):
    states = [room.sim.digest()]
    for tool, cells in (("fuel", [(15, 3), (18, 3), (22, 6)]), ("thing", [(7, 7)]), ("torch", [(15, 3)])):
        room.press(tool, *["brush"] * (tool == "fuel"))
        room.click(*cells)
        states.append(room.sim.digest())
    room.play(9)
    states[-1] = room.sim.digest()
    for state in reversed(states[:-1]):
        room.control("z")
        assert room.sim.digest() == state
    for state in states[1:]:
        room.control("y")
        assert room.sim.digest() == state
    room.control("y")
    assert "nothing to redo" in room.game.message


def test_undo_keeps_a_scenarios_own_commands(open_demo):
    hands = open_demo(open_playthrough("grassfire"))
    hands.play(25)  # the wind turns at this tick
    hands.press("water")
    hands.click((30, 5))
    hands.press("undo")
    hands.play(10)
    untouched = ef.load_scenario("grassfire").start()
    untouched.advance(35)
    assert hands.sim.digest() == untouched.digest()


def test_going_back_to_a_tick_shows_what_was_built_at_it(room):
    built = room.sim.digest()
    room.play(5)
    room.press("rewind")
    assert room.sim.digest() == built


@pytest.mark.parametrize("size", [(720, 480), (800, 600), (900, 400), (500, 700), (1280, 720), (1920, 1080)])
def test_no_control_overlaps_another_or_the_map_in_a_window_of_any_size(room, size):
    pygame.display.set_mode(size, pygame.RESIZABLE)
    room.play(3)
    room.game.go_to(1)
    room.game.command(lambda sim: sim.explode(20, 5, "10x1//2"))
    room.play(3)
    for tool in ("fuel", "creature", "wall"):
        room.game.take_tool(tool)
        room.wait()
        areas = [room.camera.area, *(control.area for control in room.app.ui.controls.values())]
        assert [area.collidelistall(areas) for area in areas] == [[index] for index in range(len(areas))]
        assert all(map(room.app.ui.screen.get_rect().contains, areas))


def test_a_tiny_window_is_a_shrunken_one_that_can_still_be_clicked(room):
    pygame.display.set_mode((360, 240), pygame.RESIZABLE)
    room.wait()
    room.drag((room.area("oil").centerx // 2, room.area("oil").centery // 2))
    assert room.game.tool_name == "oil"
