"""Lines of text."""

import functools
from bisect import bisect_right

import pygame

from .paint import Colour, blank

INK = (236, 232, 224)
LONGEST_TEXT = 400
_FINER = 4
"""Text is set this many times too large and then shrunk. Set small, each letter snaps to a pixel, and gaps vary."""


@functools.cache
def _font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, round(size * 1.42 * _FINER))


def _legible(text: str) -> str:
    return "".join(each if each.isprintable() and each <= "\uffff" else "?" for each in text[:LONGEST_TEXT])


@functools.lru_cache(maxsize=1024)
def lettering(text: str, size: int = 13, colour: Colour = INK, outlined: bool = False) -> pygame.Surface:
    if outlined:
        letters = lettering(text, size, colour)
        shadow = lettering(text, size, (20, 14, 18))
        surface = blank((letters.get_width() + 2, letters.get_height() + 2), alpha=True)
        surface.blits([(shadow, (x, y)) for x in range(3) for y in range(3)] + [(letters, (1, 1))])
        return surface
    large = _font(size).render(_legible(text) + " " * (not text.isascii()), True, colour)
    width, height = (max(-(-side // _FINER), 1) for side in large.get_size())
    padded = blank((width * _FINER, height * _FINER), alpha=True)
    padded.fill((*colour, 0))
    padded.blit(large, (0, 0), special_flags=pygame.BLEND_RGBA_MAX)
    return pygame.transform.smoothscale(padded, (width, height))


@functools.lru_cache(maxsize=1024)
def wrapped(text: str, size: int, width: int, most: int = 99) -> list[str]:
    """Lines that fit a width. What does not fit in `most` of them ends in dots."""
    lines: list[str] = []
    rest = _legible(text)
    while rest and len(lines) < most:
        fitting = bisect_right(range(1, len(rest) + 1), width * _FINER, key=lambda n: _font(size).size(rest[:n])[0])
        end = max(fitting, 1)
        if end < len(rest) and len(lines) == most - 1:
            return [*lines, f"{rest[: max(end - 3, 1)]}..."]
        if end < len(rest) and " " in rest[1 : end + 1]:
            end = rest.rindex(" ", 1, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines
