"""A scenario's `map_file`: text, Tiled maps, REXPaint files and pictures."""

import gzip
import math
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import emberfield as ef
from emberfield.cli import main

TILESET = """<tileset {} name="land" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="land.png" width="64" height="32"/>
 <tile id="0" type="grass"/><tile id="1" class="Wall"/><tile id="2" type="tree"/>
 <tile id="3" type="water"><properties><property name="id" type="class" propertytype="Own"/></properties></tile>
</tileset>"""
FLIPPED, TURNED = 1 << 31, 1 << 28


def layer(name, *rows, more=""):
    cells = ",".join(str(cell) for row in rows for cell in row)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f'<layer name="{name}" {size} {more}><data encoding="csv">{cells}</data></layer>'


def tmx(*layers, size=(3, 2), more='orientation="orthogonal"', tileset=None):
    head = f'width="{size[0]}" height="{size[1]}" tilewidth="16" tileheight="16" {more}'
    tileset = tileset or TILESET.format('firstgid="1"')
    return f"<map {head}>{tileset}{''.join(layers)}</map>"


def xp(*layers):
    """A NUL is transparent."""
    data = struct.pack("<ii", -1, len(layers))
    for rows in layers:
        data += struct.pack("<ii", len(rows[0]), len(rows))
        for column in zip(*rows, strict=True):
            for glyph in column:
                paper = (255, 0, 255) if glyph == "\0" else (0, 0, 0)
                data += struct.pack("<I6B", glyph.encode("cp437")[0], 9, 9, 9, *paper)
    return gzip.compress(data)


