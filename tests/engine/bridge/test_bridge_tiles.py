import enum
import tracemalloc
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pytest
from games import TABLE, field

import emberfield as ef

ROWS = ["#####", "#,,.#", "#~,,#"]
DOORS = TABLE | {
    "+": ef.Ground(thing=(ef.Door(), ef.Flammable("grass"))),
    "'": ef.Ground(thing=(ef.Door(open=True), ef.Flammable("grass"))),
    "0": ef.Ground(thing=(ef.Explosive("10x1//2"),)),
    "o": "oil",
}
RECORD = np.dtype([("walkable", bool), ("look", [("ch", np.int32), ("fg", "3B")])])
Kind = enum.Enum("Kind", {"WALL": "#", "GRASS": ",", "FLOOR": ".", "POOL": "~"})


@dataclass
class Tile:
    glyph: str


def record(glyph):
    return np.array((glyph != "#", (ord(glyph), (1, 2, 3))), RECORD)


def fuels(fire):
    return [[fire.sim.cell(x, y).fuel for x in range(fire.sim.width)] for y in range(fire.sim.height)]


FORMS = {
    "records": (record, np.array, [(record(glyph), fuel) for glyph, fuel in TABLE.items()]),
    "lists of records": (record, list, [(record(glyph), fuel) for glyph, fuel in TABLE.items()]),
    "integers": (ord, np.array, {ord(glyph): fuel for glyph, fuel in TABLE.items()}),
    "characters": (str, np.array, TABLE),
    "lists of characters": (str, list, TABLE),
    "enums": (Kind, list, {kind: TABLE[kind.value] for kind in Kind}),
    "array of enums": (Kind, np.array, {kind: TABLE[kind.value] for kind in Kind}),
    "enums' values": (str, np.array, {kind: TABLE[kind.value] for kind in Kind}),
    "objects, by pairs": (Tile, list, [(Tile(glyph), fuel) for glyph, fuel in TABLE.items()]),
    "objects, by a function": (Tile, np.array, lambda tile: TABLE[tile.glyph]),
}


@pytest.mark.parametrize("order", ["xy", "yx"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_tiles_gives_the_same_level(form, order):
    make, gather, table = FORMS[form]
    lines = ROWS if order == "yx" else zip(*ROWS, strict=True)
    fire = ef.Bridge(gather([[make(glyph) for glyph in line] for line in lines]), table, order=order)
    assert fuels(fire) == [[TABLE[glyph] for glyph in row] for row in ROWS]
    assert fire.sim.digest() == ef.Bridge(ROWS, TABLE, order=order).sim.digest()
    assert fire.layers().opaque.shape == ((5, 3) if order == "xy" else (3, 5))


def test_things_get_the_same_ids_from_any_form():
    rows = ["..0", "+.."]
    columns = [list(column) for column in zip(*rows, strict=True)]
    assert len({ef.Bridge(tiles, DOORS).sim.digest() for tiles in (rows, columns, np.array(columns))}) == 1


@pytest.mark.parametrize(
    "text", ["\n".join(ROWS), "\ufeff" + "\r\n".join(ROWS) + "\r\n", "\n  " + "\n  ".join(ROWS) + "\n "]
)
def test_text_is_read_as_people_type_it(text):
    assert fuels(ef.Bridge(text, TABLE)) == fuels(ef.Bridge(ROWS, TABLE))


def test_spaces_are_tiles_if_the_table_has_them():
    assert fuels(ef.Bridge(" #\n  ", {" ": "grass", "#": "wall"})) == [["grass", "wall"], ["grass", "grass"]]


@pytest.mark.parametrize("table", [{"#": "wall", ...: "grass"}, defaultdict(lambda: "grass", {"#": "wall"})])
def test_a_table_may_have_a_default(table):
    assert fuels(ef.Bridge("#?", table)) == [["wall", "grass"]]


@pytest.mark.parametrize(
    ("tiles", "table", "message"),
    [
        (["...", "..?"], TABLE, r"the tile '\?' at \(2, 1\): it is not in the table"),
        (["...", "..?"], lambda tile: TABLE[tile], r"the tile '\?' at \(2, 1\)"),
        (np.array([[record("."), record("?")]]), {".": "bare"}, r"at \(0, 0\): it is not in the table"),
        (["."], {".": "gras"}, "did you mean 'grass'"),
        (["."], {".": ef.Ground("grass", "soggy")}, "unknown moisture"),
        (["."], {".": 3}, "a fuel's name or a Ground"),
        (["."], 7, "the table must be"),
        (["..", "."], TABLE, "line 1 has 1 tiles"),
        (np.zeros(4), TABLE, "two dimensions"),
        (np.zeros((0, 4)), TABLE, "cannot be 0x4"),
        ("", TABLE, "cannot be 0x1"),
        (None, TABLE, "nested lists or text"),
    ],
)
def test_bad_tiles_are_named(tiles, table, message):
    with pytest.raises(ef.EmberfieldError, match=message):
        ef.Bridge(tiles, table)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda fire: fire.set_tiles(np.full((3, 5), "."), TABLE), "are 3x5, but the level is 5x3; transpose"),
        (lambda fire: fire.set_tiles([".....", ".....", "....?"], TABLE), r"'\?' at \(4, 2\)"),
        (lambda fire: fire.set_tile(5, 0, "bare"), r"\(5, 0\)"),
        (lambda fire: fire.set_tile(-1, 0, "bare"), r"\(-1, 0\)"),
        (lambda fire: fire.set_tile(1, 1, ef.Ground(thing=(ef.Door(), ef.Door()))), "Door is given twice"),
        (lambda fire: fire.turn([], 0).lines(np.ones((3, 5), bool)), "visible has shape .* order='yx'"),
        (lambda fire: fire.layers().path_cost(np.ones((3, 5), np.int8)), "cost has shape .* order='yx'"),
    ],
)
def test_a_bad_edit_or_array_is_named_and_changes_nothing(edit, message):
    fire = ef.Bridge(ROWS, TABLE)
    before = fire.to_json()
    with pytest.raises(ef.EmberfieldError, match=message):
        edit(fire)
    assert fire.to_json() == before


