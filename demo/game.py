"""Everything that the player can do to a run, apart from how it is asked for."""

import io
from collections.abc import Callable
from pathlib import Path

import pygame

import emberfield as ef

from . import files
from .playthrough import TICKS_A_SECOND, Playthrough
from .tools import MOST_RADIUS, TOOLS, Point, Tool, stroke
from .view.effects import DIRT, SPARKS, SPLASH
from .view.overlays import OVERLAYS
from .view.scene import View

MESSAGE_SECONDS = 5
_SPRAYS = {"water": SPLASH, "torch": SPARKS}


class Game:
    def __init__(self, playthrough: Playthrough, area: pygame.Rect, folder: Path) -> None:
        self.playthrough, self.view, self.folder = playthrough, View(playthrough.sim, area), folder
        self.tool_name, self.radius = "torch", 1
        self._choices: dict[str, str] = {}
        self._stroke_end: Point | None = None
        self.message, self.message_is_bad, self._message_left = "", False, 0.0

    @property
    def sim(self) -> ef.Simulation:
        return self.playthrough.sim

    def say(self, text: str, bad: bool = False) -> None:
        self.message, self.message_is_bad, self._message_left = text, bad, MESSAGE_SECONDS

    def open(self, source: str, seed: int | None = None) -> None:
        """If it cannot be opened, the present run stays."""
        playthrough = files.open_playthrough(source, seed)
        self.playthrough, self.view = playthrough, View(playthrough.sim, self.view.camera.area)
        self._choices.clear()

    def update(self, seconds: float, playing: bool = True) -> None:
        """The view hears of a tick one frame late, so that no frame pays for both playing it and painting it."""
        playthrough, version = self.playthrough, self.playthrough.version
        try:
            self.view.notice(playthrough.run_for(seconds) if playing else [])
        except ef.EmberfieldError as error:
            playthrough.paused = True
            self.say(str(error), bad=True)
        while playthrough.refusals:
            self.say(f"Skipped: {playthrough.refusals.pop()}", bad=True)
        self._message_left -= seconds
        if self._message_left <= 0:
            self.message = ""
        self.view.update(playthrough.sim, version, seconds, 1 / (TICKS_A_SECOND * playthrough.speed))

    # Time

    def toggle_pause(self) -> None:
        self.playthrough.paused = not self.playthrough.paused

    def step(self) -> None:
        self.playthrough.paused = True
        self.view.notice(self.playthrough.advance(1))

    def go_to(self, tick: int) -> None:
        self.playthrough.paused = True
        self.playthrough.seek(tick)

    # Tools

    @property
    def tool(self) -> Tool:
        return TOOLS[self.tool_name]

    @property
    def choice(self) -> str:
        return self._choices.get(self.tool_name) or next(iter(self.tool.choices(self.sim)), "")

    def choose(self, choice: str) -> None:
        self._choices[self.tool_name] = choice

    def take_tool(self, name: str) -> None:
        """Taking the one in hand moves on to its next choice."""
        if name == self.tool_name and (choices := self.tool.choices(self.sim)):
            self.choose(choices[(choices.index(self.choice) + 1) % len(choices)])
        self.tool_name = name

    def resize_brush(self, steps: int) -> None:
        self.radius = min(max(self.radius + steps, 0), MOST_RADIUS)

    def use_tool(self, pixel: Point, dragging: bool = False) -> None:
        tool, camera = self.tool, self.view.camera
        cell, start = camera.cell_at(pixel), self._stroke_end if dragging else None
        if not tool.use or (dragging and (cell == start or not (tool.brush or tool.drags))):
            return
        self._stroke_end = cell if camera.holds(cell) else None
        if not camera.holds(cell):
            if dragging:
                return
            raise ef.EmberfieldError("That is off the map.")
        cells = list(filter(camera.holds, stroke(start or cell, cell, self.radius * tool.brush)))
        use, choice = tool.use, self.choice
        self.command(lambda sim: use(sim, cells, choice))
        self.view.effects.spray(cells, _SPRAYS.get(self.tool_name, DIRT), max(8 // len(cells), 2))

    def command(self, commands: Callable[[ef.Simulation], object]) -> None:
        in_the_past = self.playthrough.replaying
        self.playthrough.act(commands)
        if in_the_past:
            self.say(f"A new future begins at tick {self.sim.tick:,}.")

    def toggle_overlay(self, name: str) -> None:
        self.view.overlay = None if self.view.overlay == name else name

    def next_overlay(self) -> None:
        names = [None, *OVERLAYS, None]
        self.view.overlay = names[names.index(self.view.overlay) + 1]

    # Files

    def _write(self, what: str, suffix: str, data: bytes) -> None:
        self.say(f"{what} {files.write_new(self.folder, self.playthrough, suffix, data).name}")

    def save(self) -> None:
        self._write("Saved this moment as", files.SNAPSHOT, self.sim.to_bytes())

    def export(self) -> None:
        self._write("Exported the whole run as", files.RECORDING, self.playthrough.recording.to_bytes())

    def photograph(self, screen: pygame.Surface) -> None:
        self._write("Saved a picture as", ".png", png(screen))


def png(surface: pygame.Surface) -> bytes:
    file = io.BytesIO()
    pygame.image.save(surface, file, "picture.png")
    return file.getvalue()
