"""What release 0.1.0 saved opens whole and plays on. Its files are never written again."""

import io
import json
import pickle
import re
import warnings

import msgpack
import msgspec
import pytest
from forgery import items, opened, reeled, sealed
from format1 import FOLDER, USERS_GOLDENS, facts, missing, plain

import emberfield as ef
from emberfield.components.base import BUILT_IN, OWN_PREFIX
from emberfield.engine.saves.old import format1, format1_names, pickles, rules
from emberfield.engine.saves.old.origins import origin_of
from emberfield.rules.reading import RulesTable, to_plain
from emberfield.testing import UPDATE_SWITCH, assert_replays, assert_same

FACTS = json.loads((FOLDER / "facts.json").read_text())
SNAPSHOTS = sorted(path.name for path in FOLDER.glob("*.efs"))
RECORDINGS = sorted(path.name for path in FOLDER.glob("*.efr"))
ALIKE = ("golden_straw.efr", "golden_untraced.efr")
"""Every release plays these as they were recorded."""
BOTH_RELEASES = rf"Emberfield 0\.1\.0, and this is {re.escape(ef.__version__)}"
may_differ = pytest.mark.filterwarnings("ignore::emberfield.RecordingWarning")


@pytest.fixture(autouse=True)
def never_renewed(monkeypatch):
    monkeypatch.delenv(UPDATE_SWITCH, raising=False)


def unpickled(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


def lost(expected, sim):
    """Apart from two migrations: a game's own Lamp gives way to the engine's, and embers get a time to die."""
    expected = json.loads(json.dumps(expected).replace('"Lamp"', f'"{OWN_PREFIX}Lamp"'))
    embers = [entity for entity, fire in sim.each(ef.Campfire).items() if fire.state in ("embers", "smouldering")]
    assert all(sim.tick < sim.get(entity, ef.Campfire).due <= sim.tick + 12 * 1800 for entity in embers)
    timed = tuple(f".entities.{entity}.Campfire.due: None is now" for entity in embers)
    return [line for line in missing(expected, facts(sim)) if not line.startswith(timed)]


def plays_on(sim):
    twin = ef.Simulation.from_bytes(sim.to_bytes())
    assert twin.advance(25) == sim.advance(25)
    assert twin.digest() == sim.digest()


def figures_lost(saved, today):
    """Apart from those that the rules have dropped or moved."""
    return [each for each in missing(saved, json.loads(json.dumps(to_plain(today)))) if "(absent)" not in each]


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_a_snapshot_holds_all_that_it_did_and_plays_on(name):
    sim = ef.Simulation.load(FOLDER / name)
    assert lost(FACTS[name], sim) == []
    saved = msgpack.unpackb((FOLDER / name).read_bytes())["rules"]
    assert figures_lost(saved, sim.rules) == [] and saved["fuels"].keys() <= sim.rules.fuels.keys()
    plays_on(sim)


def test_the_data_of_every_system_is_taken_back():
    saved = opened((FOLDER / "everything.efs").read_bytes())["state"]["systems"]
    assert saved.keys() == format1.SYSTEMS.keys() | format1.REPLACED_SYSTEMS.keys()
    sim = ef.Simulation.load(FOLDER / "everything.efs")
    again = opened(sim.to_bytes())["state"]["systems"]
    assert {old: again[new] for old, new in format1.SYSTEMS.items()} == {old: saved[old] for old in format1.SYSTEMS}
    assert sim.layers().smoke[4, 3] > 0


@may_differ
@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_ends_as_it_did_and_can_be_sought_and_branched(name):
    recording = ef.Recording.load(FOLDER / name)
    assert recording.release == "0.1.0"
    sim = recording.verify()
    if name.replace(".efr", ".efs") in SNAPSHOTS:
        assert sim.digest() == ef.Simulation.load(FOLDER / name.replace(".efr", ".efs")).digest()
    elif recording.cut:
        assert sim.tick == FACTS[name]["tick"]
    else:
        assert lost(FACTS[name], sim) == []
    middle = recording.last_tick // 2
    assert recording.seek(middle).tick == middle
    branch = recording.branch(min(middle, 10), commands=True)
    branch.sim.advance(3)
    assert branch.release == ef.__version__
    assert assert_replays(branch.to_bytes()).digest() == branch.sim.digest()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ALIKE)