@pytest.mark.parametrize("order", ["xy", "yx"])
def test_a_game_that_follows_the_reports_has_the_fire_that_the_engine_has(order):
    fire = field(14, 5, order=order)
    shown, ash = np.full((14, 5), "", "U7"), np.zeros_like(fire.sim.burnt)
    fire.ignite(2, 1)
    for turn in range(25):
        if turn == 4:
            fire.sim.douse((2, 1))
        report = fire.turn([], 2)
        ash[report.burnt] = True
        for x, y, state in report.tiles:
            shown[x, y] = state
        assert np.array_equal(ash, fire.sim.burnt)
        assert np.array_equal((shown if order == "xy" else shown.T) == "burning", fire.sim.burning)
        assert turn != 4 or shown[2, 1] == "out"
    assert ash.sum() >= 14 * 5 - 1


def test_a_spill_burns_off_stairs_and_water_without_consuming_them():
    fire = ef.Bridge([".~o,"], DOORS)
    fire.sim.spill("oil")
    fire.ignite(0, 0)
    assert [tile.state for tile in fire.turn([], 100).tiles] == ["out", "out", "burnt", "burnt"]


def test_a_keg_is_reported_burnt_when_it_blows_up_even_if_its_tile_burns_on():
    fire = ef.Bridge(["0."], DOORS)
    fire.sim.spill("oil")
    fire.ignite(1, 0)
    assert (0, 0, "burnt") in fire.turn([], 3).tiles
    assert fire.sim.burning[0, 0]


def test_a_door_goes_on_burning_when_it_is_opened_and_is_then_consumed():
    fire = ef.Bridge(["#+#"], DOORS)
    fire.ignite(1, 0)
    fire.turn([], 6)
    assert fire.sim.cell(1, 0).solid
    fire.set_tiles(["#'#"], DOORS)
    assert (fire.sim.cell(1, 0).burning, fire.sim.cell(1, 0).solid) == (True, False)
    assert fire.turn([], 20).tiles == [(1, 0, "burnt")]
    fire.set_tile(1, 0, DOORS["+"])
    assert fire.sim.cell(1, 0).solid
    fire.set_tile(1, 0, "bare")
    assert fire.sim.entities() == []


def test_unchanged_tiles_stay_burnt_but_one_can_be_laid_afresh():
    fire = field(3, 1)
    fire.ignite(0, 0)
    fire.turn([], 60)
    fire.set_tiles([",,,"], TABLE)
    fire.set_tile(1, 0, "grass")
    assert fire.sim.burnt[:, 0].tolist() == [True, False, True]


def test_a_pool_of_oil_that_the_game_mops_up_is_gone():
    fire = ef.Bridge(["oo"], DOORS)
    fire.set_tiles([".o"], DOORS)
    assert [fire.sim.cell(x, 0).liquid for x in (0, 1)] == [None, "oil"]


def test_setting_a_tile_costs_a_tile_and_not_the_map():
    fire = ef.Bridge(np.zeros((700, 700), np.int8), {0: "grass"})
    fire.set_tile(0, 0, DOORS["+"])
    tracemalloc.start()
    fire.set_tile(5, 5, "wall")
    fire.set_tile(0, 0, DOORS["'"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 700 * 700 // 5


def test_a_stale_report_refuses_to_describe_the_map():
    fire = field()
    report = fire.turn([])
    fire.turn([])
    for read in (report.lines, lambda: report.tiles):
        with pytest.raises(ef.EmberfieldError, match="before the next turn"):
            read()


@pytest.mark.parametrize("word", ["floor", "door", "keg"])
def test_a_likely_word_that_is_no_fuel_is_answered_with_a_ground_that_works(word):
    with pytest.raises(ef.EmberfieldError, match=f"unknown fuel '{word}'; use ") as refusal:
        ef.Bridge(["."], {".": word})
    advice = str(refusal.value).partition("; use ")[2].partition(" for ")[0]
    assert ef.Bridge(["."], {".": eval(advice)}).cell(0, 0).fuel == "bare"
