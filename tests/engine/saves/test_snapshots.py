import copy
import errno
import gc
import os
import pickle
import signal
import subprocess
import sys
import zlib

import esper
import msgpack
import numpy as np
import pytest
from forgery import forged, opened
from meadow import HERO, meadow, mid_fire

import emberfield as ef
from emberfield.engine.saves import packing
from emberfield.rules import rulebook


def test_plain_msgpack_reads_a_snapshot_and_its_checksum_covers_all_before_it():
    data = mid_fire().to_bytes()
    tree = msgpack.unpackb(data)
    assert (tree["emberfield"], tree["format"], tree["crc32"]) == ("snapshot", 2, zlib.crc32(data[:-4]))
    assert {"type": "Position", "x": 8, "y": 2} in dict(tree["state"]["entities"])[4]


def test_the_layers_are_byte_planes_in_reading_order():
    sim = mid_fire()
    low, _ = np.frombuffer(opened(sim.to_bytes())["state"]["ground"]["surface"], np.uint8).reshape(2, 10, 16)
    assert np.array_equal(low & 2 != 0, sim.burning.T)


def test_a_later_change_to_a_preset_does_not_alter_an_old_save(monkeypatch):
    sim = mid_fire()
    data, faster = sim.to_bytes(), copy.deepcopy(rulebook._preset("tabletop"))
    faster["fuels"]["grass"]["spreading_ticks"] = 0.25
    monkeypatch.setattr(rulebook, "_preset", lambda name: faster)
    assert meadow().rules != sim.rules
    assert ef.Simulation.from_bytes(data).advance(50) == sim.advance(50)


def test_the_digest_ignores_the_order_of_arrays_and_the_snapshot_keeps_it():
    across, down = mid_fire(order="xy"), mid_fire(order="yx")
    assert across.digest() == down.digest()
    assert ef.diff(across, down) == []
    assert ef.Simulation.from_bytes(down.to_bytes()).burning.shape == (10, 16)


def test_the_digest_ignores_how_the_file_was_compressed(monkeypatch):
    sim, compress = mid_fire(), packing.zstd.compress
    usual, digest = sim.to_bytes(), sim.digest()
    monkeypatch.setattr(packing.zstd, "compress", lambda data, level: compress(data, packing.BARELY))
    assert sim.to_bytes() != usual
    assert sim.digest() == ef.Simulation.from_bytes(sim.to_bytes()).digest() == digest


@pytest.mark.parametrize(
    "change",
    [
        lambda sim: sim.set_moisture("damp", (15, 0)),
        lambda sim: sim.set_wind(6),
        lambda sim: sim.set(HERO, ef.Name("Ash")),
        lambda sim: sim.remove(sim.spawn()),
        lambda sim: sim.ignite(15, 9),
        lambda sim: sim.step(),
    ],
)
def test_any_change_shows_in_the_digest_and_in_diff(change):
    before, after = mid_fire(), mid_fire()
    change(after)
    assert before.digest() != after.digest()
    assert ef.diff(before, after)


def test_diff_names_the_cell_or_entity_and_the_field():
    before, after = mid_fire(), mid_fire()
    after.set_moisture("wet", (15, 0))
    after.set(4, ef.Flammable(moisture="damp"))
    assert ef.diff(before, after.to_bytes()) == [
        ("entity 4", "Flammable.moisture", "dry", "damp"),
        ("cell (15, 0)", "moisture", "dry", "wet"),
    ]


def test_diff_names_the_cell_of_a_height_a_small_flame_and_smoke():
    before, after = meadow(), meadow()
    before.set_height(2), after.set_height(2), after.set_height(5, (3, 1))
    assert ef.diff(before, after) == [("cell (3, 1)", "height", 2, 5)]
    after.ignite(14, 8)
    assert ("cell (14, 8)", "small_flame") in [each[:2] for each in ef.diff(before, after)]
    before.set_roof()
    before.advance(20)
    thinner = forged(before, lambda state: state["systems"].pop("Gases"))
    assert {(each.subject[:4], each.field) for each in ef.diff(before, thinner)} == {("cell", "smoke")}


