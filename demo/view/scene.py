"""Puts the layers of the picture together, and redoes each only when it has changed."""

import numpy as np
import pygame

import emberfield as ef

from ..art.paint import blank
from ..art.textures import BACKDROP
from ..playthrough import Playthrough
from .air import Air, heading
from .camera import DOT, ZOOMS, Camera, Point
from .cast import Cast
from .effects import Burst, Effects
from .fire import COOLING_TICKS, FRAMES_A_SECOND, Fire, lean
from .land import Land
from .lens import Lens, Survey
from .overlays import OVERLAYS, lightning_odds, routes, tint
from .roofs import Roofs

CELLS_A_SECOND = 5_000_000
"""However fast the ticks come, a view of very many cells is read again no oftener than this allows."""
THUMBNAIL = (300, 120)
POINTING_SECONDS = 2.0


class View:
    def __init__(self, sim: ef.Simulation, area: pygame.Rect) -> None:
        self.camera = Camera(sim, area)
        self.effects = Effects(self.camera)
        self.cast = Cast(self.camera)
        self.roofs_on = True
        self.overlay: str | None = None
        self.pointer: Point | None = None
        self._land = Land(sim)
        self._cold_at = np.zeros((sim.height, sim.width), np.uint32)
        """The tick by which each burnt cell will have stopped glowing."""
        self._roofs = Roofs()
        self._canvas = blank(self.camera.size)
        self._pointed_out: tuple[float, Point] = (-POINTING_SECONDS, (0, 0))
        self._seconds = 0.0
        self._drift = (0.0, 0.0)
        self._surveyed_at = 0.0
        self._seen: dict[str, object] = {}

    def _changed(self, what: str, *state: object) -> bool:
        before = self._seen.get(what)
        self._seen[what] = state
        return before != state

    def twin(self, sim: ef.Simulation, size: Point) -> "View":
        """A view of another size, which shows about as much of the same place."""
        twin = View(sim, pygame.Rect((0, 0), size))
        twin.overlay = self.overlay
        twin.roofs_on = self.roofs_on
        camera = self.camera
        if camera.zoomed_in:
            zoom = camera.zoom * size[0] / camera.area.width
            twin.camera.zoom = min(ZOOMS, key=lambda each: abs(each - zoom))
            twin.camera.centre_on(*camera.middle)
        return twin

    def thumbnail(self) -> pygame.Surface:
        part = pygame.Rect((0, 0), THUMBNAIL).fit(self.camera.sheet.clip(self._canvas.get_rect()))
        return pygame.transform.smoothscale(self._canvas.subsurface(part), THUMBNAIL) if part else blank(THUMBNAIL)

    def aimed_at(self, pixel: Point) -> Point:
        """The cell of the creature that is drawn at a pixel, or else the cell under it."""
        if entity := self.cast.at(pixel):
            return self.camera.cell_at(self.camera.pixel(*self.cast.actors[entity].goal))
        return self.camera.cell_at(pixel)

    def entity_at(self, sim: ef.Simulation, pixel: Point) -> int | None:
        cell = self.camera.cell_at(pixel)
        return self.cast.at(pixel) or next(reversed(sim.entities_at(*cell) if self.camera.holds(cell) else []), None)

    def point_out(self, cell: Point) -> None:
        """Bring a cell into view, and ring it for a moment."""
        camera = self.camera
        if camera.zoomed_in or not camera.area.collidepoint(camera.pixel_of(cell)):
            camera.centre_on(*camera.place(*cell))
        self._pointed_out = self._seconds, cell

    def notice(self, events: list[ef.Event]) -> None:
        for event in events:
            if isinstance(event, ef.GroundChanged) and event.tick > events[-1].tick - COOLING_TICKS:
                xs, ys = event.went_out.T
                self._cold_at[ys, xs] = event.tick + COOLING_TICKS
        self.effects.notice(events)
        self.cast.notice(events)

    def update(self, playthrough: Playthrough, version: int, seconds: float, tick_seconds: float = 0.25) -> None:
        """Let some time pass. `version` changes whenever the simulation does."""
        sim = playthrough.sim
        camera = self.camera
        self._seconds += seconds
        moved = self._changed("camera", camera.corner, camera.zoom, camera.size)
        if moved:
            self._lens = Lens(camera, sim.order)
        if self._changed("size", camera.size):
            self._still, self._canvas, self._scratch = (blank(camera.size) for _ in range(3))
            self._enlarged = blank((camera.size[0] * DOT, camera.size[1] * DOT))
        rest = round(self._lens.window.width * self._lens.window.height / CELLS_A_SECOND, 2)
        rested = self._seconds - self._surveyed_at >= rest
        played = (moved or rested) and self._changed("world", version)
        if played:
            self.cast.count(sim)
        waiting = self.effects.waiting
        read = playthrough.journal.tick >= sim.tick  # a file's landmarks come in some frames after it is opened
        redrawn = self._changed("extras", self.roofs_on, self._roofs.building_at(self.pointer), bool(waiting), read)
        if played or moved or redrawn:
            marks = playthrough.journal.landmarks_by(sim.tick)
            blasts = [each for each in marks if isinstance(each, Burst) and each not in waiting]
            self._survey(sim, blasts, min(max(tick_seconds, 0.05), 0.5))
        if self._changed("overlay", self.overlay, self._air):
            self._tint = tint(OVERLAYS[self.overlay], sim, self._lens) if self.overlay else None
            exposed = set(sim.entities(ef.Health)) - set(sim.entities(ef.Dead)) if self.overlay == "exposure" else ()
            for entity, actor in self.cast.actors.items():
                actor.note = lightning_odds(sim, entity) if entity in exposed else ""
        if self._changed("routes", self.overlay, self._air, self.pointer):
            self._routes = routes(sim, self._lens, self.pointer) if self.overlay == "escape" else []
        across, down = heading(self._weather.wind)
        pace = seconds * max(camera.zoom, 2)
        self._drift = self._drift[0] + across * 0.3 * pace, self._drift[1] + (down * 0.3 - 0.8) * pace
        self.effects.update(seconds, self._fire.sources, self._weather.wind)
        self.cast.update(seconds)

    def _survey(self, sim: ef.Simulation, blasts: list[Burst], glide_seconds: float) -> None:
        lens = self._lens
        x, y, width, height = lens.window
        survey = Survey(sim, lens)
        cold_at = self._cold_at[y : y + height : lens.stride, x : x + width : lens.stride].astype(np.int32)
        cooling = (cold_at - sim.tick).clip(0, COOLING_TICKS).astype(np.uint8)
        self._air = Air(sim, lens, survey)
        self._weather = survey.weather
        self._dry = lens.spread(survey.roofed) if survey.weather.rain != "none" else None
        self._surveyed_at = self._seconds
        busy = (survey.flame > 0) | survey.liquid | (not self.roofs_on)
        for cells in self._air.gases.values():
            busy |= (cells > 0) & survey.roofed
        for at in self.cast.creatures() if lens.detailed else ():
            if 0 <= at.x - x < width and 0 <= at.y - y < height:
                busy[at.y - y, at.x - x] = True
        self._roofs.survey(sim, lens, survey, busy, self.pointer)
        self._ground, exposed = self._land.paint(lens, survey, blasts)
        if self.roofs_on:
            self._roofs.paint(lens, self._ground)
        self._fire = Fire(sim, lens, survey, cooling, exposed)
        self._air.light(self._ground)
        self.cast.gather(lens, survey, self._air, self._roofs, glide_seconds)

    def _animate(self) -> None:
        """The ground, gases and flames move at the pace of the flames' frames."""
        still = self._still
        sheet = self.camera.sheet
        still.fill(BACKDROP)
        still.blit(self._ground, sheet, sheet)
        self._fire.draw_embers(still, self._scratch, self._seconds)
        if self._air.veil:
            self._air.veil.draw(still, self._drift)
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
        self.effects.draw(self._canvas, self._air.sky, self._weather, self._dry)
        pygame.transform.scale(self._canvas, self._enlarged.get_size(), self._enlarged)
        screen.set_clip(camera.area)
        screen.blit(self._enlarged, camera.area)
        for path, trapped in self._routes:
            points = [camera.pixel_of(cell) for cell in (path[0], *path)]
            for colour, width in (((20, 16, 22), 5), ((255, 90, 80) if trapped else (170, 255, 190), 3)):
                pygame.draw.lines(screen, colour, False, points, width)
                pygame.draw.circle(screen, colour, points[-1], width + 2)
        self.cast.draw(screen, self._seconds, lean(self._weather.wind), {each.entity for each in self.effects.waiting})
        self.effects.draw_blasts(screen)
        began, cell = self._pointed_out
        if (age := self._seconds - began) < POINTING_SECONDS:
            radius = max(camera.zoom * DOT, 12) * (1 + 3 * max(1 - 3 * age, 0))
            pygame.draw.circle(screen, (20, 16, 22), camera.pixel_of(cell), radius + 2, 6)
            pygame.draw.circle(screen, (255, 255, 255), camera.pixel_of(cell), radius, 2)
        screen.set_clip(None)
