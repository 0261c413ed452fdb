"""Work at a camp or a fire meets walls, doors, smoke and other fires."""

import pytest
from camps import TURN, field, of, person
from sync import assert_in_sync

import emberfield as ef


def hut(sim, window, floor="bare"):
    x, y, width, height = window
    sim.set_fuel("wall", window)
    sim.set_fuel(floor, ef.Window(x + 1, y + 1, width - 2, height - 2))
    sim.set_roof(True, window)


def camp_by_a_hut(door):
    """A keeper is in the hut, 24 ft from the fire."""
    sim = field()
    hut(sim, ef.Window(12, 6, 5, 5))
    sim.set_fuel("grass", (10, 8))
    sim.set_fuel("bare", (12, 7))
    doorway = sim.spawn(ef.Position(12, 7), door)
    return sim, person(sim, 14, 9, ef.Keeper()), doorway


def test_clearing_a_site_stops_at_walls():
    sim = field("grass")
    hut(sim, ef.Window(12, 6, 7, 7), "wood")
    sim.advance(sim.clear_site(sim.lay_campfire(10, 9, "large"), by=person(sim, 9, 9)).ticks)
    assert [sim.cell(x, 9).fuel for x in (11, 12, 13, 14)] == ["bare", "wall", "wood", "wood"]


@pytest.mark.parametrize("is_open", [True, False])
def test_nobody_lights_feeds_or_tends_a_fire_from_behind_a_shut_door(is_open):
    sim, keeper, _ = camp_by_a_hut(ef.Door(open=is_open))
    fire = sim.lay_campfire(10, 8, "small", wood_hours=8)
    assert sim.light_campfire(fire, by=keeper).reason == (None if is_open else "too far")
    sim.set_fuel("bare", (10, 8))
    sim.ignite(10, 8)
    sim.set_fuel("grass", (10, 8))
    events = sim.advance(4 * TURN)
    assert (bool(of(events, ef.CampfireFed)), bool(of(events, ef.CampfireEscaped))) == (is_open, not is_open)


def test_shutting_the_door_breaks_off_a_chore():
    def make():
        sim, keeper, _ = camp_by_a_hut(ef.Door(open=True))
        assert sim.light_campfire(sim.lay_campfire(10, 8), by=keeper)
        return sim

    events = assert_in_sync(make, 9, {4: lambda sim: sim.set(*sim.entities(ef.Door), ef.Door())})
    assert [(each.tick, each.reason) for each in of(events, ef.WorkFailed)] == [(5, "too far")]


def test_a_fire_is_untended_from_when_its_keeper_steps_behind_a_wall():
    sim, keeper, _ = camp_by_a_hut(ef.Door())
    sim.set(keeper, ef.Position(11, 9))
    sim.campfire(10, 8, "small")
    sim.advance(10)
    sim.set(keeper, ef.Position(13, 9))
    assert [each.tick for each in of(sim.advance(TURN + 5), ef.CampfireEscaped)] == [10 + TURN]


def test_a_keeper_who_stands_in_flames_feeds_the_fire_only_when_they_are_over():
    sim = field()
    sim.campfire(20, 20, "small", wood_hours=8)
    person(sim, 22, 20, ef.Keeper(), hp=900)
    sim.advance(3 * TURN - 2)
    sim.flame((22, 20), 10)
    (fed,) = of(sim.advance(30), ef.CampfireFed)
    assert 3 * TURN + 8 < fed.tick < 3 * TURN + 12


@pytest.mark.parametrize(
    "hazard",
    [lambda sim: sim.campfire(17, 15, "large"), lambda sim: sim.set_fuel("lava", (18, 15))],
    ids=["fire", "lava"],
)
def test_nobody_beds_down_in_another_fires_heat(hazard):
    sim = field()
    fire = sim.campfire(15, 15, "small")
    hazard(sim)
    sim.bed_down(person(sim, 22, 15), fire)
    assert not of(sim.advance(TURN), ef.Damaged)


def test_a_spell_lights_one_campfire_in_a_cell():
    sim = field()
    sim.extinguish(old := sim.campfire(4, 4, "small"))
    new = sim.lay_campfire(4, 4, "large")
    sim.flame((4, 4))
    sim.flame((4, 4))
    assert [sim.get(each, ef.Campfire).state for each in (old, new)] == ["out", "burning"]


def burning_hall(*door):
    sim = field(None, 30, 14)
    hut(sim, ef.Window(10, 2, 12, 10), "wood")
    sim.set_fuel("bare", (10, 6))
    if door:
        sim.spawn(ef.Position(10, 6), *door)
    sim.flame(ef.Window(15, 4, 5, 5))
    return sim, sim.crew(5, 6, 12, "buckets")


@pytest.mark.parametrize("locked", [False, True])
def test_a_crew_opens_the_door_of_a_burning_hall_unless_it_is_locked(locked):
    events = assert_in_sync(lambda: burning_hall(ef.Door(locked=locked))[0], 30)
    assert len(of(events, ef.DoorOpened)) == bool(of(events, ef.WorkDone)) == (not locked)


def test_a_living_crew_waits_outside_choking_smoke_and_does_not_dither_in_the_doorway():
    sim, crew = burning_hall()
    sim.set(crew, ef.Health(30, 30))
    events = sim.advance(400)
    assert of(events, ef.CellsPutOut) and len(of(events, ef.Moved)) < 40
    assert sim.get(crew, ef.Health).hp == 30 and not of(events, ef.KnockedOut)


@pytest.mark.parametrize("locked", [False, True])
def test_a_sentry_goes_back_through_a_door_that_has_been_shut_behind_it(locked):
    sim = field(None, 30, 1, seed=2)
    sim.set_wind(20, 90)
    sim.set_fuel("grass", ef.Window(4, 0, 8, 1))
    sim.campfire(1, 0, "small", wood_hours=24)
    person(sim, 0, 0, ef.Keeper())
    sentry = person(sim, 20, 0, ef.Sentry())
    while not of(sim.step(), ef.TinyFlameOut):
        assert sim.tick < 40_000
    sim.spawn(ef.Position(15, 0), ef.Door(locked=locked))
    sim.advance(30)
    assert (sim.get(sentry, ef.Position).x == 20) != locked


@pytest.mark.parametrize(("between", "reason"), [("chasm", "too far"), ("lava", "too far"), ("water", None)])
def test_nobody_works_at_a_fire_from_across_a_chasm(between, reason):
    sim = field()
    sim.set_fuel(between, ef.Window(12, 0, 1, 41))
    assert sim.light_campfire(sim.lay_campfire(10, 8), by=person(sim, 14, 8)).reason == reason
    assert sim.light_campfire(sim.lay_campfire(10, 9), by=person(sim, 14, 8, ef.Flying()))
