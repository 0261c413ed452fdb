"""Crews work from the edge of a fire, and diggers go to where they dig."""

import pytest
from stage import GRIDS
from sync import assert_in_sync

import emberfield as ef

each_grid = pytest.mark.parametrize("grid", GRIDS)


def place(sim, entity):
    position = sim.get(entity, ef.Position)
    return position.x, position.y


@each_grid
@pytest.mark.parametrize("tool", ["shovels", "buckets"])
def test_a_crew_walks_to_the_edge_before_it_works_and_is_never_burnt(tool, grid):
    sim = ef.Simulation(30, 11, grid=grid)
    sim.set_fuel("heavy_brush")
    sim.flame(sim.disc(22, 5, 1))
    crew = sim.crew(14, 5, 100, tool)
    sim.set(crew, ef.Health(30, 30))
    work = next(event for event in sim.advance(10) if isinstance(event, ef.CellsPutOut))
    assert work.tick > 4 and work.cells[0] in sim.disc(*place(sim, crew), 3)
    sim.advance(200)
    assert not sim.cells_alight and sim.get(crew, ef.Health).hp == 30


@each_grid
def test_a_crew_in_flames_gets_out_before_it_works(grid):
    sim = ef.Simulation(21, 21, rules="roguelike", grid=grid)
    sim.flame(sim.disc(10, 10, 3), 50)
    crew = sim.crew(10, 10, 20, "buckets")
    assert not any(isinstance(event, ef.CellsPutOut) for event in sim.advance(2))
    assert place(sim, crew) != (10, 10)
    sim.advance(10)
    assert not sim.cells_alight


@each_grid
def test_diggers_are_beside_each_cell_that_they_clear(grid):
    sim = ef.Simulation(20, 20, grid=grid)
    sim.set_fuel("grass")
    crew = sim.crew(0, 0, 200, "shovels")
    sim.dig_firebreak(crew, ef.Window(12, 0, 1, 20))
    cleared = []
    for _ in range(60):
        before = place(sim, crew)
        cells = [cell for event in sim.step() if isinstance(event, ef.CellsCleared) for cell in event.cells]
        assert set(cells) <= {*sim.disc(*before, 1.5), *sim.disc(*place(sim, crew), 1.5)}
        cleared += cells
    assert cleared == [(12, y) for y in range(20)]


def test_a_firebreak_leaves_a_bridge_and_a_wooden_wall_standing():
    sim = ef.Simulation(3, 1)
    for x, fuel in enumerate(("bridge", "wood_wall", "wood")):
        sim.set_fuel(fuel, (x, 0))
    sim.firebreak(None)
    assert [sim.cell(x, 0).fuel for x in range(3)] == ["bridge", "wood_wall", "bare"]


def _wounds(events):
    return [event.kind for event in events if isinstance(event, ef.Damaged)]


def _crew_on_a_floor(preset, grid, **options):
    sim = ef.Simulation(25, 3, rules=preset, grid=grid)
    sim.set_roof()
    crew = sim.crew(19, 1, 1, **options)
    sim.set(crew, ef.Health(300, 300))
    return sim, crew


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("preset", ["tabletop", "roguelike"])
@pytest.mark.parametrize("job", ["idle", "holding", "fighting", "digging"])
def test_a_crew_leaves_the_reach_of_a_lit_fuse_and_stays_out_of_it(job, preset, grid):
    def make():
        sim, crew = _crew_on_a_floor(preset, grid, hold=job == "holding")
        if job == "fighting":
            sim.spawn(ef.Position(24, 1), ef.Flammable("hardwood"))
            sim.flame((24, 1))
        if job == "digging":
            sim.set_fuel("forest", (20, 2))
            sim.dig_firebreak(crew, (20, 2))
        return sim

    def light_a_keg(sim):
        sim.spawn(ef.Position(22, 0), ef.Explosive(fuse_ticks=10))
        sim.ignite(22, 0)

    events = assert_in_sync(make, 16, {4: light_a_keg})
    assert any(isinstance(event, ef.Exploded) for event in events)
    assert _wounds(events) == []
    moves = [event.tick for event in events if isinstance(event, ef.Moved)]
    assert len(moves) == len(set(moves))


def test_a_crew_goes_back_to_its_post_once_the_poison_there_has_gone():
    sim, crew = _crew_on_a_floor("roguelike", "square8", hold=True)
    sim.release("poison", (19, 1), 400)
    assert len(_wounds(sim.run_until_idle())) <= 3
    assert sim.idle
    assert sim.get(crew, ef.Position) == ef.Position(19, 1)


def test_a_sentry_waits_for_a_keg_to_go_off_before_it_stamps_out_a_spark_beside_it():
    sim = ef.Simulation(16, 5, rules={"campfire": {"sparks": {"catch_one_in": 1}}})
    sim.set_fuel("grass", ef.Window(8, 1, 3, 3))
    sim.set_wind(20, 90)
    sim.campfire(1, 2, "large")
    assert any(isinstance(event, ef.SparkFlew) and event.flame for event in sim.advance(300))
    sim.spawn(ef.Position(3, 2), ef.Health(30, 30), ef.Sentry())
    sim.spawn(ef.Position(9, 1), ef.Explosive(fuse_ticks=6))
    sim.ignite(9, 1)
    events = sim.advance(7)
    assert {ef.Moved, ef.Exploded} <= set(map(type, events))
    assert _wounds(events) == []
