"""A demo on the dummy video driver, played by posting events."""

import pygame
import pytest

import emberfield as ef
from emberfield.demo.app import App
from emberfield.demo.playthrough import Playthrough
from emberfield.demo.window import open_window, pump


class Hands:
    def __init__(self, playthrough, folder):
        self.app = App(open_window((1280, 720)), playthrough, folder, folder.with_name(folder.name + "-kept"))
        self.game = self.app.game
        playthrough.paused = True
        pygame.event.clear()
        self.wait()

    @property
    def sim(self):
        return self.game.sim

    @property
    def camera(self):
        return self.game.view.camera

    def wait(self, seconds=0.0):
        pump(self.app, seconds)

    def post(self, kind, **fields):
        pygame.event.post(pygame.event.Event(kind, **fields))
        self.wait()

    def key(self, key, mod=0):
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key if isinstance(key, int) else ord(key), mod=mod))
        self.post(pygame.KEYUP, key=key if isinstance(key, int) else ord(key), mod=mod)

    def drag(self, start, *points, button=1):
        self.post(pygame.MOUSEBUTTONDOWN, pos=start, button=button)
        for point in points:
            self.post(pygame.MOUSEMOTION, pos=point)
        self.post(pygame.MOUSEBUTTONUP, pos=(start, *points)[-1], button=button)

    def area(self, control):
        return self.app.ui.controls[control].area

    def press(self, *controls):
        for control in controls:
            self.drag(self.area(control).center)

    def click(self, *cells):
        self.drag(*map(self.camera.pixel_of, cells))

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)

    def control(self, key):
        self.key(key, pygame.KMOD_CTRL)

    def play(self, ticks):
        self.game.view.notice(self.game.playthrough.advance(ticks))
        self.wait(0.1)

    def picture(self):
        return pygame.surfarray.array3d(pygame.display.get_surface()).astype(int)


@pytest.fixture(autouse=True)
def no_kept_work_of_the_users(tmp_path, monkeypatch):
    monkeypatch.setattr("emberfield.demo.archive.kept_folder", lambda: tmp_path / "state")


@pytest.fixture
def open_demo(tmp_path, monkeypatch):
    """Opens a playthrough; by default, on a 30x20 meadow."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

    def opened(playthrough=None, **setup):
        if playthrough is None:
            sim = ef.Simulation(30, 20, **setup)
            sim.set_fuel("grass")
            playthrough = Playthrough(sim, "Meadow")
        return Hands(playthrough, tmp_path)

    yield opened
    pygame.display.quit()


@pytest.fixture
def hands(open_demo):
    return open_demo()
