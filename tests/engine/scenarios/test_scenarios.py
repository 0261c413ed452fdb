"""Scenario files."""

import pickle
import unicodedata

import pytest

import emberfield as ef

VILLAGE = """\
title = "Café"
ticks = 30
map = '''
#_+""é
🌲~o"*"
@@";;é
'''
[legend]
_ = { roof = true, moisture = "damp" }
"+" = { Door = true }
"é" = "lumber"
"🌲" = "forest"
"*" = { ground = "grass", torch = "Zoë" }
"@" = { name = "twin", Health = { hp = 9, max_hp = 9 } }
[entities."Zoë"]
at = [1, 1]
Health = { hp = 5, max_hp = 5 }
[weather]
wind = { mph = 10, towards = 90 }
temperature = 70
"""
FIELD = 'size = [20, 12]\nground = "grass"\n'


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / "mine.toml").write_bytes(text.encode())
        return ef.load_scenario(tmp_path / "mine.toml")

    return loaded


def cells(mask):
    return {(x, y) for x, y in zip(*mask.nonzero(), strict=True)}


def test_a_drawing_and_its_legend_make_the_map(load):
    scenario = load(VILLAGE)
    sim = scenario.start()
    assert (scenario.title, scenario.ticks, sim.width, sim.height) == ("Café", 30, 6, 3)
    assert [sim.cell(x, 1).fuel for x in range(6)] == ["forest", "water", "bare", "grass", "grass", "grass"]
    assert (sim.cell(5, 0).fuel, sim.cell(2, 1).liquid, sim.cell(1, 0).moisture) == ("lumber", "oil", "damp")
    assert cells(sim.layers().solid) == {(0, 0), (2, 0)}
    assert cells(sim.layers().roofed) == {(1, 0)}
    assert (sim.wind, sim.weather.fahrenheit) == (ef.Wind(10, 90), 70)
    assert [name.text for name in sim.each(ef.Name).values()] == ["twin", "twin", "Zoë"]
    sim.advance(3)
    assert sim.get(sim.cell(4, 1).by, ef.Name).text == "Zoë"


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "  \n\t"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("#_+", " # _\u00a0+ "),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace('torch = "Zoë"', 'torch = "Zoe\u0308"'),
        lambda text: text.replace("🌲~", "🌲\ufe0f~"),
    ],
)
def test_a_file_as_people_type_it_gives_the_same_world(load, retype):
    assert load(retype(VILLAGE)).start().digest() == load(VILLAGE).start().digest()


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("[3, 4]", {(3, 4)}),
        ("{ x = 3, y = 4 }", {(3, 4)}),
        ("[[3, 4], [0, 0]]", {(3, 4), (0, 0)}),
        ("{ x = 1, y = 2, width = 2, height = 1 }", {(1, 2), (2, 2)}),
        ("{ x = 0, y = 5, radius = 1 }", {(0, 4), (0, 5), (0, 6), (1, 5)}),
        ("{ from = [1, 1], to = [3, 3] }", {(1, 1), (2, 2), (3, 3)}),
        ('"T%"', {(10, 5), (11, 5), (11, 6)}),
        ('["%", [1, 1]]', {(11, 6), (1, 1)}),
    ],
)
def test_where_takes_cells_shapes_and_glyphs(load, where, expected):
    drawn = "origin = [10, 5]\nmap = '''\nTT\n.%\n'''\n"
    sim = load(f'{FIELD}{drawn}[[commands]]\ndo = "set_roof"\nwhere = {where}').start()
    assert cells(sim.layers().roofed) == expected


TIMED = f"""{FIELD}
entities.ann = {{ at = [2, 2], Health = {{ hp = 9, max_hp = 9 }} }}
entities.sheep = {{ at = [[9, 9], [10, 9]], Health = {{ hp = 4, max_hp = 4 }} }}
commands = [
    {{ tick = 9, do = "remove", entity = "camp" }},
    {{ tick = 2, do = "lay_campfire", at = [3, 2], name = "camp" }},
    {{ tick = 4, do = "light_campfire", fire = "camp", by = "ann", magic = true }},
    {{ tick = 8, do = "gather_fuel", fire = "camp", by = ["ann"] }},
    {{ tick = [5, 7], do = "ignite", at = [18, 1], by = "ann" }},
    {{ tick = 6, do = "set", entity = "sheep", Posture = "prone" }},
]"""


