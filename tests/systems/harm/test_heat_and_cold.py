import pytest
from camps import TURN, field, of, person
from sync import assert_in_sync

import emberfield as ef

FRAIL = ef.Abilities(constitution=0)
CHECKS = (ef.Damaged, ef.Unharmed)


def test_a_mild_day_with_creatures_and_no_fire_is_idle():
    sim = field()
    person(sim)
    assert sim.idle and sim.advance(10_000) == []


@pytest.mark.parametrize(
    "level, amounts", [("asleep", {0, 1}), ("resting", {0, 1}), ("normal", {1, 2}), ("straining", {3, 4})]
)
def test_cold_is_checked_every_three_turns_and_activity_matters(level, amounts):
    sim = field()
    sim.set_temperature(20)
    person(sim, 5, 5, FRAIL, ef.Activity(level), hp=500)
    checks = of(sim.advance(60 * TURN), CHECKS)
    assert [e.tick for e in checks] == list(range(900, 18_001, 900)) and {e.kind for e in checks} == {"cold"}
    assert {getattr(e, "amount", 0) for e in checks} == amounts


def test_a_fire_keeps_a_party_alive_on_a_freezing_night():
    def night(lit):
        sim = field()
        sim.set_temperature(-20)
        fire = (sim.campfire if lit else sim.lay_campfire)(20, 20, "large", wood_hours=8)
        party = [person(sim, hp=12) for _ in range(6)]
        for place, sleeper in enumerate(party):
            sim.bed_down(sleeper, fire, 10, 60 * place)
        sim.set(party[0], ef.Keeper(), ef.Activity("resting"))
        sim.advance(14_400)
        return [sim.get(each, ef.Health).hp for each in party]

    assert night(True) == [12] * 6 and night(False) == [0] * 6


@pytest.mark.parametrize(
    "size, feet, hurt",
    [
        ("small", 0, True),
        ("small", 1, False),
        ("medium", 2, True),
        ("medium", 3, False),
        ("large", 4, True),
        ("large", 5, False),
    ],
)
def test_inside_the_safe_distance_there_are_five_segments_to_get_away_then_a_check_each_round(size, feet, hurt):
    sim = field()
    sitter = person(sim, 22, 20, FRAIL)
    sim.stand_by(sitter, sim.campfire(20, 20, size, by=sitter), feet)
    assert [(e.tick, e.kind, e.by) for e in of(sim.advance(60), ef.Damaged)] == [
        (16, "heat", sitter),
        (46, "heat", sitter),
    ] * hurt


@pytest.mark.parametrize("how", ["move", "remove", "douse"])
def test_moving_away_or_the_fire_going_out_ends_close_heat(how):
    sim = field()
    fire, sitter = sim.campfire(20, 20), person(sim, 20, 20, FRAIL)
    sim.advance(15)
    getattr(sim, how)(*{"move": (sitter, 23, 20), "remove": (fire,), "douse": ()}[how])
    assert not of(sim.advance(100), CHECKS)


def test_downwind_the_safe_distance_moves_out_and_upwind_is_cooler():
    sim = field()
    sim.set_wind(30, towards=90)
    fire = sim.campfire(20, 20)
    lee, _, upwind = person(sim, 21, 20, FRAIL), person(sim, 20, 21, FRAIL), person(sim)
    sim.stand_by(upwind, fire, 20, 270)
    assert sim.warmth_of(upwind) == 20
    assert {e.entity for e in of(sim.advance(20), CHECKS)} == {lee}


def test_warmth_is_heat_only_inside_the_safe_distance():
    sim = field()
    fire = sim.campfire(20, 20, "large")
    far, near = person(sim), person(sim)
    sim.bed_down(far, fire, 10)
    sim.bed_down(near, fire, 5)
    assert not of(sim.advance(900), CHECKS)
    sim.bed_down(near, fire, 4)
    assert sim.felt_temperature(near) >= 120
    assert {(e.entity, e.kind) for e in of(sim.advance(900), CHECKS)} == {(near, "heat")}


def test_a_sleeper_too_many_gets_the_warmth_of_the_next_distance_with_room():
    sim = field()
    fire = sim.campfire(20, 20, "small")
    party = [person(sim) for _ in range(6)]
    for sleeper in party:
        sim.bed_down(sleeper, fire, 1)
    assert [sim.warmth_of(each) for each in party] == [80, 80, 60, 60, 60, 40]


def test_of_several_fires_the_warmest_counts():
    sim = field()
    sim.campfire(19, 20, "small")
    sim.campfire(23, 20, "large")
    assert sim.warmth_at(20, 20) == 40


@pytest.mark.parametrize("cells, added", [(7, 0), (8, 40)])
def test_a_blaze_of_eight_cells_warms_like_a_large_campfire(cells, added):
    sim = field()
    sim.set_temperature(0)
    walker = person(sim, 23, 20)
    sim.set_fuel("hardwood", ef.Window(20, 17, 1, cells))
    sim.advance(700)
    sim.ignite_area(ef.Window(20, 17, 1, cells))
    assert len(of(sim.advance(200), CHECKS)) == (added == 0)
    assert sim.warmth_of(walker) == added


def test_under_physical_damage_sitting_too_close_is_checked_only_every_three_turns():
    sim = field(rules="tactical")
    sim.campfire(20, 20)
    person(sim, 20, 20, FRAIL, hp=500)
    assert [(e.tick, e.kind) for e in of(sim.advance(900), ef.Damaged)] == [(900, "heat")]


def test_heat_and_cold_stay_in_sync_beside_a_blaze():
    def make():
        sim = field(None, 40, 9, rules={"temperature": {"every_ticks": 7}})
        sim.set_fuel("light_brush", ef.Window(0, 0, 25, 9))
        sim.set_temperature(-5)
        sim.ignite(0, 4)
        for x in range(25, 40, 2):
            person(sim, x, 4, hp=200)
        return sim

    events = assert_in_sync(make, 90, {50: lambda sim: sim.set_temperature(70)})
    assert {e.kind for e in of(events, CHECKS)} == {"heat", "cold"}
