"""Costs that must not outgrow the job: a long game, a heap of burning things, and a full pack."""

from collections.abc import Iterator

from harness import Result, against, best

import emberfield as ef

HERO = [ef.Actor("hero", 1, 1, 9, 9)]


def after_culprits(count: int) -> ef.Bridge:
    fire = ef.Bridge(["." * 20] * 20, {".": "bare"})
    for number in range(count):
        fire.entity(number)
    fire.turn(HERO, 2)
    return fire


def turns(fire: ef.Bridge) -> None:
    for _ in range(1000):
        fire.turn(HERO)


def heap(count: int) -> ef.Simulation:
    sim = ef.Simulation(9, 9)
    for number in range(count):
        sim.spawn(ef.Position(4, 4), ef.Flammable("grass"), ef.Fuel(5 + number % 20))
    return sim


def burn(sim: ef.Simulation) -> None:
    sim.ignite(4, 4)
    sim.run_until_idle()
    assert not sim.each(ef.Flammable), "every object must burn away"


def laden(count: int) -> tuple[ef.Bridge, list[ef.Actor]]:
    """An actor whose cloak is alight, and the same with its pack in another order and one item gone."""
    gear = [ef.Item("cloak", "cloth"), *[ef.Item(f"scroll {number}", "paper") for number in range(count - 1)]]
    fire = ef.Bridge(["..."], {".": "bare"})
    fire.update([ef.Actor("hero", 1, 0, 9, 9, gear=gear)])
    fire.sim.afflict(fire.entity("hero") or 0, ef.Afflictions(burning=((0, 50),)))
    return fire, [ef.Actor("hero", 1, 0, 9, 9, gear=gear[-2::-1])]


def results() -> Iterator[Result]:
    ef.warm_up()
    long, short = (best(lambda count=count: after_culprits(count), turns, 9) / 1000 for count in (10_000, 10))
    yield against("a one-actor turn after 10,000 departed culprits / after 10", long, short, 1.2)
    large, small = (best(lambda count=count: heap(count), burn, 3) for count in (5000, 500))
    yield against("5,000 objects burning on one cell / 500", large, small, 15)
    large, small = (
        best(lambda count=count: laden(count), lambda made: made[0].update(made[1])) for count in (1000, 100)
    )
    yield against("a gear change with 1,000 items / with 100", large, small, 15)


if __name__ == "__main__":
    for result in results():
        print(result)
