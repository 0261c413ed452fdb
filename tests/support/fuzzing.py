"""Fuzzers for everything that Emberfield parses. Only `EmberfieldError` may come out of one.

The tests run a few seeds of each. For a long run: python tests/support/fuzzing.py SECONDS_EACH [NAME...]
"""

import functools
import random
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from pathlib import Path

import msgpack
import msgspec
from chaos import CHARGES, Chaos
from forgery import exercise, items, mutate, opened, reeled, sealed

import emberfield as ef
from emberfield.components.base import BUILT_IN

SCENARIOS = Path(ef.__file__).with_name("engine") / "scenarios" / "built_in"
TOML_VALUES = ("-1", "0", "1e400", "nan", "true", '""', "[]", "{}", "[[]]", "[1, 2]", "1979-05-27", "9" * 18, '"grass"')
SLIPS = (*"0123456789 .,-x/=[]{}#\"'\n\t\0", "", "//", "1e9", "nan", "9" * 30, "\N{ARABIC-INDIC DIGIT THREE}", "\ufeff")


@functools.cache
def _run(seed):
    """A snapshot and a recording of a short, busy run, which ends with commands that no tick has followed."""
    chaos = Chaos(seed)
    sim = chaos.simulation(9, 7)
    with sim.record(keyframe_ticks=20, trace=seed % 4 == 0) as recording:
        chaos.run(sim, 3 + seed % 5)
        for _ in range(seed % 3 * 3):
            chaos.give(sim)
    return sim.to_bytes(), recording.to_bytes()


