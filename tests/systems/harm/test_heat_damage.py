"""Sections 4 and 5 of the rules: contact, engulfing, close heat and physical damage."""

import pytest
from trials import CLOAK, assert_odds, crowd, hearth, of, run_through

import emberfield as ef


def timeline(events):
    return [(event.tick, event.kind) for event in of(events, ef.Damaged)]


def test_brief_contact_does_1d8_even_in_mid_run():
    sim = hearth()
    run_through(sim, 800)
    hits = of(sim.step(), ef.Damaged, kind="contact")
    assert len(hits) == 800
    for face in range(1, 9):
        assert_odds(sum(hit.amount == face for hit in hits), 800, 1 / 8)
    assert all(hit.rolls[0].dice == "1d8" and hit.rolls[0].total == hit.amount for hit in hits)


def test_contact_happens_once_for_an_unbroken_stay_and_again_each_round_in_low_flames():
    sim = hearth()
    crowd(sim, 1)
    assert timeline(sim.advance(70)) == [(1, "contact"), (31, "contact"), (61, "contact")]


@pytest.mark.parametrize(("flames", "contacts"), [([3, 4], 1), ([4, 6], 3)])
def test_each_separate_flame_on_a_path_is_a_contact(flames, contacts):
    sim = hearth()
    sim.spill("oil", [(x, 4) for x in flames])
    sim.ignite_area([(x, 4) for x in flames])
    run_through(sim, 1)
    assert len(of(sim.step(), ef.Damaged)) == contacts


def test_a_given_path_is_followed_and_placing_is_not_traced():
    sim = hearth()
    walker, placed = crowd(sim, 2, at=(1, 4))
    sim.move(walker, 3, 4, path=[(2, 3), (3, 4)])
    sim.set(placed, ef.Position(3, 4))
    assert not of(sim.step(), ef.Damaged)


def test_more_than_a_segment_in_tall_flames_engulfs_and_then_again_each_round():
    sim = hearth("forest")
    crowd(sim, 1)
    assert timeline(sim.advance(40)) == [(1, "contact"), (4, "engulfed"), (34, "engulfed")]


def test_lying_in_any_flame_does_1d6_plus_9_halved_upwards_by_a_constitution_check_at_plus_4():
    sim = hearth()
    crowd(sim, 1000, ef.Posture("prone"), ef.Abilities(constitution=12))
    hits = of(sim.step(), ef.Damaged)
    assert {hit.kind for hit in hits} == {"engulfed"}
    halved = [hit.amount for hit in hits if hit.rolls[1].passed]
    assert_odds(len(halved), 1000, 8 / 20)
    assert set(halved) == {5, 6, 7, 8}
    assert {hit.amount for hit in hits if not hit.rolls[1].passed} == set(range(10, 16))


def test_engulfing_worth_a_third_of_full_health_knocks_out_ends_the_checks_and_heals():
    sim = hearth()
    (victim,) = crowd(sim, 1, ef.Posture("prone"), hp=90)
    events = sim.advance(151)
    (knocked_out,), hits = of(events, ef.KnockedOut), of(events, ef.Damaged)
    until = [hit.amount for hit in hits if hit.tick <= knocked_out.tick]
    assert sum(until[:-1]) < 30 <= sum(until)
    assert {len(hit.rolls) for hit in hits[len(until) :]} == {1}
    sim.set(victim, ef.Health(90, 90))
    assert of(sim.step(), ef.CameRound, entity=victim)


def test_the_dead_stay_until_removed_and_suffer_no_more():
    sim = hearth()
    arsonist = sim.spawn()
    sim.spill("oil", (9, 1))
    sim.ignite(9, 1, by=arsonist)
    (victim,) = crowd(sim, 1, CLOAK, at=(9, 1), hp=1)
    events = sim.advance(100)
    assert of(events, ef.Died) == [ef.Died(1, victim, "contact", arsonist)]
    assert len(of(events, ef.Damaged)) == 1
    assert sim.get(victim, ef.Health).hp == 0
    assert sim.has(victim, ef.Dead)


def test_resistance_lessens_damage_and_no_event_reports_zero():
    sim = hearth()
    run_through(sim, 200, ef.Resistance(50))
    events = sim.step()
    assert {hit.amount for hit in of(events, ef.Damaged)} == {1, 2, 3, 4}
    assert {event.rolls[0].total for event in of(events, ef.Unharmed)} == {1}


