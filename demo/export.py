"""Pictures and animations, made with no display."""

from collections import deque

import pygame

from . import gif
from .app import App
from .art.paint import blank, png
from .playthrough import TICKS_A_SECOND, Playthrough
from .view.fire import COOLING_TICKS
from .view.scene import View


def still(playthrough: Playthrough, ticks: int, size: tuple[int, int], overlay: str | None) -> bytes:
    """A PNG of the whole window. The last ticks are played at their own pace, so that sparks have risen."""
    screen = blank(size)
    app = App(screen, playthrough)
    view = app.game.view
    view.overlay = overlay
    end = playthrough.sim.tick + ticks
    playthrough.paused = True
    playthrough.advance(max(ticks - COOLING_TICKS, 0))
    for _ in range(min(ticks, COOLING_TICKS)):
        view.update(playthrough, playthrough.version, 1 / TICKS_A_SECOND)
        view.notice(playthrough.advance(1))
    if playthrough.sim.tick < end:  # a recording stops at its end, and goes on only if it is asked again
        view.notice(playthrough.advance(end - playthrough.sim.tick))
    app.frame(screen, 1 / TICKS_A_SECOND)
    return png(screen)


def animation(playthrough: Playthrough, ticks: int, size: tuple[int, int], overlay: str | None) -> bytes:
    """A looping GIF of the map alone."""
    view = View(playthrough.sim, pygame.Rect((0, 0), size))
    view.overlay = overlay
    made: list[bytes] = []
    deque(gif.film(playthrough, view, ticks, made.append), 0)
    return made[0]