def _sample(seed):
    return _run(seed % (10 + seed // 50))


def snapshot(seed):
    generator, tree = random.Random(seed), opened(_sample(seed)[0])
    state, donor = tree["state"], opened(_sample(seed + 1)[0])["state"]
    parts = [state, state["ground"], state["entities"], state["entities"], state["systems"], tree["rules"]]
    for _ in range(generator.choice((1, 1, 2, 3))):
        mutate(generator.choice(parts), generator, [donor])
    return _try(tree, seed)


def components(seed):
    """Any component at all, the engine's own too, is given to an entity or taken from it."""
    chaos, data = Chaos(seed), _sample(seed)[0]
    sim, tree, pick = ef.Simulation.from_bytes(data), opened(data), chaos.random.choice
    held = pick(tree["state"]["entities"])[1]
    for _ in range(pick((1, 1, 2, 3))):
        name = pick(sorted(BUILT_IN)) if pick((0, 1, 1)) or not held else None
        gone = name or pick(held)["type"]
        held[:] = [each for each in held if each["type"] != gone]
        if name:
            fields = msgspec.to_builtins(chaos.value(sim, "", BUILT_IN[name]), builtin_types=(bytes,))
            for timer in ("due", "since"):
                if fields.get(timer) is not None:
                    fields[timer] = max(0, sim.tick + pick((0, 1, 2, 9)) * (1 if timer == "due" else -1))
            held.append(fields)
    return _try(tree, seed)


def _try(tree, seed):
    try:
        sim = ef.Simulation.from_bytes(sealed(tree))
    except ef.EmberfieldError:
        return False
    exercise(sim, Chaos(seed))
    return True


def recording(seed):
    generator, parts = random.Random(seed), items(_sample(seed)[1])
    at, other = generator.randrange(1, len(parts)), generator.randrange(1, len(parts))
    if (roll := generator.random()) < 0.2:
        parts[at : at + 1] = generator.choice(([], [parts[other]], [parts[at], parts[other]]))
    elif roll < 0.35:
        word = 1 if isinstance(parts[at][0], str) else generator.randrange(5)
        parts[at][word] = max(0, parts[at][word] + generator.choice((-1, 1, 50)))
    else:
        frame = generator.choice([part for part in parts[1:] if isinstance(part[0], str)])
        holder = frame[4:5]
        mutate(holder, generator)
        frame[4] = holder[0] if holder else None
    with suppress(ef.EmberfieldError), warnings.catch_warnings(action="ignore", category=ef.RecordingWarning):
        loaded = ef.Recording.from_bytes(reeled(parts))
        for attempt in (
            lambda: loaded.branch(generator.randint(loaded.first_tick, loaded.last_tick)).to_bytes(),
            lambda: ef.diff(loaded, _sample(seed)[1]),
            lambda: list(loaded.commands()),
        ):
            with suppress(ef.EmberfieldError):
                attempt()
        ef.replay(loaded)
        return True
    return False


def rules(seed):
    generator = random.Random(seed)
    tree = msgpack.unpackb(_sample(seed)[0])["rules"]
    for _ in range(generator.choice((1, 2, 4))):
        mutate(generator.choice([tree, *(each for each in tree.values() if isinstance(each, dict))]), generator)
    try:
        changed = ef.load_rules(tree)
    except ef.EmberfieldError:
        return False
    chaos = Chaos(seed)
    exercise(chaos.furnish(ef.Simulation(9, 7, rules=changed)), chaos)
    return True


def play(seed):
    """No file is forged here: whatever commands can make must be accepted by the loader."""
    chaos = Chaos(seed)
    sim = chaos.simulation(9, 7)
    for _ in range(8):
        chaos.run(sim, 1)
        chaos.give(sim)
        ef.Simulation.from_bytes(sim.to_bytes())
    exercise(sim, chaos)
    return True


def _retyped(text, generator):
    """Text with a slip of the keyboard or two in it."""
    for _ in range(generator.choice((1, 1, 2, 3))):
        at = generator.randrange(len(text) + 1)
        piece = generator.choice((generator.choice(SLIPS), text[generator.randrange(len(text) + 1) :][:12]))
        text = text[:at] + piece + text[at + generator.choice((0, 1, 1, 5)) :]
    return text


def charge(seed):
    chaos, sim = Chaos(seed), ef.Simulation.from_bytes(_sample(seed % 50)[0])
    text = _retyped(chaos.random.choice(CHARGES), chaos.random)
    try:
        sim.preview_blast(*chaos.point(sim), text)
    except ef.EmberfieldError:
        return False
    sim.explode(*chaos.point(sim), text)
    exercise(sim, chaos)
    return True


def scenario(seed):
    """A built-in scenario, with slips in its text or with a line moved, repeated or lost."""
    generator = random.Random(seed)
    lines = (SCENARIOS / f"{generator.choice(ef.scenarios())}.toml").read_text("utf-8").splitlines()
    keyed = [at for at, line in enumerate(lines) if "=" in line]
    at = generator.choice(generator.choice((keyed, keyed, range(len(lines)))))
    key, _, value = lines[at].rpartition("=")
    other = generator.choice(
        (lines[generator.choice(keyed)].partition("=")[2], *TOML_VALUES)[: generator.choice((1, 99))]
    )
    slipped = _retyped(lines[at], generator)
    lines[at] = generator.choice(
        (slipped, slipped, f"{key}= {other}{' }' * ('}' in value)}", generator.choice(lines), "")
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fuzzed.toml")
        path.write_text("\n".join(lines), "utf-8")
        try:
            sim = ef.load_scenario(path).start(refused=lambda error: None)
        except ef.EmberfieldError:
            return False
    sim.advance(10)
    assert ef.Simulation.from_bytes(sim.to_bytes()).digest() == sim.digest()
    return True


FUZZERS = {each.__name__: each for each in (play, snapshot, components, recording, rules, charge, scenario)}
"""Each takes a seed, and returns whether what it made was accepted."""


def main(seconds, names):
    failures = {}
    for name in names or FUZZERS:
        stop, seed, accepted, slowest = time.process_time() + seconds, 0, 0, (0, 0)
        while (start := time.process_time()) < stop:
            try:
                accepted += FUZZERS[name](seed)
            except Exception as error:
                where = " < ".join(
                    f"{each.name}:{each.lineno}" for each in traceback.extract_tb(error.__traceback__)[:-5:-1]
                )
                failures.setdefault((name, type(error).__name__, where), []).append((seed, str(error)[:200]))
            slowest, seed = max(slowest, (time.process_time() - start, seed)), seed + 1
        print(f"{name}: {seed} cases, {accepted} accepted; the slowest, seed {slowest[1]}, took {slowest[0]:.2f} s")
    for kind, cases in failures.items():
        print(*kind, f"({len(cases)} cases)", *cases[:3], sep="\n    ")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]), sys.argv[2:]))
