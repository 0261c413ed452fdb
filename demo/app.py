"""Turns the mouse and the keys into play, and draws a frame."""

import math
import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import pygame

import emberfield as ef

from . import archive, files
from .art.lettering import INK
from .art.paint import Colour, blank
from .game import Game
from .levels import Legend
from .playthrough import Playthrough
from .tools import TOOLS
from .ui.explain import explain
from .ui.legend_page import LegendPage
from .ui.map_marks import draw_map_marks, draw_message
from .ui.pages import FilesPage, HelpPage, Page, ScenesPage
from .ui.panels import SMALLEST, Panels, map_area
from .ui.save_dialog import SaveDialog
from .ui.widgets import Control, Point, Ui

PAN_PIXELS_A_SECOND = 800
CLICK_PIXELS = 4
"""A press that moves no further is a click, and not a drag."""
_PANS = {
    pygame.K_a: (-1, 0), pygame.K_d: (1, 0), pygame.K_w: (0, -1), pygame.K_s: (0, 1),
    pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1),
}  # fmt: skip


def _layout_size(window: Point) -> Point:
    """A window too small for the controls shows a larger one, shrunk."""
    scale = max(SMALLEST[0] / max(window[0], 1), SMALLEST[1] / max(window[1], 1), 1)
    return min(math.ceil(window[0] * scale), 8192), min(math.ceil(window[1] * scale), 8192)


