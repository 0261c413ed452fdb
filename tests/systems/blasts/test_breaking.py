"""Blasts break what is less tough than their strength x efficiency, and go off at the face of a wall."""

import pytest
from stage import GRIDS, Stage

import emberfield as ef

each_grid = pytest.mark.parametrize("grid", GRIDS)


def reached(stage, *arguments, **options):
    return sorted(x for x, _ in stage.sim.preview_blast(*arguments, **options).cells.tolist())


@each_grid
@pytest.mark.parametrize(("barrier", "toughness"), [("+", 30), ("|", 50)])
def test_a_blast_as_strong_as_a_barrier_is_tough_breaks_it_and_passes_on(barrier, toughness, grid):
    for strength in (toughness - 1, toughness):
        stage = Stage(f"@#.{barrier}O", grid=grid)
        breaks = strength == toughness
        assert (stage.ogre in stage.sim.preview_blast(2, 0, f"{strength}x1//4").victims) == breaks
        stage.sim.explode(2, 0, f"{strength}x1//4", by=stage.hero)
        stage.play()
        assert bool(stage.lost(stage.ogre)) == breaks != stage.sim.cell(3, 0).solid
        assert [event.by for event in stage.seen(ef.Broken | ef.GroundTurned)] == [stage.hero] * breaks


def test_beyond_its_range_a_blast_has_a_quarter_of_its_force():
    for charge, breaks in (("119x1//4", False), ("120x1//4", True)):
        stage = Stage("...C")
        stage.sim.explode(0, 0, charge)
        assert ("The crate is blown apart." in stage.play()) == breaks


def test_stacked_charges_break_a_door_that_does_not_burn_and_nothing_breaks_stone():
    stage = Stage("#.+")
    stage.sim.unset(stage.door, ef.Flammable)
    stage.sim.explode(1, 0, "20x3//5")
    assert stage.sim.has(stage.door, ef.Door)
    stage.sim.explode(1, 0, "20x3//5", charges=100)
    assert stage.sim.layers().solid[:, 0].tolist() == [True, False, False]


def test_toughness_replaces_the_materials():
    stage = Stage("+.!")
    stage.sim.set(stage.door, ef.Toughness(61))
    vase = stage.sim.spawn(ef.Position(2, 0), ef.Toughness(1))
    stage.sim.explode(1, 0, "20x3//5")
    stage.play()
    assert [event.entity for event in stage.seen(ef.Broken)] == [vase]


def test_a_burst_of_fire_breaks_nothing():
    stage = Stage("C.|")
    stage.sim.explode(1, 0, "100x3//5", kind="burst")
    stage.play()
    assert not stage.seen(ef.Broken | ef.GroundTurned)


def test_a_burning_crate_that_is_blown_apart_burns_no_more():
    stage = Stage("C.")
    stage.sim.flame((0, 0))
    stage.play(3)
    stage.sim.explode(1, 0, "20x3//5")
    assert not stage.sim.is_burning(stage.crate) and not stage.sim.cells_alight


def test_a_keg_behind_a_door_that_breaks_joins_the_chain():
    stage = Stage(".+K")
    assert [link.entity for link in stage.sim.preview_blast(0, 0, "20x3//5").chain] == [stage.keg]
    stage.sim.explode(0, 0, "20x3//5")
    assert "The keg explodes!" in stage.play()


@each_grid
def test_a_blast_in_a_wall_goes_off_on_its_makers_side_or_else_on_both(grid):
    stage = Stage("@...#...M", grid=grid)
    assert reached(stage, 4, 0, "10x1//2", by=stage.hero) == [1, 2, 3]
    assert reached(stage, 4, 0, "10x1//2", by=stage.monk) == [5, 6, 7]
    assert reached(stage, 4, 0, "10x1//2") == [1, 2, 3, 5, 6, 7]


def test_a_blast_aimed_deep_into_rock_goes_off_where_it_hit():
    stage = Stage("@...###..")
    assert reached(stage, 5, 0, "10x1//2", by=stage.hero) == [1, 2, 3]


@each_grid
@pytest.mark.parametrize(("floor", "toughness", "left"), [("bridge", 30, "chasm"), ("ice", 20, "water")])
def test_a_blast_as_strong_as_a_bridge_or_ice_is_tough_breaks_it_within_range(floor, toughness, left, grid):
    for strength, broken in ((toughness - 1, 0), (toughness, 3)):
        stage = Stage("O......@", "tabletop", grid)
        stage.sim.set_fuel(floor, ef.Window(0, 0, 7, 1))
        stage.sim.explode(0, 0, f"{strength}x1//4", by=stage.hero)
        stage.play()
        assert [stage.fuel(x, 0) for x in range(7)] == [left] * broken + [floor] * (7 - broken)
        assert bool(stage.seen(ef.Fell, entity=stage.ogre, by=stage.hero)) == (bool(broken) and left == "chasm")
        assert stage.lost(stage.ogre)


def test_two_kegs_on_a_bridge_both_go_off_and_break_it_once():
    stage = Stage("K-", floor="bridge")
    stage.sim.spawn(ef.Position(0, 0), ef.Explosive("15x2//3"))
    stage.sim.detonate(stage.keg)
    assert "The bridge is blown apart." in stage.play()
    assert len(stage.seen(ef.Exploded)) == 2
    assert [(each.cells, each.fuel) for each in stage.seen(ef.GroundTurned)] == [(((0, 0), (1, 0)), "chasm")]


def test_a_forecast_knows_that_a_lit_keg_will_take_the_bridge_before_it_can_burn():
    stage = Stage('-K"')
    stage.sim.ignite(1, 0)
    assert (stage.sim.forecast(9)[:, 0] > 0).tolist() == [False, False, True]
    stage.play(9)
    assert stage.fuel(0, 0) == "chasm"


def test_a_blast_lights_a_wooden_floor_and_a_web_and_breaks_neither():
    stage = Stage("_.*")
    stage.sim.explode(1, 0, "100x3//5")
    stage.play(30)
    assert not stage.seen(ef.GroundTurned) and stage.sim.burnt[:, 0].tolist() == [True, False, True]
