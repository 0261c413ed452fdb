"""Nothing is lost: futures, unsaved work, named saves and exports."""

import runpy

import pygame
import pytest
from PIL import Image

import emberfield as ef
from emberfield.demo import archive, window
from emberfield.demo.files import open_playthrough, openable


@pytest.fixture
def forked(open_demo):
    """The grass fire played to tick 20, and a second future in which its torch is doused, played to tick 6."""
    hands = open_demo(open_playthrough("grassfire"))
    hands.play(20)
    hands.first_future = hands.sim.digest()
    hands.press("rewind", "water")
    hands.click((7, 18))
    hands.play(6)
    return hands


def test_a_new_future_keeps_the_old_one_which_can_go_on(forked):
    assert not forked.sim.cells_alight
    forked.press("future")
    assert (forked.sim.tick, bool(forked.sim.cells_alight)) == (6, True)
    forked.key(pygame.K_END)
    assert forked.sim.digest() == forked.first_future
    forked.play(10)
    assert forked.sim.wind.towards == 45


def test_undoing_what_began_a_future_goes_back_to_the_old_one(forked):
    forked.control("z")
    playthrough = forked.game.playthrough
    assert (len(playthrough.futures), playthrough.last_tick, forked.sim.tick) == (1, 20, 0)


@pytest.mark.parametrize("leave", ["close", "scene"])
def test_unsaved_work_is_offered_next_time_with_every_future_and_the_later_commands(forked, open_demo, leave):
    left = forked.sim.digest()
    if leave == "close":
        forked.post(pygame.QUIT)
        assert not forked.app.running
    else:
        forked.press("scenes", "open empty")
        assert "is kept" in forked.game.message
    (path,) = archive.kept(forked.game.kept_folder)
    hands = open_demo()
    hands.press("scenes", f"open {path}")
    assert hands.sim.digest() == left
    hands.play(1)
    hands.play(30)
    assert hands.sim.wind.towards == 45
    hands.key("n")
    assert hands.sim.digest() == forked.first_future
    hands.post(pygame.QUIT)
    assert archive.kept(forked.game.kept_folder) == [path]


def test_only_watching_leaves_nothing_to_keep_and_building_is_kept_as_it_goes(hands):
    hands.play(5)
    hands.wait(30)
    assert not archive.kept(hands.game.kept_folder)
    hands.click((3, 3))
    hands.wait(30)
    assert archive.unpack(*archive.kept(hands.game.kept_folder)).sim.digest() == hands.sim.digest()


def test_an_interrupted_window_keeps_its_work(open_demo, monkeypatch):
    def interrupted(app, seconds):
        app.game.command(lambda sim: sim.set_fuel("water"))
        raise KeyboardInterrupt

    monkeypatch.setattr(window, "pump", interrupted)
    with pytest.raises(KeyboardInterrupt):
        window.play(open_playthrough("empty"), (800, 600))
    assert archive.unpack(*archive.kept(archive.kept_folder())).sim.cell(0, 0).fuel == "water"


def test_work_that_cannot_be_kept_is_lost_only_by_closing_twice(hands):
    hands.game.kept_folder.touch()
    hands.click((3, 3))
    hands.post(pygame.QUIT)
    assert (hands.app.running, "cannot be kept" in hands.game.message) == (True, True)
    hands.post(pygame.QUIT)
    assert not hands.app.running


def test_kept_work_is_discarded_only_on_a_second_click(forked):
    forked.press("scenes", "open empty", "scenes")
    (path,) = archive.kept(forked.game.kept_folder)
    forked.press(f"discard {path}")
    assert path.exists()
    forked.press(f"discard {path}")
    assert not path.exists()


def test_a_save_takes_a_name_and_replaces_a_file_only_when_asked_twice(hands, tmp_path):
    (tmp_path / "Zoë's barn.playthrough").write_text("mine")
    hands.click((3, 3))
    hands.wait(30)
    hands.control("s")
    hands.type("a/b")
    hands.key(pygame.K_RETURN)
    assert "cannot have /" in hands.game.message
    for _ in range(3):
        hands.key(pygame.K_BACKSPACE)
    hands.type("Zoë's barn")
    hands.key(pygame.K_RETURN)
    assert (tmp_path / "Zoë's barn.playthrough").read_text() == "mine"
    hands.key(pygame.K_RETURN)
    saved = hands.sim.digest()
    hands.press("save", "save .snapshot", "confirm", "load", f"open {tmp_path}/Zoë's barn.playthrough")
    assert hands.sim.digest() == saved == ef.Simulation.load(tmp_path / "Zoë's barn.snapshot").digest()
    assert not archive.kept(hands.game.kept_folder)


@pytest.mark.parametrize("scene", ["sandbox", "empty_hex", "village"])
def test_one_key_exports_a_scenario_that_plays_the_same_and_a_test_that_can_fail(open_demo, tmp_path, scene):
    hands = open_demo(open_playthrough(scene, 2, (40, 30)))
    for tool, cells in (("fuel", [(4, 4), (14, 8)]), ("creature", [(9, 6)]), ("torch", [(4, 4)]), ("door", [(20, 3)])):
        hands.press(tool)
        hands.click(*cells)
    hands.play(6)
    hands.click((20, 3))
    hands.press("rain heavy")
    hands.play(9)
    hands.control("e")
    (scenario,) = tmp_path.glob("*.toml")
    again = ef.load_scenario(scenario).start()
    again.advance(15)
    assert again.digest() == hands.sim.digest()
    test = runpy.run_path(str(tmp_path / f"test_{scenario.stem}.py"))[f"test_{scenario.stem}"]
    test()
    scenario.write_text(scenario.read_text("utf-8").replace("tick = 6", "tick = 7"), "utf-8")
    with pytest.raises(AssertionError):
        test()
    hands.control("e")
    assert len(list(tmp_path.iterdir())) == 6


def test_the_window_makes_a_gif_of_the_run_without_moving_it(hands, tmp_path):
    hands.click((10, 10))
    hands.play(4)
    hands.control("g")
    while "Making" in hands.game.message:
        hands.wait()
    with Image.open(tmp_path / "meadow-tick4.gif") as animation:
        assert animation.n_frames > 4
    assert hands.sim.tick == 4


def test_undoing_what_began_a_future_still_goes_back_to_the_old_one_after_a_save(forked, tmp_path):
    (path := tmp_path / "two.playthrough").write_bytes(archive.pack(forked.game.playthrough, b""))
    playthrough = archive.unpack(path)
    playthrough.undo()
    assert (len(playthrough.futures), playthrough.last_tick) == (1, 20)


def test_closing_the_window_finishes_a_gif(hands, tmp_path):
    hands.click((5, 5))
    hands.play(30)
    hands.game.film()
    hands.app.handle(pygame.event.Event(pygame.QUIT))
    assert not hands.app.running and len(list(tmp_path.glob("*.gif"))) == 1


def test_load_lists_levels_of_text_and_pictures_but_not_the_demos_own(tmp_path):
    for name in ("cave.txt", "cave.png", "requirements.txt", "meadow-tick30.png", "meadow-tick30-2.png"):
        (tmp_path / name).touch()
    assert {path.name for path in openable(tmp_path)} == {"cave.txt", "cave.png"}
