"""A small fire for tests of saving, and ways of breaking the engine on purpose."""

import emberfield as ef
from emberfield.systems.fire.ignition import Ignition
from emberfield.systems.harm.heat_damage import HeatDamage

HERO, CRATE = 3, 4


def meadow(**options):
    """Grass with a torch in it, a creature and a crate. It burns for a hundred ticks or so."""
    sim = ef.Simulation(16, 10, **{"seed": 5} | options)
    sim.set_fuel("grass")
    sim.set_fuel("wall", ef.Window(11, 0, 1, 6))
    sim.set_wind(5, towards=90)
    sim.spawn(ef.Position(6, 5), ef.Health(500, 500), ef.Abilities(), ef.Gear((ef.Item("cloak", "cloth"),)))
    sim.spawn(ef.Position(8, 2), ef.Flammable())
    sim.ignite(2, 4, by=HERO)
    return sim


def mid_fire(**options):
    sim = meadow(**options)
    while sim.cells_alight < 30:
        sim.step()
    return sim


def sabotage(monkeypatch, system, tick, deed):
    """Make a system do one more thing in a tick."""
    process, due = system.process, system.due

    def broken(self):
        process(self)
        if self.world.tick == tick:
            deed(self.world)

    monkeypatch.setattr(system, "process", broken)
    monkeypatch.setattr(system, "due", lambda self: min(due(self), tick) if self.world.tick < tick else due(self))


def break_health(monkeypatch, tick):
    def heal(world):
        world.put(HERO, ef.Health(world.need(HERO, ef.Health).hp, 501))

    sabotage(monkeypatch, HeatDamage, tick, heal)


def break_ground(monkeypatch, tick, point=(15, 9)):
    def light(world):
        world.ground.light(world.grid.cell(*point), world.ground.rates.ids["grass"], 0)
        world.ground.finish()

    sabotage(monkeypatch, Ignition, tick, light)
