"""Every source of fire meets every subject and every quencher, on every preset.

The table is docs/rules/meetings.md itself, so the page cannot say anything that has not been played.
"""

import pkgutil
import re
from pathlib import Path

import meeting_scenes as scenes
import pytest

import emberfield as ef
from emberfield import systems
from emberfield.components.base import BUILT_IN
from emberfield.engine.commands.decorators import COMMANDS

PAGE = (Path(__file__).parents[2] / "docs/rules/meetings.md").read_text(encoding="utf-8")
SCENES = Path(scenes.__file__).read_text(encoding="utf-8")
MOMENTARY = {"web", "burst", "blast", "keg", "acid", "strike", "shock", "gas flash", "gas explosion"}
UNQUENCHED = {*MOMENTARY, "poison", "steam", "swamp_gas", "lava nearby"}


def names(label):
    return label.rpartition(": ")[2].replace("`", "").split(", ")


def read_tables(page):
    """Each entry, by its row's name and its column's."""
    entries = {}
    for table in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
        head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        for label, *words in rows:
            for column, word in zip(head[1:], words, strict=True):
                pairs = [(source, other) for source in names(label) for other in names(column)]
                assert not entries.keys() & pairs, f"{label} meets {column} twice"
                entries |= dict.fromkeys(pairs, word)
    return entries


TABLE = read_tables(PAGE)
each_source = pytest.mark.parametrize(
    ("preset", "source"), [(preset, source) for preset in ef.presets() for source in scenes.sources(preset)]
)


def expected(preset, source, subject):
    word, fuels = TABLE.get((source, subject), "no entry on the page"), scenes.rules_of(preset).fuels
    if word == "in time":
        burns_for = fuels[scenes.sources(preset)[source].fuel].burning()
        very_dry = (preset, subject) == ("battlesystem", "forest")
        return "burns" if very_dry or fuels.get(subject, fuels["lumber"]).spreading(0) <= burns_for else "-"
    if "campfire" in source and subject == "laid campfire":  # which is in the next cell
        return "-"
    if (preset, source) == ("battlesystem", "gas explosion") and subject in ("door", "wood_wall"):
        return "-"
    if (preset, source, word) == ("tactical", "gas flash", "burnt"):
        return "engulfed"
    return "-" if word == "too hot" and preset == "tactical" and "campfire" in source else word


@each_source
def test_a_source_meets_every_subject_and_quencher_as_the_page_says(preset, source):
    subjects = scenes.subjects(preset)
    quenchers = [
        each for each in scenes.quenchers(preset) if source not in UNQUENCHED and TABLE.get((source, each)) != ""
    ]
    found = {each: scenes.meet(preset, source, each) for each in subjects}
    found |= {each: scenes.quench(preset, source, each) for each in quenchers}
    wanted = {each: expected(preset, source, each) for each in found}
    assert {each: f"{found[each]}, not {wanted[each]}" for each in found if found[each] != wanted[each]} == {}


@each_source
def test_the_vulnerable_take_double_from_all_that_the_immune_are_spared(preset, source):
    usual, vulnerable = (scenes.first_wound(preset, source, each) for each in ("standing", "vulnerable"))
    assert vulnerable == usual * (2 if TABLE[source, "immune"] == "-" else 1)


def test_the_page_has_no_entry_that_is_not_played():
    played = {
        (source, other)
        for preset in ef.presets()
        for source in scenes.sources(preset)
        for other in (*scenes.subjects(preset), *(() if source in UNQUENCHED else scenes.quenchers(preset)))
    }
    assert TABLE.keys() - played == set()


# Whatever is added to the engine must be given a scene, or else be listed here with the reason that it needs none.


def test_every_command_has_a_scene_or_makes_no_new_kind_of_fire():
    as_another = """afflict bed_down drop_item light_campfire put_out_campfire refuel set_item_alight set_storm
        update_creatures"""
    by_crews = "clear_site crew dig_firebreak firebreak send_crew stop_work"
    no_fire = """emit find_fuel gather_fuel hurt mark_danger mop_up remove revive roll set_cover set_gusts set_height
        set_conscious set_height_bytes set_moisture set_temperature set_time set_wind unset_named"""
    staged = set(re.findall(r"sim\.(\w+)\(", SCENES))
    assert set(COMMANDS) - staged == set(f"{as_another} {by_crews} {no_fire}".split()) - staged


def test_every_component_has_a_scene_or_makes_no_new_kind_of_subject():
    degrees = "Activity Armour BlastDefence Breathless Clothing DamageResistance Facing Fuel Size Toughness"
    others = "CourtingLightning Crew Flight Keeper Metal Name Sentry Vent"
    staged = set(re.findall(r"ef\.(\w+)\(", SCENES))
    given = {name for name, kind in BUILT_IN.items() if not kind.engine_owned}
    assert given - staged == set(f"{degrees} {others}".split()) - staged


def test_every_subject_of_the_engine_is_a_hazard_with_sources_or_is_no_hazard():
    hazards = {
        "blasts": "blast",
        "campfires": "large campfire",
        "fire": "torch",
        "lightning": "strike",
        "gases": "steam",
    }
    others = "behaviour camp cells core crews ground harm native weather"
    assert {each.name for each in pkgutil.iter_modules(systems.__path__)} == {*hazards, *others.split()}
    assert set(hazards.values()) <= scenes.sources("tabletop").keys()
