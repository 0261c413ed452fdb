from itertools import pairwise

import pytest
from camps import TURN, field, of, person, ticks_of
from msgspec.structs import replace
from sync import assert_in_sync

import emberfield as ef

SURE_SPARKS = {"campfire": {"sparks": {"catch_one_in": 1}}}


def test_each_missed_interval_drops_a_size_down_to_embers():
    sim = field()
    fire = sim.campfire(20, 20, "large")
    person(sim)
    sank = of(sim.advance(19 * TURN), ef.CampfireSank)
    assert [(e.tick // TURN, e.size) for e in sank] == [(9, "medium"), (15, "small"), (18, "embers")]
    assert sim.has(fire, ef.Fire) and sim.warmth_at(21, 20) == 0 and not sim.can_cook(fire)
    assert sim.refuel(fire) and sim.get(fire, ef.Campfire).size == "large" and sim.can_cook(fire)


def test_a_keeper_feeds_a_fire_for_as_long_as_the_wood_lasts():
    sim = field()
    fire = sim.campfire(20, 20, "small", wood_hours=1)
    person(sim, 22, 20, ef.Keeper())
    events = sim.run_until_idle()
    assert ticks_of(events, ef.CampfireFed) == [900, 1800] and ticks_of(events, ef.CampfireSank) == [2700]
    assert sim.get(fire, ef.Fuel).ticks == 0


def test_a_sleeping_keeper_lets_it_sink_and_builds_it_up_on_waking():
    sim = field()
    fire = sim.campfire(20, 20, "small", wood_hours=8)
    keeper = person(sim, 22, 20, ef.Keeper(), ef.Activity("asleep"))
    sim.advance(1000)
    assert sim.get(fire, ef.Campfire).state == "embers"
    sim.set(keeper, ef.Activity())
    assert of(sim.step(), ef.CampfireFed) == [ef.CampfireFed(1001, fire, "small", keeper)]


@pytest.mark.parametrize("x, level, escapes", [(25, "normal", False), (26, "normal", True), (22, "asleep", True)])
def test_a_fire_with_nobody_awake_within_30_ft_is_a_torch_on_its_fuel_after_a_turn(x, level, escapes):
    sim = field()
    sim.set_fuel("grass", (20, 20))
    camper = person(sim, x, 20, ef.Activity(level))
    sim.campfire(20, 20, by=camper)
    events = sim.advance(TURN + 3)
    assert ticks_of(events, ef.CampfireEscaped) == [TURN] * escapes
    assert sim.cell(20, 20).by == (camper if escapes else None)


def test_a_fire_flares_2d4_turns_after_everyone_is_over_100_ft_away_and_then_burns_out():
    waits = set()
    for seed in range(40):
        sim = field(seed=seed)
        fire, camper = sim.campfire(20, 20, "small"), person(sim, 36, 20)
        assert not of(sim.advance(10 * TURN), ef.CampfireFlared)
        sim.move(camper, 37, 20)
        (flared,) = ticks_of(sim.run_until_idle(), ef.CampfireFlared)
        waits.add(flared / TURN - 10)
        assert sim.idle and sim.get(fire, ef.Campfire).state == "out"
    assert {3, 4, 5, 6, 7} <= waits <= set(range(2, 9))


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_sparks_fly_downwind_every_1d3_turns_and_catch_one_time_in_six(grid):
    sim = field(grid=grid)
    sim.set_fuel("grass", (25, 20))
    sim.set_moisture("wet")
    sim.set_wind(10, towards=90)
    sim.campfire(20, 20, "medium", wood_hours=200)
    person(sim, 18, 20, ef.Keeper())
    sparks = of(sim.advance(1200 * TURN), ef.SparkFlew)
    assert {(spark.x, spark.y) for spark in sparks} == {(25, 20)}
    assert {b.tick - a.tick for a, b in pairwise(sparks)} == {TURN, 2 * TURN, 3 * TURN}
    assert 0.12 < sum(spark.flame is not None for spark in sparks) / len(sparks) < 0.22


def test_in_more_wind_than_it_stands_a_fire_gives_no_warmth_and_sparks_every_turn_unless_sheltered():
    sim = field()
    sim.set_wind(21, towards=90)
    blown, sheltered = sim.campfire(5, 5, "small"), sim.campfire(5, 30, "small", sheltered=True)
    assert (sim.warmth_at(5, 6), sim.warmth_at(5, 31)) == (0, 30)
    assert (sim.can_cook(blown), sim.can_cook(sheltered)) == (False, True)
    assert [e.tick for e in of(sim.advance(2 * TURN), ef.SparkFlew) if e.entity == blown] == [TURN, 2 * TURN]


def test_a_wall_stops_sparks_warmth_and_light():
    sim = field("grass", rules=SURE_SPARKS)
    sim.set_fuel("wall", ef.Window(22, 0, 1, 41))
    sim.set_wind(10, towards=90)
    fire = sim.campfire(20, 20)
    person(sim, 18, 20)
    assert (sim.warmth_at(23, 20), sim.campfire_lights(fire, 23, 20)) == (0, False)
    assert (sim.warmth_at(17, 20), sim.campfire_lights(fire, 0, 20)) == (30, True)
    assert not of(sim.advance(6 * TURN), ef.SparkFlew)


def sparking(rules=SURE_SPARKS, *watch):
    sim = field("grass", rules=rules)
    sim.set_wind(10, towards=90)
    sim.campfire(20, 20)
    return sim, person(sim, 18, 20, *watch)


@pytest.mark.parametrize("base, torch_ticks", [("tabletop", 3), ("wilderness", 0)])
def test_a_tiny_flame_lights_its_cell_after_a_turn(base, torch_ticks):
    sim, _ = sparking(SURE_SPARKS | {"base": base})
    events = sim.advance(5 * TURN)
    assert ticks_of(events, ef.GroundChanged)[0] == ticks_of(events, ef.SparkFlew)[0] + TURN + torch_ticks


@pytest.mark.parametrize("base", ["tabletop", "wilderness", "battlesystem"])
def test_a_sentry_walks_over_stamps_out_a_tiny_flame_and_walks_back(base):
    sim, sentry = sparking(SURE_SPARKS | {"base": base}, ef.Sentry())
    events = sim.advance(5 * TURN + 100)
    assert {(e.how, e.by) for e in of(events, ef.TinyFlameOut)} == {("stamped", sentry)}
    assert of(events, ef.Moved) and not of(events, ef.GroundChanged) and not of(events, ef.Damaged)
    assert sim.get(sentry, ef.Position) == ef.Position(18, 20)


def test_a_sleeping_sentry_does_nothing():
    sim, _ = sparking(SURE_SPARKS, ef.Sentry(), ef.Activity("asleep"))
    sim.set_fuel("bare", (20, 20))
    events = sim.advance(5 * TURN)
    assert of(events, ef.GroundChanged) and not of(events, ef.TinyFlameOut)


def test_dousing_puts_out_campfires_and_tiny_flames():
    sim, _ = sparking()
    while not sim.entities(ef.TinyFlame):
        sim.advance(TURN)
    sim.douse()
    events = sim.run_until_idle()
    assert [e.how for e in of(events, ef.CampfireOut) + of(events, ef.TinyFlameOut)] == ["doused", "doused"]
    assert sim.idle and not sim.entities(ef.Fire)


def test_a_torch_lights_a_laid_fire():
    sim = field()
    fire = sim.lay_campfire(20, 20)
    assert sim.idle and not sim.refuel(fire)
    sim.ignite(20, 20)
    assert sim.can_cook(fire)


def test_a_fire_is_seen_by_its_glow_at_night_and_by_its_smoke_by_day():
    sim = field(width=130, height=3)
    fire = sim.campfire(0, 1, "small")
    assert [sim.campfire_seen(fire, x, 1) for x in (60, 61, 120, 121)] == ["glow", "smoke", "smoke", None]
    sim.set_time(23)
    assert [sim.campfire_seen(fire, x, 1) for x in (120, 121)] == ["glow", None]
    assert sim.campfire_seen(fire, 10, 1, behind_hill=True) is None


def test_bad_campfires_are_refused_and_change_nothing():
    sim = field()
    sim.set_fuel("wall", (3, 3))
    sim.set_fuel("water", (4, 4))
    fire, camper = sim.campfire(4, 3), person(sim)
    before = sim.digest()
    for call, message in [
        (lambda: sim.campfire(3, 3), "cannot be in a wall"),
        (lambda: sim.campfire(4, 4), "cannot be in water"),
        (lambda: sim.campfire(4, 3), "already a campfire"),
        (lambda: sim.campfire(9, 9, "huge"), "unknown campfire size"),
        (lambda: sim.set(fire, ef.Flammable()), "cannot be Flammable"),
        (lambda: sim.set(fire, ef.Position(3, 3)), "cannot be in a wall"),
        (lambda: sim.unset(fire, ef.Fuel), "needs its Position and its Fuel"),
        (lambda: sim.refuel(camper), "has no Campfire"),
        (lambda: sim.bed_down(camper, fire, 6, 270), "wall"),
        (lambda: sim.bed_down(camper, fire, 1000), "off the map"),
    ]:
        with pytest.raises(ef.EmberfieldError, match=message):
            call()
    assert sim.digest() == before


@pytest.mark.parametrize("lost", ["Fire", "Fuel", "Position", "Campfire", "Air", "Clock"])
def test_a_save_that_lacks_part_of_a_camp_is_refused(lost):
    sim = field()
    sim.campfire(20, 20)
    sim.step()
    state = sim._capture()
    entities = [(entity, [each for each in parts if type(each).__name__ != lost]) for entity, parts in state.entities]
    with pytest.raises(ef.EmberfieldError):
        ef.Simulation._from_state(replace(state, entities=entities))


QUICK = SURE_SPARKS | {"scale": {"turn_ticks": 8, "round_ticks": 1}, "temperature": {"every_ticks": 24}}


@pytest.mark.parametrize("grid", ["square8", "hex"])
def test_a_camp_stays_in_sync_from_gathering_to_wildfire(grid):
    def make():
        sim = field("grass", 30, 14, grid=grid, seed=3, rules=QUICK)
        sim.set_temperature(0)
        sim.set_wind(12, towards=90)
        sim.lay_campfire(5, 7, "small")
        person(sim, 4, 7, ef.Keeper(), ef.Sentry(), hp=200)
        person(sim, 3, 7, hp=200)
        sim.gather_fuel(3, [4, 5], hours=4)
        return sim

    script = {
        25: lambda sim: sim.light_campfire(3, 4, skilled=True),
        50: lambda sim: sim.bed_down(5, 3, 0),
        100: lambda sim: (sim.remove(4), sim.remove(5), sim.douse(ef.Window(6, 0, 24, 14))),
    }
    kinds = {type(event) for event in assert_in_sync(make, 200, script)}
    assert {ef.CampfireLit, ef.CampfireFed, ef.TinyFlameOut, ef.CampfireEscaped, ef.CampfireFlared, ef.Damaged} <= kinds


def test_embers_that_nobody_feeds_die_after_twelve_hours():
    sim = ef.Simulation(9, 9)
    fire = sim.campfire(4, 4, "small")
    sim.spawn(ef.Position(6, 4), ef.Health(10, 10))  # so that it is not left, and does not flare up
    (out,) = [event for event in sim.run_until_idle(30_000) if isinstance(event, ef.CampfireOut)]
    assert (out.tick, out.how) == (3 * 300 + 12 * 1800, "burnt out")
    assert not sim.is_burning(fire)


@pytest.mark.parametrize("oil_first", [False, True])
@pytest.mark.parametrize(("size", "catches"), [("medium", False), ("large", True)])
def test_oil_beside_a_fire_that_fills_its_cell_catches_whichever_came_first(size, catches, oil_first):
    sim = ef.Simulation(9, 9)
    cook = sim.spawn()
    steps = [lambda: sim.spill("oil", [(5, 4), (0, 0)]), lambda: sim.campfire(4, 4, size, by=cook)]
    for step in steps if oil_first else steps[::-1]:
        step()
    sim.step()
    assert (sim.cell(5, 4).by, sim.cells_alight) == ((cook, 1) if catches else (None, 0))


@pytest.mark.parametrize("ground", ["lava", "chasm", "water"])
def test_nobody_chooses_to_bed_down_in_water_lava_or_a_chasm(ground):
    sim = ef.Simulation(7, 3)
    sim.set_fuel(ground, (4, 1))
    sleeper = sim.spawn(ef.Position(6, 1), ef.Health(30, 30))
    sim.bed_down(sleeper, sim.campfire(2, 1, "small"))
    place = sim.get(sleeper, ef.Position)
    assert sim.cell(place.x, place.y).fuel == "bare"
