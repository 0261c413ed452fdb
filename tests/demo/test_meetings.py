"""What the demo shows and says where two things meet."""

import pygame
import pytest

import emberfield as ef
from emberfield.demo import archive
from emberfield.demo.catalogue import DOORS
from emberfield.demo.files import open_playthrough
from emberfield.demo.playthrough import Playthrough
from emberfield.demo.ui.explain import describe


def test_those_who_share_a_cell_can_each_be_clicked(hands):
    three = []
    hands.game.command(lambda sim: three.extend(sim.spawn(ef.Position(9, 9), ef.Health(9, 9)) for _ in range(3)))
    hands.wait(1)
    view = hands.game.view
    x, y = hands.camera.pixel_of((9, 9))
    pixels = [(x + across, y) for across in range(-30, 30)]
    assert {view.cast.at(pixel) for pixel in pixels} == {None, *three}
    assert {view.aimed_at(pixel) for pixel in pixels if view.cast.at(pixel)} == {(9, 9)}


@pytest.mark.parametrize("tool", ["door", "wall"])
def test_the_ashes_of_a_door_are_called_burnt_and_can_be_built_on(open_demo, tool):
    sim = ef.Simulation(30, 20, rules="roguelike")
    door = sim.spawn(ef.Position(9, 9), *DOORS["door"])
    sim.flame((9, 9), 10)
    hands = open_demo(Playthrough(sim, "Door"))
    hands.play(300)
    assert [text for text, _ in describe(hands.game.playthrough, door)] == ["Door", "Burnt out"]
    hands.press(tool)
    hands.click((9, 9))
    assert hands.sim.layers().solid[9, 9] and not hands.sim.has(door)


def test_many_bolts_light_the_sky_no_more_than_one(hands):
    def brightness(bolts):
        hands.game.command(lambda sim: [sim.strike(2, 2 + y) for y in range(bolts)])
        hands.play(1)
        x, y = hands.camera.pixel_of((27, 17))
        seen = hands.picture()[x - 9 : x + 9, y - 9 : y + 9].mean()
        hands.wait(2)
        return seen

    assert brightness(8) < brightness(1) + 10


def test_rain_is_not_drawn_under_a_roof(open_demo):
    def drops(roofed):
        sim = ef.Simulation(30, 20)
        sim.set_roof(roofed)
        sim.set_rain("downpour")
        hands = open_demo(Playthrough(sim, "Rain"))
        before = hands.picture()
        hands.wait(0.3)
        (left, top), (right, bottom) = map(hands.camera.pixel_of, ((3, 3), (26, 16)))
        return (hands.picture() != before)[left:right, top:bottom].any()

    assert drops(roofed=False) and not drops(roofed=True)


def test_the_scar_of_a_blast_is_there_when_a_playthrough_is_opened_again(open_demo, tmp_path):
    hands = open_demo(Playthrough(ef.Simulation(30, 20), "Blast"))
    hands.game.command(lambda sim: sim.explode(9, 9, "20x3//5"))
    hands.play(200)
    hands.wait(3)
    ground = pygame.image.tobytes(hands.game.view._ground, "RGB")
    (path := tmp_path / "scar.playthrough").write_bytes(archive.pack(hands.game.playthrough, b""))
    again = archive.unpack(path)
    hands.game.open(again)
    hands.game.view.update(again, again.version, 0)
    assert pygame.image.tobytes(hands.game.view._ground, "RGB") != ground
    again.read_ahead(60)
    hands.wait()
    assert pygame.image.tobytes(hands.game.view._ground, "RGB") == ground


def test_the_winter_night_slows_down_in_the_morning():
    playthrough = open_playthrough("winter_night")
    playthrough.advance(playthrough.planned_ticks - 1)
    assert playthrough.speed > 100
    playthrough.advance(1)
    assert playthrough.speed == 1


def test_a_story_begins_with_the_wand_and_not_with_a_flash_in_another_room():
    playthrough = open_playthrough("dungeon")
    playthrough.advance(playthrough.planned_ticks)
    (sentry,) = (each for each, name in playthrough.sim.each(ef.Name).items() if name.text == "goblin sentry")
    first = playthrough.journal.story(playthrough.sim, sentry)[0].text
    assert "gas" not in first and "the wizard is to blame" in first


def test_a_wall_goes_round_a_thing_that_has_only_a_name(hands):
    hands.game.command(lambda sim: sim.spawn(ef.Position(9, 9), ef.Name("altar")))
    hands.press("wall")
    hands.click((9, 9))
    assert hands.sim.entities_at(9, 9) and not hands.sim.layers().solid[9, 9]
