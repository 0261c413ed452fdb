"""Small camps for tests."""

import emberfield as ef

TURN = 300


def field(fuel=None, width=41, height=41, **options):
    sim = ef.Simulation(width, height, **options)
    if fuel:
        sim.set_fuel(fuel)
    return sim


def person(sim, x=22, y=20, *more, hp=30):
    return sim.spawn(ef.Position(x, y), ef.Health(hp, hp), *more)


def of(events, kind):
    return [event for event in events if isinstance(event, kind)]


def ticks_of(events, kind):
    return [event.tick for event in of(events, kind)]
