"""Time, the timeline, and files."""

import pygame
import pytest

import emberfield as ef
from emberfield.demo.files import open_playthrough
from emberfield.demo.tools import TOOLS


@pytest.mark.parametrize("frames_a_second", [2, 30, 144])
def test_the_pace_does_not_depend_on_the_frame_rate(frames_a_second, monkeypatch):
    monkeypatch.setattr("emberfield.demo.playthrough.BUDGET_SECONDS", 1000)
    playthrough = open_playthrough("island")
    playthrough.change_speed(1)
    for _ in range(3 * frames_a_second):
        playthrough.run_for(1 / frames_a_second)
    assert playthrough.sim.tick == 3 * 4 * 2


def test_pause_step_and_speed(hands):
    hands.wait(1)
    hands.key(".")
    hands.press("step")
    assert hands.sim.tick == 2
    hands.key(",")
    hands.press("slower", "pause")
    hands.wait(0.5)
    hands.wait(0.5)
    hands.key(" ")
    hands.wait(1)
    assert hands.sim.tick == 1 + 2


def test_dragging_back_shows_the_past_and_playing_on_repeats_it(open_demo):
    hands = open_demo(open_playthrough("grassfire"))
    hands.play(10)
    then = hands.sim.digest()
    hands.play(30)
    now, track = hands.sim.digest(), hands.area("timeline").inflate(-20, 0)
    hands.drag(track.midright, (track.x + track.width // 4, track.centery))
    assert (hands.sim.tick, hands.sim.digest()) == (10, then)
    hands.play(30)
    assert hands.sim.digest() == now
    hands.play(5)
    assert (hands.sim.tick, hands.game.playthrough.replaying) == (45, False)


def test_a_tool_in_the_past_begins_a_new_future_that_keeps_the_scenarios_later_commands(open_demo):
    hands = open_demo(open_playthrough("grassfire"))
    hands.play(30)
    hands.key(pygame.K_HOME)
    hands.press("water")
    hands.click((7, 18))
    assert hands.game.playthrough.last_tick == 0
    hands.play(30)
    assert not hands.sim.burnt.any()
    assert hands.sim.wind.towards == 45


def test_a_tool_that_is_refused_in_the_past_keeps_the_future(hands):
    hands.play(30)
    hands.press("rewind", "remove")
    hands.click((3, 3))
    assert "nothing there" in hands.game.message
    hands.key(pygame.K_END)
    assert hands.sim.tick == 30


def test_a_play_through_with_every_tool_replays_to_the_same_digest(open_demo, tmp_path):
    hands = open_demo(open_playthrough("sandbox", 3, (40, 30)))
    for index, name in enumerate(TOOLS):
        hands.press(name)
        hands.click((5 + 2 * index, 10), (6 + 2 * index, 20))
        hands.play(2)
        if name == "creature":
            hands.key(",")
    hands.press("rain light", "storm", "dusk")
    hands.press("save", "save .recording", "confirm")
    (path,) = tmp_path.glob("*.recording")
    given = {name for _, name, _ in ef.Recording.load(path).commands()}
    assert {"ignite", "set_fuel", "douse", "spill", "firebreak", "crew", "explode", "strike", "set_rain"} <= given
    assert ef.replay(path).digest() == hands.sim.digest()


def test_a_recording_opens_at_its_start_pauses_at_its_end_and_can_go_on(open_demo, tmp_path):
    sim = ef.load_scenario("island").start()
    with sim.record(tmp_path / "run"):
        sim.advance(8)
    hands = open_demo()
    hands.post(pygame.DROPFILE, file=str(tmp_path / "run"))
    assert hands.sim.tick == 0
    hands.play(100)
    assert (hands.sim.digest(), hands.game.playthrough.paused) == (sim.digest(), True)
    hands.key(".")
    sim.step()
    assert hands.sim.digest() == sim.digest()


@pytest.mark.parametrize("name", ["cut.snapshot", "junk.toml", "missing.recording", "bad.playthrough", "bad.tmx"])
def test_a_damaged_file_shows_a_message_and_loses_nothing(hands, tmp_path, name):
    (tmp_path / "cut.snapshot").write_bytes(hands.sim.to_bytes()[:-9])
    for junk in ("junk.toml", "bad.playthrough", "bad.tmx"):
        (tmp_path / junk).write_text("map = ")
    playthrough = hands.game.playthrough
    hands.post(pygame.DROPFILE, file=str(tmp_path / name))
    assert name in hands.game.message
    assert hands.game.playthrough is playthrough


@pytest.mark.parametrize("name", ["run.snapshot", "run.efs", "RUN.EFR"])
def test_an_empty_save_is_not_taken_for_a_scenario(hands, tmp_path, name):
    (tmp_path / name).touch()
    hands.post(pygame.DROPFILE, file=str(tmp_path / name))
    assert "it is empty" in hands.game.message


def test_a_scenario_opens_whatever_its_file_is_called(hands, tmp_path):
    (tmp_path / "level.txt").write_text("size = [7, 5]")
    hands.post(pygame.DROPFILE, file=str(tmp_path / "level.txt"))
    assert (hands.sim.width, hands.sim.height) == (7, 5)


def test_a_misspelt_sandbox_is_recognised():
    with pytest.raises(ef.EmberfieldError, match="did you mean 'sandbox'"):
        open_playthrough("sandbx")


def test_a_folder_that_cannot_be_written_shows_a_message(hands, tmp_path):
    hands.game.folder = tmp_path / "gone"
    hands.press("save", "confirm")
    assert "cannot write" in hands.game.message


def test_a_timed_command_whose_subject_the_player_removed_is_skipped_with_a_message(open_demo):
    hands = open_demo(open_playthrough("campfire"))
    hands.press("remove")
    for camper in hands.sim.entities(ef.Health):
        place = hands.sim.get(camper, ef.Position)
        hands.click((place.x, place.y))
    hands.play(12)
    assert "Skipped" in hands.game.message
    assert hands.sim.tick == 12
