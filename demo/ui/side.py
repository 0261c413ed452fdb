"""The panel on the right: the weather, the overlays, and the log or somebody's story."""

from collections.abc import Callable
from functools import partial

import pygame

from ..art.lettering import INK, wrapped
from ..game import Game
from ..journal import Entry
from ..view.overlays import OVERLAYS
from .explain import describe
from .weather import draw_weather
from .widgets import ALARM, DIM, EDGE, EMBER, FAINT, HOVERED, Ui

ROOMY = 520
"""A shorter panel shows the weather and the log by turns."""
TICK_WIDTH = 34
LINE = 14


def _overlays(ui: Ui, game: Game, area: pygame.Rect) -> int:
    """Returns the y below them."""
    pitch = (area.width + 3) // 3
    slots = (pygame.Rect(area.x + pitch * (n % 3), area.y + 15 + 26 * (n // 3), pitch - 3, 23) for n in range(9))
    ui.text("VIEW", 10, FAINT, topleft=area.topleft)
    for name, overlay in OVERLAYS.items():
        tip = f"{overlay.caption} (Tab)"
        ui.button(name, next(slots), partial(game.toggle_overlay, name), overlay.label, tip, game.view.overlay == name)
    ui.button("fit", slot := next(slots), game.view.camera.fit, "Fit map", "See it all (F). R hides and shows roofs.")
    return slot.bottom + 10


def _row(ui: Ui, name: str, entry: Entry, area: pygame.Rect, act: Callable[[], object], later: bool = False) -> int:
    """A line that can be clicked, at the top of an area. Returns its height, or 0 if it does not fit."""
    text, _, rolls = (
        entry.text.removesuffix(").").rpartition(" (") if " rolled " in entry.text else (entry.text, "", "")
    )
    width = area.width - TICK_WIDTH - 8
    lines = [(line, DIM if later else ALARM if entry.urgent else INK) for line in wrapped(text, 11, width, 5)]
    lines += [(line, FAINT) for line in wrapped(rolls, 11, width, 5)]
    row = pygame.Rect(area.x, area.y, area.width - 6, LINE * len(lines) + 4)
    if row.bottom > area.bottom:
        return 0
    if ui.link(name, row, act):
        ui.plate(row, HOVERED, None, 255)
    ui.text(str(entry.tick), 10, DIM if later else FAINT, topright=(row.x + TICK_WIDTH - 6, row.y + 4))
    for index, (line, colour) in enumerate(lines):
        ui.text(line, 11, colour, topleft=(row.x + TICK_WIDTH, row.y + 3 + LINE * index))
    return row.height


def _log(ui: Ui, game: Game, area: pygame.Rect) -> None:
    """The latest is at the top. Above it, faintly, is whatever the timeline has yet to reach."""
    journal = game.playthrough.journal
    reached = journal.lines_by(game.sim.tick)
    top = reached if game.log_top is None else min(game.log_top, len(journal.log))
    heading = "LOG" + f"   {len(journal.log) - top:,} later" * (top < len(journal.log))
    ui.text(heading, 10, FAINT, topleft=area.topleft)
    ui.text(f"{game.sim.cells_alight:,} alight", 10, EMBER, topright=area.topright)
    rows = pygame.Rect(area.x, area.y + 15, area.width, area.height - 15)

    def go(entry: Entry) -> None:
        game.go_to_entry(entry)
        game.log_top = top

    free = rows.copy()
    index = top
    while index:
        entry = journal.log[index - 1]
        if not (height := _row(ui, f"log {index - 1}", entry, free, partial(go, entry), later=index > reached)):
            break
        free = pygame.Rect(free.x, free.y + height, free.width, free.height - height)
        index -= 1
    if journal.log:
        ui.scroll_bar(rows, 1 - top / len(journal.log), (top - index) / len(journal.log))


def _story(ui: Ui, game: Game, entity: int, area: pygame.Rect) -> None:
    (title, _), *facts = describe(game.playthrough, entity)
    ui.button(
        "close story", pygame.Rect(area.right - 22, area.y, 22, 20), partial(game.follow, None), "×", "Close (Esc)"
    )
    y = ui.paragraph(title, pygame.Rect(area.x, area.y + 3, area.width - 26, 17), 14, EMBER) + 4
    for text, colour in facts:
        y = ui.paragraph(text, pygame.Rect(area.x, y, area.width, 42), 11, colour)
    pygame.draw.line(ui.screen, EDGE, (area.x, y + 4), (area.right, y + 4))
    rows = pygame.Rect(area.x, y + 8, area.width, area.bottom - y - 8)
    story = game.story
    if not story:
        ui.text("Nothing has happened to them yet.", 11, FAINT, topleft=(rows.x, rows.y + 3))
        return
    index = game.story_top = min(game.story_top, len(story) - 1)
    free = rows.copy()
    for entry in story[index:]:
        if not (height := _row(ui, f"story {index}", entry, free, partial(game.go_to_entry, entry))):
            break
        free = pygame.Rect(free.x, free.y + height, free.width, free.height - height)
        index += 1
    ui.scroll_bar(rows, game.story_top / len(story), (index - game.story_top) / len(story))


class SidePanel:
    def __init__(self) -> None:
        self._tab = "Log"

    def scroll(self, game: Game, notches: int) -> None:
        journal = game.playthrough.journal
        if game.followed:
            game.story_top = max(game.story_top - 2 * notches, 0)
        elif journal.log:
            top = journal.lines_by(game.sim.tick) if game.log_top is None else game.log_top
            top = min(max(top + 2 * notches, 1), len(journal.log))
            game.log_top = None if top == len(journal.log) == journal.lines_by(game.sim.tick) else top

    def draw(self, ui: Ui, game: Game, area: pygame.Rect) -> None:
        if game.followed:
            _story(ui, game, game.followed, area)
            return
        roomy = area.height >= ROOMY
        y = area.y
        if not roomy:
            for index, tab in enumerate(("Log", "Weather")):
                slot = pygame.Rect(area.x + index * (area.width + 3) // 2, y, (area.width - 3) // 2, 26)
                ui.button(f"tab {tab}", slot, partial(setattr, self, "_tab", tab), tab, chosen=tab == self._tab)
            y += 34
        if roomy or self._tab == "Weather":
            y = draw_weather(ui, game, pygame.Rect(area.x, y, area.width, 0)) + 8
            y = _overlays(ui, game, pygame.Rect(area.x, y, area.width, 0))
        if roomy or self._tab == "Log":
            _log(ui, game, pygame.Rect(area.x, y, area.width, area.bottom - y))
