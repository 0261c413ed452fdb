"""Ctrl-C leaves a simulation whole. Any other exception leaves it whole, or refusing to go on."""

import itertools
import os
import signal
import sys
import threading
from contextlib import contextmanager

import esper
import pytest

import emberfield as ef
from emberfield.systems.core import esper_world, interrupts


class Struck(Exception):
    pass


def scene():
    sim = ef.Simulation(16, 12, seed=4, rules="roguelike")
    sim.set_fuel("grass")
    sim.set_roof(True, ef.Window(0, 0, 8, 12))
    sim.spawn(ef.Position(5, 4), ef.Flammable("grass"))
    sim.spawn(ef.Position(6, 6), ef.Explosive(fuse_ticks=1))
    for x, trait in ((4, ef.Abilities(wisdom=0)), (9, ef.Flight())):
        sim.spawn(ef.Position(x, 5), ef.Health(90, 90), ef.Gear((ef.Item("cloak", "cloth", bonus=-20),)), trait)
    sim.ignite_area(ef.Window(3, 4, 2, 3))
    sim.advance(2)
    return sim


BUSY = [
    lambda sim: sim.step(),
    lambda sim: sim.spill("oil", ef.Window(6, 5, 4, 2)),
    lambda sim: sim.layers().light,
    lambda sim: sim.step(),
    lambda sim: sim.forecast(3),
    lambda sim: sim.explode(10, 8, "6x1//1"),
    lambda sim: sim.layers((2, 2, 9, 9)).danger,
    lambda sim: sim.to_bytes(),
    lambda sim: sim.advance(1),
    lambda sim: sim.escape_route(9, 9),
]


@contextmanager
def at_call(number, strike):
    """Call `strike` as the engine enters its function of that number. Yields a count of them."""
    count = itertools.count(1)

    def hook(frame, event, argument):
        if event == "call" and frame.f_code.co_name != "__del__" and next(count) == number:
            sys.setprofile(None)
            strike(frame)

    sys.setprofile(hook)
    try:
        yield count
    finally:
        sys.setprofile(None)


