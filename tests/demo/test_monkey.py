"""Whatever is clicked and pressed, the demo goes on, and what it shows is what it would save and export."""

import random
import tomllib

import pygame
import pytest

import emberfield as ef
from emberfield.demo import archive
from emberfield.demo.files import open_playthrough
from emberfield.demo.journal import Journal
from emberfield.demo.tools import TOOLS

SCENES = ["empty", "sandbox_hex", "tavern", "village"]
KEYS = [*(tool.key for tool in TOOLS.values()), *"qq[],,,.nrf", pygame.K_HOME, pygame.K_END, pygame.K_TAB]
LEAVING = ("scenes", "load", "save", "help", "export", "gif")


@pytest.mark.parametrize("seed", range(len(SCENES)))
def test_random_play_is_saved_and_exported_as_it_was_seen(open_demo, tmp_path, seed):
    dice = random.Random(seed)
    hands = open_demo(open_playthrough(SCENES[seed % len(SCENES)], seed, (26, 18)))

    def pixel():
        return hands.camera.pixel_of((dice.randint(-1, 26), dice.randint(-1, 18)))

    moves = [
        lambda: hands.key(dice.choice(KEYS)),
        lambda: hands.key(dice.choice(KEYS)),
        lambda: hands.drag(pixel(), button=dice.choice([1, 1, 3])),
        lambda: hands.drag(pixel(), pixel()),
        lambda: hands.play(dice.randint(1, 4)),
        lambda: hands.control(dice.choice("zzy")),
        lambda: hands.press(dice.choice([name for name in hands.app.ui.controls if name not in LEAVING])),
    ]
    for _ in range(70):
        dice.choice(moves)()
    hands.key(pygame.K_END)
    playthrough = hands.game.playthrough
    hands.game.save(tmp_path / "it.playthrough")
    assert archive.unpack(tmp_path / "it.playthrough").sim.digest() == hands.sim.digest()

    scenario = ef.load_scenario(tomllib.loads(ef.write_scenario(playthrough.recording, "", playthrough.opening())))
    sim = scenario.start()
    journal = Journal(0)
    events = sim.advance(hands.sim.tick)
    journal.add(sim, events)
    assert events == playthrough.recording.play().advance(hands.sim.tick)
    assert journal.landmarks == playthrough.journal.landmarks
