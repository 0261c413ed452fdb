"""Pages that cover the map: the scenes, the files and the help."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame

import emberfield as ef

from ..art.figures import figure
from ..art.flames import FRAMES, flame
from ..art.paint import blank
from ..art.textures import BACKDROP
from ..files import SANDBOXES, open_playthrough
from ..tools import TOOLS
from ..view.scene import View
from .widgets import EDGE, EMBER, FAINT, HOVERED, INK, PANEL, Control, Ui

HEADING, GAP = 76, 14
CARD_WIDTH, PICTURE_HEIGHT, CARD_HEIGHT = 300, 120, 196
PREVIEW_TICKS = {"forest": 62, "powder_store": 20, "crews": 36, "firebreak": 34, "grassfire": 20}
_KEYS = {
    "Left button": "Use the tool",
    "Right button, WASD, arrows": "Move the map",
    "Wheel, Page Up and Down": "Zoom",
    "F": "Fit the whole map",
    "[  ]": "A smaller or larger brush",
    "A tool's key again": "Its next choice",
    "Space": "Play or pause",
    ".  ,": "One tick on, or back",
    "-  +": "Slower or faster",
    "Home, End": "The first tick, or the latest",
    "Tab": "The next overlay",
    "Ctrl+S, Ctrl+O": "Save a snapshot, or open a file",
    "Ctrl+E": "Export the recording",
    "F12": "Save a picture",
    "Esc": "Scenes",
}


class Card(NamedTuple):
    title: str
    watch: str
    picture: pygame.Surface


def _card(name: str) -> Card:
    """The scene a little way in, close up on its fire or its creatures."""
    playthrough = open_playthrough(name)
    playthrough.advance(min(playthrough.planned_ticks, PREVIEW_TICKS.get(name, 16)))
    sim, picture = playthrough.sim, blank((2 * CARD_WIDTH, 2 * PICTURE_HEIGHT))
    view = View(sim, picture.get_rect())
    blazes, places = sim.blazes(), list(sim.each(ef.Position).values())
    x, y = (float(places[0].x), float(places[0].y)) if places else (0.0, 0.0)
    if blazes:
        x, y = float(blazes[0].cells[:, 0].max() - 5), float(blazes[0].cells[:, 1].mean())
    camera = view.camera
    camera.zoom = 8
    across, down = camera.size[0] / 2 / camera.zoom, camera.size[1] / 2 / camera.pitch
    camera.centre_on(min(max(x, across), sim.width - across), min(max(y, down), sim.height - down))
    view.update(sim, 0, 0)
    view.draw(picture)
    return Card(
        playthrough.title, playthrough.watch, pygame.transform.smoothscale(picture, (CARD_WIDTH, PICTURE_HEIGHT))
    )


class Pages:
    def __init__(self, choose: Callable[[str], None], close: Callable[[], None]) -> None:
        self._choose, self._close = choose, close
        self._names = [
            "sandbox",
            *sorted(ef.scenarios(), key=lambda name: name not in ("grassfire", "village")),
            *list(SANDBOXES)[1:],
        ]
        self._cards: dict[str, Card] = {}
        self.scroll = 0

    def _heading(self, ui: Ui, line: str, seconds: float) -> None:
        width = ui.screen.get_width()
        ui.screen.fill(BACKDROP, (0, 0, width, HEADING - 4))
        ui.controls["heading"] = Control(pygame.Rect(0, 0, width, HEADING - 4), lambda pixel: None, "", False)
        tongue = pygame.transform.scale_by(flame(4, "young", int(seconds * 12) % FRAMES, 0, 8), 3)
        ui.screen.blit(tongue, tongue.get_rect(midbottom=(42, 60)))
        title = ui.text("EMBERFIELD", 34, EMBER, topleft=(74, 24))
        ui.text(line, 15, FAINT, bottomleft=(title.right + 18, title.bottom - 5))
        ui.button("back", pygame.Rect(width - 140, 22, 120, 32), self._close, "To the map (Esc)")

    def _grid(self, ui: Ui, count: int, width: int, height: int) -> list[pygame.Rect]:
        """Places for cards, scrolled, and a bar to show that there are more."""
        ui.screen.fill(BACKDROP)
        room = ui.screen.get_height() - HEADING
        columns = max((ui.screen.get_width() - GAP) // (width + GAP), 1)
        left, total = (
            (ui.screen.get_width() - columns * (width + GAP) + GAP) // 2,
            -(-count // columns) * (height + GAP),
        )
        self.scroll = max(min(self.scroll, total - room), 0)
        if total > room:
            bar = (ui.screen.get_width() - 8, HEADING + self.scroll * room // total, 5, room * room // total)
            pygame.draw.rect(ui.screen, FAINT, bar, border_radius=2)
        places = (divmod(index, columns) for index in range(count))
        top = HEADING - self.scroll
        return [pygame.Rect(left + x * (width + GAP), top + y * (height + GAP), width, height) for y, x in places]

    def _link(self, ui: Ui, source: str, area: pygame.Rect) -> None:
        ui.controls[f"open {source}"] = Control(area, lambda pixel: self._choose(source), "", False)
        hovered = area.collidepoint(ui.mouse)
        ui.plate(area.inflate(4, 4), HOVERED if hovered else PANEL, EMBER if hovered else EDGE, 255)

    def draw_scenes(self, ui: Ui, seconds: float) -> None:
        """One card is made each frame, so that the page appears at once."""
        if missing := [name for name in self._names if name not in self._cards]:
            self._cards[missing[0]] = _card(missing[0])
        for name, area in zip(self._names, self._grid(ui, len(self._names), CARD_WIDTH, CARD_HEIGHT), strict=True):
            self._link(ui, name, area)
            if card := self._cards.get(name):
                ui.screen.blit(card.picture, area)
                ui.text(card.title, 15, topleft=(area.x + 9, area.y + PICTURE_HEIGHT + 8))
                ui.paragraph(
                    card.watch, pygame.Rect(area.x + 9, area.y + PICTURE_HEIGHT + 28, area.w - 18, 46), 12, FAINT
                )
        self._heading(ui, "Choose a fire to watch, or start your own.", seconds)

    def draw_files(self, ui: Ui, paths: list[Path], seconds: float) -> None:
        for path, area in zip(paths, self._grid(ui, len(paths), 400, 30), strict=True):
            self._link(ui, str(path), area)
            ui.paragraph(path.name, pygame.Rect(area.x + 10, area.y + 9, area.w - 20, 16))
        if not paths:
            ui.text("There are no snapshots, recordings or scenarios in this folder.", 15, topleft=(74, HEADING + 20))
        self._heading(ui, "Open a file, or drop one on the window.", seconds)

    def draw_help(self, ui: Ui, seconds: float) -> None:
        tools, keys = self._grid(ui, 2, 600, 590)
        for area in (tools, keys):
            ui.plate(area, opacity=255)
        for index, tool in enumerate(TOOLS.values()):
            y, icon = tools.y + 28 + 41 * index, figure(tool.icon, 2)
            ui.screen.blit(icon, icon.get_rect(center=(tools.x + 28, y)))
            ui.text(f"{tool.key.upper()}   {tool.label}", 14, EMBER, midleft=(tools.x + 54, y))
            ui.text(tool.tip, 13, INK, midleft=(tools.x + 160, y))
        for index, (key, meaning) in enumerate(_KEYS.items()):
            row = partial(ui.text, size=14)
            row(key, colour=EMBER, midright=(keys.x + 250, keys.y + 28 + 38 * index))
            row(meaning, midleft=(keys.x + 270, keys.y + 28 + 38 * index))
        self._heading(ui, "Point at anything on the map to have it explained.", seconds)