@pytest.fixture
def start(tmp_path):
    def started(name, contents, rest=""):
        if isinstance(contents, np.ndarray):
            Image.fromarray(contents.astype(np.uint8)).save(tmp_path / name)
        elif contents is not None:
            (tmp_path / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        (tmp_path / "mine.toml").write_bytes(f'map_file = "{name}"\n{rest}'.encode())
        return ef.load_scenario(tmp_path / "mine.toml").start()

    return started


def drawn(sim):
    return ["".join(sim.rules.fuels[sim.cell(x, y).fuel].glyph for x in range(sim.width)) for y in range(sim.height)]


@pytest.mark.parametrize("text", [" ##\n#.\n\n ~ #\n", "\ufeff ##\r\n#.\r\n\r\n\u00a0~ #", "\n ## \n#.\n  \n ~ #\n\n"])
def test_a_space_is_a_cell_if_the_legend_has_one_and_short_rows_are_padded(start, text):
    assert drawn(start("vault.txt", text, 'legend." " = "forest"')) == ["T##T", "#.TT", "TTTT", "T~T#"]


def test_a_space_is_a_cell_in_a_scenarios_own_drawing_too():
    scenario = ef.load_scenario({"map": " #\n#\n    ", "legend": {" ": "water"}})
    assert drawn(scenario.start()) == ["~#", "#~"]


def test_three_dots_stand_for_every_other_tile(start):
    assert drawn(start("level.txt", "#QZ", 'legend."..." = "water"')) == ["#~~"]


def test_a_tiles_class_is_its_ground_however_it_is_flipped_and_upper_layers_lie_on_lower(start):
    ground = layer("Below", [1, 1 | FLIPPED, 4], [1 | TURNED, 0, 1])
    above = layer("Above", [2, 8, 0], [0, 0, 3])
    assert drawn(start("a.tmx", tmx(ground, above), 'legend.tree = "forest"')) == ['#"~', '".T']


def test_the_legend_names_a_tile_by_its_number_its_class_or_its_layer(start):
    level = tmx(layer("Low walls", [1, 5, 6], [4, 4, 7]))
    legend = '[legend]\n"land:4" = "lumber"\ngrass = "forest"\n"Low walls" = "wall"'
    sim = start("a.tmx", level, legend + '\n[[commands]]\ndo = "set_roof"\nwhere = "water"')
    assert drawn(sim) == ["T=#", "~~#"]
    assert sim.layers().roofed.T.tolist() == [[False] * 3, [True, True, False]]


def test_a_hidden_layer_counts_only_if_the_legend_names_it(start):
    hidden = f'<group name="g" visible="0">{layer("collision", [4, 0, 0], [0, 0, 0])}</group>'
    level = tmx(layer("a", [1] * 3, [1] * 3), hidden)
    assert drawn(start("a.tmx", level))[0] == '"""'
    assert drawn(start("a.tmx", level, 'legend.collision = "wall"'))[0] == '#""'


def test_objects_that_the_legend_names_are_placed(start):
    objects = """<objectgroup name="things"><object id="1" type="keg" x="40" y="3"><point/></object>
    <object id="2" name="porch" x="0" y="16" width="32" height="16"/><object id="3" type="music" x="0" y="0"/>
    <object id="4" gid="3" x="0" y="16" width="16" height="16"/></objectgroup>"""
    legend = '[legend]\nkeg = { Explosive = true }\nporch = "lumber"\ntree = "forest"'
    sim = start("a.tmx", tmx(layer("a", [1] * 3, [1] * 3), objects), legend)
    assert drawn(sim) == ['T""', '=="']
    assert list(sim.each(ef.Position).values()) == [ef.Position(2, 0)]


def test_an_object_beyond_the_edge_of_a_wide_map_is_in_the_nearest_cell(tmp_path):
    (tmp_path / "a.tmx").write_text(
        """<map orientation="orthogonal" width="40" height="30" tilewidth="16" tileheight="16"><objectgroup>
        <object id="1" name="far" x="9000" y="-500"/><object id="2" name="rug" x="160" y="320" width="96" height="32"/>
        </objectgroup></map>"""
    )
    far, rug = (tile.mask for tile in ef.read_level(tmp_path / "a.tmx").tiles)
    assert (far[0, 39], far.sum()) == (True, 1)
    assert (rug[20:22, 10:16].all(), rug.sum()) == (True, 12)


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize("index", ["odd", "even"])
def test_hexes_keep_their_neighbours_however_they_are_staggered(start, axis, index):
    def centre(x, y):
        along, row = (x, y) if axis == "y" else (y, x)
        return along + (row % 2 == (index == "odd")) / 2, row * math.sqrt(3) / 2

    ring = {0: 3, 1: 1}  # a tree, ringed with grass, in water
    rows = [[ring.get(round(math.dist(centre(x, y), centre(2, 2))), 4) for x in range(6)] for y in range(5)]
    more = f'orientation="hexagonal" hexsidelength="8" staggeraxis="{axis}" staggerindex="{index}"'
    sim = start("a.tmx", tmx(layer("a", *rows), size=(6, 5), more=more), 'legend.tree = "forest"')
    places = {glyph: [] for glyph in 'T"~.'}
    for y, row in enumerate(drawn(sim)):
        for x, glyph in enumerate(row):
            places[glyph].append((x + y % 2 / 2, y * math.sqrt(3) / 2))
    assert sim.grid == "hex"
    assert [math.dist(*places["T"], grass) for grass in places['"']] == pytest.approx([1] * 6)


def test_a_tileset_in_a_file_of_its_own_is_read_and_gives_each_tile_its_picture(start, tmp_path):
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets" / "land.tsx").write_text(TILESET.format(""))
    level = tmx(layer("a", [10, 11, 15], [0] * 3), tileset='<tileset firstgid="10" source="sets/land.tsx"/>')
    assert drawn(start("a.tmx", level))[0] == '"#.'
    assert ef.read_level(tmp_path / "a.tmx").tiles[2].picture == (str(tmp_path / "sets/land.png"), (16, 16, 16, 16))
    assert drawn(ef.load_scenario(tmp_path / "a.tmx").start())[0] == '"#.'


def test_rexpaint_is_read_by_its_topmost_glyph(start):
    level = xp(["█~~", "# ~"], ["\0\x05\0", "\0\0\0"])
    assert drawn(start("a.xp", level, '[legend]\n"█" = "wall"\n"♣" = "forest"')) == ["#T~", "#.~"]


@pytest.mark.parametrize("name", ["a.png", "A.BMP", "a.gif"])
def test_a_picture_is_read_by_colour(start, name):
    pixels = np.array([[(0, 0, 0), (0, 171, 0), (0, 0, 0)], [(0, 0, 255)] * 3])
    legend = '[legend]\n"#000000" = "wall"\n"#00AB00" = "grass"\n"#0000ff" = "water"'
    assert drawn(start(name, pixels, legend)) == ['#"#', "~~~"]


def test_a_transparent_pixel_is_the_scenarios_ground(start):
    pixels = np.array([[(0, 0, 0, 255), (0, 0, 0, 0)]])
    assert drawn(start("a.png", pixels, 'ground = "water"\nlegend."#000000" = "wall"')) == ["#~"]


ONE = layer("a", [1] * 3, [1] * 3)
MISTAKES = [
    ("gone.txt", None, "", "gone.txt: cannot read it"),
    ("gone.tmx", None, "", "gone.tmx: cannot read it"),
    ("gone.png", None, "", "gone.png: cannot read it"),
    ("a.txt", "", "", "it is empty"),
    ("a.txt", "##", 'map = "#"', "either map or map_file"),
    ("a.txt", "##\n# ", "", 'row 1 has 1 cells .* unless the legend has " "'),
    ("a.txt", "#\t#", 'legend." " = "bare"', "row 0 has a tab"),
    ("a.txt", "#\n§", "", r"a.txt: '§' at \(0, 1\) is not in the legend"),
    ("a.txt", "##".encode("utf-16"), "", "save it as UTF-8"),
    ("a.tmj", "{}", "", "save the level as a Tiled .tmx"),
    ("a.tmx", tmx(ONE)[:-9], "", "not a whole Tiled map"),
    ("a.tmx", tmx(layer("a", [1] * 3)), "", "not a whole Tiled map"),
    ("a.tmx", tmx(ONE, more='infinite="1"'), "", "turn Infinite off"),
    ("a.tmx", tmx(ONE.replace('"csv"', '"base64" compression="zstd"')), "", "choose CSV"),
    ("a.tmx", tmx(ONE, size=(99999, 2)), "", "a map cannot be"),
    ("a.tmx", tmx(ONE, tileset='<tileset firstgid="1" source="b.tsx"/>'), "", "cannot read its tileset b.tsx"),
    ("a.tmx", tmx(layer("a", [1, 3, 1], [1] * 3)), "", r"the class 'tree' at \(1, 0\) is not in the legend"),
    ("a.tmx", tmx(layer("a", [6] * 3, [6] * 3)), "", 'none of its tiles has a class.* write "land:5" = '),
    ("a.tmx", tmx(ONE, more='orientation="hexagonal"'), 'grid = "square4"', "made of hexes"),
    ("a.xp", xp(["##"])[:-12], "", "not a whole REXPaint file"),
    ("a.xp", gzip.compress(gzip.decompress(xp(["##"]))[:-3]), "", "not a whole REXPaint file"),
    ("a.png", b"no", "", "cannot read it as a picture"),
    ("a.png", np.full((1, 2, 3), 7), "", r"the colour '#070707' at \(0, 0\) is not in the legend"),
    ("a.png", np.full((1, 2, 3), 7), 'legend.black = "wall"', 'named by their colours, as "#rrggbb"'),
    ("a.png", np.random.default_rng(0).integers(256, size=(20, 20, 3)), "", "400 colours, and the limit is 256"),
    ("a.txt", "##", 'heights = "1"', "give 1 rows of 2 numbers"),
    ("a.txt", "##", 'heights = "1 300"', "'300' in row 0"),
    ("a.txt", "##", "captions = [{ at = [5, 0] }]", r"captions\[0\]: at: .*off the map"),
]


@pytest.mark.parametrize(("name", "contents", "rest", "message"), MISTAKES, ids=[each[3] for each in MISTAKES])
def test_a_level_that_cannot_be_read_says_why(start, name, contents, rest, message):
    with pytest.raises(ef.EmberfieldError, match=message):
        start(name, contents, rest)


def test_without_the_extra_it_says_what_to_install(start, monkeypatch):
    monkeypatch.setitem(sys.modules, "pytmx", None)
    with pytest.raises(ef.EmberfieldError, match="maps extra: pip install pytmx"):
        start("a.tmx", tmx(ONE))


def test_the_command_line_prints_a_built_in_scenario_that_loads_as_the_same(tmp_path, capsysbinary):
    assert main(["scenarios", "winter_night"]) == 0
    (tmp_path / "mine.toml").write_bytes(capsysbinary.readouterr().out)
    assert (
        ef.load_scenario(tmp_path / "mine.toml").start().digest() == ef.load_scenario("winter_night").start().digest()
    )
    assert main(["scenarios", "tavren"]) == 2
    assert b"did you mean 'tavern'" in capsysbinary.readouterr().err


def test_built_in_scenarios_are_found_in_a_zip(tmp_path):
    root = Path(ef.__file__).parent
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        files = [*root.glob("*.py"), *(file for part in root.iterdir() if part.is_dir() for file in part.rglob("*.*"))]
        for file in files:
            if file.suffix in (".py", ".toml"):
                archive.write(file, "emberfield" / file.relative_to(root))
    code = """import sys; sys.path.insert(0, "game.zip"); import emberfield as ef
from emberfield.engine.scenarios.scenario import built_in_text
print(ef.__file__, ef.scenarios(), built_in_text("island"))"""
    printed = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "game.zip" in printed
    assert f'{ef.scenarios()} title = "Hex island"' in printed


@pytest.mark.parametrize(
    ("objects", "rows"),
    [
        ('<object type="pond" x="32" y="0" width="48" height="16" rotation="90"/>', ".~.. .~.. .~.."),
        ('<object type="pond" x="0" y="0" width="64" height="48"><ellipse/></object>', ".~~. ~~~~ .~~."),
        ('<object type="pond" x="56" y="40"><polygon points="0,0 -32,0 -32,-32"/></object>', ".... ..~. ...."),
        ('<object gid="4" x="16" y="16" width="16" height="16" rotation="90"/>', ".... .~.. ...."),
        ('<object template="pond.tx" x="16" y="16"/>', ".... .~~. ...."),
        ('<object template="pond.tx" x="16" y="16" width="16"/>', ".... .~.. ...."),
        ('<object template="tile.tx" x="16" y="48"/>', ".... .... .~.."),
    ],
    ids=["turned", "ellipse", "polygon", "turned tile", "template", "changed template", "template of a tile"],
)
def test_an_object_is_where_tiled_draws_it(start, tmp_path, objects, rows):
    (tmp_path / "land.tsx").write_text(TILESET.format(""))
    (tmp_path / "pond.tx").write_text('<template><object type="pond" width="32" height="16"/></template>')
    tile = '<tileset firstgid="11" source="land.tsx"/><object gid="14" width="16" height="16"/>'
    (tmp_path / "tile.tx").write_text(f"<template>{tile}</template>")
    tileset = '<tileset firstgid="1" source="land.tsx"/>'
    level = tmx(f"<objectgroup>{objects}</objectgroup>", size=(4, 3), tileset=tileset)
    assert drawn(start("a.tmx", level, f'legend.{"pond" if "pond" in objects else "water"} = "water"')) == rows.split()


@pytest.mark.parametrize(("anchor", "cell"), [("topleft", (1, 1)), ("bottomright", (0, 0)), ("unspecified", (1, 0))])
def test_a_tile_object_hangs_from_its_tilesets_anchor(tmp_path, anchor, cell):
    objects = '<objectgroup><object gid="4" x="16" y="16" width="16" height="16"/></objectgroup>'
    (tmp_path / "a.tmx").write_text(tmx(objects, tileset=TILESET.format(f'firstgid="1" objectalignment="{anchor}"')))
    (tile,) = ef.read_level(tmp_path / "a.tmx").tiles
    assert np.argwhere(tile.mask.T).tolist() == [list(cell)]


def test_objects_are_moved_by_their_layer_and_its_groups_and_a_hidden_layer_counts_by_its_name(start):
    objects = '<objectgroup name="map" offsetx="15.5" visible="0"><object type="wall" x="8" y="8"/></objectgroup>'
    level = tmx(f'<group offsetx="16" offsety="16">{objects}</group><imagelayer name="no picture yet"/>')
    assert drawn(start("a.tmx", level, 'legend.map = "water"')) == ["...", "..~"]


@pytest.mark.parametrize("name", ["land.tsx", "land.png", "pond.tx"])
def test_a_run_never_replaces_a_file_that_its_tiled_map_names(tmp_path, capsys, name):
    files = {"land.tsx": TILESET.format(""), "land.png": "a picture", "pond.tx": "<template><object/></template>"}
    tileset = '<tileset firstgid="1" source="land.tsx"/>'
    files["a.tmx"] = tmx('<objectgroup><object template="pond.tx"/></objectgroup>', tileset=tileset)
    files["a.toml"] = 'map_file = "a.tmx"'
    for each, text in files.items():
        (tmp_path / each).write_text(text)
    assert main(["run", str(tmp_path / "a.toml"), "--save", str(tmp_path / name), "--force"]) == 2
    assert "reads this file" in capsys.readouterr().err and (tmp_path / name).read_text() == files[name]


@pytest.mark.parametrize("rows", [["###", "#;#"], [".;.", "=T="]])
def test_a_text_level_is_a_scenario_by_itself(tmp_path, rows):
    (tmp_path / "keep.txt").write_text("\n".join(rows))
    assert drawn(ef.load_scenario(tmp_path / "keep.txt").start()) == rows


def test_a_scenario_with_a_slip_is_not_taken_for_a_level_whatever_its_suffix(tmp_path):
    (tmp_path / "mine.txt").write_text("size = [3, 3]\nground = grass")
    with pytest.raises(ef.EmberfieldError, match="not valid TOML"):
        ef.load_scenario(tmp_path / "mine.txt")
