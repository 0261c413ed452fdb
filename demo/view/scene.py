"""Puts the layers of the picture together, and redoes each only when it has changed."""

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import blank
from ..art.textures import BACKDROP
from .air import Air, heading
from .camera import DOT, Camera, Point
from .cast import Cast
from .effects import Effects
from .fire import COOLING_TICKS, FRAMES_A_SECOND, Fire, lean
from .land import Land
from .lens import Lens, Survey
from .overlays import OVERLAYS, routes, tint

CELLS_A_SECOND = 5_000_000
"""However fast the ticks come, a view of very many cells is read again no oftener than this allows."""


class View:
    def __init__(self, sim: ef.Simulation, area: pygame.Rect) -> None:
        self.camera = Camera(sim, area)
        self.effects, self.cast = Effects(self.camera), Cast(self.camera)
        self.overlay: str | None = None
        self.pointer: Point | None = None
        self._land = Land(sim)
        self._cold_at = np.zeros((sim.height, sim.width), np.uint32)
        """The tick by which each burnt cell will have stopped glowing."""
        self._seconds, self._drift = 0.0, (0.0, 0.0)
        self._surveyed_at = 0.0
        self._seen: dict[str, object] = {}

    def _changed(self, what: str, *state: object) -> bool:
        before, self._seen[what] = self._seen.get(what), state
        return before != state

    def notice(self, events: list[ef.Event]) -> None:
        for event in events:
            if isinstance(event, ef.GroundChanged) and event.tick > events[-1].tick - COOLING_TICKS:
                xs, ys = event.went_out.T
                self._cold_at[ys, xs] = event.tick + COOLING_TICKS
        self.effects.notice(events)
        self.cast.notice(events)

    def update(self, sim: ef.Simulation, version: int, seconds: float, tick_seconds: float = 0.25) -> None:
        """Let some time pass. `version` changes whenever the simulation does."""
        camera = self.camera
        self._seconds += seconds
        moved = self._changed("camera", camera.corner, camera.zoom, camera.size)
        if moved:
            self._lens = Lens(camera, sim.order)
        if self._changed("size", camera.size):
            self._still, self._canvas, self._scratch = blank(camera.size), blank(camera.size), blank(camera.size)
            self._enlarged = blank((camera.size[0] * DOT, camera.size[1] * DOT))
        rest = round(self._lens.window.width * self._lens.window.height / CELLS_A_SECOND, 2)
        rested = self._seconds - self._surveyed_at >= rest
        played = (moved or rested) and self._changed("world", version)
        if played:
            self.cast.count(sim)
        if played or moved:
            self._survey(sim, min(max(tick_seconds, 0.05), 0.5))
        if self._changed("overlay", self.overlay, self._air):
            self._tint = tint(OVERLAYS[self.overlay], sim, self._lens) if self.overlay else None
        if self._changed("routes", self.overlay, self._air, self.pointer):
            self._routes = routes(sim, self._lens, self.pointer) if self.overlay == "escape" else []
        across, down = heading(self._weather.wind)
        pace = seconds * max(camera.zoom, 2)
        self._drift = self._drift[0] + across * 0.3 * pace, self._drift[1] + (down * 0.3 - 0.8) * pace
        self.effects.update(seconds, self._fire.sources, self._weather.wind)
        self.cast.update(seconds)

    def _survey(self, sim: ef.Simulation, glide_seconds: float) -> None:
        lens, (x, y, width, height) = self._lens, self._lens.window
        survey = Survey(sim, lens)
        cold_at = self._cold_at[y : y + height : lens.stride, x : x + width : lens.stride].astype(np.int32)
        cooling = (cold_at - sim.tick).clip(0, COOLING_TICKS).astype(np.uint8)
        self._ground, exposed = self._land.paint(lens, survey)
        self._fire = Fire(sim, lens, survey, cooling, exposed)
        self._air, self._weather, self._surveyed_at = Air(sim, lens, survey), survey.weather, self._seconds
        self._air.light(self._ground)
        self.cast.gather(lens, survey, self._air, glide_seconds)

    def _animate(self) -> None:
        """The ground, smoke and flames move at the pace of the flames' frames."""
        still, camera = self._still, self.camera
        still.fill(BACKDROP)
        sheet = pygame.Rect(
            camera.dot(0, 0), ((camera.columns + camera.hex / 2) * camera.zoom, camera.rows * camera.pitch)
        )
        sheet = sheet.clip(still.get_rect())
        still.blit(self._ground, sheet, sheet)
        self._fire.draw_embers(still, self._scratch, self._seconds)
        self._air.draw_smoke(still, self._drift)
        self._air.draw_glow(still, self._scratch, self._seconds)
        if self._tint:
            still.blit(self._tint, (0, 0))
        self._fire.draw_flames(still, self._seconds)

    def draw(self, screen: pygame.Surface) -> None:
        camera = self.camera
        if self._changed("frame", int(self._seconds * FRAMES_A_SECOND), self._air, self._tint):
            self._animate()
        self._canvas.blit(self._still, (0, 0))
        self._canvas.scroll(*self.effects.shake)
        self.effects.draw(self._canvas, self._air.sky, self._weather)
        pygame.transform.scale(self._canvas, self._enlarged.get_size(), self._enlarged)
        screen.set_clip(camera.area)
        screen.blit(self._enlarged, camera.area)
        for path, trapped in self._routes:
            points = [camera.pixel_of(cell) for cell in (path[0], *path)]
            for colour, width in (((20, 16, 22), 5), ((255, 90, 80) if trapped else (170, 255, 190), 3)):
                pygame.draw.lines(screen, colour, False, points, width)
                pygame.draw.circle(screen, colour, points[-1], width + 2)
        self.cast.draw(screen, self._seconds, lean(self._weather.wind))
        self.effects.draw_blasts(screen)
        screen.set_clip(None)
