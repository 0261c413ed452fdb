import errno
import pickle
import warnings

import pytest
from meadow import HERO, meadow, mid_fire

import emberfield as ef
from emberfield.engine.saves import recording as recording_module
from emberfield.engine.schedule import Schedule
from emberfield.systems.harm.heat_damage import HeatDamage


def recorded(path=None, ticks=60, **options):
    """A recording with commands in it, and the digest and events of each tick."""
    sim = meadow()
    digests, events = {0: sim.digest()}, {}
    with sim.record(path, **{"keyframe_ticks": 16} | options) as recording:
        for tick in range(ticks):
            if tick % 8 == 0:
                sim.set_wind(tick // 8, towards=tick)
            events[tick + 1] = sim.step()
            digests[sim.tick] = sim.digest()
        sim.set(HERO, ef.Name("Ash"))
    return recording, digests, events


@pytest.mark.parametrize("trace", [False, True])
def test_replay_gives_the_final_simulation_with_the_commands_after_the_last_tick(tmp_path, trace):
    recording, _, _ = recorded(tmp_path / "run", trace=trace)
    final = ef.replay(tmp_path / "run")
    assert final.digest() == recording.sim.digest()
    assert final.get(HERO, ef.Name).text == "Ash"


def test_seek_reaches_every_tick_before_its_commands_or_after_them():
    recording, digests, _ = recorded()
    assert {tick: recording.seek(tick).digest() for tick in digests} == digests
    assert (recording.seek(16).wind.mph, recording.seek(16, commands=True).wind.mph) == (1, 2)


@pytest.mark.parametrize("tick", [-1, 61, 1.5, True, "3"])
def test_seeking_a_tick_that_is_not_there_is_refused(tick):
    with pytest.raises(ef.EmberfieldError, match="holds ticks 0 to 60"):
        recorded()[0].seek(tick)


def test_seeking_plays_only_from_the_keyframe_before(monkeypatch):
    recording, starts, play = recorded()[0], [], Schedule.play
    monkeypatch.setattr(Schedule, "play", lambda self, until: starts.append(self.world.tick) or play(self, until))
    recording.seek(50)
    assert recording.keyframes == [0, 16, 32, 48, 60]
    assert min(starts) == 48


def test_a_player_steps_through_the_same_events_and_goes_back_and_forth():
    recording, digests, events = recorded()
    player = recording.play()
    assert {tick: player.step() for tick in events} == events
    assert player.at_end and player.step() == []
    assert [player.seek(tick).digest() for tick in (5, 7, 40, 39, 0)] == [digests[tick] for tick in (5, 7, 40, 39, 0)]


def test_meddling_with_a_players_simulation_does_not_spoil_the_replay():
    recording, digests, events = recorded()
    player = recording.play(20)
    player.sim.douse()
    player.sim.advance(4)
    assert player.step() == events[21]
    assert player.sim.digest() == digests[21]


@pytest.mark.parametrize("trace", [False, True])
@pytest.mark.parametrize("tick", [0, 5, 16, 24, 30])
def test_a_branch_keeps_the_past_records_a_new_future_and_leaves_the_original(tmp_path, tick, trace):
    recording, digests, _ = recorded(ticks=30, trace=trace)
    original = recording.to_bytes()
    with recording.branch(tick, tmp_path / "branch") as branch:
        assert branch.sim.digest() == digests[tick]
        branch.sim.douse()
        branch.sim.advance(20)
    assert ef.replay(tmp_path / "branch").digest() == branch.sim.digest()
    assert branch.seek(tick // 2).digest() == digests[tick // 2]
    assert recording.to_bytes() == original
    assert ef.diff(recording, branch)[0].subject.startswith(f"tick {tick + 1},")


def test_a_branch_can_start_in_a_stretch_that_was_skipped():
    sim = ef.Simulation(4, 4)
    with sim.record() as recording:
        sim.advance(100)
    branch = recording.branch(37)
    branch.sim.step()
    assert ef.replay(branch.to_bytes()).tick == 38


@pytest.mark.parametrize("in_memory", [True, False])
def test_a_recording_can_be_read_exported_and_pickled_while_it_goes_on(tmp_path, in_memory):
    sim = meadow()
    with sim.record(None if in_memory else tmp_path / "live") as recording:
        sim.advance(10)
        player = recording.play(10)
        sim.set_wind(9)
        recording.save(tmp_path / "export")
        assert ef.replay(tmp_path / "export").digest() == sim.digest()
        assert pickle.loads(pickle.dumps(recording)).seek().digest() == sim.digest()
        assert sim.advance(10) == player.advance(99)
        assert (recording.last_tick, recording.cut) == (20, False)


def test_a_closed_recording_outlives_its_file(tmp_path):
    recording, digests, _ = recorded(tmp_path / "run", ticks=20)
    recorded(tmp_path / "run", ticks=3)
    assert recording.seek(19).digest() == digests[19]


def test_a_recording_does_not_replace_the_file_that_it_is_writing(tmp_path):
    with meadow().record(tmp_path / "run") as recording:
        for replace in (recording.save, lambda path: recording.branch(0, path)):
            with pytest.raises(ef.EmberfieldError, match="still being recorded"):
                replace(tmp_path / "run")
        recording.sim.advance(4)
    assert ef.replay(tmp_path / "run").tick == 4


def test_each_tick_is_in_the_file_when_step_returns(tmp_path):
    sim = meadow()
    with sim.record(tmp_path / "run"):
        sim.advance(20)
        sim.step()
        with pytest.warns(ef.RecordingWarning, match="cut short; it plays to tick 21"):
            assert ef.replay(tmp_path / "run").digest() == sim.digest()


def test_a_recording_cut_at_any_byte_plays_to_its_last_whole_tick_and_says_so():
    sim = mid_fire()
    digests, recording = {sim.tick: sim.digest()}, sim.record(keyframe_ticks=1000)
    playable = len(recording._frames.data)
    ends = {playable: sim.tick}
    for _ in range(6):
        sim.set_wind(sim.tick % 5)
        sim.step()
        digests[sim.tick], ends[len(recording._frames.data)] = sim.digest(), sim.tick
    data = recording.to_bytes()
    for length in range(0, playable, 7):
        with pytest.raises(ef.EmberfieldError, match=r"empty|cut"):
            ef.Recording.from_bytes(data[:length])
    for length in range(playable, len(data)):
        cut, tick = ef.Recording.from_bytes(data[:length]), ends[max(end for end in ends if end <= length)]
        assert (cut.cut, cut.last_tick) == (True, tick)
        if length % 13 == 0 or length + 1 in ends or length in ends:
            assert cut.verify().digest() == digests[tick]


def test_one_long_advance_is_still_cut_tick_by_tick():
    sim = ef.Simulation(30, 30)
    sim.set_fuel("grass")
    sim.ignite(0, 0)
    with sim.record(keyframe_ticks=1000) as recording:
        playable = len(recording._frames.data)
        news = {event.tick for event in sim.advance(60)}
    data = recording.to_bytes()
    assert len(news) > 20
    assert news <= {ef.Recording.from_bytes(data[:end]).last_tick for end in range(playable, len(data), 20)}


def test_ten_thousand_commands_between_two_ticks_replay():
    sim = meadow()
    with sim.record() as recording:
        sim.step()
        for number in range(10_000):
            sim.move(HERO, 13 + number % 2, 8) if number % 100 else sim.set(HERO, ef.Position(13, number // 100 % 10))
        sim.step()
    assert sum(1 for _ in recording.commands()) == 10_000
    assert ef.replay(recording.to_bytes()).digest() == sim.digest()


def test_refused_commands_and_queries_are_not_recorded():
    sim = meadow()
    with sim.record() as recording:
        sim.cell(1, 1), sim.blazes(), sim.digest()
        with pytest.raises(ef.EmberfieldError):
            sim.ignite(-1, 0)
        sim.set_wind(2)
    assert list(recording.commands()) == [(0, "set_wind", {"mph": 2, "towards": None})]


def test_a_recording_plays_without_the_games_systems():
    class Gusts(ef.GameSystem):
        def process(self, sim, events):
            sim.set_wind(sim.tick % 20, towards=sim.tick)

    sim = meadow()
    sim.add_system(Gusts())
    with sim.record(keyframe_ticks=7) as recording:
        sim.advance(40)
    assert ef.replay(recording.to_bytes()).digest() == sim.digest()


def test_two_recordings_of_one_simulation_can_overlap():
    sim = meadow()
    first = sim.record(trace=True)
    sim.advance(10)
    sim.ignite(14, 8)
    with sim.record(trace=True) as second:
        sim.advance(10)
        first.close()
        sim.advance(10)
    assert (ef.replay(first).tick, second.first_tick, ef.replay(second).digest()) == (20, 10, sim.digest())


def test_single_steps_and_advance_make_recordings_that_do_not_differ():
    stepped, skipped = meadow().record(), meadow().record()
    for _ in range(150):
        stepped.sim.step()
    skipped.sim.advance(150)
    assert ef.diff(stepped, skipped) == []


def test_a_long_quiet_stretch_takes_no_room():
    sim = ef.Simulation(8, 8)
    with sim.record() as recording:
        sim.advance(1_000_000_000)
    assert len(recording.keyframes) == 3
    assert recording.seek(999_999_999).tick == 999_999_999


def test_a_crash_inside_a_tick_leaves_the_commands_that_led_to_it(tmp_path, monkeypatch):
    sim = meadow()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError), sim.record(tmp_path / "run"):
        sim.advance(5)
        sim.set_wind(33)
        patch.setattr(HeatDamage, "process", lambda self: 1 / 0)
        sim.step()
    recording = ef.Recording.load(tmp_path / "run")
    assert (recording.cut, recording.last_tick, recording.seek(commands=True).wind.mph) == (True, 5, 33)


def test_a_full_disk_stops_the_recording_but_not_the_game(tmp_path, monkeypatch):
    class SmallDisk(recording_module.FileIO):
        room = 200

        def write(self, data):
            if not self.room:
                raise OSError(errno.ENOSPC, "No space left on device")
            done = super().write(data[: self.room])
            self.room -= done
            return done

    monkeypatch.setattr(recording_module, "FileIO", SmallDisk)
    sim, twin = mid_fire(), mid_fire()
    recording = sim.record(tmp_path / "run")
    with pytest.warns(ef.RecordingWarning, match="No space"):
        assert sim.advance(30) == twin.advance(30)
    with pytest.raises(ef.EmberfieldError, match="run: the recording stops short"):
        recording.close()
    with warnings.catch_warnings(action="ignore"):
        assert ef.replay(tmp_path / "run").tick == recording.first_tick + 200 // 31
