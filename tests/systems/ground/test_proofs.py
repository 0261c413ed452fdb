"""A proof of size that is false shows in results only long after, and seldom, so the proofs themselves are checked."""

import random

import pytest

import emberfield as ef
from emberfield.systems.ground.kernel.layout import SMALL
from emberfield.systems.ground.kernel.sizes import out_tick, proved_until


def false_proofs(sim):
    """The cells of large blazes that are not joined to enough others that last as long as their proof says."""
    ground = sim._world.ground
    field, steps = ground.field, ground.grid.steps
    outs = {cell: out_tick(field, cell) for cell in ground.alight_cells().tolist()}
    claims = {cell: proved_until(field, cell) for cell in outs if not field.state[cell] & SMALL}
    borne_out = set()
    for cell, until in claims.items():
        if until > sim.tick and (cell, until) not in borne_out:
            joined, lasting = [cell], {each for each, out in outs.items() if out >= until} - {cell}
            for each in joined:
                joined += (more := lasting.intersection(each + step for step in steps))
                lasting -= more
            borne_out.update((each, until) for each in joined)
            if len(joined) < field.largest:
                yield ground.grid.point(cell)


def check_proofs(seed):
    rng = random.Random(seed)
    sim = ef.Simulation(24, 20, grid=rng.choice(["square8", "hex", "square4"]))
    sim.set_fuel("grass")
    sim.set_fuel("heavy_brush", [(rng.randrange(24), rng.randrange(20)) for _ in range(rng.choice([0, 40]))])
    sim.set_wind(rng.choice([0, 10, 20]), rng.randrange(360))
    for _ in range(30):
        sim.ignite(rng.randrange(24), rng.randrange(20))
        sim.step()
        assert list(false_proofs(sim)) == [], f"tick {sim.tick}"
    return sim


@pytest.mark.parametrize("seed", [*range(7), 3609])
def test_every_proof_is_true_while_small_fires_join_a_large_one(seed):
    assert check_proofs(seed).burnt.any()


def test_a_false_proof_is_found():
    sim = ef.Simulation(24, 20)
    sim.set_fuel("grass")
    sim.ignite(12, 10)
    sim.advance(10)
    sim._world.ground.field.arrays["margin"][:] = 0
    assert list(false_proofs(sim))
