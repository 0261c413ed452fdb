"""The tables of camps, temperature and crews as functions, for use with or without a simulation.

Each takes `rules`: a `Rules`, or anything that `load_rules` does. Without it, the default preset is used.
"""

import functools
import math
from bisect import bisect_left
from numbers import Real
from typing import Literal, get_args

from . import temperature
from .campfire import CampfireSize, Share, Side
from .errors import EmberfieldError, look_up, unknown
from .rulebook import Rules, RulesSource, load_rules
from .weather import Daylight

Source = RulesSource | None
_default = functools.cache(load_rules)


def _rules(rules: Source) -> Rules:
    return rules if isinstance(rules, Rules) else _default() if rules is None else load_rules(rules)


def _size(size: str, rules: Rules) -> CampfireSize:
    return look_up("campfire size", size, rules.campfire.sizes)


def _check(least: float = 0, **figures: object) -> None:
    for name, figure in figures.items():
        if isinstance(figure, bool) or not isinstance(figure, int | float | Real) or not least <= float(figure) <= 1e9:
            raise EmberfieldError(f"{name} must be a number from {least:g} to a billion, not {figure!r:.60}")


def _part(whole: int, share: Share) -> int:
    return whole * share[0] // share[1]


def _draught(side: Side, wind_mph: float, rules: Rules) -> int:
    """The steps of wind that cool one side of a fire and scorch the other."""
    if side not in get_args(Side):
        raise unknown("side", side, get_args(Side))
    draught = rules.campfire.draught
    return max(math.ceil((wind_mph - draught.over_mph) / draught.step_mph), 0)


def warmth(size: str, feet: float, *, wind_mph: float = 0, side: Side = "across", rules: Source = None) -> int:
    """The °F that a campfire adds. Where it burns, that is the figure at its safe distance."""
    _check(feet=feet, wind_mph=wind_mph)
    row = _size(size, rules := _rules(rules))
    steps = _draught(side, wind_mph, rules)
    column = bisect_left(rules.campfire.distances_feet, feet)
    if wind_mph > row.stands_mph or column == len(row.warmth):
        return 0
    cooling = steps * rules.campfire.draught.upwind_cooling if side == "upwind" else 0
    return max(int(row.warmth[max(column, row.safe_column)]) - cooling, 0)


def safe_distance_feet(size: str, *, wind_mph: float = 0, side: Side = "across", rules: Source = None) -> int:
    """Whoever is closer to a campfire than this is in its close heat."""
    _check(wind_mph=wind_mph)
    row = _size(size, rules := _rules(rules))
    steps = _draught(side, min(wind_mph, row.stands_mph), rules)
    distances = rules.campfire.distances_feet
    return distances[min(row.safe_column + steps * (side == "downwind"), len(distances) - 1)]


def sleepers(size: str, feet: float = 10, *, rules: Source = None) -> int:
    """How many can lie round a campfire at one distance."""
    _check(feet=feet)
    row = _size(size, rules := _rules(rules))
    column = bisect_left(rules.campfire.distances_feet, feet)
    fits = row.safe_column <= column < len(row.warmth)
    return _part(row.sleepers, rules.campfire.sleeper_shares[column]) if fits else 0


def light_feet(size: str, *, rules: Source = None) -> int:
    """How far a campfire lights."""
    return _size(size, _rules(rules)).light_feet


def glow_yards(size: str, daylight: Daylight = "night", *, rules: Source = None) -> int:
    """From how far a campfire's flames are seen."""
    row = _size(size, rules := _rules(rules))
    shares: dict[str, Share] = {name: share for name, share in rules.campfire.seen_shares.items()}  # noqa: C416
    return _part(row.seen_yards, look_up("daylight", daylight, shares))


def seen_by(
    size: str, yards: float, daylight: Daylight = "night", *, hidden: bool = False, rules: Source = None
) -> Literal["glow", "smoke"] | None:
    """What gives a campfire away at a distance, if anything. It is `hidden` by a steep hill, but not by forest."""
    _check(yards=yards)
    if yards <= glow_yards(size, daylight, rules=(rules := _rules(rules))) and not hidden:
        return "glow"
    return "smoke" if daylight != "night" and yards <= _size(size, rules).seen_yards else None


def spark_feet(size: str, wind_mph: float = 0, *, rules: Source = None) -> int:
    """How far a campfire's sparks fly."""
    _check(wind_mph=wind_mph)
    row = _size(size, rules := _rules(rules))
    return min(row.sparks_feet + round(wind_mph * rules.campfire.sparks.feet_per_mph), rules.campfire.sparks.most_feet)


