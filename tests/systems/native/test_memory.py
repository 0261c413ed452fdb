"""The large tables of a kernel's memory, which NumPy does not allocate."""

import gc
import os
import tracemalloc

import pytest

import emberfield as ef

CELL_BYTES = 16


def test_a_memory_profiler_sees_a_large_map_come_and_go():
    tracemalloc.start()
    try:
        sim = ef.Simulation(1024, 1024)
        held = tracemalloc.get_traced_memory()[0]
        del sim
        gc.collect()
        assert held - tracemalloc.get_traced_memory()[0] > CELL_BYTES * 1024**2
    finally:
        tracemalloc.stop()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_changes_only_its_own_large_map():
    sim = ef.Simulation(1024, 1024)
    before = sim.digest()
    if not (child := os.fork()):
        try:
            sim.set_fuel("grass")
        finally:
            os._exit(sim.digest() == before)
    assert (os.waitpid(child, 0)[1], sim.digest()) == (0, before)
