"""Large ticks and coordinates, whose products overflow where NumPy's integers are 32 bits, as they are in a browser.

tests/pyodide/run runs this file there.
"""

import numpy as np

import emberfield as ef

WIDTH = 16_000


def late_fire_at(left):
    sim = ef.Simulation(WIDTH, 12)
    sim.advance(900_000_000)
    sim.set_fuel("grass", ef.Window(left, 0, 40, 12))
    sim.ignite_area(ef.Window(left + 10, 2, 20, 8))
    sim.advance(3)
    return sim.layers((left, 0, 40, 12))


def test_a_late_fire_at_the_far_end_of_a_map_is_drawn_and_flickers():
    layers = late_fire_at(WIDTH - 80)
    console = np.zeros((40, 12), [("ch", "i4"), ("fg", "4u1"), ("bg", "4u1")])
    layers.draw(console)
    flames = console[10:30, 2:10]
    assert {chr(glyph) for glyph in flames["ch"].flat} <= set("'^&")
    assert len({tuple(colour) for colour in flames["fg"].reshape(-1, 4)}) > 1


def test_a_fire_gives_the_same_light_smoke_heat_and_danger_at_either_end_of_a_map():
    near, far = late_fire_at(40), late_fire_at(WIDTH - 80)
    for name in ("flame", "light", "smoke", "heat", "danger"):
        assert getattr(near, name).any()
        assert (getattr(near, name) == getattr(far, name)).all(), name
