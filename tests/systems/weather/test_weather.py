import pytest
from camps import field, of, ticks_of
from sync import assert_in_sync

import emberfield as ef


def test_the_air_is_50_and_calm_until_set():
    assert field().weather == (50, 12, "day", ef.Wind(), "none", "dry")


def test_the_clock_runs_with_the_ticks_unless_stopped():
    sim = field()
    sim.advance(77)
    sim.set_time(17.5)
    seen = []
    for _ in range(3):
        seen.append(sim.weather[1:3])
        sim.advance(1800)
    assert seen == [(17.5, "day"), (18.5, "twilight"), (19.5, "night")]
    sim.set_time(24, running=False)
    sim.advance(5000)
    assert sim.weather.hour == 0 and sim.idle


def test_rain_turns_open_fuel_damp_then_wet_and_it_dries_afterwards():
    sim = field("grass")
    sim.set_roof(True, (1, 1))
    sim.set_rain("heavy", ticks=400)
    events = sim.advance(400)
    assert (sim.cell(0, 0).moisture, sim.cell(1, 1).moisture, sim.weather.rain) == ("wet", "dry", "none")
    changes = [(e.tick, e.moisture) for e in of(events + sim.run_until_idle(), ef.MoistureChanged)]
    assert changes == [(150, "damp"), (300, "wet"), (4000, "damp"), (7600, "dry")] and sim.idle


def test_setting_the_same_rain_again_loses_no_time_and_another_runs_at_its_own_rate():
    sim = field()
    for _ in range(3):
        sim.set_rain("light")
        sim.advance(150)
    sim.set_rain("heavy")
    assert ticks_of(sim.advance(100), ef.MoistureChanged) == [450 + 75]


def test_rain_shortens_what_burns_in_the_open_only():
    sim = field()
    sim.set_fuel("heavy_brush", [(1, 1), (5, 5)])
    sim.set_roof(True, [(5, 5), (30, 30)])
    sim.ignite_area([(1, 1), (5, 5)])
    open_fire, _ = sim.campfire(20, 20, "small"), sim.campfire(30, 30, "small")
    sim.spawn(ef.Position(25, 25), ef.Health(9, 9))
    sim.advance(30)
    sim.set_rain("heavy")
    events = sim.advance(1000)
    assert [e.tick for e in of(events, ef.GroundChanged) if len(e.went_out)] == [30 + 100 // 2, 130]
    assert ticks_of(events, ef.CampfireSank) == [30 + 870 // 2, 900]
    assert [(e.entity, e.how) for e in of(events, ef.CampfireOut)] == [(open_fire, "rain")]


def test_a_downpour_stops_a_grass_fire():
    sim = field("grass", 200, 5)
    sim.ignite(0, 2)
    sim.set_rain("downpour")
    sim.run_until_idle()
    assert sim.burnt[5, 2] and not sim.burnt[40:].any()


def gusty(seed):
    sim = field(seed=seed)
    sim.set_wind(10, towards=350)
    sim.set_gusts(4, degrees=20)
    return sim, of(sim.advance(6000), ef.WindShifted)


def test_gusts_are_seeded_and_stay_about_the_prevailing_wind():
    sim, gusts = gusty(1)
    assert gusts == gusty(1)[1] != gusty(2)[1]
    assert {gust.mph for gust in gusts} == set(range(6, 15))
    assert all(gust.towards >= 330 or gust.towards <= 10 for gust in gusts)
    sim.set_wind(30)
    assert {gust.mph for gust in of(sim.advance(6000), ef.WindShifted)} == set(range(26, 35))
    sim.set_gusts(0)
    assert sim.wind == ef.Wind(30, 350) and sim.idle


def test_an_unknown_rain_is_a_clear_error():
    with pytest.raises(ef.EmberfieldError, match="did you mean 'heavy'"):
        field().set_rain("hevy")


@pytest.mark.parametrize("grid", ["square8", "hex"])
def test_a_fire_in_rain_and_gusts_stays_in_sync(grid):
    def make():
        weather = {"drying_ticks": 15, "rains": {"heavy": {"soaking_ticks": 12}}}
        sim = field("heavy_brush", 24, 16, grid=grid, rules={"weather": weather})
        sim.set_roof(True, ef.Window(0, 0, 8, 8))
        sim.set_wind(8, 90)
        sim.set_gusts(8, 60, every_ticks=7)
        sim.ignite(9, 8)
        return sim

    script = {20: lambda sim: sim.set_rain("light"), 25: lambda sim: (sim.set_rain("heavy", 35), sim.ignite(22, 14))}
    assert len(of(assert_in_sync(make, 130, script), ef.MoistureChanged)) == 4


def test_short_breaks_in_the_rain_lose_next_to_nothing():
    sim = field("grass")
    events = []
    for _ in range(3):
        sim.set_rain("heavy", 140)
        events += sim.advance(141)
    damp, wet = ticks_of(events, ef.MoistureChanged)
    assert 150 < damp <= 152 and 300 < wet <= 304  # each break costs its tick, and at most one more


def test_a_moment_of_rain_does_not_start_the_drying_again():
    sim = field("grass")
    sim.set_rain("downpour", 60)
    sim.advance(3560)
    sim.set_rain("light", 1)
    assert ticks_of(sim.run_until_idle(), ef.MoistureChanged) == [3665, 7265]  # a tick of rain leaves 4 of drying


def test_what_a_short_shower_left_dries_too():
    sim = field("grass")
    sim.set_rain("heavy", 140)
    sim.advance(4000)
    sim.set_rain("heavy")
    assert ticks_of(sim.advance(200), ef.MoistureChanged) == [4150]


def test_showers_stay_in_sync():
    def make():
        return field("grass", 5, 5, rules={"weather": {"drying_ticks": 30, "rains": {"heavy": {"soaking_ticks": 9}}}})

    script = {tick: lambda sim: sim.set_rain("heavy", 7) for tick in (0, 9, 18, 30, 50, 95)}
    assert of(assert_in_sync(make, 170, script), ef.MoistureChanged)


@pytest.mark.parametrize("stronger", [0, 3])
def test_a_wind_that_is_set_to_the_latest_gusts_bearing_prevails(stronger):
    sim, _ = gusty(1)
    wind = ef.Wind(sim.wind.mph + stronger, sim.wind.towards)
    assert wind.towards != 350
    sim.set_wind(wind.mph, wind.towards)
    sim.advance(100)
    sim.set_gusts(0)
    assert sim.wind == wind
