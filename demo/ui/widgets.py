"""Text and buttons. They are drawn afresh each frame, and remember where they were for the next click."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import pygame

from ..art.figures import figure
from ..art.paint import Colour, blank

PANEL, RAISED, HOVERED, EDGE = (24, 25, 33), (40, 42, 54), (58, 61, 77), (66, 68, 84)
INK, FAINT, EMBER, ALARM = (236, 232, 224), (152, 153, 168), (255, 150, 50), (255, 120, 105)
LONGEST_TEXT = 400

Point = tuple[int, int]


@functools.cache
def _font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, round(size * 1.45))


def _legible(text: str) -> str:
    return "".join(each if each.isprintable() and each <= "\uffff" else "?" for each in text[:LONGEST_TEXT])


@functools.lru_cache(maxsize=1024)
def lettering(text: str, size: int = 13, colour: Colour = INK, outlined: bool = False) -> pygame.Surface:
    letters = _font(size).render(f"{_legible(text)} " if not text.isascii() else _legible(text), True, colour)
    if not outlined:
        return letters
    surface, shadow = (
        blank((letters.get_width() + 2, letters.get_height() + 2), True),
        lettering(text, size, (20, 14, 18)),
    )
    surface.blits([(shadow, (x, y)) for x in range(3) for y in range(3)] + [(letters, (1, 1))])
    return surface


@functools.lru_cache(maxsize=512)
def wrapped(text: str, size: int, width: int, most: int = 99) -> list[str]:
    """Lines that fit a width. What does not fit in `most` of them ends in dots."""
    font, lines, rest = _font(size), list[str](), _legible(text)
    while rest and len(lines) < most:
        end = next((end - 1 for end in range(2, len(rest) + 1) if font.size(rest[:end])[0] > width), len(rest))
        if end < len(rest) and len(lines) == most - 1:
            return [*lines, f"{rest[: max(end - 3, 1)]}..."]
        if end < len(rest) and " " in rest[1 : end + 1]:
            end = rest.rindex(" ", 1, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


@functools.lru_cache(maxsize=256)
def _plate(size: Point, fill: Colour, edge: Colour | None, opacity: int = 255) -> pygame.Surface:
    plate = blank(size, alpha=True)
    pygame.draw.rect(plate, (*fill, opacity), plate.get_rect(), border_radius=5)
    if edge:
        pygame.draw.rect(plate, edge, plate.get_rect(), 1, border_radius=5)
    return plate


class Control(NamedTuple):
    area: pygame.Rect
    act: Callable[[Point], object]
    tip: str
    drags: bool


class Ui:
    def __init__(self, screen: pygame.Surface) -> None:
        self.screen = screen
        self.mouse = (-1, -1)
        self.controls: dict[str, Control] = {}

    def control_at(self, pixel: Point) -> Control | None:
        return next((each for each in reversed(self.controls.values()) if each.area.collidepoint(pixel)), None)

    def text(self, text: str, size: int = 13, colour: Colour = INK, **anchor: Point) -> pygame.Rect:
        letters = lettering(text, size, colour)
        area = letters.get_rect(**anchor)
        self.screen.blit(letters, area)
        return area

    def paragraph(self, text: str, area: pygame.Rect, size: int = 13, colour: Colour = INK) -> int:
        """Returns the y below its last line."""
        lines = wrapped(text, size, area.width, max(area.height // (size + 3), 1))
        for index, line in enumerate(lines):
            self.text(line, size, colour, topleft=(area.x, area.y + index * (size + 3)))
        return area.y + len(lines) * (size + 3)

    def plate(self, area: pygame.Rect, fill: Colour = PANEL, edge: Colour | None = EDGE, opacity: int = 235) -> None:
        self.screen.blit(_plate(area.size, fill, edge, opacity), area)

    def button(
        self, name: str, area: pygame.Rect, act: Callable[[], object], label: str = "", tip: str = "",
        chosen: bool = False, icon: str = "",
    ) -> None:  # fmt: skip
        self.controls[name] = Control(area, lambda pixel: act(), tip, False)
        fill = (92, 54, 28) if chosen else HOVERED if area.collidepoint(self.mouse) else RAISED
        self.plate(area, fill, EMBER if chosen else None, 255)
        if icon:
            picture = figure(icon, 3 if area.height >= 39 else 2)
            self.screen.blit(picture, picture.get_rect(center=area.center))
        elif label:
            self.text(label, 12, center=(area.centerx, area.centery + 1))

    def card(self, lines: list[tuple[str, Colour]], near: Point, width: int = 290) -> None:
        """Lines of text in a box beside a pixel, kept on the screen."""
        rows = [lettering(row, 12, colour) for text, colour in lines for row in wrapped(text, 12, width, 3)]
        area = pygame.Rect(near[0] + 20, near[1] + 18, max(row.get_width() for row in rows) + 18, len(rows) * 16 + 12)
        if area.right > self.screen.get_width():
            area.right = near[0] - 12
        if area.bottom > self.screen.get_height():
            area.bottom = near[1] - 12
        area.clamp_ip(self.screen.get_rect())
        self.plate(area)
        self.screen.blits([(row, (area.x + 9, area.y + 8 + index * 16)) for index, row in enumerate(rows)])