def test_timed_commands_come_just_after_their_ticks_and_find_entities_by_name(load):
    sim = load(TIMED).start()
    sim.advance(1)
    assert not sim.entities(ef.Campfire)
    sim.advance(3)
    assert [fire.state for fire in sim.each(ef.Campfire).values()] == ["burning"]
    events = sim.advance(5)
    assert next((event.tick, event.by) for event in events if isinstance(event, ef.TorchLit)) == (6, 3)
    assert sim.entities(ef.Posture) == [4, 5]
    assert not sim.entities(ef.Campfire)


@pytest.mark.parametrize("tick", range(11))
def test_a_run_that_is_pickled_or_restored_and_resumed_at_any_tick_ends_the_same(load, tick):
    scenario = load(TIMED)
    sim = scenario.start(seed=4)
    sim.advance(tick)
    pickled, restored = pickle.loads(pickle.dumps(sim)), ef.Simulation.from_bytes(sim.to_bytes())
    scenario.resume(restored)
    for each in (sim, pickled, restored):
        each.advance(12 - tick)
    assert sim.digest() == pickled.digest() == restored.digest()


def test_a_command_for_a_group_goes_to_those_that_are_left(load):
    sim = load(TIMED).start()
    sim.remove(4)
    sim.advance(6)
    assert sim.entities(ef.Posture) == [5]


def test_a_command_that_is_refused_at_its_tick_names_its_place_and_play_can_go_on(load):
    scenario, refusals = load(TIMED), []
    strict, lenient = scenario.start(), scenario.start(refused=refusals.append)
    for sim in (strict, lenient):
        sim.remove(4)
        sim.remove(5)
    with pytest.raises(ef.EmberfieldError, match=r"commands\[5\], at tick 6: there is no entity 4: 'sheep' has been"):
        strict.advance(10)
    strict.advance(4)
    lenient.advance(10)
    assert len(refusals) == 1
    assert strict.digest() == lenient.digest()


def test_rules_are_a_preset_a_table_or_a_file_beside_the_scenario(load, tmp_path):
    (tmp_path / "house.toml").write_text('[fuels.moss]\nglyph = "m"')
    assert load('map = "m."\nrules = "house.toml"').start().cell(0, 0).fuel == "moss"
    assert load(f'{FIELD}rules = "roguelike"').rules == ef.load_rules("roguelike")
    assert load(f"{FIELD}[rules]\nfuels.grass.burning_ticks = 7").rules.fuels["grass"].burning_ticks == 7


