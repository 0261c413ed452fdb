"""Pages that cover the map: the scenes, the files and the help."""

import io
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame

import emberfield as ef

from .. import archive, saving
from ..art.figures import icon
from ..art.flames import FRAMES, flame
from ..art.lettering import INK
from ..art.paint import blank
from ..art.textures import BACKDROP
from ..files import SANDBOXES, open_playthrough
from ..game import Game
from ..tools import TOOLS
from ..view.scene import THUMBNAIL, View
from .widgets import ALARM, EDGE, EMBER, FAINT, HOVERED, PANEL, Ui

HEADING = 76
GAP = 14
CARD_HEIGHT = 196
PREVIEW_TICKS = {"forest": 62, "powder_store": 20, "crews": 22, "firebreak": 34, "grassfire": 20}
_FIRST_SCENES = ("night_raid", "dungeon", "village", "grassfire")
_KEYS = {
    "Left button": "Use the tool",
    "Right click": "The story of whoever is there",
    "Right drag, WASD, arrows": "Move the map",
    "Wheel, Page Up and Down": "Zoom, or scroll the log",
    "F,  R": "Fit the whole map; hide roofs",
    "Q": "Brush, rectangle, outline or fill",
    "[  ]": "A smaller or larger brush",
    "A tool's key again": "Its next choice",
    "Ctrl+Z, Ctrl+Y": "Undo, redo",
    "Space": "Play or pause",
    ".  ,": "One tick on, or back",
    "-  +": "Slower or faster",
    "Home, End": "The first tick, or the latest",
    "N": "The next future",
    "Tab": "The next overlay",
    "Ctrl+S, Ctrl+O": "Save under a name, or open a file",
    "Ctrl+E": "Export a scenario and its pytest",
    "Ctrl+G, F12": "Save a GIF, or a picture",
    "Esc": "Scenes",
}


