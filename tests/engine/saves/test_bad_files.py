"""A bad file gives a clear error: never a wrong world, a crash, a hang or a huge allocation."""

import pickle
import tracemalloc
import zlib

import msgpack
import pytest
from forgery import forged, items, opened, reeled, sealed
from fuzzing import FUZZERS
from meadow import CRATE, HERO, meadow, mid_fire

import emberfield as ef


def refusal(data, opener=ef.Simulation.from_bytes):
    with pytest.raises(ef.EmberfieldError) as caught:
        opener(data)
    return str(caught.value)


def flips(data, masks):
    return (data[:at] + bytes([data[at] ^ mask]) + data[at + 1 :] for at in range(len(data)) for mask in masks)


def short_recording():
    sim = mid_fire()
    with sim.record(keyframe_ticks=1000) as recording:
        for _ in range(3):
            sim.set_wind(3)
            sim.advance(2)
    return recording.to_bytes()


def test_every_truncation_of_a_snapshot_says_that_it_was_cut():
    data = mid_fire().to_bytes()
    assert refusal(b"") == "it is empty"
    assert all("cut short" in refusal(data[:length]) for length in range(1, len(data)))


def test_every_flipped_byte_of_a_snapshot_is_refused():
    for damaged in flips(mid_fire().to_bytes(), (1, 0xFF)):
        refusal(damaged)


def test_every_flipped_byte_of_a_recording_is_refused_and_not_taken_for_a_cut():
    for damaged in flips(short_recording(), (0x10,)):
        refusal(damaged, ef.Recording.from_bytes)


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n" + bytes(99), b"width = 3\n", msgpack.packb({"a": 1}), pickle.dumps({}), b"\xdf\xff" * 99],
)
def test_a_file_of_another_kind_is_called_that(tmp_path, data):
    (tmp_path / "other").write_bytes(data)
    for opener in (ef.Simulation.load, ef.replay):
        assert refusal(tmp_path / "other", opener).endswith("other: not an Emberfield snapshot or recording")


def test_a_snapshot_and_a_recording_are_not_taken_for_each_other():
    assert "it is a recording" in refusal(short_recording())
    assert "it is a snapshot" in refusal(meadow().to_bytes(), ef.replay)


def test_a_newer_format_says_to_upgrade():
    assert "format 3" in refusal(sealed(opened(meadow().to_bytes()) | {"format": 3, "more": 1}))
    assert "upgrade" in refusal(msgpack.packb({"emberfield": "recording", "format": 300}), ef.replay)


def test_a_missing_file_a_folder_and_a_wrong_argument_are_named(tmp_path):
    assert "nothing: cannot read it" in refusal(tmp_path / "nothing", ef.Simulation.load)
    assert "cannot write it" in refusal(tmp_path, meadow().save)
    assert "cannot write it" in refusal(tmp_path / "no" / "folder", meadow().record)
    assert "expected a file's path" in refusal(3, ef.Simulation.load)
    assert "use load(path)" in refusal("slot.efs")


def held(state, entity):
    return dict(state["entities"])[entity]


def without(state, entity, name):
    held(state, entity)[:] = [each for each in held(state, entity) if each["type"] != name]


def field(state, entity, name):
    return next(each for each in held(state, entity) if each["type"] == name)


IMPOSSIBLE = {
    "off the map": lambda state: field(state, HERO, "Position").update(x=16),
    "above max_hp": lambda state: field(state, HERO, "Health").update(hp=501),
    "unknown component 'Helth'": lambda state: field(state, HERO, "Health").update(type="Helth"),
    "Position twice": lambda state: held(state, HERO).append({"type": "Position", "x": 0, "y": 0}),
    "Flammable without Fuel": lambda state: without(state, CRATE, "Fuel"),
    "Dead.since cannot be 999": lambda state: held(state, HERO).append({"type": "Dead", "since": 999}),
    "cannot have Wind": lambda state: held(state, HERO).append({"type": "Wind"}),
    "does not match its setup": lambda state: field(state, 1, "Map").update(width=3),
    "out of order": lambda state: state.update(next_entity=CRATE),
    "unknown fuel": lambda state: state["ground"]["ground"].__setitem__(0, 63),
    "wrong length": lambda state: state["ground"]["alight"].extend(bytes(10)),
    "do not fit the fire": lambda state: state["ground"]["crossings"].__setitem__(0, 159),
    "never existed": lambda state: state["ground"]["alight"].__setitem__(-1, 1),
    "unknown system": lambda state: state["systems"].update(Spread=1),
    "the next tick": lambda state: state["events"].append({"type": "ObjectIgnited", "tick": 0, "entity": 4, "by": 3}),
}


@pytest.mark.parametrize("problem", IMPOSSIBLE)
def test_a_right_checksum_does_not_excuse_impossible_contents(problem):
    sim = mid_fire()
    assert ef.Simulation.from_bytes(forged(sim, lambda state: None)).digest() == sim.digest()
    assert problem in refusal(forged(sim, IMPOSSIBLE[problem]))


def nested_claims(state):
    state["systems"] = {"Ignition": b"HERE" * 5000}


def resealed(data):
    return data[:-4] + zlib.crc32(data[:-4]).to_bytes(4)


VAST_WINDOW = bytes.fromhex("28b52ffd 00 88 090000 00")
"""A Zstandard frame of one byte that asks for a window of 128 MiB."""
GREEDY = {
    "a side is 1 to": lambda sim: forged(sim, lambda state: state["setup"].update(width=1 << 40)),
    "does not cover": lambda sim: forged(sim, lambda state: state["setup"].update(width=8192, height=8192)),
    "wrong length": lambda sim: forged(sim, lambda state: state["ground"].update(alight=bytearray(20_000_000))),
    "not Zstandard data": lambda sim: forged(sim, lambda state: state["ground"].update(alight=VAST_WINDOW)),
    "at most 1,000,000": lambda sim: forged(sim, lambda state: state.update(entities=[0] * 1_000_003)),
    "not valid msgpack": lambda sim: resealed(
        forged(sim, nested_claims).replace(b"\xc5N HERE", b"\xdd\x7f\xff\xff\xff" * 99)
    ),
}


@pytest.mark.parametrize("problem", GREEDY)
def test_a_file_that_claims_too_much_is_refused_before_anything_that_large_is_made(problem):
    data = GREEDY[problem](meadow())
    tracemalloc.start()
    try:
        assert problem in refusal(data)
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["save", "__class__", "add_system"])
def test_a_recording_can_call_nothing_but_commands(name):
    parts = items(short_recording())
    next(part for part in parts[1:] if part[0] == "c")[4] = [[name, {"path": "stolen"}]]
    assert "unknown command" in refusal(reeled(parts), ef.replay)


def test_time_in_a_recording_only_goes_forwards():
    parts = items(short_recording())
    assert reeled(parts) == short_recording()
    first = next(at for at, part in enumerate(parts[1:], 1) if isinstance(part[0], int))
    parts.insert(first, parts[first])
    assert "damaged at byte" in refusal(reeled(parts), ef.Recording.from_bytes)


@pytest.mark.parametrize("name", FUZZERS)
def test_fuzzed_input_is_refused_clearly_or_else_plays_and_saves(name):
    outcomes = {FUZZERS[name](seed) for seed in range(20 if name in ("play", "scenario", "recording") else 60)}
    assert outcomes == ({True} if name == "play" else {True, False})
