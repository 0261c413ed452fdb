from itertools import takewhile

import numpy as np
import pytest
from camps import field, of, ticks_of
from sync import assert_in_sync

import emberfield as ef

STEADY = {"fuels": {"heavy_brush": {"spreading_ticks": 4, "burning_ticks": 120}}}


def put_out(events):
    return [cell for event in of(events, ef.CellsPutOut) for cell in event.cells]


def ablaze(moisture="dry"):
    """A crew's spot in the middle of a fire that has just caught everywhere."""
    sim = field("heavy_brush", 25, 25, rules=STEADY)
    sim.set_fuel("bare", (12, 12))
    sim.ignite_area(None)
    sim.advance(10)
    sim.set_moisture(moisture)
    return sim


@pytest.mark.parametrize("people, moisture, cells", [(20, "dry", 39), (10, "dry", 9), (10, "damp", 99)])
def test_shovels_put_out_3_n_n_st_over_bt_cells_every_bt_nearest_first(people, moisture, cells):
    sim = ablaze(moisture)
    sim.set_wind(30)
    sim.crew(12, 12, people)
    events = sim.advance(119)
    out = put_out(events)
    before_backing_off = put_out(takewhile(lambda event: not isinstance(event, ef.Moved), events))
    distances = [np.hypot(x - 12, y - 12) for x, y in before_backing_off]
    assert len(out) == cells and len(distances) >= 8 and distances == sorted(distances)
    assert {sim.cell(*point).fuel for point in out} == {"bare"}


def test_buckets_do_six_times_as_much_and_leave_wet_fuel():
    sim = ablaze()
    sim.crew(12, 12, 20, "buckets")
    out = put_out(sim.advance(60))
    assert len(out) == 120 and {sim.cell(*point)[:3] for point in out} == {("heavy_brush", None, "wet")}


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_a_crew_walks_round_a_wall_to_a_fire_and_puts_it_out(grid):
    sim = field(grid=grid)
    sim.set_fuel("forest", ef.Window(30, 0, 11, 41))
    sim.set_fuel("wall", ef.Window(20, 0, 1, 35))
    sim.ignite(31, 10)
    crew = sim.crew(15, 10, 40)
    events = sim.run_until_idle()
    assert [e.job for e in of(events, ef.WorkDone)] == ["fight"] and sim.idle and not sim.burnt.any()
    assert max(y for e in of(events, ef.Moved) for _, y in e.path) >= 35 and sim.get(crew, ef.Position).x >= 20


def test_a_crew_with_no_way_to_the_fire_says_so_once():
    sim = field()
    sim.set_fuel("wall", ef.Window(20, 0, 1, 41))
    sim.set_fuel("forest", (22, 10))
    sim.ignite(22, 10)
    sim.crew(19, 10, 40)
    assert [e.reason for e in of(sim.run_until_idle(), ef.WorkFailed)] == ["no way there"] and sim.burnt[22, 10]


def test_a_crew_sent_to_a_post_goes_there_and_waits():
    sim = field()
    sim.set_fuel("forest", (40, 40))
    sim.ignite(40, 40)
    crew = sim.crew(0, 0, 6, hold=True)
    sim.send_crew(crew, (10, 4))
    assert ticks_of(sim.run_until_idle(), ef.Moved) == list(range(1, 11))
    assert sim.get(crew, ef.Position) == ef.Position(10, 4) and sim.burnt[40, 40]


def test_shovels_smother_oil_and_objects():
    sim = field()
    sim.spill("oil", (20, 20))
    crate = sim.spawn(ef.Position(21, 20), ef.Flammable())
    sim.ignite(21, 20)
    sim.advance(50)
    sim.ignite(20, 20)
    sim.crew(18, 20, 200)
    sim.advance(3)
    assert not sim.cells_alight and not sim.has(crate, ef.Fire)


def test_digging_takes_its_time_by_fuel_and_people_and_halts_a_fire():
    sim = field("grass", 41, 21)
    crew = sim.crew(20, 20, 5)
    assert sim.dig_firebreak(crew, ef.Window(20, 0, 1, 21))
    events = sim.run_until_idle()
    walking = len(of(events, ef.Moved))
    assert 21 * 30 / 5 <= ticks_of(events, ef.WorkDone)[0] <= 21 * 30 / 5 + walking
    assert [y for e in of(events, ef.CellsCleared) for _, y in e.cells] == list(range(20, -1, -1))
    sim.remove(crew)
    sim.ignite(0, 0)
    sim.run_until_idle()
    assert sim.burnt[:20].all() and not sim.burnt[20:].any()


