"""Small scenes drawn as text, played tick by tick with the log that a player would read."""

import textwrap

import emberfield as ef

GRIDS = ("square8", "square4", "hex")
CLOTHES = ef.Gear((ef.Item("cloak", "cloth"), ef.Item("boots", "leather"), ef.Item("scroll", "paper")))
CAST = {
    "@": ("hero", ef.Health(30, 30), CLOTHES),
    "g": ("goblin", ef.Health(20, 20), ef.Flight("clever")),
    "r": ("rat", ef.Health(20, 20), ef.Flight("animal")),
    "b": ("bat", ef.Health(20, 20), ef.Flight("animal"), ef.Flying()),
    "O": ("ogre", ef.Health(200, 200), ef.Abilities(wisdom=0)),
    "M": ("monk", ef.Health(60, 60), ef.Abilities(wisdom=20)),
    "S": ("salamander", ef.Health(20, 20), ef.Resistance(100), ef.Flight("animal")),
    "+": ("door", ef.Door(), ef.Flammable()),
    "K": ("keg", ef.Explosive("15x2//3", fuse_ticks=3)),
    "C": ("crate", ef.Flammable()),
    "?": ("heap", ef.Gear((ef.Item("scroll", "paper"), ef.Item("sword", "hard_metal")))),
    "!": ("brazier", ef.Lamp()),
}
"""By letter: a name and components. Any other letter is the glyph of a ground or a liquid."""


class Stage:
    """The last of the cast with each name is an attribute. They stand on the `floor`; the ogre always panics."""

    def __init__(self, drawing, rules="roguelike", grid="square8", floor="bare", roofed=False, seed=1):
        rows = textwrap.dedent(drawing).split()
        self.sim = sim = ef.Simulation(len(rows[0]), len(rows), rules=rules, grid=grid, seed=seed)
        self.events = []
        self.log = []
        self.hero = None
        cells = {}
        for y, row in enumerate(rows):
            for x, letter in enumerate(row):
                cells.setdefault(letter, []).append((x, y))
        fuels = {fuel.glyph: name for name, fuel in sim.rules.fuels.items()}
        sim.set_roof(roofed)
        for letter, points in cells.items():
            fuel = floor if letter in CAST else fuels[letter]
            (sim.spill if sim.rules.fuels[fuel].liquid else sim.set_fuel)(fuel, points)
        for letter in filter(CAST.__contains__, cells):
            name, *components = CAST[letter]
            for point in cells[letter]:
                setattr(self, name, sim.spawn(ef.Position(*point), ef.Name(f"the {name}"), *components))
        if sim.rules.harm.health_per_hit_point > 1:
            for entity, health in sim.each(ef.Health).items():
                sim.set(entity, ef.Health(*[health.hp * sim.rules.harm.health_per_hit_point] * 2))

    def play(self, ticks=1):
        """Returns the lines of these ticks."""
        lines = []
        for _ in range(ticks):
            events = self.sim.step()
            self.events += events
            lines += [line.text for line in ef.log_lines(self.sim, events, player=self.hero, limit=20)]
        self.log += lines
        return lines

    def play_until(self, is_over, most=200):
        """Returns the tick."""
        while not is_over():
            assert self.sim.tick < most, "it never happened"
            self.play()
        return self.sim.tick

    def seen(self, kind, /, **fields):
        """The events so far of one class whose fields have these values."""
        return [e for e in self.events if isinstance(e, kind) and all(getattr(e, k) == v for k, v in fields.items())]

    def lost(self, entity):
        health = self.sim.get(entity, ef.Health)
        return health.max_hp - health.hp

    def place(self, entity):
        position = self.sim.get(entity, ef.Position)
        return position.x, position.y

    def fuel(self, x, y):
        return self.sim.cell(x, y).fuel