@pytest.mark.parametrize(
    ("trait", "fuel", "hurt"),
    [(ef.Resistance(100), "forest", False), (ef.Flying(), "grass", False), (ef.Flying(), "forest", True)],
)
def test_the_immune_ignore_flames_and_fliers_ignore_low_ones(trait, fuel, hurt):
    sim = hearth(fuel)
    crowd(sim, 20, trait, CLOAK)
    events = sim.advance(40)
    assert bool(of(events, ef.Damaged)) == bool(of(events, ef.GearIgnited)) == hurt


def blaze(cells, **options):
    sim = hearth("forest", width=60, **options)
    sim.set_fuel("forest", ef.Window(2, 4, cells, 1))
    sim.ignite_area(ef.Window(2, 4, cells, 1))
    return sim


@pytest.mark.parametrize(("cells", "y", "ticks"), [(8, 3, [16, 46]), (7, 3, []), (8, 2, [])])
def test_next_to_a_blaze_of_8_there_are_five_segments_to_get_away_and_then_a_check_each_round(cells, y, ticks):
    sim = blaze(cells)
    crowd(sim, 1, at=(4, y))
    assert [event.tick for event in of(sim.advance(60), (ef.Damaged, ef.Unharmed), kind="heat")] == ticks


@pytest.mark.parametrize(
    ("dress", "modifier", "most"), [(ef.Clothing(), 1, 4), (ef.Clothing("warm"), 6, 6), (ef.Armour(metal=True), 6, 6)]
)
def test_close_heat_is_checked_as_120_degrees(dress, modifier, most):
    sim = blaze(8)
    crowd(sim, 600, dress, at=(4, 3))
    hits = of(sim.advance(16), ef.Damaged)
    assert_odds(len(hits), 600, (10 + modifier) / 20)
    assert {hit.amount for hit in hits} == set(range(1, most + 1))


def test_an_exposure_is_charged_under_its_worst_rule_only():
    sim = blaze(8)
    crowd(sim, 30)
    assert {hit.kind for hit in of(sim.advance(60), ef.Damaged)} == {"contact", "engulfed"}


@pytest.mark.parametrize(
    ("fuel", "stance", "amount"), [("grass", "standing", 20), ("grass", "prone", 60), ("forest", "standing", 60)]
)
def test_tactical_flames_do_20_to_the_legs_and_60_to_the_body_each_tick(fuel, stance, amount):
    sim = hearth(fuel, base="tactical")
    crowd(sim, 1, ef.Posture(stance))
    assert [hit.amount for hit in of(sim.advance(5), ef.Damaged)] == [amount] * 5


@pytest.mark.parametrize(("cells", "y", "amounts"), [(38, 2, [10] * 20), (37, 3, []), (38, 1, [])])
def test_tactical_heat_does_10_within_two_cells_of_a_blaze_of_38(cells, y, amounts):
    sim = blaze(cells, base="tactical")
    crowd(sim, 1, at=(9, y))
    assert [hit.amount for hit in of(sim.advance(20), ef.Damaged)] == amounts


def test_a_wall_stops_heat():
    sim = blaze(38, base="tactical")
    sim.set_fuel("wall", ef.Window(0, 3, 60, 1))
    crowd(sim, 1, at=(9, 2))
    assert not of(sim.advance(20), ef.Damaged)


@pytest.mark.parametrize(("away", "amount"), [(100, 20), (300, 10)])
def test_tactical_armour_halves_the_first_three_ticks_and_cools_in_a_turn(away, amount):
    sim = hearth("grass", base="tactical")
    (knight,) = crowd(sim, 1, ef.Armour())
    assert [hit.amount for hit in of(sim.advance(5), ef.Damaged)] == [10, 10, 10, 20, 20]
    sim.move(knight, 9, 4)
    sim.advance(away)
    sim.move(knight, 2, 4)
    assert [hit.amount for hit in of(sim.step(), ef.Damaged)] == [amount]