def fuel_chance(terrain: str, season: str, climate: str = "temperate", *, rules: Source = None) -> int:
    """The percentage chance of finding firewood."""
    row = look_up("terrain", terrain, _rules(rules).campfire.terrains)
    return min(max(look_up("season", season, row.seasons) + look_up("climate", climate, row.climates), 0), 100)


def gathering_ticks(size: str, *, hours: float | None = None, people: int = 1, rules: Source = None) -> int:
    """The time to gather wood for so many hours of a fire; by default, a night's."""
    row = _size(size, rules := _rules(rules))
    hours = rules.campfire.gathered_hours if hours is None else hours
    _check(hours=hours)
    _check(1, people=people)
    return math.ceil(row.gathering_turns * rules.scale.turn_ticks * hours / (rules.campfire.gathered_hours * people))


def clearing_ticks(size: str, *, wind_mph: float = 0, people: int = 1, rules: Source = None) -> int:
    """The time to clear a campfire's site."""
    _check(wind_mph=wind_mph)
    _check(1, people=people)
    row = _size(size, rules := _rules(rules))
    site = rules.campfire.site
    turns = max(row.clearing_turns, site.windy_clearing_turns * (wind_mph > site.windy_over_mph))
    return math.ceil(turns * rules.scale.turn_ticks / people)


def lighting_dice(size: str, *, wind_mph: float = 0, wet: bool = False, rules: Source = None) -> tuple[str, int] | None:
    """The dice and the bonus for the rounds that one unskilled person with tools needs; None if only magic can."""
    _check(wind_mph=wind_mph)
    row = _size(size, rules := _rules(rules))
    lighting = rules.campfire.lighting
    if wind_mph > lighting.magic_over_mph:
        return None
    return lighting.hard_dice if wet or wind_mph > lighting.hard_over_mph else lighting.dice, row.lighting_bonus_rounds


def putting_out_ticks(
    size: str, *, people: int = 1, gallons: float = 0, cleared: bool = True, rules: Source = None
) -> int:
    """The time to put a campfire out."""
    _check(gallons=gallons)
    _check(1, people=people)
    row = _size(size, rules := _rules(rules))
    ticks = row.putting_out_rounds * rules.scale.round_ticks
    putting_out = rules.campfire.putting_out
    ticks = ticks if cleared else _part(ticks, putting_out.uncleared_share)
    return _part(ticks, putting_out.helped_share) if people > 1 or gallons >= row.water_gallons else ticks


def felt_fahrenheit(air: int, added: int, *, too_close: bool = False, rules: Source = None) -> int:
    """The temperature to check on. A fire's warmth offsets cold in full, but is heat only inside its safe distance."""
    _check(-1000, air=air)
    _check(added=added)
    rules = _rules(rules)
    if too_close:
        return max(air + added, rules.harm.close_heat.fahrenheit)
    return max(air, min([air + added, *(row.fahrenheit - 1 for row in rules.temperature.heat)]))


def temperature_risk(
    fahrenheit: int, *, light_clothing: bool = True, warm_clothing: bool = False, rules: Source = None
) -> temperature.TemperatureRisk | None:
    """The check that a temperature calls for, if any. Metal armour is not `light_clothing`."""
    _check(-1000, fahrenheit=fahrenheit)
    table = _rules(rules).temperature
    return temperature.temperature_risk(table, fahrenheit, light_clothing=light_clothing, warm_clothing=warm_clothing)


def daylight(hour: float, *, rules: Source = None) -> Daylight:
    """Whether an hour of the clock is "night", "twilight" or "day"."""
    _check(hour=hour)
    return _rules(rules).weather.daylight(hour % 24)


def crew_cells(
    people: int, spreading_ticks: float, burning_ticks: float, tool: str = "shovels", *, rules: Source = None
) -> float:
    """How many cells a crew puts out in one burning time."""
    _check(people=people)
    _check(1e-3, spreading_ticks=spreading_ticks, burning_ticks=burning_ticks)
    return look_up("tool", tool, _rules(rules).crews.tools).factor * people * people * spreading_ticks / burning_ticks


def crew_for(
    cells: float, spreading_ticks: float, burning_ticks: float, tool: str = "shovels", *, rules: Source = None
) -> int:
    """The fewest people who put out so many cells in one burning time."""
    _check(cells=cells)
    alone = crew_cells(1, spreading_ticks, burning_ticks, tool, rules=(rules := _rules(rules)))
    people = math.isqrt(int(cells / alone))
    return people + (crew_cells(people, spreading_ticks, burning_ticks, tool, rules=rules) < cells)