def late(command):
    return f"{FIELD}entities.ann = {{ at = [1, 1] }}\ncommands = [{{ tick = 9000, {command} }}]"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a map"),
        ("sizee = [3, 3]", "unknown key 'sizee'; did you mean 'size'"),
        ("width = 3\nheight = 3", r"unknown key 'width'; write size = \[width, height\]"),
        (f"{FIELD}wind = 3", r"unknown key 'wind'; it belongs under \[weather\]"),
        ("[fuels.grass]\nburning_ticks = 3", r"unknown key 'fuels'; it belongs under \[rules\]"),
        ('map = "x"\nlegend.x = { fuel = "grass" }', "legend.'x': unknown key 'fuel'; write 'ground'"),
        ('map = "x"\nlegend.x = { ground = "oil" }', "legend.'x': ground: .* write liquid = \"oil\""),
        ('size = [3, 3]\nground = "oil"', 'ground: .* write commands = .{ do = "spill", liquid = "oil" }'),
        (f"{FIELD}seed =\u00a03", r"line 3.* in 'seed =\\xa03'"),
        ("size = [99999, 3]", "size: a map cannot be"),
        ("map = '''\n...\n..\n'''", "map: row 1 has 2 cells but row 0 has 3"),
        ("map = '''\n...\n..Z\n'''", r"map: 'Z' at \(2, 1\) is not in the legend"),
        ('size = [2, 2]\nmap = "..."', "does not fit"),
        ('map = "x"\nlegend.x = "gras"', "legend.'x': unknown fuel 'gras'; did you mean 'grass'"),
        ('map = "x"\nlegend.x = { grond = "grass" }', "legend.'x': unknown key 'grond'; did you mean 'ground'"),
        ('map = "."\nlegend.xy = "grass"', "a glyph is one character"),
        ('map = "x"\nlegend.x = { Helth = true }', "unknown component 'Helth'; did you mean 'Health'"),
        ('map = "x"\nlegend.x = { grond = "grass", Door = true }', "unknown key 'grond'; did you mean 'ground'"),
        (f"{FIELD}weather.wnid = 3", "weather: unknown key 'wnid'; did you mean 'wind'"),
        (f"{FIELD}weather.wind = nan", "weather.wind: "),
        (f"{FIELD}rules.spread.roughnes = 0", "did you mean 'roughness'"),
        (late('do = "ignit"'), r"commands\[0\]: unknown command 'ignit'; did you mean 'ignite'"),
        (late('do = "ignite", at = [-1, 0]'), r"at: \(-1, 0\) is off the map"),
        (late('do = "ignite", x = 20, y = 0'), "off the map"),
        (late('do = "ignite"'), "say where"),
        (late('do = "ignite", at = [1, 1], by = "anne"'), "unknown entity 'anne'; did you mean 'ann'"),
        (late('do = "douse", were = [1, 1]'), "unknown key 'were'; did you mean 'where'"),
        (late('do = "douse", where = "x"'), "there is no 'x' on the map"),
        (late('do = "douse", where = [1.5, 2]'), "where: cannot use"),
        (late('do = "spill", liquid = "oill"'), "did you mean 'oil'"),
        (late('do = "explode", at = [1, 1], charge = "big"'), "cannot read the charge"),
        (late('do = "set", entity = "ann", Health = { hp = "x", max_hp = 1 }'), "hp"),
        (late("mph = 3"), "say which command"),
        ("[weather]\nwind = 3\nsize = [3, 3]", "needs a map .* above the first .table. header"),
        (f'{FIELD}[[commands]]\ndo = "douse"\nticks = 4', "above the first .*; if not, did you mean 'tick'"),
        (f'{FIELD}[commands]\ndo = "douse"', r"commands: expected a list of tables.*\[\[double brackets"),
        (f"{FIELD}[commands]\n[commands]", r"line 4.*\[\[double brackets"),
        ('map = "x"\n[legend.x.commands]\ndo = "douse"', r"legend.'x': commands: .*\[\[double brackets"),
        (f'{FIELD}[entities.a.Gear]\nname = "hat"\nmaterial = "cloth"', r"a: Gear: .*\[\[double brackets"),
        (f"{FIELD}entities.a.Gear.itmes = []", "unknown key 'itmes'; did you mean 'items'"),
        (f'{FIELD}[[entities]]\nname = "ann"', r"entities: expected a table.* as \[entities.NAME\]"),
        (late('do = "douse", where = "grass"'), r"where: 'grass' is read as glyphs.*; give \[x, y\]"),
        (
            'map = "g;w"\nlegend = { g = "grass", w = "grass" }\n[[commands]]\ndo = "douse"\nwhere = "grass"',
            "where: 'grass' is read as glyphs, and there is no 'r' on the map; for grass, write 'gw'",
        ),
        ('map = "x"\nlegend.x = { torch = "true" }', "legend.'x': torch: write true without quotes"),
        ('map = "x"\nlegend.x = { torch = "False" }', "legend.'x': torch: write false without quotes"),
        (f'{FIELD}ticks = "40"', "ticks: expected int, got '40'; leave out the quotes"),
        ('map = "*"\n[legend]\n* = "grass"', 'line 3.* goes in "quotes"'),
        ('map = """\n."""".\n"""', "line 2.* between '''"),
        (f"{FIELD}seed = 1\nseed = 2", "line 4"),
        ("ticks = 40\n" + late('do = "douse"'), r"commands\[0\]: tick 9000 never comes, since ticks = 40; raise"),
        (f'{FIELD}commands = [{{ do = "douse", tick = [] }}]', "tick: expected int"),
    ],
)
def test_a_mistake_is_found_at_load_with_its_place(load, text, message):
    with pytest.raises(ef.EmberfieldError, match=rf"mine\.toml: .*{message}"):
        load(text)