def test_tactical_counts_other_harm_at_ten_a_hit_point():
    sim = hearth("grass", base="tactical")
    run_through(sim, 100, CLOAK, ef.Abilities(wisdom=0))
    assert {hit.amount for hit in of(sim.step(), ef.Damaged, kind="gear")} == {10, 20, 30}


HERO = ef.Gear((ef.Item("cloak", "cloth"), ef.Item("tunic", "cloth"), ef.Item("boots", "leather")))


def test_roguelike_flame_hurts_on_every_tick_spent_in_it():
    sim = hearth(base="roguelike")
    crowd(sim, 1)
    assert [hit.tick for hit in of(sim.advance(10), ef.Damaged)] == list(range(1, 11))


def test_roguelike_hero_who_crosses_one_burning_cell_survives_99_times_in_100():
    sim = hearth(base="roguelike")
    heroes = crowd(sim, 1000, HERO, at=(1, 4), hp=30)
    events = []
    for x in (2, 3):
        for hero in heroes:
            sim.move(hero, x, 4)
        events += sim.step()
    events += sim.advance(40)
    assert len(of(events, ef.Panicked)) > 300
    assert len(of(events, ef.Died)) <= 10


@pytest.mark.parametrize("fuel", ["grass", "forest"])
def test_roguelike_hero_who_stays_in_a_fire_is_dead_in_5_to_15_ticks_and_is_never_knocked_out(fuel):
    sim = hearth(fuel, base="roguelike")
    crowd(sim, 400, HERO, hp=30)
    events = sim.advance(15)
    assert len(of(events, ef.Died)) == 400
    assert of(events, ef.Died)[0].tick >= 5
    assert not of(events, ef.KnockedOut)


@pytest.mark.parametrize(("size", "hurt"), [("large", ["contact"]), ("medium", [])])
def test_walking_through_a_campfire_that_fills_its_cell_is_contact(size, hurt):
    sim = ef.Simulation(12, 9)
    sim.campfire(2, 4, size)
    run_through(sim, 1)
    sim.update_creatures([(crowd(sim, 1, at=(1, 4))[0], 2, 4, 1000, 1000, None)])
    assert [hit.kind for hit in of(sim.step(), ef.Damaged)] == 2 * hurt


def test_close_heat_that_hurts_wakes_a_sleeper():
    sim = ef.Simulation(12, 9)
    (sleeper,) = crowd(sim, 1, ef.Abilities(constitution=0))
    sim.bed_down(sleeper, sim.campfire(6, 4, "large"), 4)
    assert of(sim.advance(16), ef.Damaged, kind="heat")
    assert sim.get(sleeper, ef.Activity).level == "normal"


def test_the_felt_temperature_beside_a_blaze_is_that_of_close_heat():
    sim = ef.Simulation(12, 9)
    sim.spill("oil", ef.Window(2, 0, 1, 8))
    sim.ignite_area(ef.Window(2, 0, 1, 8))
    near, far = (crowd(sim, 1, at=(x, 4))[0] for x in (3, 4))
    sim.step()
    assert sim.felt_temperature(near) == 120 > sim.felt_temperature(far)


@pytest.mark.parametrize("steps", [1, 2])
def test_the_reach_of_tactical_heat_is_a_rule(steps):
    sim = ef.Simulation(6, 38, rules={"base": "tactical", "harm": {"physical": {"near_steps": steps}}})
    sim.spill("oil", ef.Window(0, 0, 1, 38))
    sim.ignite_area(ef.Window(0, 0, 1, 38))
    row = [crowd(sim, 1, at=(x, 4))[0] for x in (1, 2, 3)]
    assert [hit.entity for hit in of(sim.step(), ef.Damaged)] == row[:steps]


@pytest.mark.parametrize(("size", "safe_feet"), [("medium", 3), ("large", 5)])
def test_close_heat_ends_exactly_at_the_safe_distance(size, safe_feet):
    sim = ef.Simulation(12, 9)
    fire = sim.campfire(6, 4, size)
    inside, outside = crowd(sim, 2)
    sim.stand_by(inside, fire, safe_feet - 1)
    sim.stand_by(outside, fire, safe_feet)
    sim.step()
    assert sim.has(inside, ef.TooClose) and not sim.has(outside, ef.TooClose)
    assert sim.felt_temperature(outside) < 120 <= sim.felt_temperature(inside)
