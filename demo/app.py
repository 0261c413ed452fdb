"""Turns the mouse and the keys into play, and draws a frame."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

import emberfield as ef

from . import files
from .art.paint import Colour
from .game import Game
from .playthrough import Playthrough
from .tools import TOOLS, Point
from .ui.explain import explain
from .ui.pages import Pages
from .ui.panels import draw_cursor, draw_message, draw_panels, map_area
from .ui.widgets import INK, Control, Ui

PAN_PIXELS_A_SECOND = 800
_PANS = {
    pygame.K_a: (-1, 0), pygame.K_d: (1, 0), pygame.K_w: (0, -1), pygame.K_s: (0, 1),
    pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1),
}  # fmt: skip


class App:
    def __init__(self, screen: pygame.Surface, playthrough: Playthrough, folder: Path = Path(), page: str = "") -> None:
        """`folder` is where files are saved and looked for."""
        self.ui, self.game = Ui(screen), Game(playthrough, map_area(screen.get_size()), folder)
        self.page, self.running = page, True
        """"scenes", "files" or "help"; empty for the map."""
        self._pages = Pages(self.open, partial(self.turn_to, ""))
        self._paths: list[Path] = []
        self._held: set[int] = set()
        self._dragging: Control | str | None = None
        """A control, "tool" or "map"."""
        self._seconds = 0.0
        self._explained: tuple[object, list[tuple[str, Colour]]] = (None, [])

    def turn_to(self, page: str) -> None:
        self.page, self._pages.scroll = page, 0
        self.ui.controls.clear()
        if page == "files":
            self._paths = files.openable(self.game.folder)

    def open(self, source: str) -> None:
        self.game.open(source, random.randrange(1_000_000) if source in files.SANDBOXES else None)
        self.turn_to("")

    # Input

    def handle(self, event: pygame.event.Event) -> None:
        try:
            self._dispatch(event)
        except ef.EmberfieldError as error:
            self.game.say(str(error), bad=True)

    def _dispatch(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.QUIT:
                self.running = False
            case pygame.KEYDOWN:
                self._press(event.key, event.mod)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.MOUSEBUTTONDOWN if event.button <= pygame.BUTTON_RIGHT:
                self._click(event.pos, event.button)
            case pygame.MOUSEBUTTONUP if event.button <= pygame.BUTTON_RIGHT:
                self._dragging = None
            case pygame.MOUSEMOTION:
                self._move(event.pos)
            case pygame.MOUSEWHEEL if self.page:
                self._pages.scroll -= 70 * event.y
            case pygame.MOUSEWHEEL if self.game.view.camera.area.collidepoint(self.ui.mouse):
                self.game.view.camera.zoom_by(event.y, self.ui.mouse)
            case pygame.WINDOWLEAVE:
                self.ui.mouse = self.ui.mouse if self._dragging else (-1, -1)
            case pygame.DROPFILE:
                self.open(event.file)

    def _click(self, pixel: Point, button: int) -> None:
        self.ui.mouse, control = pixel, self.ui.control_at(pixel)
        if control and button == pygame.BUTTON_LEFT:
            self._dragging = control if control.drags else None
            control.act(pixel)
        elif not self.page and self.game.view.camera.area.collidepoint(pixel):
            self._dragging = "tool" if button == pygame.BUTTON_LEFT and self.game.tool.use else "map"
            if self._dragging == "tool":
                self.game.use_tool(pixel)

    def _move(self, pixel: Point) -> None:
        before, self.ui.mouse, camera = self.ui.mouse, pixel, self.game.view.camera
        if isinstance(self._dragging, Control):
            self._dragging.act(pixel)
        elif self._dragging == "map":
            camera.pan(before[0] - pixel[0], before[1] - pixel[1])
        elif self._dragging == "tool" and camera.area.collidepoint(pixel):
            self.game.use_tool(pixel, dragging=True)

    def _press(self, key: int, modifiers: int) -> None:
        game, camera = self.game, self.game.view.camera
        keys: dict[int, Callable[[], object]]
        if modifiers & (pygame.KMOD_CTRL | pygame.KMOD_META):
            keys = {pygame.K_s: game.save, pygame.K_e: game.export, pygame.K_o: partial(self.turn_to, "files")}
        elif self.page:
            keys = dict.fromkeys((pygame.K_ESCAPE, pygame.K_F1, pygame.K_h), partial(self.turn_to, ""))
        else:
            keys = {ord(tool.key): partial(game.take_tool, name) for name, tool in TOOLS.items()}
            keys |= dict.fromkeys(_PANS, partial(self._held.add, key))
            keys |= dict.fromkeys((pygame.K_F1, pygame.K_h), partial(self.turn_to, "help"))
            keys |= dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), partial(game.playthrough.change_speed, -1))
            faster = (pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS)
            keys |= dict.fromkeys(faster, partial(game.playthrough.change_speed, 1))
            keys |= {
                pygame.K_ESCAPE: partial(self.turn_to, "scenes"),
                pygame.K_SPACE: game.toggle_pause,
                pygame.K_PERIOD: game.step,
                pygame.K_COMMA: partial(game.go_to, game.sim.tick - 1),
                pygame.K_HOME: partial(game.go_to, 0),
                pygame.K_END: partial(game.go_to, game.playthrough.last_tick),
                pygame.K_LEFTBRACKET: partial(game.resize_brush, -1),
                pygame.K_RIGHTBRACKET: partial(game.resize_brush, 1),
                pygame.K_PAGEUP: partial(camera.zoom_by, 1, camera.area.center),
                pygame.K_PAGEDOWN: partial(camera.zoom_by, -1, camera.area.center),
                pygame.K_f: camera.fit,
                pygame.K_TAB: game.next_overlay,
                pygame.K_F12: partial(game.photograph, self.ui.screen),
            }
        if key in keys:
            keys[key]()

    # A frame

    @property
    def pointer(self) -> Point | None:
        """The cell under the mouse."""
        camera, mouse = self.game.view.camera, self.ui.mouse
        if self.page or not camera.area.collidepoint(mouse) or self.ui.control_at(mouse):
            return None
        return cell if camera.holds(cell := camera.cell_at(mouse)) else None

    def frame(self, screen: pygame.Surface, seconds: float) -> None:
        """Let some time pass, and draw."""
        ui, game, camera = self.ui, self.game, self.game.view.camera
        ui.screen, self._seconds = screen, self._seconds + seconds
        if (area := map_area(screen.get_size())) != camera.area:
            camera.resize(area)
        for across, down in map(_PANS.__getitem__, self._held):
            camera.pan(across * PAN_PIXELS_A_SECOND * seconds, down * PAN_PIXELS_A_SECOND * seconds)
        game.view.pointer = self.pointer
        game.update(seconds, playing=not self.page)
        ui.controls.clear()
        if self.page == "scenes":
            self._pages.draw_scenes(ui, self._seconds)
        elif self.page == "files":
            self._pages.draw_files(ui, self._paths, self._seconds)
        elif self.page == "help":
            self._pages.draw_help(ui, self._seconds)
        else:
            game.view.draw(screen)
            draw_panels(ui, game, self.turn_to)
            self._draw_hover()
        draw_message(ui, game)

    def _draw_hover(self) -> None:
        ui, game, cell = self.ui, self.game, self.game.view.pointer
        if cell:
            draw_cursor(ui, game, cell)
        if self._dragging:
            return
        if cell:
            about = (cell, game.playthrough, game.playthrough.version, game.view.overlay)
            if about != self._explained[0]:
                self._explained = about, explain(game.playthrough, cell, game.view.overlay)
            ui.card(self._explained[1], ui.mouse)
        elif (control := ui.control_at(ui.mouse)) and control.tip:
            ui.card([(control.tip, INK)], ui.mouse)
