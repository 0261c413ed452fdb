"""A heap of things on one cell costs in step with its size."""

import sys

import pytest

import emberfield as ef

CLOAK = ef.Gear((ef.Item("cloak", "cloth"),))
HEAPS = {
    "kegs": [(ef.Explosive("15x2//3"),)],
    "unlike kegs": [(ef.Explosive("15x2//3", fuse_ticks=2),), (ef.Explosive("10x1//2", fuse_ticks=3),)],
    "acid": [(ef.Explosive("15x2//3", kind="acid", fuse_ticks=2),)],
    "kegs and crates": [(ef.Explosive("15x2//3", fuse_ticks=2),), (ef.Flammable(),)],
    "kegs and rats": [(ef.Explosive("30x3//3"),), (ef.Health(1, 1),)],
    "cloaks": [(CLOAK,)],
}


def lines_run(kinds, count):
    """To light a heap, ask where the danger is, and play on. Unlike a time, it is the same on every run."""
    sim = ef.Simulation(9, 9, rules="roguelike")
    for number in range(count):
        sim.spawn(ef.Position(4, 4), *kinds[number % len(kinds)])
    lines = 0

    def trace(frame, event, argument):
        nonlocal lines
        lines += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        sim.flame((4, 4))
        assert sim.layers().danger[4, 4]
        sim.advance(5)
    finally:
        sys.settrace(before)
    return lines


@pytest.mark.parametrize("kinds", HEAPS.values(), ids=HEAPS)
def test_a_heap_four_times_the_size_is_no_more_than_four_times_the_work(kinds):
    lines_run(kinds, 2)
    assert lines_run(kinds, 600) < 4.2 * lines_run(kinds, 150)