def test_a_recording_whose_play_has_not_changed_verifies_exactly(name):
    assert ef.replay(FOLDER / name).tick == assert_replays(FOLDER / name).tick == 22
    assert ef.Recording.load(FOLDER / name).branch(15).first_tick == 0


def played_otherwise(name="golden_untraced.efr"):
    """A recording as if its release had lit a torch one cell away from where ours does."""
    parts = items((FOLDER / name).read_bytes())
    command = next(each for part in parts[1:] if part[0] == "c" for each in part[4] if each[0] == "ignite")
    command[1]["x"] += 1
    return parts


def test_one_that_plays_otherwise_warns_once_and_is_set_right():
    with pytest.warns(ef.RecordingWarning, match=f"{BOTH_RELEASES}.*from tick 3;") as caught:
        sim = ef.replay(reeled(played_otherwise()))
    assert len(caught) == 1 and lost(FACTS["golden_untraced.efr"], sim) == []
    with pytest.raises(AssertionError, match=rf"(?s){BOTH_RELEASES}.* tick 3, in commands.*\(3, 3\).*record the run"):
        assert_replays(reeled(played_otherwise("golden_straw.efr")))


def test_a_player_is_set_right_at_each_keyframe_and_warns_once():
    parts = items((FOLDER / "two_sizes.efr").read_bytes())
    next(part for part in parts[1:] if part[0] == "c")[4][-1][1]["by"] = 99  # today's engine refuses the torch
    recording = ef.Recording.from_bytes(reeled(parts))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        player = recording.play()
        player.advance(19)
        assert not player.sim.cells_alight
        player.step()
        assert player.sim.cells_alight
        player.seek(2), player.seek(24)
    assert [each.category for each in caught] == [ef.RecordingWarning]
    with pytest.warns(ef.RecordingWarning, match="from tick 1;"):
        branch = recording.branch(22)
    assert branch.first_tick == 20 and branch.sim.cells_alight
    assert assert_replays(branch.to_bytes()).tick == 22


def test_within_a_release_a_difference_is_still_a_divergence():
    sim = ef.Simulation(9, 9)
    sim.set_fuel("grass")
    with sim.record() as recording:
        sim.ignite(3, 3)
        sim.advance(9)
    parts = items(recording.to_bytes())
    parts[3][4][0][1]["x"] += 1
    with pytest.raises(ef.Divergence):
        ef.replay(reeled(parts))
    parts[1][4]["release"] = "0.1.9"
    with pytest.warns(ef.RecordingWarning, match=r"0\.1\.9"):
        assert ef.replay(reeled(parts)).digest() == sim.digest()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", USERS_GOLDENS)
def test_a_users_golden_passes_if_it_plays_alike_and_says_how_to_renew_it_if_not(name):
    USERS_GOLDENS[name](FOLDER / name)
    with pytest.raises(AssertionError, match=f"(?s){BOTH_RELEASES}: .* at tick (3|12).*{UPDATE_SWITCH}=1"):
        USERS_GOLDENS[name](FOLDER / name, torch=(2, 2))


def test_an_old_golden_that_plays_alike_passes_whatever_has_become_of_its_rules(tmp_path):
    parts = items((FOLDER / "golden_straw.efr").read_bytes())
    parts[1][4]["rules"]["fuels"]["forest"]["burning_ticks"] += 1
    (tmp_path / "old.efr").write_bytes(reeled(parts))
    USERS_GOLDENS["golden_straw.efr"](tmp_path / "old.efr")


def test_recordings_of_two_releases_are_compared_either_way_round():
    old = ef.Recording.load(FOLDER / "golden_straw.efr")
    with old.branch(22) as longer:
        assert_same(old, longer.to_bytes())
        longer.sim.advance(2)
    assert ef.diff(old, longer)[-1][1:] == ("last_tick", 22, 24)
    assert ef.diff(longer, old)[-1][1:] == ("last_tick", 24, 22)


def test_fields_and_kinds_that_format_1_lacked_make_no_difference(monkeypatch):
    """As if `Item.quality` and `Name` were new, and `Item.covers` were None by default."""
    monkeypatch.setitem(format1._FIELDS, "Item", ["name", "covers"])
    monkeypatch.delitem(format1.COMPONENTS, "Name")
    origin = ef.Recording.load(FOLDER / "golden_straw.efr")._frames.origin
    gear = ef.Gear((ef.Item("cloak", "cloth", quality=3, covers=None),))
    assert origin.as_written(gear) == {"type": "Gear", "items": ({"name": "cloak", "covers": 25},)}
    sim = ef.Simulation(3, 3)
    sim.spawn(ef.Name("new"), ef.Position(1, 1))
    assert origin.comparable(sim._capture()).entities[-1] == (3, [{"type": "Position", "x": 1, "y": 1}])


