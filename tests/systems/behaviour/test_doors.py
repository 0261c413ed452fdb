"""The clever open doors as they flee."""

import pytest
from stage import GRIDS, Stage

import emberfield as ef


def burning_room(who, grid="square8"):
    stage = Stage(f"_____#...... __{who}__+...... _____#......", grid=grid, floor="wood")
    stage.sim.set_fuel("bare", (5, 1))
    stage.sim.unset(stage.door, ef.Flammable)
    stage.sim.ignite(0, 1)
    return stage


@pytest.mark.parametrize("grid", GRIDS)
def test_a_clever_creature_opens_a_door_and_is_never_called_trapped(grid):
    stage = burning_room("g", grid)
    stage.play(30)
    assert [(event.entity, event.door) for event in stage.seen(ef.DoorOpened)] == [(stage.goblin, stage.door)]
    assert stage.sim.get(stage.door, ef.Door).open and not stage.seen(ef.Trapped | ef.Damaged)


@pytest.mark.parametrize(("who", "locked"), [("r", False), ("g", True)])
def test_a_door_holds_an_animal_and_a_lock_holds_anyone(who, locked):
    stage = burning_room(who)
    stage.sim.set(stage.door, ef.Door(locked=locked))
    stage.play(30)
    assert stage.seen(ef.Trapped) and stage.seen(ef.Died) and not stage.seen(ef.DoorOpened)


def test_a_game_that_steers_a_creature_opens_the_door_itself():
    stage = burning_room("g")
    stage.sim.set(stage.goblin, ef.Steered(), ef.Position(4, 1))
    stage.play(4)
    assert stage.seen(ef.MoveSuggested)[-1].path == ((5, 1),)
    assert not stage.sim.get(stage.door, ef.Door).open


@pytest.mark.parametrize("preset", ["roguelike", "tactical"])
@pytest.mark.parametrize("hazard", ["lava", "flames"])
def test_a_shut_door_beside_fire_is_as_dangerous_as_the_doorway_and_is_not_fled_through(hazard, preset):
    drawing = "###.####### ...+g...... ####....### ####....### ..........."
    stage = Stage(drawing, preset, "square4")
    sim = stage.sim
    sim.set_fuel("lava", (3, 0)) if hazard == "lava" else sim.flame((3, 0), 30)
    sim.flame(ef.Window(7, 1, 1, 3), 30)
    assert sim.layers().danger[3, 1] == 2
    stage.play(6)
    assert stage.seen(ef.DoorOpened) == []
