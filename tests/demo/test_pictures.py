"""What is drawn, the scene picker, and the command."""

import importlib.util

import pygame
import pytest
from PIL import Image

import emberfield as ef
from emberfield.cli import main
from emberfield.demo.files import open_playthrough
from emberfield.demo.playthrough import Playthrough
from emberfield.demo.view.overlays import OVERLAYS


def colour_at(hands, cell):
    x, y = hands.camera.pixel_of(cell)
    return hands.picture()[x - 6 : x + 6, y - 6 : y + 6].mean(axis=(0, 1))


@pytest.mark.parametrize("setup", [{}, {"order": "yx"}, {"grid": "hex"}])
def test_grass_is_green_then_fire_is_red_then_ash_is_dark(open_demo, setup):
    hands = open_demo(**setup)
    hands.click((24, 4))
    hands.play(5)
    assert colour_at(hands, (24, 4)).argmax() == 0
    assert colour_at(hands, (4, 15)).argmax() == 1
    hands.play(90)
    hands.wait(5)
    assert colour_at(hands, (24, 4)).max() < 80


def test_at_night_a_campfire_lights_its_own_side_of_a_wall(hands):
    hands.game.command(lambda sim: (sim.set_fuel("wall", ef.Window(14, 0, 1, 20)), sim.campfire(12, 10)))
    hands.press("night")
    assert colour_at(hands, (8, 10)).sum() > 1.5 * colour_at(hands, (16, 10)).sum()


@pytest.mark.parametrize("gas", ["smoke", "steam", "poison", "swamp_gas"])
def test_a_gas_is_drawn_thicker_where_there_is_more_and_not_behind_a_wall_or_off_the_map(hands, gas):
    hands.game.command(
        lambda sim: (sim.set_fuel("bare"), sim.set_roof(), sim.set_fuel("wall", ef.Window(20, 0, 1, 20)))
    )
    hands.press("night")
    hands.wait(1)
    before = hands.picture()
    hands.game.command(lambda sim: sim.release(gas, ef.Window(0, 0, 10, 20), 30))
    hands.game.command(lambda sim: sim.release(gas, ef.Window(10, 0, 10, 20), 255))
    hands.wait(1)
    change = abs(hands.picture() - before).sum(axis=2)
    (left, top), (middle, _), (wall, bottom) = (hands.camera.pixel(*at) for at in ((0, 0), (10, 0), (20, 20)))
    assert 10 < change[left:middle, top:bottom].mean() < 0.5 * change[middle:wall, top:bottom].mean()
    change[left:wall, top:bottom] = 0
    assert not change[hands.camera.area.left : hands.camera.area.right, 80:660].any()


def test_a_chain_of_blasts_is_shown_one_by_one_and_leaves_scars_that_rewinding_takes_away(hands):
    hands.game.command(lambda sim: sim.set_fuel("bare"))
    hands.play(1)
    clean = colour_at(hands, (20, 10)).sum()
    hands.game.command(lambda sim: [sim.explode(x, 10, "15x2//3") for x in (5, 10, 15, 20)])
    hands.play(1)
    assert [blast.x for blast in hands.game.view.effects.waiting] == [15, 20]
    for _ in range(3):
        hands.wait(1)
    assert colour_at(hands, (20, 10)).sum() < 0.6 * clean
    hands.key(",")
    hands.wait(1)
    assert colour_at(hands, (20, 10)).sum() == clean


@pytest.mark.parametrize("name", OVERLAYS)
def test_an_overlay_colours_the_map_until_it_is_turned_off(hands, name):
    hands.game.command(lambda sim: sim.set_cover("grove", ef.Window(22, 2, 6, 6)))
    hands.press("creature")
    hands.click((20, 10))
    hands.press("torch")
    hands.click((10, 10))
    hands.play(8)

    def the_map():
        hands.post(pygame.WINDOWLEAVE)
        return hands.picture()[120:1000, 100:600]

    plain = the_map()
    hands.press(name)
    assert (the_map() != plain).any(axis=2).mean() > 0.02
    hands.press(name)
    assert (the_map() == plain).all()


def test_the_picker_offers_every_scenario_and_opens_the_one_clicked(hands):
    hands.press("scenes")
    for _ in range(len(ef.scenarios()) + 2):
        hands.wait()
    assert {f"open {name}" for name in (*ef.scenarios(), "sandbox")} <= hands.app.ui.controls.keys()
    hands.press("open grassfire")
    assert hands.sim.digest() == ef.load_scenario("grassfire").start().digest()


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (1500, 900)])
def test_a_map_of_any_shape_is_drawn_at_every_zoom(open_demo, size):
    hands = open_demo(open_playthrough("sandbox_hex", 1, size))
    hands.game.command(lambda sim: sim.explode(size[0] // 2, size[1] // 2, "10x1//2,5 m"))
    hands.play(1)
    hands.key(pygame.K_PAGEDOWN)
    while hands.camera.zoom < 24:
        hands.camera.zoom_by(2, hands.camera.area.center)
        hands.wait(0.1)
    hands.camera.centre_on(size[0] / 2, size[1] / 2)
    hands.wait(1)
    assert colour_at(hands, (size[0] // 2, size[1] // 2)).sum() > 80


def test_names_with_control_characters_are_drawn_as_text(open_demo):
    sim = ef.Simulation(9, 9, rules={"fuels": {"moss": {"colour": "#2040f0"}}})
    sim.set_fuel("moss")
    sim.spawn(ef.Position(4, 4), ef.Name("\0\n🔥\u200b"), ef.Health(1, 1))
    hands = open_demo(Playthrough(sim, "../\0" + "é" * 5000, "\u200b"))
    hands.post(pygame.MOUSEMOTION, pos=hands.camera.pixel_of((4, 4)))
    hands.press("save", "confirm")
    assert colour_at(hands, (1, 1)).argmax() == 2
    assert [path.name for path in hands.game.folder.iterdir()] == ["é" * 39 + ".playthrough"]


def test_pictures_are_written_with_no_display_and_replace_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none")
    png, gif = tmp_path / "fire.png", tmp_path / "fire.gif"
    command = ["demo", "island", "--ticks", "6", "--size", "640x480", "--png", str(png), "--gif", str(gif)]
    assert main(command) == 0
    with Image.open(png) as picture, Image.open(gif) as animation:
        assert picture.size == animation.size == (640, 480)
        assert animation.n_frames == 12
    png.write_text("mine")
    assert main(command) == 2
    assert "--force" in capsys.readouterr().err
    assert png.read_text() == "mine"


def test_with_no_display_or_no_pygame_it_says_what_to_do_in_a_line(monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none")
    assert main(["demo", "island"]) == 2
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert main(["demo"]) == 2
    no_display, no_pygame = capsys.readouterr().err.splitlines()
    assert "--png" in no_display
    assert "pip install" in no_pygame