@may_differ
def test_a_games_component_gives_way_to_a_built_in_one_of_the_same_name(monkeypatch):
    monkeypatch.setitem(BUILT_IN, "Lamp", BUILT_IN.get("Lamp", type("Lamp", (), {})))
    sim = ef.Simulation.load(FOLDER / "own_rules.efs")
    assert plain(sim.components(4))[1] == {"class": "MyLamp", "oil": 2}
    assert plain(ef.Recording.load(FOLDER / "own_rules.efr").seek(5).components(4))[1] == {"class": "MyLamp", "oil": 3}


def test_new_fuels_come_from_the_preset_unless_the_game_has_the_name_or_leaves_no_room():
    own = ef.Simulation.load(FOLDER / "own_rules.efs").rules.fuels
    assert own["alcohol"] == ef.load_rules().fuels["alcohol"] and "lava" not in own
    assert own["wood"] == type(own["wood"])(torch_ticks=1, spreading_ticks=2, burning_ticks=21, glyph="w")
    full = ef.Simulation.load(FOLDER / "64_fuels.efs").rules.fuels
    assert len(full) == 64 and "alcohol" not in full


@pytest.mark.parametrize("old", [True, False])
def test_what_saved_rules_lack_comes_from_their_preset(old):
    sim = ef.Simulation.load(FOLDER / "roguelike.efs") if old else ef.Simulation(4, 4, rules="roguelike")
    tree = opened((FOLDER / "roguelike.efs").read_bytes() if old else sim.to_bytes())
    del tree["rules"]["lightning"], tree["rules"]["spread"]["roughness"], tree["rules"]["fuels"]["oil"]["colour"]
    tree["rules"]["display"]["flame_light_cells"] = 2
    loaded, preset = ef.Simulation.from_bytes(sealed(tree)).rules, ef.load_rules("roguelike")
    assert loaded.lightning == preset.lightning != ef.load_rules().lightning
    assert (loaded.spread.roughness, loaded.fuels["oil"].colour) == (
        preset.spread.roughness,
        preset.fuels["oil"].colour,
    )
    assert loaded.display.flame_light_cells == 2


def test_a_figure_that_has_moved_is_carried_over_and_one_that_has_gone_is_dropped(monkeypatch):
    monkeypatch.setitem(rules.MOVED_FIGURES, "torches.reach", "display.spark_light_cells")
    saved = msgpack.unpackb((FOLDER / "tabletop.efs").read_bytes())["rules"] | {"torches": {"reach": 5, "gone": 1}}
    assert origin_of(1, None, msgpack.packb(saved)).rules.display.spark_light_cells == 5


@may_differ
def test_the_first_snapshot_and_recording_agree():
    sim, final = ef.Simulation.load(FOLDER / "snapshot.efs"), ef.replay(FOLDER / "recording.efr")
    assert (final.tick, final.digest()) == (128, sim.digest())
    assert final.advance(20) == sim.advance(20)


# Pickles


def test_the_first_bridges_agree():
    cast = [ef.Actor("orc", 1, 0, 30, 30, "the orc", (ef.Item("cloak", "cloth"),), (ef.Abilities(wisdom=1),))]
    pickled = unpickled("bridge")
    from_json = ef.Bridge.from_json(json.loads((FOLDER / "bridge.json").read_text()))
    assert (pickled.sim.tick, pickled.sim.digest()) == (8, from_json.sim.digest())
    assert pickled.story("orc") == from_json.story("orc") != []
    hits = pickled.turn(cast, ticks=3).damage
    assert hits == from_json.turn(cast, ticks=3).damage
    assert {(hit.actor, hit.by) for hit in hits} == {("orc", "hero")}
    pickled.set_tile(4, 0, "grass")
    assert not pickled.sim.each(ef.Door)


def test_every_value_in_a_games_pickle_is_as_it_was():
    assert missing(FACTS["values.pickle"], plain(unpickled("values"))) == []


