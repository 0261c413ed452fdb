"""Section 2 of the rules, done the slow and obvious way: every crossing stored, every blaze counted every tick.

It shares with the engine only the unit of time (65,536 moments a tick, rounded down) and the wind's factors.
"""

import math

from emberfield.rules.wind import wind_delays

TICK = 65536
SQUARE = [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)]
HEX_EVEN = [(0, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
HEX_ODD = [(1, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (0, -1)]
BEARINGS = {"square8": (0, 90, 180, 270, 45, 135, 225, 315), "square4": (0, 90, 180, 270)}
BEARINGS["hex"] = (30, 90, 150, 210, 270, 330)


class Spot:
    def __init__(self):
        self.fuel, self.moisture, self.roofed = "bare", "dry", False
        self.spent = False  # the ground has caught, or had nothing to give a fire that passed
        self.liquid = None  # lying unlit
        self.burning = None  # the fuel that shows, until `out`
        self.covered = False  # the fire here began in a liquid, or has had one poured on it
        self.out = self.by = self.column = None
        self.flame = None  # [when it fills the cell, its whole time, by]


class LiteralModel:
    def __init__(self, width, height, grid, rules):
        self.grid, self.rules, self.tick, self.wind = grid, rules, 0, (0, 0)
        self.spots = {(x, y): Spot() for y in range(height) for x in range(width)}
        self.crossings = {}  # (source, way, target): [when it ends, its whole time]

    def neighbours(self, point):
        x, y = point
        steps = (HEX_ODD if y % 2 else HEX_EVEN) if self.grid == "hex" else SQUARE[: len(BEARINGS[self.grid])]
        return [(way, (x + dx, y + dy)) for way, (dx, dy) in enumerate(steps) if (x + dx, y + dy) in self.spots]

    def ground_left(self, spot):
        return self.rules.fuels[spot.fuel].burns and not spot.spent

    def unlit(self, spot):
        if spot.burning:
            return None
        return spot.liquid or (spot.fuel if self.ground_left(spot) else None)

    def with_moisture(self, ticks, name, spot):
        factor = 1 if self.rules.fuels[name].liquid else getattr(self.rules.spread.moisture, spot.moisture)
        return int(ticks * factor * TICK)

    def spreading_time(self, spot, column):
        name = spot.burning or self.unlit(spot)
        return self.with_moisture(self.rules.fuels[name].spreading(column), name, spot) if name else math.inf

    def crossing_time(self, source, way, target):
        column, entered = self.spots[source].column, self.spots[target]
        time, length = self.spreading_time(entered, column), TICK
        if self.grid == "square8" and way >= 4:
            length = math.isqrt(2 * TICK * TICK)
            sides = [self.spots[source[0], target[1]], self.spots[target[0], source[1]]]
            if not entered.liquid:
                time = max(time, min(self.spreading_time(side, column) for side in sides))
            elif all(side.fuel == "wall" for side in sides):
                time = math.inf
        if time == math.inf:
            return None
        if not entered.roofed:
            length = length * wind_delays(self.rules.spread.wind, BEARINGS[self.grid], *self.wind)[way] // TICK
        return time * length // TICK

    def blazes(self):
        left, found = {point for point, spot in self.spots.items() if spot.burning}, []
        while left:
            blaze = [left.pop()]
            for point in blaze:
                touching = {other for _, other in self.neighbours(point)} & left
                left -= touching
                blaze += touching
            found.append(blaze)
        return found

    def start_crossings(self, source, now):
        for way, target in self.neighbours(source):
            if self.unlit(self.spots[target]) and (time := self.crossing_time(source, way, target)):
                before = self.crossings.get((source, way, target), [now + time, time])
                left = before[0] - now if before[1] == time else max(1, (before[0] - now) * time // before[1])
                yield (source, way, target), [now + left, time]

    def review(self):
        """Count the blazes, and let the share still to go of everything run at the rate that now holds."""
        now, blazes = self.tick * TICK, self.blazes()
        for blaze in blazes:
            for point in blaze:
                self.spots[point].column = sum(len(blaze) >= size for size in self.rules.spread.sizes) - 1
        self.crossings = dict(each for blaze in blazes for point in blaze for each in self.start_crossings(point, now))

    def torch_time(self, spot):
        if not self.ground_left(spot):
            return None
        fuel = self.rules.fuels[spot.fuel]
        time = self.with_moisture(fuel.torch_ticks, spot.fuel, spot)
        return time if time <= fuel.burning() * TICK else None

    def leave_flame(self, spot, by):
        if (time := self.torch_time(spot)) and not spot.flame:
            spot.flame = [self.tick * TICK + time, time, by]

    def retime_flame(self, spot):
        if spot.flame and (time := self.torch_time(spot)):
            now, (fills, before, by) = self.tick * TICK, spot.flame
            spot.flame = [fills if time == before else now + max(1, (fills - now) * time // before), time, by]
        else:
            spot.flame = None
        if spot.burning and spot.covered:
            self.leave_flame(spot, spot.by)

    def light(self, spot, name, now, by, by_command=False):
        fuel = self.rules.fuels[name]
        out = now + fuel.burning() * TICK + by_command  # so that it is there at the end of each of its ticks
        shown = spot.burning and (spot.out, self.rules.fuels[spot.burning].burning(), spot.burning)
        if not shown or (out, fuel.burning(), name) > shown:
            spot.burning, spot.out, spot.by = name, out, by
        spot.covered |= fuel.liquid
        spot.spent |= not fuel.liquid or not self.rules.fuels[spot.fuel].burns
        spot.liquid = None

    def step(self):
        self.tick += 1
        end, slicks = self.tick * TICK, []
        while True:
            ending = [
                (due, way, source, target)
                for (source, way, target), (due, _) in self.crossings.items()
                if due <= min(end, self.spots[source].out) and not self.spots[target].burning
            ]
            if not ending:
                break
            now, _, source, target = min(ending)
            spot = self.spots[target]
            slicks += [spot] * bool(spot.liquid)
            self.light(spot, self.unlit(spot), now, self.spots[source].by)
            spot.column = self.spots[source].column
            self.crossings.update(self.start_crossings(target, now))
        self.crossings = {key: value for key, value in self.crossings.items() if not self.spots[key[2]].burning}
        for spot in self.spots.values():
            if spot.burning and spot.out <= end:
                spot.burning, spot.covered = None, False
        self.review()
        for spot in slicks:
            self.leave_flame(spot, spot.by)
        for spot in self.spots.values():
            if spot.flame and spot.flame[0] <= end:
                by, spot.flame = spot.flame[2], None
                if self.ground_left(spot):
                    if spot.liquid:
                        self.light(spot, spot.liquid, end, by)
                    self.light(spot, spot.fuel, end, by)
        self.review()

    def each(self, where):
        return [self.spots[point] for point in where]

    def set_fuel(self, fuel, where):
        for spot in self.each(where):
            if not (spot.burning and spot.fuel == fuel):
                if spot.burning and (fuel == "wall" or not self.rules.fuels[spot.burning].liquid):
                    spot.burning, spot.covered = None, False
                spot.fuel, spot.spent, spot.liquid = fuel, False, None if fuel == "wall" else spot.liquid
            self.retime_flame(spot)
        self.review()

    def set_moisture(self, moisture, where):
        for spot in self.each(where):
            spot.moisture = moisture
            self.retime_flame(spot)
        self.review()

    def set_roof(self, roofed, where):
        for spot in self.each(where):
            spot.roofed = roofed
        self.review()

    def set_wind(self, mph, towards):
        self.wind = mph, towards
        self.review()

    def spill(self, liquid, where):
        for spot in self.each(where):
            if spot.burning:
                self.light(spot, liquid, self.tick * TICK, spot.by, True)
            elif spot.fuel != "wall":
                spot.liquid = liquid
            self.retime_flame(spot)
        self.review()

    def douse(self, where):
        for spot in self.each(where):
            if spot.burning and not spot.covered:
                spot.spent = False
            spot.burning, spot.covered, spot.flame, spot.moisture = None, False, None, "wet"
        self.review()

    def ignite(self, x, y, by):
        spot = self.spots[x, y]
        if spot.liquid:
            self.light(spot, spot.liquid, self.tick * TICK, by, True)
        self.leave_flame(spot, by)
        self.review()
