"""Stories, the log, the timeline's marks and the rain's progress."""

import pygame
import pytest

import emberfield as ef
from emberfield.demo.playthrough import Playthrough
from emberfield.demo.ui.explain import describe
from emberfield.demo.ui.weather import soaking

SLEEPER = 3


def blown_up():
    """A sleeper at (20, 10), whom Ann's blast kills in tick 6. Twenty more blasts follow, far off, one a tick."""
    sim = ef.Simulation(60, 40)
    sim.spawn(ef.Position(20, 10), ef.Name("sleeper"), ef.Health(1, 1), ef.Activity("asleep"))
    ann = sim.spawn(ef.Position(2, 2), ef.Name("Ann"))
    playthrough = Playthrough(sim, "Blasts")
    playthrough.advance(5)
    playthrough.act(lambda sim: sim.explode(21, 10, "20x3//5", by=ann))
    for _ in range(21):
        playthrough.advance(1)
        playthrough.act(lambda sim: sim.explode(50, 30, "10x1//2"))
    return playthrough


@pytest.fixture
def after(open_demo):
    return open_demo(blown_up())


def test_the_dead_are_described_by_what_killed_them_and_nothing_else(after):
    lines = [text for text, _ in describe(after.game.playthrough, SLEEPER)]
    assert lines == ["Sleeper", "Killed by a blast at tick 6; Ann is to blame"]


@pytest.mark.parametrize(("tool", "button"), [("look", 1), ("torch", 3)])
def test_a_click_on_a_corpse_tells_its_story_as_far_as_the_timeline_has_got(after, tool, button):
    after.press(tool)
    after.drag(after.camera.pixel_of((20, 10)), button=button)
    story = [entry.text for entry in after.game.story]
    assert "explodes at (21, 10)" in story[0]
    assert "rolled" in " ".join(story)
    assert story[-1].startswith("The sleeper dies")
    after.press("story 0")
    assert after.sim.tick == 6
    after.key(",")
    assert after.game.story == []


def test_a_story_keeps_its_earlier_chapters(hands):
    hands.game.command(lambda sim: (sim.set_fuel("bare"), sim.spawn(ef.Position(5, 5), ef.Health(900, 900))))
    for _ in range(2):
        hands.game.command(lambda sim: sim.explode(5, 5, "20x3//5"))
        hands.play(200)
    hands.game.follow(3)
    assert [entry.tick for entry in hands.game.story if "blasted" in entry.text] == [1, 201]


def test_pointing_at_a_head_is_pointing_at_its_owner(hands):
    hands.press("creature")
    hands.click((10, 10))
    hands.press("look")
    head = hands.game.view.cast.actors[3].area.midtop
    hands.post(pygame.MOUSEMOTION, pos=head)
    assert (hands.camera.cell_at(head), hands.app.pointer) == ((10, 9), (10, 10))


def test_rewinding_and_returning_leaves_the_log_as_it_was(after):
    log = list(after.game.playthrough.journal.log)
    after.press("rewind")
    after.play(10)
    after.key(pygame.K_END)
    assert after.game.playthrough.journal.log == log
    assert f"log {len(log) - 1}" in after.app.ui.controls


def test_the_log_scrolls_and_a_click_on_a_line_goes_to_its_tick_and_place(after):
    log = after.game.playthrough.journal.log
    death = next(index for index, entry in enumerate(log) if "dies" in entry.text)
    assert f"log {death}" not in after.app.ui.controls
    after.camera.zoom_by(8, after.camera.pixel_of((55, 35)))
    after.post(pygame.MOUSEMOTION, pos=after.area(f"log {len(log) - 1}").center)
    after.post(pygame.MOUSEWHEEL, x=0, y=-8)
    after.press(f"log {death}")
    assert (after.sim.tick, after.camera.cell_at(after.camera.area.center)) == (6, (20, 10))


def test_a_recording_from_a_file_gets_its_marks_before_it_is_played_and_they_can_be_clicked(open_demo):
    recording = ef.Recording.from_bytes(blown_up().recording.to_bytes())
    hands = open_demo(Playthrough(recording, "Again"))
    hands.game.playthrough.read_ahead(60)
    hands.wait()
    hands.post(pygame.MOUSEMOTION, pos=hands.area("mark 6").center)
    assert "the sleeper dies" in hands.app.ui.controls["mark 6"].tip
    hands.press("mark 6")
    assert hands.sim.has(SLEEPER, ef.Dead)


def test_rain_shows_how_far_it_is_towards_damp_and_wet_and_back():
    sim = ef.Simulation(3, 3)
    step = sim.rules.weather.rains["heavy"].soaking_ticks
    sim.set_rain("heavy")
    sim.advance(step // 2)
    assert soaking(sim) == (0.5, f"Damp in {step // 2} ticks")
    sim.advance(step)
    assert soaking(sim) == (1.5, f"Wet in {step // 2} ticks")
    sim.advance(step)
    sim.set_rain("none")
    sim.advance(sim.rules.weather.drying_ticks // 4)
    assert soaking(sim)[0] == 1.75


def test_captions_set_the_pace_until_the_player_does():
    captions = [{"speed": 16}, {"tick": 40, "speed": 0.5, "text": "Now."}]
    playthrough = Playthrough(ef.load_scenario({"size": [3, 3], "ticks": 99, "captions": captions}), "")
    playthrough.run_for(1)
    assert (playthrough.sim.tick, playthrough.speed) == (40, 0.5)
    playthrough.change_speed(1)
    playthrough.seek(0)
    assert playthrough.speed == 1
