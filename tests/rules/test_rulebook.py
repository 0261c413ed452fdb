"""Presets, and a game's changes to them."""

import pytest

import emberfield as ef


def test_the_presets_are_the_five_and_share_the_scales():
    assert ef.presets() == ["battlesystem", "roguelike", "tabletop", "tactical", "wilderness"]
    scale = ef.load_rules().scale
    assert (scale.tick_seconds, scale.cell_feet) == (2, 6)
    assert (scale.round_ticks, scale.turn_ticks) == (30, 300)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_file_or_a_dict_changes_one_figure_and_keeps_the_rest(tmp_path, encoding, newline):
    path = tmp_path / "règles.toml"
    path.write_text('base = "tactical"\n[fuels.grass]  # é\nburning_ticks = 9 \n', encoding, newline=newline)
    rules = ef.load_rules(path)
    assert rules == ef.load_rules({"base": "tactical", "fuels": {"grass": {"burning_ticks": 9}}})
    assert (rules.fuels["grass"].burning_ticks, rules.fuels["grass"].torch_ticks) == (9, 3)
    assert rules.harm.model == "physical"
    assert ef.load_rules("tactical").fuels["grass"].burning_ticks == 15


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[fuels.grass]\nburning_tick = 9", "fuels.grass: unknown key 'burning_tick'; did you mean 'burning_ticks'"),
        ("[sprad]\nroughness = 0", "unknown key 'sprad'; did you mean 'spread'"),
        ("[spread]\nroughness = nan", "spread.roughness: .*nan"),
        ("[fuels.moss]\nspreading_ticks = 1", "fuels.moss: a fuel that burns needs burning_ticks and torch_ticks"),
        ("[fuels.grass]\nspreading_ticks = [1, 2]", "fuels.grass.spreading_ticks needs one figure, or 5"),
        ("[harm.contact]\ndice = 'd8 or so'", "harm.contact.dice"),
        ("[fuels.Grass]\ncolour = '#00ff00'", "fuels.Grass differs only in case from fuels.grass"),
        ("[fuels.grass]\ncolour = 'red'", "fuels.grass: colour must be like"),
        ("[fuels.grass]\nglyph = ' '", "fuels.grass: glyph must be one character"),
        ("[fuels.gras]\nburning_ticks = 9", "fuels.gras: a fuel that burns needs .*; did you mean 'grass'"),
        ("[fuels.gras]\nflames = 'tall'", "fuels.gras: did you mean 'grass'. If it is new, give it a glyph"),
        ("[materials.clth]\nnormal_fire = 9", "materials.clth: missing .*; did you mean 'cloth'"),
        ("[crews.tools.shovel]\nfactor = 9", "crews.tools.shovel: missing digs; did you mean 'shovels'"),
        ("[crews.digging_ticks]\ngras = 9", "crews.digging_ticks: unknown fuel 'gras'; did you mean 'grass'"),
        ("[harm]\nbase = 'tactical'", "harm: unknown key 'base'; .* move it above the first .table. header"),
        ("[harm]\ngear_loss = 'false'", "harm.gear_loss: expected bool, got 'false'; leave out the quotes"),
        ("[harm]\ngear_loss = False", "not valid TOML.*line 2.*true and false in lower case"),
        ("[spread]\nroughness = 0,5", "not valid TOML.*line 2.*a decimal has a point"),
        ("[temperature.heat]\nx = 1", r"temperature.heat: expected a list of tables.*\[\[double brackets"),
        ("[[fuels]]\nglyph = 'w'", r"fuels: expected a table.* as \[fuels.NAME\]"),
        ("[[harm]]\ngear_loss = false", r"harm: expected a table.* in \[single brackets\]"),
        ("base = 'arcade'", "unknown rules preset 'arcade'"),
        ("[spread\n", "not valid TOML.*line 1"),
    ],
)
def test_a_mistake_names_the_file_the_place_and_the_cause(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(ef.EmberfieldError, match=f"mine.toml: {message}"):
        ef.load_rules(tmp_path / "mine.toml")


def test_an_accented_glyph_is_one_character_however_it_was_typed():
    assert ef.load_rules({"fuels": {"grass": {"glyph": "e\u0301"}}}).fuels["grass"].glyph == "\u00e9"


@pytest.mark.parametrize(
    "row", [{"solid": True}, {"glyph": "g"}, {"torch_ticks": 1, "spreading_ticks": 1, "burning_ticks": 1}]
)
def test_a_new_fuel_may_have_a_name_like_an_old_one(row):
    assert {"glass", "grass"} <= ef.load_rules({"fuels": {"glass": row}}).fuels.keys()