class App:
    def __init__(
        self, screen: pygame.Surface, playthrough: Playthrough, folder: Path = Path(), kept_folder: Path | None = None
    ) -> None:
        """`folder` is where files are saved and looked for, and `kept_folder` where unsaved work goes."""
        self.ui = Ui(screen)
        self.game = Game(playthrough, map_area(_layout_size(screen.get_size())), folder, kept_folder)
        self.running = True
        self.page: Page | None = None
        """Whatever covers the map."""
        self.dialog: SaveDialog | None = None
        self._scenes = ScenesPage(self.game, self.open, self.close_page)
        self._panels = Panels(self.turn_to)
        self._held: set[int] = set()
        self._dragging: Control | str | None = None
        """A control, "tool" or "map"."""
        self._pressed_at = (0, 0)
        self._seconds = 0.0
        self._shrunk = 1.0
        self._may_lose_work = False
        self._explained: tuple[object, list[tuple[str, Colour]]] = (None, [])

    def turn_to(self, name: str) -> None:
        """Show "scenes", "files", "help", or the dialog for a "save"."""
        self.ui.controls.clear()
        self._held.clear()
        self._dragging = None
        if name == "save":
            self.dialog = SaveDialog(self.game, self.close_page)
        elif name == "scenes":
            self.page = self._scenes.refreshed()
        elif name == "files":
            self.page = FilesPage(files.openable(self.game.folder), self.open, self.close_page)
        else:
            self.page = HelpPage(self.close_page)

    def close_page(self) -> None:
        self.page = self.dialog = None
        self.ui.controls.clear()

    def offer_kept_work(self) -> None:
        if self.game.kept_folder and archive.kept(self.game.kept_folder) and not self.page:
            self.game.say("You have unsaved work from before. Esc shows it, with the scenes.")

    def ask_about(self, legend: Legend) -> None:
        self.close_page()
        self.page = LegendPage(legend, self.game, self._play, self.close_page)

    def open(self, source: str) -> None:
        """If it cannot be opened, the present run stays. A level's legend comes first."""
        if files.kind_of(source) == "level":
            self.ask_about(Legend(Path(source)))
            return
        if self.game.playthrough.kept_at == Path(source):
            self.close_page()
            return
        playthrough = files.open_playthrough(source, random.randrange(1_000_000) if source in files.SANDBOXES else None)
        if Path(source).parent == self.game.kept_folder:
            playthrough.kept_at = Path(source)
            playthrough.saved_edits = -1
        elif files.kind_of(source) == "playthrough":
            playthrough.name = Path(source).stem
        self._play(playthrough)

    def _play(self, playthrough: Playthrough) -> None:
        self._keep_or_warn()
        self.game.open(playthrough)
        self.close_page()

    def _keep_or_warn(self) -> None:
        """Work that cannot be kept is given up only if the player asks twice."""
        try:
            self.game.keep()
        except ef.EmberfieldError as error:
            self._may_lose_work = not self._may_lose_work
            if self._may_lose_work:
                raise ef.EmberfieldError(f"Your work cannot be kept: {error}. Save it, or do that again.") from None
            self.game.playthrough.saved_edits = self.game.playthrough.edits

    # Input

    def handle(self, event: pygame.event.Event) -> None:
        try:
            self._dispatch(event)
        except ef.EmberfieldError as error:
            self.game.say(str(error), bad=True)

    def _dispatch(self, event: pygame.event.Event) -> None:
        x, y = getattr(event, "pos", (0, 0))
        pixel = int(x * self._shrunk), int(y * self._shrunk)
        match event.type:
            case pygame.QUIT:
                self._keep_or_warn()
                self.game.go_on_filming(math.inf)
                self.running = False
            case pygame.KEYDOWN if self.dialog:
                self.dialog.press(event.key)
            case pygame.TEXTINPUT if self.dialog:
                self.dialog.type(event.text)
            case pygame.KEYDOWN:
                self._press(event.key, event.mod)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.MOUSEBUTTONDOWN if event.button <= pygame.BUTTON_RIGHT:
                self._click(pixel, event.button)
            case pygame.MOUSEBUTTONUP if event.button <= pygame.BUTTON_RIGHT:
                self._let_go(pixel)
            case pygame.MOUSEMOTION:
                self._move(pixel)
            case pygame.MOUSEWHEEL if not self.dialog:
                self._scroll(event.y)
            case pygame.WINDOWLEAVE:
                self.ui.mouse = self.ui.mouse if self._dragging else (-1, -1)
            case pygame.DROPFILE:
                self.open(event.file)

    def _on_map(self, pixel: Point) -> bool:
        covered = self.page or self.dialog or self.ui.control_at(pixel)
        return not covered and self.game.view.camera.area.collidepoint(pixel)

    def _click(self, pixel: Point, button: int) -> None:
        self.ui.mouse = self._pressed_at = pixel
        self.game.corners = None
        self.game.begin_gesture()
        control = self.ui.control_at(pixel)
        if control and button == pygame.BUTTON_LEFT:
            self._dragging = control if control.drags else None
            control.act(pixel)
        elif self._on_map(pixel):
            self._dragging = "tool" if button == pygame.BUTTON_LEFT and self.game.tool.use else "map"
            if self._dragging == "tool":
                self.game.press(pixel)

    def _move(self, pixel: Point) -> None:
        before = self.ui.mouse
        self.ui.mouse = pixel
        camera = self.game.view.camera
        if isinstance(self._dragging, Control):
            self._dragging.act(pixel)
        elif self._dragging == "map":
            camera.pan(before[0] - pixel[0], before[1] - pixel[1])
        elif self._dragging == "tool" and (self.game.corners or camera.area.collidepoint(pixel)):
            with suppress(ef.EmberfieldError):  # a stroke passes over cells that it can do nothing to
                self.game.drag(pixel)

    def _let_go(self, pixel: Point) -> None:
        dragged = self._dragging
        self._dragging = None
        if dragged == "tool":
            self.game.release()
        elif dragged == "map" and math.dist(pixel, self._pressed_at) <= CLICK_PIXELS:
            self.game.follow(self.game.view.entity_at(self.game.sim, pixel))

    def _scroll(self, notches: int) -> None:
        camera = self.game.view.camera
        if self.page:
            self.page.scroll -= 70 * notches
        elif camera.area.collidepoint(self.ui.mouse):
            camera.zoom_by(notches, self.ui.mouse)
        elif self.ui.mouse[0] > camera.area.right:
            self._panels.side.scroll(self.game, notches)

    def _escape(self) -> None:
        if self.game.corners:
            self.game.corners = self._dragging = None
        elif self.game.followed:
            self.game.follow(None)
        else:
            self.turn_to("scenes")

    def _press(self, key: int, modifiers: int) -> None:
        game = self.game
        camera = game.view.camera
        keys: dict[int, Callable[[], object]]
        if self.page:
            keys = dict.fromkeys((pygame.K_ESCAPE, pygame.K_F1, pygame.K_h), self.close_page)
            keys[pygame.K_RETURN] = self.page.confirm
        elif modifiers & (pygame.KMOD_CTRL | pygame.KMOD_META):
            keys = {
                pygame.K_s: partial(self.turn_to, "save"),
                pygame.K_o: partial(self.turn_to, "files"),
                pygame.K_e: game.export,
                pygame.K_g: game.film,
                pygame.K_z: game.redo if modifiers & pygame.KMOD_SHIFT else game.undo,
                pygame.K_y: game.redo,
            }
        else:
            keys = {ord(tool.key): partial(game.take_tool, name) for name, tool in TOOLS.items()}
            keys |= dict.fromkeys(_PANS, partial(self._held.add, key))
            keys |= dict.fromkeys((pygame.K_F1, pygame.K_h), partial(self.turn_to, "help"))
            keys |= dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), partial(game.playthrough.change_speed, -1))
            faster = (pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS)
            keys |= dict.fromkeys(faster, partial(game.playthrough.change_speed, 1))
            keys |= {
                pygame.K_ESCAPE: self._escape,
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
                pygame.K_n: game.next_future,
                pygame.K_q: game.take_shape,
                pygame.K_r: game.toggle_roofs,
                pygame.K_TAB: game.next_overlay,
                pygame.K_F12: partial(game.photograph, self.ui.screen),
            }
        if key in keys:
            keys[key]()

    # A frame

    @property
    def pointer(self) -> Point | None:
        """The cell that a click would act on."""
        if not self._on_map(self.ui.mouse):
            return None
        return cell if self.game.view.camera.holds(cell := self.game.cell_at(self.ui.mouse)) else None

    def frame(self, window: pygame.Surface, seconds: float) -> None:
        """Let some time pass, and draw."""
        ui = self.ui
        game = self.game
        camera = game.view.camera
        size = _layout_size(window.get_size())
        ui.screen = window if size == window.get_size() else blank(size)
        self._shrunk = size[0] / max(window.get_width(), 1)
        self._seconds += seconds
        if (area := map_area(size)) != camera.area:
            camera.resize(area)
        for across, down in map(_PANS.__getitem__, self._held):
            camera.pan(across * PAN_PIXELS_A_SECOND * seconds, down * PAN_PIXELS_A_SECOND * seconds)
        game.view.pointer = self.pointer
        game.update(seconds, playing=not (self.page or self.dialog))
        ui.controls.clear()
        if self.page:
            self.page.draw(ui, self._seconds)
        else:
            game.view.draw(ui.screen)
            draw_map_marks(ui, game)
            self._panels.draw(ui, game)
        if self.dialog:
            self.dialog.draw(ui, self._seconds)
        draw_message(ui, game)
        if not self._dragging:
            self._draw_hover()
        if ui.screen is not window:
            window.blit(pygame.transform.smoothscale(ui.screen, window.get_size()), (0, 0))

    def _draw_hover(self) -> None:
        ui = self.ui
        game = self.game
        if game.view.pointer:
            cell = game.view.aimed_at(ui.mouse)
            about = (cell, game.playthrough, game.playthrough.version, game.view.overlay, game.tool_name)
            if about != self._explained[0]:
                click = "Right-click" if game.tool.use else "Click"
                self._explained = about, explain(game.playthrough, cell, game.view.overlay, click)
            ui.card(self._explained[1], ui.mouse)
        elif (control := ui.control_at(ui.mouse)) and control.tip:
            ui.card([(control.tip, INK)], ui.mouse)
