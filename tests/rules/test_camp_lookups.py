import pytest

import emberfield as ef
from emberfield import rules

SIZES = ("small", "medium", "large")
COLUMNS = (1, 3, 5, 10, 20, 30, 40, 50, 60)
WARMTH = {
    "small": (80, 60, 40, 30, 20, 10, 0, 0, 0),
    "medium": (None, 80, 60, 40, 30, 20, 10, 0, 0),
    "large": (None, None, 80, 60, 40, 30, 20, 10, 0),
}
FINDING = {
    "desert": ((20, 20, 20, 20), (-20, -10, 0, -10, -20)),
    "forest": ((70, 100, 100, 100), (-100, -30, 0, 30, 30)),
    "hills": ((40, 70, 70, 60), (-30, -20, 0, 10, 20)),
    "mountains": ((20, 30, 40, 40), (-40, -30, 0, 20, 30)),
    "plains": ((50, 70, 80, 70), (-60, -40, 0, 20, 20)),
    "swamp": ((40, 30, 30, 40), (-40, -20, 0, 10, 20)),
}


@pytest.mark.parametrize(
    "size, gathering, bonus, stands, sleepers, seen, lights, sparks, putting_out, gallons, clearing",
    [
        ("small", 6, 0, 20, 6, 240, 80, 10, 5, 1, 1),
        ("medium", 12, 5, 30, 10, 360, 120, 20, 10, 2, 2),
        ("large", 18, 10, 40, 15, 540, 150, 30, 20, 4, 3),
    ],
)
def test_each_size_has_the_figures_of_its_row(
    size, gathering, bonus, stands, sleepers, seen, lights, sparks, putting_out, gallons, clearing
):
    assert rules.gathering_ticks(size) == gathering * 300
    assert rules.lighting_dice(size) == ("2d20", bonus)
    assert rules.warmth(size, 10, wind_mph=stands) > 0 == rules.warmth(size, 10, wind_mph=stands + 0.5)
    assert rules.sleepers(size) == sleepers
    assert [rules.glow_yards(size, light) for light in ("night", "twilight", "day")] == [seen, seen * 2 // 3, seen // 2]
    assert rules.light_feet(size) == lights
    assert rules.spark_feet(size) == sparks
    assert rules.putting_out_ticks(size) == rules.putting_out_ticks(size, gallons=gallons - 0.5) == putting_out * 30
    assert rules.putting_out_ticks(size, gallons=gallons) == putting_out * 15
    assert rules.clearing_ticks(size) == rules.clearing_ticks(size, wind_mph=15) == clearing * 300
    assert rules.clearing_ticks(size, wind_mph=16) == max(clearing, 2) * 300


@pytest.mark.parametrize("size", SIZES)
def test_warmth_follows_the_table_and_burns_inside_the_safe_distance(size):
    for feet, added in zip(COLUMNS, WARMTH[size], strict=True):
        assert (feet < rules.safe_distance_feet(size)) == (added is None)
        assert rules.warmth(size, feet) == (80 if added is None else added)


def test_between_columns_the_farther_is_read():
    assert [rules.warmth("small", feet) for feet in (2, 4, 6, 11, 31, 61)] == [60, 40, 30, 20, 0, 0]


def test_a_medium_fire_in_30_mph_gives_20_at_20_ft_upwind_and_is_safe_from_10_ft_downwind():
    assert rules.warmth("medium", 20, wind_mph=30, side="upwind") == 20
    assert rules.warmth("medium", 20, wind_mph=30, side="across") == 30
    assert rules.safe_distance_feet("medium", wind_mph=30, side="downwind") == 10
    assert rules.safe_distance_feet("medium", wind_mph=30, side="upwind") == 3


def test_each_10_mph_or_part_of_it_above_10_is_a_step():
    assert [rules.warmth("large", 10, wind_mph=mph, side="upwind") for mph in (10, 11, 20, 21)] == [60, 55, 55, 50]


def test_sleepers_double_with_each_10_ft_and_none_lie_where_it_burns():
    assert [rules.sleepers("small", feet) for feet in (30, 20, 10, 5, 3, 1)] == [24, 12, 6, 4, 3, 2]
    assert [rules.sleepers("medium", feet) for feet in (5, 3, 1)] == [6, 5, 0]
    assert [rules.sleepers("large", feet) for feet in (5, 3, 1)] == [10, 0, 0]


def test_wind_or_wet_fuel_makes_lighting_3d20_and_over_30_mph_only_magic_can():
    assert rules.lighting_dice("medium", wind_mph=15) == ("2d20", 5)
    assert rules.lighting_dice("medium", wind_mph=16) == rules.lighting_dice("medium", wet=True) == ("3d20", 5)
    assert rules.lighting_dice("medium", wind_mph=30) == ("3d20", 5)
    assert rules.lighting_dice("medium", wind_mph=31) is None


def test_sparks_gain_a_foot_for_each_mph_up_to_100():
    assert [rules.spark_feet("large", mph) for mph in (15, 70, 90)] == [45, 100, 100]


def test_putting_out_is_halved_only_once_and_doubled_on_uncleared_fuel():
    assert rules.putting_out_ticks("large", people=2) == rules.putting_out_ticks("large", people=5, gallons=9) == 300
    assert rules.putting_out_ticks("large", cleared=False) == 1200


def test_smoke_gives_a_fire_away_at_the_full_range_except_by_night():
    assert [rules.seen_by("small", yards, "day") for yards in (120, 121, 240, 241)] == ["glow", "smoke", "smoke", None]
    assert rules.seen_by("small", 10, "night", hidden=True) is None
    assert rules.seen_by("small", 10, "twilight", hidden=True) == "smoke"


@pytest.mark.parametrize("terrain", FINDING)
def test_the_chance_of_fuel_is_season_plus_climate_within_0_to_100(terrain):
    for season, base in zip(("winter", "spring", "summer", "autumn"), FINDING[terrain][0], strict=True):
        climates = ("arctic", "subarctic", "temperate", "subtropical", "tropical")
        for climate, change in zip(climates, FINDING[terrain][1], strict=True):
            assert rules.fuel_chance(terrain, season, climate) == min(max(base + change, 0), 100)


def test_warmth_offsets_cold_in_full_but_is_heat_only_inside_the_safe_distance():
    assert rules.felt_fahrenheit(-10, 30) == 20
    assert rules.temperature_risk(rules.felt_fahrenheit(50, 60)) is None
    assert rules.felt_fahrenheit(95, 20) == 95
    assert rules.felt_fahrenheit(40, 80, too_close=True) == 120
    assert rules.temperature_risk(rules.felt_fahrenheit(40, 80)) is None
    assert rules.temperature_risk(-10) == ("cold", 8, 5)


def test_twenty_people_at_st_4_and_bt_120_put_out_40_cells_or_240_with_buckets():
    assert (rules.crew_cells(20, 4, 120), rules.crew_cells(20, 4, 120, "buckets")) == (40, 240)
    assert (rules.crew_for(40, 4, 120), rules.crew_for(41, 4, 120), rules.crew_for(0, 4, 120)) == (20, 21, 0)


def test_a_game_can_change_a_figure():
    assert rules.light_feet("small", rules={"campfire": {"sizes": {"small": {"light_feet": 30}}}}) == 30


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: rules.warmth("smal", 3), "unknown campfire size 'smal'; did you mean 'small'"),
        (lambda: rules.warmth("small", -1), "feet must be a number"),
        (lambda: rules.warmth("small", float("nan")), "feet must be a number"),
        (lambda: rules.warmth("small", 3, side="lee"), "unknown side"),
        (lambda: rules.fuel_chance("moon", "winter"), "unknown terrain"),
        (lambda: rules.fuel_chance("hills", "fall"), "unknown season"),
        (lambda: rules.fuel_chance("hills", "winter", "polar"), "unknown climate"),
        (lambda: rules.gathering_ticks("small", people=0), "people must be"),
        (lambda: ef.load_rules({"campfire": {"sizes": {"small": {"warmth": [1]}}}}), "needs 9 entries"),
        (lambda: ef.load_rules({"campfire": {"sizes": {"large": {"sinks_to": "tiny"}}}}), "no size 'tiny'"),
    ],
)
def test_bad_input_is_a_clear_error(call, message):
    with pytest.raises(ef.EmberfieldError, match=message):
        call()
