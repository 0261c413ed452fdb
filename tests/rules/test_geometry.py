"""Grids, regions, dice and the integer tables."""

import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emberfield.rules.compass import OCTAVE, ONE
from emberfield.rules.dice import die
from emberfield.rules.grid import Grid
from emberfield.rules.region import Region, to_region

GRIDS = ["square8", "square4", "hex"]


@pytest.mark.parametrize("name", GRIDS)
def test_a_line_takes_the_fewest_steps_from_neighbour_to_neighbour_and_stays_on_the_map(name):
    grid = Grid(name, 6, 7, "xy")
    for a, b in product(product(range(6), range(7)), repeat=2):
        points = [a, *grid.line(a, b)]
        assert (points[-1], len(points) - 1) == (b, grid.walk(a, b))
        assert all(grid.cell(*q) - grid.cell(*p) in grid.steps for p, q in pairwise(points))


def test_odd_hex_rows_are_shifted_right():
    grid = Grid("hex", 6, 6, "xy")
    assert {grid.point(grid.cell(2, 1) + step) for step in grid.steps} == {
        (1, 1),
        (3, 1),
        (2, 0),
        (3, 0),
        (2, 2),
        (3, 2),
    }


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from(GRIDS), st.sampled_from([1, 2, 9, 254, 300]), st.integers(1, 130), st.floats(0, 1))
def test_a_region_holds_just_the_cells_of_its_mask(name, width, height, share):
    grid, mask = Grid(name, width, height, "yx"), np.random.default_rng(0).random((height, width)) < share
    region = Region.from_bytes(grid, to_region(grid, mask).to_bytes())
    cells = np.concatenate([np.zeros(0, np.int64), *region.chunks()])
    assert grid.points(cells).tolist() == np.argwhere(mask)[:, ::-1].tolist()


def test_no_cosine_or_power_lies_near_a_rounding_edge():
    values = [ONE * math.cos(math.radians(degrees)) for degrees in range(360)]
    values += [ONE * 2 ** (step / OCTAVE) for step in range(OCTAVE)]
    assert min(abs(value % 1 - 0.5) for value in values) > 1e-6


@pytest.mark.parametrize("varied", range(4))
def test_a_die_is_fair_whichever_of_its_seed_tick_subject_and_count_varies(varied):
    keys = [[number if place == varied else 1 for place in range(4)] for number in range(6000)]
    faces = Counter(die(6, seed, tick, subject, "test", count) for seed, tick, subject, count in keys)
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    assert all(abs(count - 1000) < 120 for count in faces.values())
