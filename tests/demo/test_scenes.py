"""Each built-in scene shows its point within ten seconds of being opened."""

import pytest

import emberfield as ef
from emberfield.demo.files import open_playthrough


class Seen:
    def __init__(self, name):
        playthrough = open_playthrough(name)
        self.events = [event for _ in range(100) for event in playthrough.run_for(0.1)]
        self.sim = playthrough.sim
        self.reached = self.sim.burning | self.sim.burnt

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def who(self, kind, /, **fields):
        events = [each for each in self.of(kind) if all(getattr(each, key) == fields[key] for key in fields)]
        return {self.sim.get(event.entity, ef.Name).text for event in events if event.entity}

    def burnt(self, fuel):
        return int((self.reached & (self.sim.fuel == self.sim.fuel_names.index(fuel))).sum())


POINTS = {
    "campfire": lambda seen: seen.of(ef.CampfireEscaped) and seen.burnt("grass") > 50,
    "crews": lambda seen: (
        seen.who(ef.CellsPutOut) == {"large crew", "small crew"}
        and not seen.reached[22:, :10].any()
        and seen.reached[33:38, 14:18].any()
    ),
    "dungeon": lambda seen: (
        seen.of(ef.GasIgnited) and seen.who(ef.Fell) == {"goblin sentry"} and "bookcase" in seen.who(ef.ObjectIgnited)
    ),
    "night_raid": lambda seen: (
        seen.of(ef.GasIgnited)
        and "keg" in seen.who(ef.Exploded)
        and seen.of(ef.RoofFell)
        and seen.who(ef.Moved) >= {"villager", "farmer", "deer"}
    ),
    "firebreak": lambda seen: seen.reached[34, 18] and not seen.reached[42:].any(),
    "forest": lambda seen: seen.burnt("forest") > 50,
    "grassfire": lambda seen: seen.sim.wind.towards == 45 and seen.reached[40:].any(),
    "island": lambda seen: seen.reached.sum() > 37,
    "oil_trail": lambda seen: "crate" in seen.who(ef.ObjectIgnited),
    "powder_store": lambda seen: len(seen.of(ef.Exploded)) > 10,
    "stampede": lambda seen: seen.who(ef.Died) == {"lame calf"},
    "tavern": lambda seen: "sleeper" in seen.who(ef.Died, kind="smoke"),
    "thunderstorm": lambda seen: (
        seen.who(ef.Damaged, kind="lightning") == {"knight", "boaster"} and seen.burnt("heavy_brush")
    ),
    "village": lambda seen: seen.of(ef.Exploded) and "daydreamer" in seen.who(ef.GearIgnited),
    "winter_night": lambda seen: seen.who(ef.Died) == {"cold sleeper"} and seen.sim.weather.daylight != "night",
}


@pytest.mark.parametrize("name", ef.scenarios())
def test_a_scene_shows_its_point_in_its_first_ten_seconds(name, monkeypatch):
    monkeypatch.setattr("emberfield.demo.playthrough.BUDGET_SECONDS", 1000)
    assert POINTS[name](Seen(name))
