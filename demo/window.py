"""The window and its loop."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pygame

import emberfield as ef

from .app import App
from .art.figures import figure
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


@contextmanager
def _compiling() -> Iterator[Callable[[], bool]]:
    """Compile the kernels on another thread and, until that is done, run them as they are, with the same results."""
    thread, interval = threading.Thread(target=ef.warm_up, daemon=True), sys.getswitchinterval()
    thread.start()
    thread.join(0.05)  # it must see that numba is on before this turns it off
    sys.setswitchinterval(0.0002)  # or each NumPy call of a frame waits 5 ms for the compiler to let go
    try:
        with ef.use_numba(False):
            yield thread.is_alive
    finally:
        sys.setswitchinterval(interval)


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


def play(begin: Callable[[], Playthrough], size: tuple[int, int], page: str = "", overlay: str | None = None) -> None:
    clock = pygame.time.Clock()

    def loop(going_on: Callable[[], bool]) -> None:
        while app.running and going_on():
            pump(app, min(clock.tick(FRAMES_A_SECOND) / 1000, LONGEST_FRAME_SECONDS))

    try:
        with _compiling() as busy:
            playthrough = begin()
            app = App(open_window(size), playthrough, page=page)
            app.game.view.overlay = overlay
            clock.tick()
            loop(busy)
        loop(lambda: True)
    finally:
        pygame.display.quit()