class Page:
    def __init__(self, close: Callable[[], None]) -> None:
        self.close = close
        self.scroll = 0

    def draw(self, ui: Ui, seconds: float) -> None:
        raise NotImplementedError

    def confirm(self) -> None:
        """What Enter does."""

    def heading(self, ui: Ui, line: str, seconds: float) -> None:
        bar = pygame.Rect(0, 0, ui.screen.get_width(), HEADING - 4)
        ui.screen.fill(BACKDROP, bar)
        ui.link("heading", bar, lambda: None)
        tongue = pygame.transform.scale_by(flame(4, "young", int(seconds * 12) % FRAMES, 0, 8), 3)
        ui.screen.blit(tongue, tongue.get_rect(midbottom=(42, 60)))
        title = ui.text("EMBERFIELD", 34, EMBER, topleft=(74, 24))
        room = bar.right - title.right - 168
        ui.paragraph(line, pygame.Rect(title.right + 18, 36 if room > 480 else 24, room, 36), 14, FAINT)
        ui.button("back", pygame.Rect(bar.right - 140, 22, 120, 32), self.close, "To the map (Esc)")

    def grid(self, ui: Ui, count: int, size: tuple[int, int], room: pygame.Rect | None = None) -> list[pygame.Rect]:
        """Places for cards, scrolled, and a bar to show that there are more. By default they fill a blank page."""
        width, height = size
        gap = GAP if height > 40 else 6
        if room is None:
            ui.screen.fill(BACKDROP)
            room = pygame.Rect(0, HEADING, ui.screen.get_width() - 3, ui.screen.get_height() - HEADING)
        columns = max((room.width - gap) // (width + gap), 1)
        left = room.x + (room.width - columns * (width + gap) + gap) // 2
        total = max(-(-count // columns) * (height + gap), 1)
        self.scroll = max(min(self.scroll, total - room.height), 0)
        ui.scroll_bar(room, self.scroll / total, room.height / total)
        places = (divmod(index, columns) for index in range(count))
        top = room.y - self.scroll
        return [pygame.Rect(left + x * (width + gap), top + y * (height + gap), width, height) for y, x in places]


def _link(ui: Ui, source: str, area: pygame.Rect, choose: Callable[[str], None]) -> None:
    hovered = ui.link(f"open {source}", area, partial(choose, source))
    ui.plate(area.inflate(4, 4), HOVERED if hovered else PANEL, EMBER if hovered else EDGE, 255)


class Card(NamedTuple):
    title: str
    watch: str
    picture: pygame.Surface


def _scene_card(name: str) -> Card:
    """The scene a little way in, close up on its fire or its creatures."""
    playthrough = open_playthrough(name)
    playthrough.advance(min(playthrough.planned_ticks, PREVIEW_TICKS.get(name, 16)))
    sim = playthrough.sim
    picture = blank((2 * THUMBNAIL[0], 2 * THUMBNAIL[1]))
    view = View(sim, picture.get_rect())
    x, y = next(((float(place.x), float(place.y)) for place in sim.each(ef.Position).values()), (0.0, 0.0))
    if blazes := sim.blazes():
        x, y = float(blazes[0].cells[:, 0].max() - 5), float(blazes[0].cells[:, 1].mean())
    camera = view.camera
    camera.zoom = 8
    across = camera.size[0] / 2 / camera.zoom
    down = camera.size[1] / 2 / camera.pitch
    camera.centre_on(min(max(x, across), sim.width - across), min(max(y, down), sim.height - down))
    view.update(playthrough, 0, 0)
    view.draw(picture)
    return Card(playthrough.title, playthrough.watch, pygame.transform.smoothscale(picture, THUMBNAIL))


def _kept_card(path: Path) -> Card:
    try:
        contents, picture = archive.glance(path)
        when = time.strftime("%d %b at %H:%M", time.localtime(os.path.getmtime(path))).lstrip("0")
        watch = f"Your unsaved work, left at tick {contents.tick:,} on {when}."
        return Card(f"Go on with: {contents.title}", watch, pygame.image.load(io.BytesIO(picture), "picture.png"))
    except (ef.EmberfieldError, OSError, pygame.error) as error:
        return Card("Unsaved work that cannot be read", str(error), blank(THUMBNAIL))


class ScenesPage(Page):
    def __init__(self, game: Game, choose: Callable[[str], None], close: Callable[[], None]) -> None:
        super().__init__(close)
        self._game = game
        self._choose = choose
        scenes = [name for name in dict.fromkeys((*_FIRST_SCENES, *ef.scenarios())) if name in ef.scenarios()]
        self._names = [*list(SANDBOXES)[:2], *scenes, *list(SANDBOXES)[2:]]
        self._kept: list[str] = []
        self._cards: dict[str, Card] = {}
        self._discarding = ""

    def refreshed(self) -> "ScenesPage":
        folder = self._game.kept_folder
        self._cards = {name: card for name, card in self._cards.items() if name in self._names}
        paths = archive.kept(folder) if folder else []
        self._kept = [str(path) for path in paths if path != self._game.playthrough.kept_at]
        self._discarding = ""
        self.scroll = 0
        return self

    def _discard(self, source: str) -> None:
        if self._discarding == source:
            saving.discard(Path(source))
            self._kept.remove(source)
        self._discarding = source

    def draw(self, ui: Ui, seconds: float) -> None:
        """One card is made each frame, so that the page appears at once."""
        sources = [*self._kept, *self._names]
        width, height = THUMBNAIL
        areas = dict(zip(sources, self.grid(ui, len(sources), (width, CARD_HEIGHT)), strict=True))
        seen = [source for source, area in areas.items() if area.colliderect(ui.screen.get_rect())]
        if missing := next((source for source in seen if source not in self._cards), None):
            self._cards[missing] = _kept_card(Path(missing)) if missing in self._kept else _scene_card(missing)
        for source, area in areas.items():
            _link(ui, source, area, self._choose)
            if card := self._cards.get(source):
                ui.screen.blit(card.picture, area, (0, 0, width, height))
                words = pygame.Rect(area.x + 9, area.y + height + 8, width - 18, 18)
                ui.paragraph(card.title, words, 15, EMBER if source in self._kept else INK)
                ui.paragraph(card.watch, pygame.Rect(words.x, words.bottom + 2, words.width, 46), 12, FAINT)
            if source in self._kept:
                sure = source == self._discarding
                slot = pygame.Rect(area.right - 76, area.bottom - 28, 70, 22)
                ui.button(f"discard {source}", slot, partial(self._discard, source), "Yes" if sure else "Discard")
                ui.text("Discard it for good?" * sure, 12, ALARM, midright=(slot.x - 8, slot.centery + 1))
        self.heading(ui, "Choose a fire to watch, or start your own.", seconds)


class FilesPage(Page):
    def __init__(self, paths: list[Path], choose: Callable[[str], None], close: Callable[[], None]) -> None:
        super().__init__(close)
        self._paths = paths
        self._choose = choose

    def draw(self, ui: Ui, seconds: float) -> None:
        for path, area in zip(self._paths, self.grid(ui, len(self._paths), (400, 41)), strict=True):
            _link(ui, str(path), area, self._choose)
            ui.paragraph(path.name, pygame.Rect(area.x + 12, area.y + 14, area.w - 24, 16))
        if not self._paths:
            ui.text("There are no saves, scenarios or levels in this folder.", 15, topleft=(74, HEADING + 20))
        self.heading(ui, "Open a file, or drop one on the window.", seconds)


class HelpPage(Page):
    def draw(self, ui: Ui, seconds: float) -> None:
        tools, keys = self.grid(ui, 2, (600, 620))
        for area in (tools, keys):
            ui.plate(area, opacity=255)
        for index, tool in enumerate(TOOLS.values()):
            y = tools.y + 28 + 600 // len(TOOLS) * index
            picture = icon(tool.icon, 26)
            ui.screen.blit(picture, picture.get_rect(center=(tools.x + 28, y)))
            ui.text(tool.key.upper(), 14, FAINT, center=(tools.x + 62, y))
            ui.text(tool.label, 14, EMBER, midleft=(tools.x + 80, y))
            ui.text(tool.tip, 13, midleft=(tools.x + 164, y))
        for index, (key, meaning) in enumerate(_KEYS.items()):
            y = keys.y + 28 + 600 // len(_KEYS) * index
            ui.text(key, 14, EMBER, midright=(keys.x + 250, y))
            ui.text(meaning, 14, midleft=(keys.x + 270, y))
        self.heading(ui, "Point at anything on the map to have it explained.", seconds)