def test_digging_that_cannot_be_done_says_why():
    sim = field("grass")
    assert sim.dig_firebreak(sim.crew(0, 0, 1, "buckets", hold=True), (1, 1)).reason == "no shovels"
    sim.dig_firebreak(sim.crew(20, 0, 1), ef.Window(20, 0, 1, 41))
    sim.ignite(25, 30)
    assert [e.reason for e in of(sim.run_until_idle(), ef.WorkFailed)][:2] == ["no shovels", "overrun"]


def test_a_firebreak_by_magic_cuts_a_fire_in_two_and_leaves_walls_and_water():
    sim = ablaze()
    sim.set_fuel("wall", (5, 0))
    sim.set_fuel("water", (5, 1))
    sim.firebreak(ef.Window(5, 0, 1, 25))
    assert len(sim.blazes()) == 2 and [sim.cell(5, y).fuel for y in range(3)] == ["wall", "water", "bare"]


def test_poured_water_douses_a_cell_for_each_five_gallons_and_stops_at_walls():
    sim = ablaze()
    sim.set_fuel("wall", ef.Window(2, 0, 1, 25))
    before = sim.cells_alight
    assert sim.pour_water(1, 12, 52) == 10 == before - sim.cells_alight
    moisture = sim.layers().moisture
    assert (moisture == 1).sum() == 1 and not moisture[2:].any()


def test_bad_crews_are_refused():
    sim = field()
    sim.set_fuel("wall", (1, 1))
    for call, message in [
        (lambda: sim.crew(0, 0, 0), "people"),
        (lambda: sim.crew(0, 0, 5, "shovel"), "did you mean 'shovels'"),
        (lambda: sim.crew(1, 1, 5), "wall"),
        (lambda: sim.spawn(ef.Crew(5)), "needs a Position"),
        (lambda: sim.spawn(ef.Position(0, 0), ef.Crew(5, post=(99, 0))), "off the map"),
    ]:
        with pytest.raises(ef.EmberfieldError, match=message):
            call()
    assert not sim.entities()


@pytest.mark.parametrize("grid", ["square8", "hex"])
def test_crews_stay_in_sync(grid):
    def make():
        sim = field("light_brush", 30, 16, grid=grid)
        sim.set_fuel("wall", ef.Window(12, 0, 1, 10))
        sim.ignite(2, 3)
        sim.spawn(ef.Position(15, 2), ef.Crew(6), ef.Health(40, 40))
        sim.crew(29, 15, 4, "buckets")
        sim.dig_firebreak(sim.crew(29, 0, 30), ef.Window(22, 0, 1, 16))
        return sim

    kinds = {type(event) for event in assert_in_sync(make, 110, {30: lambda sim: sim.send_crew(4, (27, 3))})}
    assert {ef.CellsPutOut, ef.CellsCleared, ef.Moved, ef.WorkDone} <= kinds


def test_a_crew_whose_search_runs_out_still_makes_for_a_fire(monkeypatch):
    monkeypatch.setattr("emberfield.systems.behaviour.routes.SEARCH_CELLS", 20)
    sim = field(width=80, height=9)
    sim.set_fuel("wall", ef.Window(10, 3, 1, 3))
    sim.set_fuel("forest", (70, 4))
    sim.ignite(70, 4)
    sim.crew(0, 4, 10)
    assert put_out(sim.run_until_idle()) == [(70, 4)]


@pytest.mark.parametrize("opening", ["door", "wall"])
def test_a_crew_shut_off_from_its_post_waits_idle_until_a_way_opens(opening):
    def make():
        sim = field(None, 9, 3)
        sim.set_fuel("wall", [(4, 0), (4, 2)])
        sim.spawn(ef.Position(4, 1), ef.Door(open=False))
        sim.send_crew(sim.crew(1, 1, 4), (7, 1))
        return sim

    def make_way(sim):
        if opening == "door":
            sim.set(*sim.entities(ef.Door), ef.Door(open=True))
        else:
            sim.set_fuel("bare", (4, 0))

    sim = make()
    assert [event.reason for event in of(sim.advance(40), ef.WorkFailed)] == ["no way there"] and sim.idle
    assert of(assert_in_sync(make, 80, {40: make_way}), ef.Moved)[-1].path[-1] == (7, 1)


def test_a_crew_whose_post_is_walled_up_stops_beside_it():
    sim = field()
    crew = sim.crew(1, 5, 4)
    sim.send_crew(crew, (7, 5))
    sim.set_fuel("wall", (7, 5))
    assert len(of(sim.advance(20), ef.Moved)) == 5 and sim.idle


def test_a_crew_whose_post_is_alight_puts_it_out_and_then_takes_it():
    def make():
        sim = field()
        sim.set_fuel("heavy_brush", (7, 5))
        sim.ignite(7, 5)
        sim.advance(10)
        sim.send_crew(sim.crew(1, 5, 20), (7, 5))
        return sim

    events = assert_in_sync(make, 15)
    assert put_out(events) == [(7, 5)] and of(events, ef.Moved)[-1].path == ((7, 5),)
