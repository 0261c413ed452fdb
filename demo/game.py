"""Everything that the player can do to a run, apart from how it is asked for."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pygame

import emberfield as ef

from . import files, gif, saving, shapes
from .art.paint import Array, png
from .journal import Entry
from .playthrough import TICKS_A_SECOND, Future, Playthrough
from .shapes import SHAPES, Point
from .tools import MOST_RADIUS, TOOLS, Stroke, Tool
from .view.effects import DIRT, SPARKS, SPLASH
from .view.overlays import OVERLAYS
from .view.scene import View

MESSAGE_SECONDS = 5
KEEPING_SECONDS = 20
"""How often unsaved work is written down, in case of a crash."""
READING_SECONDS = 0.004
FILMING_SECONDS = 0.03
"""What a frame spends on a file's journal, and on a GIF."""
_SPRAYS = {"water": SPLASH, "torch": SPARKS, "wand": SPARKS, "spell": SPLASH}


class Game:
    def __init__(self, playthrough: Playthrough, area: pygame.Rect, folder: Path, kept_folder: Path | None) -> None:
        """Files are saved in `folder`. Work that is not saved goes in `kept_folder`, if there is one."""
        self.folder = folder
        self.kept_folder = kept_folder
        self.shape = "brush"
        self.message = ""
        self.message_is_bad = False
        self._message_left = 0.0
        self._radii: dict[str, int] = {}
        self._gestures = 0
        self._filming: Iterator[float] | None = None
        self._begin(playthrough, area)

    def _begin(self, playthrough: Playthrough, area: pygame.Rect) -> None:
        self.playthrough = playthrough
        self.view = View(playthrough.sim, area)
        self.tool_name = "look" if playthrough.planned_ticks > playthrough.first_tick else "torch"
        self.corners: tuple[Point, Point] | None = None
        """Of the rectangle that is being dragged out, or the ends of a wand's aim."""
        self.log_top: int | None = None
        """How many lines of the log are at or below its top, while it is held still."""
        self.story_top = 0
        self._choices: dict[str, str] = {}
        self._stroke_end: Point | None = None
        self._story: tuple[object, list[Entry]] = (None, [])
        self._kept = (playthrough.edits, playthrough.last_tick)
        self._since_kept = 0.0

    @property
    def sim(self) -> ef.Simulation:
        return self.playthrough.sim

    def say(self, text: str, bad: bool = False) -> None:
        self.message = text
        self.message_is_bad = bad
        self._message_left = MESSAGE_SECONDS

    def open(self, playthrough: Playthrough) -> None:
        """If the present run cannot be kept, it stays."""
        if self.keep():
            self.say(f"Your unsaved work on {self.playthrough.title} is kept, under Scenes.")
        self._begin(playthrough, self.view.camera.area)

    def update(self, seconds: float, playing: bool = True) -> None:
        """The view hears of a tick one frame late, so that no frame pays for both playing it and painting it."""
        playthrough = self.playthrough
        version = playthrough.version
        self._since_kept += seconds
        try:
            self.view.notice(playthrough.run_for(seconds) if playing else [])
            playthrough.read_ahead(READING_SECONDS)
            self.go_on_filming(FILMING_SECONDS)
            if self._since_kept > KEEPING_SECONDS and self._kept[0] != playthrough.edits:
                self.keep()
        except ef.EmberfieldError as error:
            playthrough.paused = True
            self.say(str(error), bad=True)
        while playthrough.refusals:
            self.say(f"Skipped: {playthrough.refusals.pop()}", bad=True)
        self._message_left -= seconds
        if self._message_left <= 0:
            self.message = ""
        self.view.update(playthrough, version, seconds, 1 / (TICKS_A_SECOND * playthrough.speed))

    # Time

    def toggle_pause(self) -> None:
        self.playthrough.paused = not self.playthrough.paused
        self.log_top = None

    def step(self) -> None:
        self.playthrough.paused = True
        self.log_top = None
        self.view.notice(self.playthrough.advance(1))

    def go_to(self, tick: int) -> None:
        self.playthrough.paused = True
        self.log_top = None
        self.playthrough.seek(tick)

    def go_to_entry(self, entry: Entry) -> None:
        """Play its tick again, and point out its place."""
        playthrough = self.playthrough
        playthrough.paused = True
        playthrough.seek(entry.tick - 1)
        self.view.notice(playthrough.advance(entry.tick - self.sim.tick))
        place = self.sim.find(entry.entity, ef.Position) if entry.entity and self.sim.has(entry.entity) else None
        if cell := entry.place or (place and (place.x, place.y)):
            self.view.point_out(cell)

    def show_future(self, future: Future) -> None:
        self.playthrough.show(future, self.sim.tick)
        self.log_top = None

    def next_future(self) -> None:
        futures = self.playthrough.futures
        if len(futures) == 1:
            raise ef.EmberfieldError("There is one future so far. Go back and use a tool to begin another.")
        self.show_future(futures[(futures.index(self.playthrough.future) + 1) % len(futures)])

    def undo(self) -> None:
        before = self.sim.tick
        self.playthrough.undo()
        self.log_top = None
        self.say("Undone" + f", back at tick {self.sim.tick:,}" * (before != self.sim.tick) + ". Ctrl+Y redoes it.")

    def redo(self) -> None:
        self.playthrough.redo()
        self.log_top = None
        self.say("Redone.")

    # Stories

    def follow(self, entity: int | None) -> None:
        self.view.cast.followed = entity
        self.story_top = 0

    @property
    def followed(self) -> int | None:
        entity = self.view.cast.followed
        return entity if entity and self.sim.has(entity) else None

    @property
    def story(self) -> list[Entry]:
        if not (entity := self.followed):
            return []
        journal = self.playthrough.journal
        about = (entity, journal, len(journal.life(entity, self.sim.tick)), len(journal.landmarks_by(self.sim.tick)))
        if about != self._story[0]:
            self._story = about, journal.story(self.sim, entity)
        return self._story[1]

    # Tools

    @property
    def tool(self) -> Tool:
        return TOOLS[self.tool_name]

    @property
    def choice(self) -> str:
        return self._choices.get(self.tool_name) or next(iter(self.tool.choices(self.sim)), "")

    @property
    def radius(self) -> int:
        """Of what a click would now paint."""
        return self._radii.get(self.tool_name, self.tool.radius or 0) if self.shape_in_use == "brush" else 0

    @property
    def shape_in_use(self) -> str | None:
        return None if self.tool.radius is None else self.shape

    def choose(self, choice: str) -> None:
        self._choices[self.tool_name] = choice

    def take_tool(self, name: str) -> None:
        """Taking the one in hand moves on to its next choice."""
        if name == self.tool_name and (choices := self.tool.choices(self.sim)):
            self.choose(choices[(choices.index(self.choice) + 1) % len(choices)])
        self.tool_name = name
        self.corners = None

    def take_shape(self, shape: str | None = None) -> None:
        """By default, the next."""
        names = list(SHAPES)
        self.shape = shape or names[(names.index(self.shape) + 1) % len(names)]
        self.corners = None

    def resize_brush(self, steps: int) -> None:
        self.shape = "brush"
        self._radii[self.tool_name] = min(max(self.radius + steps, 0), MOST_RADIUS)

    def begin_gesture(self) -> None:
        self._gestures += 1

    def cell_at(self, pixel: Point) -> Point:
        """A figure is taller than its cell, so a tool that aims takes the cell of whoever is drawn at a pixel."""
        aims = self.tool.aims and self.shape_in_use in (None, "brush")
        return self.view.aimed_at(pixel) if aims else self.view.camera.cell_at(pixel)

    def press(self, pixel: Point) -> None:
        cell = self.cell_at(pixel)
        self._stroke_end = None
        if not self.view.camera.holds(cell):
            raise ef.EmberfieldError("That is off the map.")
        if self.tool.shoots or self.shape_in_use in ("rectangle", "outline"):
            self.corners = cell, cell
        elif self.shape_in_use == "fill":
            self._use(shapes.fill(self.sim, *cell), cell)
        else:
            self._paint(cell, cell)

    def drag(self, pixel: Point) -> None:
        camera = self.view.camera
        cell = camera.cell_at(pixel)
        if self.corners:
            self.corners = self.corners[0], camera.nearest(cell)
        elif not camera.holds(cell):
            self._stroke_end = None
        elif (self.tool.drags or self.shape_in_use == "brush") and self._stroke_end not in (cell, self.cell_at(pixel)):
            self._paint(self._stroke_end or cell, cell)

    def release(self) -> None:
        corners = self.corners
        self.corners = None
        if corners and self.tool.shoots:
            self._use(np.array(corners[:1]), corners[1], corners[0])
        elif corners:
            self._use(shapes.rectangle(*corners, filled=self.shape == "rectangle"), corners[1], corners[0])

    def _paint(self, start: Point, end: Point) -> None:
        cells = list(filter(self.view.camera.holds, shapes.stroke(start, end, self.radius)))
        self._stroke_end = end
        self._use(np.array(cells), end)

    def _use(self, cells: Array, pointer: Point, start: Point | None = None) -> None:
        if use := self.tool.use:
            stroke = Stroke(cells, self.choice, *pointer, start or pointer)
            self.command(lambda sim: use(sim, stroke))
            some = cells[:: len(cells) // 100 + 1].tolist()
            self.view.effects.spray(some, _SPRAYS.get(self.tool_name, DIRT), max(8 // len(some), 2))

    def command(self, commands: Callable[[ef.Simulation], object]) -> None:
        futures = len(self.playthrough.futures)
        self.playthrough.act(commands, self._gestures)
        self.log_top = None
        if len(self.playthrough.futures) > futures:
            self.say(
                f"Future {futures + 1} begins at tick {self.sim.tick:,}. The old one is kept: N goes between them."
            )

    def toggle_overlay(self, name: str) -> None:
        self.view.overlay = None if self.view.overlay == name else name

    def next_overlay(self) -> None:
        names = [None, *OVERLAYS, None]
        self.view.overlay = names[names.index(self.view.overlay) + 1]

    def toggle_roofs(self) -> None:
        self.view.roofs_on = not self.view.roofs_on

    # Files

    @property
    def _stem(self) -> str:
        return f"{files.slug(self.playthrough.name or self.playthrough.title)}-tick{self.sim.tick}"

    def keep(self) -> bool:
        """Write down any unsaved work, to be offered next time. Returns whether there is any."""
        playthrough = self.playthrough
        self._since_kept = 0.0
        if not (self.kept_folder and playthrough.unsaved):
            return False
        if self._kept != (state := (playthrough.edits, playthrough.last_tick)):
            saving.keep(playthrough, self.kept_folder, png(self.view.thumbnail()))
            self._kept = state
        return True

    def save(self, path: Path) -> None:
        saving.save(self.playthrough, path, png(self.view.thumbnail()))
        self.say(f"Saved as {path.name}")

    def export(self) -> None:
        scenario, test, golden = saving.export(self.playthrough, self.folder)
        relit = "" if self.playthrough.opening() else " It starts from the first tick's map, with its flames relit."
        self.say(f"Exported {scenario}, with {test} and its golden {golden}.{relit}")

    def photograph(self, screen: pygame.Surface) -> None:
        self.say(f"Saved a picture as {files.write_new(self.folder, self._stem, '.png', png(screen)).name}")

    def film(self) -> None:
        """Start making a GIF of the run so far, as the map is now seen. Play goes on meanwhile."""
        ticks = self.playthrough.last_tick - self.playthrough.first_tick
        if not ticks:
            raise ef.EmberfieldError("Nothing has happened yet, so there is nothing to make a GIF of.")
        copy = Playthrough(ef.Recording.from_bytes(self.playthrough.recording.to_bytes()), "")
        view = self.view.twin(copy.sim, gif.SIZE)
        stem = self._stem

        def finish(data: bytes) -> None:
            self.say(f"Saved an animation as {files.write_new(self.folder, stem, '.gif', data).name}")

        self._filming = gif.film(copy, view, ticks, finish)

    def go_on_filming(self, seconds: float) -> None:
        filming = self._filming
        self._filming = None
        deadline = time.perf_counter() + seconds
        for done in filming or ():
            self.say(f"Making a GIF: {done:.0%}")
            if time.perf_counter() > deadline:
                self._filming = filming
                return
