"""The window and its loop."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import pygame

import emberfield as ef

from . import archive
from .app import App
from .art.figures import figure
from .levels import Legend
from .playthrough import Playthrough

FRAMES_A_SECOND = 60
LONGEST_FRAME_SECONDS = 1
"""A longer gap is the machine's sleep or a dragged window, and is not made up for."""
_NO_DISPLAY = "there is no display for a window; to get a picture instead, add --png FILE or --gif FILE"


def open_window(size: tuple[int, int]) -> pygame.Surface:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))):
        raise ef.EmberfieldError(_NO_DISPLAY)  # before SDL's drivers add complaints of their own
    try:
        pygame.display.init()
        if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
            raise ef.EmberfieldError(_NO_DISPLAY)
        pygame.display.set_caption("Emberfield")
        pygame.display.set_icon(figure("campfire", 3))
        return pygame.display.set_mode(size, pygame.RESIZABLE)
    except pygame.error:
        raise ef.EmberfieldError(_NO_DISPLAY) from None


def pump(app: App, seconds: float) -> None:
    """One turn of the loop. Of several moves of the mouse in a row, only the last matters."""
    events = pygame.event.get()
    for event, following in zip(events, [*events[1:], None], strict=False):
        if not (following and event.type == following.type == pygame.MOUSEMOTION):
            app.handle(event)
    screen = pygame.display.get_surface()
    assert screen is not None
    app.frame(screen, seconds)
    pygame.display.flip()


def play(
    playthrough: Playthrough,
    size: tuple[int, int],
    overlay: str | None = None,
    legend: Legend | None = None,
    choosing: bool = False,
) -> None:
    """It may begin with a level's `legend`, or by `choosing` a scene."""
    try:
        app = App(open_window(size), playthrough, Path(), archive.kept_folder())
        app.game.view.overlay = overlay
        if legend:
            app.ask_about(legend)
        elif choosing:
            app.turn_to("scenes")
        app.offer_kept_work()
        clock = pygame.time.Clock()
        try:
            while app.running:
                pump(app, min(clock.tick(FRAMES_A_SECOND) / 1000, LONGEST_FRAME_SECONDS))
        finally:
            with suppress(ef.EmberfieldError):  # as after Ctrl+C. Closing the window has kept it, or warned.
                app.game.keep()
    finally:
        pygame.display.quit()
