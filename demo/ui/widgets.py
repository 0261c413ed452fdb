"""Text and buttons. They are drawn afresh each frame, and remember where they were for the next click."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import pygame

from ..art.figures import icon
from ..art.lettering import INK, lettering, wrapped
from ..art.paint import Colour, blank

PANEL = (24, 25, 33)
RAISED = (40, 42, 54)
HOVERED = (58, 61, 77)
EDGE = (66, 68, 84)
FAINT = (160, 161, 176)
DIM = (104, 105, 120)
EMBER = (255, 150, 50)
ALARM = (255, 130, 112)
CHOSEN = (92, 54, 28)

Point = tuple[int, int]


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
    tip: str = ""
    drags: bool = False


class Ui:
    def __init__(self, screen: pygame.Surface) -> None:
        self.screen = screen
        self.mouse = (-1, -1)
        self.controls: dict[str, Control] = {}

    def control_at(self, pixel: Point) -> Control | None:
        return next((each for each in reversed(self.controls.values()) if each.area.collidepoint(pixel)), None)

    def link(self, name: str, area: pygame.Rect, act: Callable[[], object], tip: str = "") -> bool:
        """Let an area be clicked. Returns whether the mouse is over it."""
        self.controls[name] = Control(area, lambda pixel: act(), tip)
        return area.collidepoint(self.mouse)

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
        chosen: bool = False, picture: str | pygame.Surface | None = None,
    ) -> None:  # fmt: skip
        """`picture` may be a figure's name. With a label too, it goes on the left."""
        hovered = self.link(name, area, act, tip)
        self.plate(area, CHOSEN if chosen else HOVERED if hovered else RAISED, EMBER if chosen else None, 255)
        rest = area.copy()
        if picture:
            shown = icon(picture, area.height - 4) if isinstance(picture, str) else picture
            middle = area.x + area.height // 2 + 1 if label else area.centerx
            self.screen.blit(shown, shown.get_rect(center=(middle, area.centery)))
            rest = pygame.Rect(area.x + area.height - 4, area.y, area.width - area.height + 4, area.height)
        if label:
            self.text(label, 12, center=(rest.centerx, rest.centery + 1))

    def scroll_bar(self, area: pygame.Rect, start: float, share: float) -> None:
        """Down the right of an area, to show that there is more."""
        if share < 1:
            height = max(area.height * share, 16)
            top = area.y + (area.height - height) * min(start / (1 - share), 1)
            pygame.draw.rect(self.screen, DIM, (area.right - 4, top, 4, height), border_radius=2)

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
