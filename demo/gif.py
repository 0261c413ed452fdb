"""A looping GIF of the map, made a frame at a time."""

import io
from collections.abc import Callable, Iterator

import numpy as np
import pygame

import emberfield as ef

from .art.paint import blank
from .playthrough import Playthrough
from .view.scene import View

SIZE = (768, 432)
FRAME_SECONDS = 0.09
TOLERANCE = 16
"""A pixel whose channels have changed by less, all told, is left as it was: still pixels cost a GIF nothing."""
MOST_FRAMES = 150
MOST_PIXELS = 200_000_000


def film(playthrough: Playthrough, view: View, ticks: int, finish: Callable[[bytes], object]) -> Iterator[float]:
    """Yields the share that is done, and gives the file to `finish`. A long run is sped up to fit."""
    try:
        from PIL import Image
    except ImportError:
        raise ef.EmberfieldError("a GIF needs Pillow: pip install pillow") from None
    width, height = size = view.camera.area.size
    screen = blank(size)
    start = playthrough.sim.tick
    count = max(min(2 * ticks, MOST_FRAMES, MOST_PIXELS // (width * height)), 1)
    frames = []
    shown = np.full((1, 3), -255, np.int16)
    for frame in range(1, count + 1):
        if due := start + ticks * frame // count - playthrough.sim.tick:
            view.notice(playthrough.advance(due))
        view.update(playthrough, playthrough.version, FRAME_SECONDS, FRAME_SECONDS * count / max(ticks, 1))
        view.draw(screen)
        fresh = np.frombuffer(pygame.image.tobytes(screen, "RGB"), np.uint8).reshape(-1, 3).astype(np.int16)
        shown = np.where(abs(fresh - shown).sum(axis=1, keepdims=True) > TOLERANCE, fresh, shown)
        frames.append(Image.frombytes("RGB", size, shown.astype(np.uint8).tobytes()))
        yield 0.9 * frame / count
    samples = frames[:: max(count // 8, 1)]
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, height * index))
    smooth = sheet.quantize(160, Image.Quantize.MEDIANCUT)  # for what covers much of the picture
    vivid = sheet.quantize(95, Image.Quantize.FASTOCTREE)  # for what is small and bright
    palette = Image.new("P", (1, 1))
    palette.putpalette((smooth.getpalette() or [])[: 3 * 160] + (vivid.getpalette() or [])[: 3 * 95])
    for index in range(count):
        frames[index] = frames[index].quantize(palette=palette, dither=Image.Dither.NONE)
        yield 0.9 + 0.09 * index / count
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=round(FRAME_SECONDS * 1000), loop=0)
    finish(file.getvalue())
