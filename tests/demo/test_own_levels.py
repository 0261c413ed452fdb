"""Opening a level, and saying what its tiles are."""

import numpy as np
import pygame
import pytest
from PIL import Image

import emberfield as ef
from emberfield.cli import main


def fuels(sim):
    return [sim.cell(x, 0).fuel for x in range(sim.width)]


@pytest.mark.parametrize("finish", ["play", "save legend"])
def test_each_kind_of_tile_is_guessed_and_can_be_changed_and_that_is_remembered(open_demo, tmp_path, finish):
    (tmp_path / "vault.txt").write_text("#§ +@\n#", "utf-8")
    hands = open_demo()
    hands.post(pygame.DROPFILE, file=str(tmp_path / "vault.txt"))
    hands.press("meaning forest", "tile §", "indoors", finish)
    assert fuels(hands.sim) == ["wall", "forest", "bare", "bare", "bare"]
    assert [name.text for name in hands.sim.each(ef.Name).values()] == ["door", "villager"]
    assert hands.sim.layers().roofed.all()
    made = hands.sim.digest()
    assert [ef.load_scenario(path).start().digest() for path in tmp_path.glob("*.toml")] == [made] * (finish != "play")
    hands = open_demo()
    hands.post(pygame.DROPFILE, file=str(tmp_path / "vault.txt"))
    hands.key(pygame.K_RETURN)
    assert hands.sim.digest() == made


def test_a_tiled_maps_tiles_are_guessed_from_their_pictures_and_told_by_a_click_on_the_level(hands, tmp_path):
    sheet = np.array([[(40, 110, 220), (90, 180, 60), (0, 0, 0)]], np.uint8).repeat(4, 0).repeat(4, 1)
    Image.fromarray(sheet).save(tmp_path / "sheet.png")
    (tmp_path / "a.tmx").write_text(
        """<map orientation="orthogonal" width="3" height="1" tilewidth="4" tileheight="4">
        <tileset firstgid="1" name="s" tilewidth="4" tileheight="4"><image source="sheet.png" width="12" height="4"/>
        </tileset><layer name="a" width="3" height="1"><data encoding="csv">1,2,3</data></layer></map>"""
    )
    hands.post(pygame.DROPFILE, file=str(tmp_path / "a.tmx"))
    hands.press("meaning lumber")
    hands.drag((hands.area("preview").right - 9, hands.area("preview").centery))
    hands.press("play")
    assert fuels(hands.sim) == ["water", "grass", "lumber"]


def test_the_command_draws_a_level_and_refuses_a_broken_one_in_a_line(tmp_path, capsys):
    Image.new("RGB", (9, 6), (0, 0, 255)).save(tmp_path / "lake.png")
    assert main(["demo", str(tmp_path / "lake.png"), "--png", str(tmp_path / "out.png")]) == 0
    with Image.open(tmp_path / "out.png") as picture:
        assert np.argmax(picture.getpixel((560, 370))) == 2
    (tmp_path / "bad.xp").write_text("no")
    assert main(["demo", str(tmp_path / "bad.xp")]) == 2
    assert "not a whole REXPaint file" in capsys.readouterr().err