def each_strike(strike, error, times):
    """For every Nth call of the busy run: a simulation that was struck there, its recording, and its states."""
    start = scene().to_bytes()
    sim = ef.Simulation.from_bytes(start)
    digests = [sim.digest()]
    for action in BUSY:
        action(sim)
        digests.append(sim.digest())
    sim = ef.Simulation.from_bytes(start)
    with sim.record(keyframe_ticks=2), at_call(0, None) as calls:
        for action in BUSY:
            action(sim)
    total = next(calls)
    for number in range(3, total, total // times):
        sim = ef.Simulation.from_bytes(start)
        recording = sim.record(keyframe_ticks=2)
        done = 0
        try:
            with at_call(number, strike):
                for action in BUSY:
                    action(sim)
                    done += 1
        except error:
            yield sim, recording, done, digests
        assert esper.current_world == "default" and not esper_world._entered
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def assert_whole(sim, recording, done, digests):
    """It is as it was before the action that was struck, or after, and goes on to the same end."""
    assert sim.digest() in digests[done : done + 2]
    for action in BUSY[done + (sim.digest() != digests[done]) :]:
        action(sim)
    assert sim.digest() == digests[-1] == ef.replay(recording.to_bytes()).digest()


@pytest.fixture(params=[False, True], ids=["interpreted", "compiled"])
def either_way(request):
    if request.param and not ef.numba_enabled():
        pytest.skip("numba is off")
    with ef.use_numba(request.param):
        yield


def test_ctrl_c_anywhere_leaves_a_simulation_whole(either_way):
    struck = 0
    for outcome in each_strike(lambda frame: signal.raise_signal(signal.SIGINT), KeyboardInterrupt, 40):
        assert_whole(*outcome)
        struck += 1
    assert struck > 30


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning", "ignore::emberfield.RecordingWarning")
def test_any_other_exception_leaves_it_whole_or_refusing(either_way, tmp_path):
    def strike(frame):
        if frame.f_code.co_name != "__exit__":  # Python has no way to tidy up after that
            raise Struck

    scene().save(path := tmp_path / "slot.efs")
    good, refused = path.read_bytes(), 0
    for sim, recording, done, digests in each_strike(strike, Struck, 90):
        if not sim._world.fault:
            assert_whole(sim, recording, done, digests)
            continue
        refused += 1
        for call in (sim.step, sim.run_until_idle, sim.record, sim.douse, sim.digest, lambda sim=sim: sim.save(path)):
            with pytest.raises(ef.EmberfieldError, match="half changed by an earlier Struck"):
                call()
        recording.close()
        assert ef.replay(recording).digest() in digests
    assert refused > 50 and path.read_bytes() == good


def test_a_long_burn_stops_soon_and_its_events_come_with_the_next_call():
    sim, twin = (ef.Simulation(260, 260) for _ in range(2))
    for each in (sim, twin):
        each.set_fuel("grass")
        each.ignite_area(ef.Window(0, 0, 2, 2))
        each.advance(5)
    with pytest.raises(KeyboardInterrupt), at_call(12, lambda frame: signal.raise_signal(signal.SIGINT)):
        sim.run_until_idle()
    assert 5 < sim.tick < 30
    assert sim.advance(40 - sim.tick) == twin.advance(35)


class Presses(ef.GameSystem):
    def __init__(self, times):
        self.times, self.finished = times, 0

    def process(self, sim, events):
        for _ in range(self.times):
            signal.raise_signal(signal.SIGINT)
        self.finished += 1


def test_the_games_systems_finish_their_tick_and_the_games_own_handler_is_called_between_ticks():
    sim, heard = scene(), []
    sim.add_system(system := Presses(1))
    with pytest.raises(KeyboardInterrupt):
        sim.advance(9)
    assert (sim.tick, system.finished) == (3, 1)
    before = signal.signal(signal.SIGINT, lambda *_: heard.append(ef.Simulation.from_bytes(sim.to_bytes()).tick))
    try:
        sim.advance(3)
    finally:
        signal.signal(signal.SIGINT, before)
    assert heard == [4, 5, 6]


def test_a_second_ctrl_c_gets_through_to_a_system_that_hangs(monkeypatch):
    monkeypatch.setattr(interrupts, "PATIENCE_SECONDS", -1)
    sim = scene()
    sim.add_system(system := Presses(2))
    with pytest.raises(KeyboardInterrupt):
        sim.step()
    assert system.finished == 0 and sim.to_bytes()


def test_a_replay_that_is_interrupted_can_go_on():
    with scene().record() as recording:
        recording.sim.advance(12)
    player = recording.play()
    with pytest.raises(KeyboardInterrupt), at_call(900, lambda frame: signal.raise_signal(signal.SIGINT)):
        player.advance(12)
    assert player.sim.digest() == recording.seek(player.sim.tick).digest()
    assert player.seek(14).digest() == recording.sim.digest()


def test_a_save_from_a_signals_handler_in_the_middle_of_a_tick_is_refused():
    sim, errors = scene(), []

    def autosave(frame):
        with pytest.raises(ef.EmberfieldError, match="between ticks") as caught:
            sim.to_bytes()
        errors.append(caught)

    with at_call(30, autosave):
        events = sim.step()
    assert errors and events == scene().step()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_while_another_thread_plays_can_play_and_leaves_the_recording_alone(tmp_path):
    sim, stop = scene(), threading.Event()

    def play():
        while not stop.is_set():
            sim.set_fuel("grass")
            sim.ignite(3, 3)
            sim.advance(3)

    with sim.record(tmp_path / "run.efr") as recording:
        (thread := threading.Thread(target=play, daemon=True)).start()
        try:
            for _ in range(5):
                if not (child := os.fork()):
                    code = 1
                    try:
                        signal.alarm(20)
                        with pytest.warns(ef.RecordingWarning, match="forked"):
                            sim.advance(3)
                        code = ef.Simulation.from_bytes(sim.to_bytes()).advance(5) != sim.advance(5)
                    finally:
                        os._exit(code)
                assert os.waitpid(child, 0)[1] == 0
        finally:
            stop.set()
            thread.join(20)
    assert ef.replay(tmp_path / "run.efr").digest() == recording.sim.digest()
