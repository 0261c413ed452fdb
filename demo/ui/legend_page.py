"""The page on which the player says what each kind of tile in their level is."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pygame

import emberfield as ef

from .. import files
from ..art.figures import has_figure
from ..art.lettering import INK, lettering
from ..art.paint import blank
from ..art.textures import BACKDROP, swatch
from ..game import Game
from ..levels import Kind, Legend
from ..playthrough import Playthrough
from .pages import HEADING, Page
from .widgets import DIM, EDGE, EMBER, FAINT, HOVERED, PANEL, Control, Point, Ui

FOOT = 52
ROW = (212, 36)


class LegendPage(Page):
    def __init__(self, legend: Legend, game: Game, play: Callable[[Playthrough], None], close: Callable[[], None]):
        super().__init__(close)
        self.legend = legend
        self._game = game
        self._play = play
        self._meaning = "grass"
        self._samples = ef.Simulation(1, 1, rules=legend.rules)
        self._rows: list[tuple[pygame.Rect, Kind]] = []
        self._preview: tuple[object, pygame.Surface] = (None, blank((1, 1)))
        if game.kept_folder:
            legend.recall(game.kept_folder)

    def confirm(self) -> None:
        self._play(files.of_scenario(self.legend.scenario()))

    def _save(self) -> None:
        folder = self._game.folder
        path = files.write_new(
            folder, self.legend.path.stem, ".toml", ef.write_scenario(self.legend.file(folder)).encode()
        )
        self._play(files.open_playthrough(str(path)))
        self._game.say(f"The legend is in {path.name}, for emberfield demo or load_scenario.")

    def _changed(self) -> None:
        if self._game.kept_folder:
            self.legend.remember(self._game.kept_folder)

    def _assign(self, *kinds: Kind | None) -> None:
        for kind in filter(None, kinds):
            kind.meaning = self._meaning
        self._changed()

    def _toggle_indoors(self) -> None:
        self.legend.indoors = not self.legend.indoors
        self._changed()

    def _picture(self, meaning: str) -> pygame.Surface | str | None:
        return swatch(self._samples, meaning) or (meaning if has_figure(meaning) else None)

    def _meanings(self, ui: Ui) -> int:
        """Returns the y below them."""
        x, y = 16, HEADING
        for meaning in self.legend.meanings:
            label = meaning.replace("_", " ")
            picture = self._picture(meaning)
            width = lettering(label, 12).get_width() + 14 + 22 * bool(picture)
            if x + width > ui.screen.get_width() - 16:
                x, y = 16, y + 29
            choose = partial(setattr, self, "_meaning", meaning)
            slot = pygame.Rect(x, y, width, 26)
            ui.button(f"meaning {meaning}", slot, choose, label, "", meaning == self._meaning, picture)
            x += width + 3
        return y + 38

    def _kind_at(self, area: pygame.Rect, pixel: Point) -> Kind | None:
        """On the preview, which fills an area, or in the list."""
        if area.collidepoint(pixel):
            height, width = self.legend.topmost.shape
            y = (pixel[1] - area.y) * height // area.height
            index = self.legend.topmost[y, (pixel[0] - area.x) * width // area.width]
            return self.legend.kinds[index] if index >= 0 else None
        return next((kind for row, kind in self._rows if row.collidepoint(pixel)), None)

    def _draw_preview(self, ui: Ui, area: pygame.Rect, pointed: Kind | None) -> None:
        state = (area.size, id(pointed), [kind.meaning for kind in self.legend.kinds])
        if state != self._preview[0]:
            colours = self.legend.colours()
            if pointed:
                lit = np.any([tile.mask for tile in pointed.tiles], axis=0)
                colours = np.where(lit[..., None], colours // 2 + 127, colours - colours // 3)
            self._preview = (
                state,
                pygame.transform.scale(pygame.surfarray.make_surface(colours.swapaxes(0, 1)), area.size),
            )
        ui.screen.blit(self._preview[1], area)
        pygame.draw.rect(ui.screen, EDGE, area.inflate(2, 2), 1)

    def _draw_kind(self, ui: Ui, kind: Kind, row: pygame.Rect, pointed: bool) -> None:
        ui.plate(row, HOVERED if pointed else PANEL, EMBER if pointed else EDGE, 255)
        square = pygame.Rect(row.x + 4, row.y + 4, 28, 28)
        ui.screen.fill(kind.colour, square.clip(ui.screen.get_clip()))
        name = kind.key
        if kind.picture:
            ui.screen.blit(pygame.transform.scale(kind.picture, square.size), square)
        elif self.legend.level.named_by == "glyph":
            ui.text(kind.key, 18, center=square.center)
            name = "space" if kind.key == " " else f'"{kind.key}"'
        if len(name) > 18:
            name = f"{name[:9]}...{name[-6:]}"
        ui.text(name, 11, FAINT, topleft=(row.x + 40, row.y + 5))
        ui.text(f"{kind.cells:,}", 11, DIM, topright=(row.right - 7, row.y + 5))
        ui.text(kind.meaning.replace("_", " "), 13, INK, topleft=(row.x + 40, row.y + 18))

    def _foot(self, ui: Ui) -> None:
        width, height = ui.screen.get_size()
        top = height - FOOT + 11
        tip = "Write the legend as a scenario file in this folder, and play that"
        ui.button("play", pygame.Rect(width - 122, top, 106, 30), self.confirm, "Play (Enter)", chosen=True)
        ui.button("save legend", pygame.Rect(width - 268, top, 140, 30), self._save, "Save as a scenario", tip)
        tip = "Put a roof over every tile, so that smoke and gas stay in"
        ui.button("indoors", pygame.Rect(16, top, 76, 30), self._toggle_indoors, "Indoors", tip, self.legend.indoors)
        layers: dict[str, list[Kind]] = {}
        for kind in self.legend.kinds if self.legend.level.named_by == "class" else ():
            layers.setdefault(kind.tiles[0].names[-1], []).append(kind)
        x = 106
        for name, kinds in layers.items():
            label = f"All of {name[:20]}"
            slot = pygame.Rect(x, top, lettering(label, 12).get_width() + 18, 30)
            if slot.right < width - 276:
                ui.button(f"layer {name}", slot, partial(self._assign, *kinds), label, "Every tile of this layer")
            x = slot.right + 3

    def draw(self, ui: Ui, seconds: float) -> None:
        ui.screen.fill(BACKDROP)
        width, height = ui.screen.get_size()
        level = self.legend.level
        top = self._meanings(ui)
        columns = min(max(width // 2 // (ROW[0] + 6), 1), 1 + len(self.legend.kinds) // 13)
        listing = pygame.Rect(0, top, columns * (ROW[0] + 6) + 18, height - top - FOOT)
        listing.right = width - 8
        area = pygame.Rect(0, 0, level.width, level.height).fit(16, top, listing.x - 24, listing.height)
        places = self.grid(ui, len(self.legend.kinds), ROW, listing)
        commonest = sorted(self.legend.kinds, key=lambda kind: -kind.cells)
        rows = [(row, kind) for row, kind in zip(places, commonest, strict=True) if row.colliderect(listing)]
        self._rows = [(row.clip(listing), kind) for row, kind in rows]
        pointed = self._kind_at(area, ui.mouse)
        self._draw_preview(ui, area, pointed)

        def paint(pixel: Point) -> None:
            self._assign(self._kind_at(area, pixel))

        tip = f"{pointed.key}: {pointed.meaning}" if pointed else ""
        ui.controls["preview"] = Control(area, paint, tip, True)
        ui.screen.set_clip(listing)
        for row, kind in rows:
            ui.controls[f"tile {kind.key}"] = Control(row.clip(listing), paint, "", True)
            self._draw_kind(ui, kind, row, kind is pointed)
        ui.screen.set_clip(None)
        self._foot(ui)
        self.heading(ui, "Choose a ground or a thing, then click or drag over the tiles that are it.", seconds)
