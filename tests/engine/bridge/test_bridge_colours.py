"""Levels that come as pictures, or as a console's character codes."""

import numpy as np
import pytest
import tcod.console

import emberfield as ef

ROWS = ["####", "#,.#", "#,,~"]
CODES = np.array([list(map(ord, row)) for row in ROWS], np.int32)
TABLE = {"#": "wall", ",": "grass", "~": "water", ...: "bare"}
COLOURS = {"#": (0, 0, 0), ",": (0, 171, 0), "~": (0, 0, 255), ".": (9, 9, 9)}
PIXELS = np.array([[COLOURS[glyph] for glyph in row] for row in ROWS], np.uint8)


def fuels(tiles, table, order="yx"):
    sim = ef.Bridge(tiles, table, order=order).sim
    return [[sim.cell(x, y).fuel for x in range(4)] for y in range(3)]


EXPECTED = [["wall"] * 4, ["wall", "grass", "bare", "wall"], ["wall", "grass", "grass", "water"]]


def test_a_table_of_characters_reads_their_codes_and_a_table_of_codes_reads_characters():
    console = tcod.console.Console(4, 3, order="F")
    console.ch[:] = CODES.T
    assert fuels(CODES, TABLE) == fuels(console.ch, TABLE, "xy") == fuels(console.rgb, TABLE, "xy") == EXPECTED
    assert fuels(CODES.astype(np.uint8).view("S1"), TABLE) == EXPECTED
    assert fuels(ROWS, {35: "wall", 44: "grass", 126: "water", ...: "bare"}) == EXPECTED


@pytest.mark.parametrize("spell", [tuple, lambda colour: "#" + bytes(colour).hex().upper()])
def test_an_rgb_array_is_read_by_colour(spell):
    table = {spell(COLOURS[glyph]): ground for glyph, ground in TABLE.items() if glyph is not ...} | {...: "bare"}
    with_alpha = np.dstack([PIXELS, np.full((3, 4), 255)])
    for tiles in (PIXELS, with_alpha, PIXELS.tolist()):
        assert fuels(tiles, table) == EXPECTED
    assert fuels(PIXELS.transpose(1, 0, 2), table, "xy") == EXPECTED


@pytest.mark.parametrize(
    ("tiles", "table"),
    [
        (np.array([[0, 1], [2, 1]]), TABLE),
        (PIXELS, TABLE),
        (CODES, {"wall": "wall", ...: "bare"}),
        (CODES, {"#000000": "wall", ...: "bare"}),
        (["01", "10"], {1: "wall", ...: "bare"}),
    ],
)
def test_a_table_that_no_tile_can_match_is_refused(tiles, table):
    with pytest.raises(ef.EmberfieldError, match="no tile can match the table"):
        ef.Bridge(tiles, table)


def test_a_level_may_lack_every_tile_that_the_table_names():
    assert fuels(["...."] * 3, TABLE) == fuels(np.full((3, 4), ord(".")), TABLE) == [["bare"] * 4] * 3


def test_colours_must_be_bytes():
    with pytest.raises(ef.EmberfieldError, match="whole numbers from 0 to 255"):
        ef.Bridge(PIXELS / 255, {...: "bare"})
