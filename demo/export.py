"""Pictures and animations, made with no display."""

import io

import numpy as np
import pygame

import emberfield as ef

from .app import App
from .art.paint import blank
from .game import png
from .playthrough import TICKS_A_SECOND, Playthrough
from .view.fire import COOLING_TICKS
from .view.scene import View

GIF_FRAME_SECONDS = 0.09
GIF_TOLERANCE = 36
"""A pixel whose channels have changed by less, all told, is left as it was: still pixels cost a GIF nothing."""
MOST_GIF_FRAMES = 150
MOST_GIF_PIXELS = 200_000_000


def still(playthrough: Playthrough, ticks: int, size: tuple[int, int], overlay: str | None) -> bytes:
    """A PNG of the whole window. The last ticks are played at their own pace, so that smoke has risen."""
    screen = blank(size)
    app = App(screen, playthrough)
    view, end = app.game.view, playthrough.sim.tick + ticks
    playthrough.paused, view.overlay = True, overlay
    playthrough.advance(max(ticks - COOLING_TICKS, 0))
    for _ in range(min(ticks, COOLING_TICKS)):
        view.update(playthrough.sim, playthrough.version, 1 / TICKS_A_SECOND)
        view.notice(playthrough.advance(1))
    if playthrough.sim.tick < end:  # a recording stops at its end, and goes on only if it is asked again
        view.notice(playthrough.advance(end - playthrough.sim.tick))
    app.frame(screen, 1 / TICKS_A_SECOND)
    return png(screen)


def animation(playthrough: Playthrough, ticks: int, size: tuple[int, int], overlay: str | None) -> bytes:
    """A looping GIF of the map alone. A long run is sped up to fit."""
    try:
        from PIL import Image
    except ImportError:
        raise ef.EmberfieldError("a GIF needs Pillow: pip install pillow") from None
    screen, start = blank(size), playthrough.sim.tick
    view = View(playthrough.sim, screen.get_rect())
    view.overlay = overlay
    count = max(min(2 * ticks, MOST_GIF_FRAMES, MOST_GIF_PIXELS // (size[0] * size[1])), 1)
    frames, shown = [], np.full((1, 3), -255, np.int16)
    for frame in range(1, count + 1):
        if due := start + ticks * frame // count - playthrough.sim.tick:
            view.notice(playthrough.advance(due))
        view.update(playthrough.sim, playthrough.version, GIF_FRAME_SECONDS, GIF_FRAME_SECONDS * count / max(ticks, 1))
        view.draw(screen)
        fresh = np.frombuffer(pygame.image.tobytes(screen, "RGB"), np.uint8).reshape(-1, 3).astype(np.int16)
        shown = np.where(abs(fresh - shown).sum(axis=1, keepdims=True) > GIF_TOLERANCE, fresh, shown)
        frames.append(Image.frombytes("RGB", size, shown.astype(np.uint8).tobytes()))
    samples = frames[:: max(count // 6, 1)]
    sheet = Image.new("RGB", (size[0], size[1] * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, size[1] * index))
    palette = sheet.quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=round(GIF_FRAME_SECONDS * 1000), loop=0)
    return file.getvalue()