def test_diff_names_a_rule_and_copes_with_maps_of_different_sizes():
    rough = ef.Simulation(4, 3, rules={"spread": {"roughness": 0.5}})
    found = {(each.subject, each.field) for each in ef.diff(ef.Simulation(3, 3), rough)}
    assert found == {("setup", "width"), ("rules", "spread.roughness"), ("entity 1", "Map.width")}


@pytest.mark.parametrize("failing", ["fsync", "replace"])
def test_a_full_disk_leaves_the_old_file_whole_and_no_litter(tmp_path, monkeypatch, failing):
    path, old = tmp_path / "slot", meadow()
    old.save(path)

    def full(*args):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, failing, full)
    with pytest.raises(ef.EmberfieldError, match=r"slot: cannot write it: No space"):
        mid_fire().save(path)
    assert ef.Simulation.load(path).digest() == old.digest()
    assert os.listdir(tmp_path) == ["slot"]


@pytest.mark.skipif(not hasattr(signal, "SIGXFSZ"), reason="needs a limit on file sizes")
def test_a_kill_in_mid_write_leaves_the_old_file_whole(tmp_path):
    path, old = tmp_path / "slot", meadow()
    old.save(path)
    script = """
import resource, signal, sys, emberfield
sim = emberfield.Simulation(9, 9)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
sim.save(sys.argv[1])
"""
    assert subprocess.run([sys.executable, "-B", "-c", script, path]).returncode == -signal.SIGXFSZ
    assert [draft.stat().st_size for draft in tmp_path.glob(".slot*")] == [500]
    assert ef.Simulation.load(path).digest() == old.digest()


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_saving_follows_a_link_and_keeps_permissions(tmp_path):
    real, link, sim = tmp_path / "real", tmp_path / "link", meadow()
    real.touch(mode=0o600)
    link.symlink_to(real)
    sim.save(link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert real.read_bytes() == sim.to_bytes()


class Game:
    """It refers to its simulation, which refers to it, and it uses the simulation as it is unpickled."""

    def __init__(self):
        self.sim = meadow()
        self.sim.add_system(Counter(self))
        self.ticks = 0


class Counter(ef.GameSystem):
    def __init__(self, game):
        self.game, self.sim = game, game.sim

    def process(self, sim, events):
        self.game.ticks += 1

    def __setstate__(self, state):
        vars(self).update(state, width=state["sim"].width)


class Level(ef.Simulation):
    pass


COPIERS = pytest.mark.parametrize("copier", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])


@COPIERS
@pytest.mark.parametrize("root", ["game", "sim"])
def test_a_copy_keeps_the_games_systems_and_their_cycles(copier, root):
    game = Game()
    twin = copier(game) if root == "game" else copier(game.sim)._game_systems[0].game
    twin.sim.advance(3)
    assert (twin.ticks, game.ticks, game.sim.tick) == (3, 0, 0)
    assert twin.sim._game_systems[0].sim is twin.sim


@COPIERS
def test_a_copy_keeps_a_subclass_and_its_attributes(copier):
    level = Level(3, 3)
    level.depth = 7
    assert (type(copier(level)), copier(level).depth) == (Level, 7)


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy, lambda sim: pickle.loads(pickle.dumps(sim))])
def test_a_copy_of_a_recorded_simulation_is_not_recorded(copier):
    sim = meadow()
    with sim.record() as recording:
        copier(sim).advance(9)
    assert (recording.last_tick, sim.tick) == (0, 0)


def test_loads_and_recordings_give_back_their_esper_worlds():
    gc.collect()
    before, sim = len(esper.list_worlds()), meadow()
    with sim.record(trace=True) as recording:
        sim.advance(3)
    recording.play().seek(2), recording.branch(1), ef.replay(recording), copy.deepcopy(sim)
    del sim, recording
    gc.collect()
    assert len(esper.list_worlds()) == before
