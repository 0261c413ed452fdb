"""Small seeded scenes that mix hazards, in which no die decides where fire goes for the first turn."""

import os
import random

import emberfield as ef

GRIDS = ("square8", "square4", "hex")
WIDTH, HEIGHT = 16, 12
GROUNDS = ("grass", "grass", "light_brush", "heavy_brush", "wood", "bridge", "web", "ice", "water", "chasm", "bare")
FEEBLE = ef.Abilities(constitution=0, wisdom=0, reflexes=0)


def seeds(count):
    """EMBERFIELD_SEEDS=50 tries fifty times as many."""
    return range(count * int(os.environ.get("EMBERFIELD_SEEDS", "1")))


class Scene:
    def __init__(self, seed, rules=None, without=()):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.preset = self.pick((*ef.presets(), "roguelike", "tabletop"))
        options = {"grid": GRIDS[seed % 3], "seed": seed, "rules": {"base": self.preset, **(rules or {})}}
        self.sim = sim = ef.Simulation(WIDTH, HEIGHT, **options)
        self.names = [name[4:] for name in dir(self) if name.startswith("add_") and name[4:] not in without]
        sim.set_fuel(self.pick(("bare", "grass", "grass", "wood")))
        for _ in range(4):
            sim.set_fuel(self.pick(GROUNDS), self.window(5))
        for _ in range(self.random.randrange(3)):
            self.wall()
        if self.random.random() < 0.5:
            sim.set_roof(thatched=self.random.random() < 0.3)
        elif self.random.random() < 0.5:
            sim.set_wind(self.random.randrange(16), self.random.randrange(360))
        for _ in range(self.random.randrange(4)):
            self.tinder(self.free_cell())
        self.hazards = [self.pick(self.names) for _ in range(self.random.randint(1, 4))]
        for name in self.hazards:
            getattr(self, f"add_{name}")()
            sim.advance(self.pick((0, 0, 1, 2)))

    def window(self, most):
        width, height = self.random.randint(1, most), self.random.randint(1, most)
        return ef.Window(self.random.randint(0, WIDTH - width), self.random.randint(0, HEIGHT - height), width, height)

    def free_cell(self):
        """One that a walker can stand in, with nothing in it."""
        while True:
            point = self.random.randrange(WIDTH), self.random.randrange(HEIGHT)
            cell = self.sim.cell(*point)
            if not (cell.solid or cell.fuel in ("chasm", "water", "lava") or self.sim.entities_at(*point)):
                return point

    def spawn(self, *components):
        return self.sim.spawn(ef.Position(*self.free_cell()), *components)

    def creature(self, *more):
        return self.spawn(ef.Health(10_000, 10_000), FEEBLE, *more)

    def wall(self):
        x, gap = self.random.randrange(WIDTH), self.random.randrange(HEIGHT)
        self.sim.set_fuel(self.pick(("wall", "wood_wall")), [(x, y) for y in range(HEIGHT) if y != gap])
        if self.random.random() < 0.5:
            self.sim.spawn(ef.Position(x, gap), ef.Door(), ef.Flammable("lumber"))

    def tinder(self, point):
        """Something that is not alight yet."""
        things = (ef.Flammable("grass"), ef.Explosive(fuse_ticks=self.pick((0, 4))), ef.Explosive(kind="burst"), None)
        if thing := self.pick(things):
            self.sim.spawn(ef.Position(*point), thing)
        else:
            self.sim.spill("oil", self.sim.disc(*point, 2))

    def add_fed_campfire(self):
        self.sim.campfire(*(point := self.free_cell()), self.pick(("small", "large")))
        self.sim.advance(self.pick((0, 1)))
        self.tinder(point)

    def add_rain(self):
        self.add_flame()
        self.sim.set_rain("downpour", self.pick((5, 35)))

    def add_water(self):
        self.add_oil()
        self.pick((self.sim.douse, self.sim.freeze, lambda where: self.sim.set_fuel("water", where)))(self.window(6))

    def add_torch(self):
        self.sim.ignite(*self.free_cell())

    def add_oil(self):
        self.sim.spill(self.pick(("oil", "alcohol")), window := self.window(5))
        self.sim.ignite(window.x, window.y)

    def add_flame(self):
        self.sim.flame(self.sim.disc(*self.free_cell(), self.random.randrange(3)), self.random.randint(1, 8))

    def add_lava(self):
        self.sim.set_fuel("lava", self.window(3))

    def add_campfire(self):
        self.sim.campfire(*self.free_cell(), self.pick(("small", "medium", "large")))

    def add_laid_campfire(self):
        self.sim.lay_campfire(*self.free_cell(), "large")
        self.add_flame()

    def add_crate(self):
        crate = self.sim.get(self.spawn(ef.Flammable(self.pick(("lumber", "grass")))), ef.Position)
        self.sim.flame((crate.x, crate.y))

    def add_kegs(self):
        for _ in range(self.random.randint(1, 3)):
            kind, fuse = self.pick(("blast", "blast", "burst", "acid")), self.random.randrange(12)
            keg = self.spawn(ef.Explosive(self.pick(("15x2//3", "20x3//5")), kind, fuse_ticks=fuse))
        place = self.sim.get(keg, ef.Position)
        self.sim.ignite(place.x, place.y)

    def add_bolt(self):
        self.sim.strike(self.random.randrange(WIDTH), self.random.randrange(HEIGHT))

    def add_poison(self):
        self.sim.release(self.pick(("poison", "steam")), self.free_cell(), self.pick((300, 3000)))

    def add_vent(self):
        self.spawn(ef.Vent(self.pick(("poison", "swamp_gas")), 40))

    def add_swamp_gas(self):
        self.sim.release("swamp_gas", self.window(4), self.pick((60, 400)))
        self.pick((self.add_torch, lambda: self.spawn(ef.Lamp())))()

    def add_burning_creature(self):
        self.sim.set_alight(self.creature(ef.Steered()))