def test_fields_are_only_ever_added_at_the_end():
    for name, fields in (format1_names.COMPONENTS | format1_names.EVENTS | format1_names.PARTS).items():
        assert list(getattr(ef, name).__struct_fields__[: len(fields.split())]) == fields.split(), name


def test_pickled_rules_are_lifted_as_a_snapshots_are():
    held = unpickled("rules")
    names = [*ef.presets(), "own_rules"]
    assert held["whole"] == [ef.Simulation.load(FOLDER / f"{name}.efs").rules for name in names]
    harm, _, fuels, wind = held["parts"]
    assert (
        harm.gear_loss == held["whole"][1].harm.gear_loss
        and wind.front.bands == held["whole"][0].spread.wind.front.bands
    )
    assert fuels["grass"].burning_ticks == 7
    assert ef.Simulation(3, 3, rules=held["whole"][-1]).rules.fuels["moss"].glyph == ":"


def test_a_figure_that_an_old_pickle_lacks_comes_from_the_preset_that_it_names(monkeypatch):
    """As if `roughness` were new: the inner table is made before the pickle gives the preset's name."""
    preset = ef.load_rules("roguelike")
    monkeypatch.setitem(pickles.RULES, "SpreadRules", "sizes moisture wind")
    spread = type(preset.spread)(preset.spread.sizes, preset.spread.moisture, preset.spread.wind)
    tables = [spread if name == "spread" else getattr(preset, name, {}) for name in pickles.RULES["Rules"].split()]
    assert spread.roughness != preset.spread.roughness == ef.Rules(*tables).spread.roughness


def test_a_games_level_opens_from_its_pickle_and_its_json_and_plays_on():
    game = unpickled("game")
    monsters, pickled = game["monsters"], game["fire"]
    keys = {monster.name: monster for monster in (*monsters, game["report"].damage[0].by)}
    from_json = ef.Bridge.from_json(json.loads((FOLDER / "game.json").read_text()), keys)
    hits = [[hit.actor.name, hit.amount, hit.kind, hit.by.name] for hit in game["report"].damage]
    assert hits == FACTS["game"]["hits"] and game["report"].lines() and game["report"].tiles
    reports = []
    for fire in (pickled, from_json):
        assert lost(FACTS["game"]["sim"], fire.sim) == []
        assert [line[:7] for line in fire.story(monsters[0])] == [line[:7] for line in FACTS["game"]["story"]]
        before = fire.sim.digest()
        fire.set_tiles(["#########", "#,,;;o,,+", "#,,;;o,0#", "#########"], game["table"])
        assert fire.sim.digest() == before
        reports.append(fire.turn([monster.actor() for monster in monsters], ticks=12))
    assert reports[0].damage == reports[1].damage != []
    assert pickled.sim.digest() == from_json.sim.digest() and pickled.sim._game_systems[0].rung == 20


@may_differ
def test_a_pickled_scenario_still_gives_its_commands():
    held = unpickled("scenario")
    with held["sim"].record() as rest:
        held["sim"].advance(held["scenario"].ticks)
    assert [[tick, name] for tick, name, _ in rest.commands()] == FACTS["scenario.pickle"] != []
    assert held["scenario"].start().advance(5) and held["recording"].verify().tick == 3
    assert held["errors"][1].system == "Spread"
    for sim in held["scripted"]:
        sim.advance(40)


@pytest.mark.parametrize("name", ["values", "rules", "game", "scenario"])
def test_new_pickles_name_only_the_package(name):
    modules = set()

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    held = unpickled(name)
    again = Reader(io.BytesIO(pickle.dumps(held))).load()
    assert {module for module in modules if module.startswith("emberfield")} == {"emberfield"}
    assert name not in ("values", "rules") or plain(again) == plain(held)


def test_every_table_of_the_rules_is_pickled_by_name():
    def classes(shape):
        if isinstance(shape, msgspec.inspect.StructType):
            yield shape.cls
        inner = [field.type for field in getattr(shape, "fields", ())] + list(getattr(shape, "types", ()))
        for each in (*inner, *[getattr(shape, name) for name in ("item_type", "value_type") if hasattr(shape, name)]):
            yield from classes(each)

    found = set(classes(msgspec.inspect.type_info(ef.Rules)))
    assert len(found) > 30 and all(RulesTable in kind.__bases__ for kind in found)