@pytest.mark.parametrize("line", ["ticks = 5", "seed = 5", 'title = "Mine"', 'rules = "roguelike"'])
@pytest.mark.parametrize(
    "table",
    [
        "[legend]",
        "[legend.x]",
        "[weather]",
        "[weather.wind]\nmph = 3",
        "[entities]",
        "[entities.ann]\nat = [0, 0]",
        "[entities.ann]\nat = [0, 0]\n[entities.ann.Health]\nhp = 1\nmax_hp = 1",
        "[rules.fuels.grass]",
        '[[commands]]\ndo = "douse"',
    ],
)
def test_a_top_level_key_below_a_header_is_told_to_move_up(load, table, line):
    with pytest.raises(ef.EmberfieldError, match=f"unknown key '{line.split()[0]}'; .* move it above the first"):
        load(f"{FIELD}{table}\n{line}")


def test_a_top_level_keys_name_can_still_be_an_entitys_or_an_arguments(load):
    sim = load(f'{FIELD}[entities.map]\nat = [0, 0]\n[weather.rain]\nkind = "heavy"\nticks = 5').start()
    assert [name.text for name in sim.each(ef.Name).values()] == ["map"]


def after_removal(tick, *commands):
    tables = ['do = "remove", entity = "ann"', *commands]
    listed = ", ".join(f"{{ tick = {tick}, {table} }}" for table in tables)
    return f"{FIELD}entities.ann = {{ at = [1, 1] }}\ncommands = [{listed}]"


@pytest.mark.parametrize("tick", [0, 7])
def test_a_command_about_an_entity_that_the_scenario_has_removed_is_refused_at_load(load, tick):
    message = rf"commands\[1\]: 'ann' is removed by commands\[0\] at tick {tick}; give this before"
    with pytest.raises(ef.EmberfieldError, match=message):
        load(after_removal(tick, 'do = "move", entity = "ann", at = [2, 2]'))


@pytest.mark.parametrize(("again", "culprit"), [((), 3), (('name = "ann", at = [2, 2]',), 4)])
def test_a_removed_entity_can_be_blamed_and_its_name_can_be_given_again(load, again, culprit):
    sim = load(after_removal(2, *again, 'do = "ignite", at = [9, 9], by = "ann"')).start()
    assert [event.by for event in sim.advance(3) if isinstance(event, ef.TorchLit)] == [culprit]


def test_a_command_at_the_last_tick_is_given(load):
    sim = load(f'{FIELD}ticks = 5\ncommands = [{{ tick = 5, do = "set_roof" }}]').start()
    sim.advance(5)
    assert sim.layers().roofed.all()


@pytest.mark.parametrize("name", ef.scenarios())
def test_a_built_in_scenario_says_what_to_watch_and_has_something_happen(name):
    scenario = ef.load_scenario(name)
    assert scenario.title != name
    assert scenario.watch
    assert scenario.start().advance(min(scenario.ticks, 40))


def test_the_firebreak_holds_only_because_its_gap_is_dug():
    scenario = ef.load_scenario("firebreak")
    dug = scenario.start()
    undug = ef.Simulation.from_bytes(dug.to_bytes())
    for sim, crossed in ((dug, False), (undug, True)):
        sim.advance(scenario.ticks)
        assert sim.burnt[34, 18]
        assert sim.burnt[42:].any() == crossed
