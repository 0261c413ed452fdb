"""The bars round the map, and the tools in them."""

from collections.abc import Callable
from functools import partial

import pygame

from ..art.figures import has_figure
from ..art.lettering import lettering
from ..art.textures import swatch
from ..game import Game
from ..shapes import SHAPES
from ..tools import TOOLS
from .side import SidePanel
from .timeline import draw_timeline
from .widgets import DIM, EDGE, EMBER, FAINT, PANEL, Point, Ui

TITLE = 46
TOP = 78
RIGHT = 222
BOTTOM = 54
SMALLEST = (720, 480)
LEAST_SLOT = 36
CHIP = 26


def _palette_columns(height: int) -> int:
    return 1 if (height - TITLE - BOTTOM) // len(TOOLS) >= LEAST_SLOT else 2


def map_area(size: Point) -> pygame.Rect:
    left = 10 + 44 * _palette_columns(size[1])
    return pygame.Rect(left, TOP, size[0] - left - RIGHT, size[1] - TOP - BOTTOM)


def _palette(ui: Ui, game: Game) -> None:
    height = ui.screen.get_height()
    columns = _palette_columns(height)
    pitch = min((height - TITLE - BOTTOM) // -(-len(TOOLS) // columns), 44)
    for index, (name, tool) in enumerate(TOOLS.items()):
        row, column = divmod(index, columns)
        slot = pygame.Rect(6 + 44 * column, TITLE + 2 + row * pitch, 42, pitch - 2)
        tip = f"{tool.label} ({tool.key.upper()}). {tool.tip}"
        ui.button(name, slot, partial(game.take_tool, name), "", tip, name == game.tool_name, tool.icon)
        ui.text(tool.key.upper(), 9, FAINT, bottomright=(slot.right - 2, slot.bottom - 1))


def _shapes(ui: Ui, game: Game, bar: pygame.Rect) -> int:
    """Returns the x at which they start."""
    left = bar.right - (len(SHAPES) + 2) * (CHIP + 2) - 4
    slots = (pygame.Rect(x, bar.y, CHIP, CHIP) for x in range(left, bar.right, CHIP + 2))
    for shape, tip in SHAPES.items():
        ui.button(shape, next(slots), partial(game.take_shape, shape), "", f"{tip} (Q)", shape == game.shape, shape)
    ui.button("smaller", next(slots).move(6, 0), partial(game.resize_brush, -1), "-", "A smaller brush ([)")
    ui.button("larger", next(slots).move(6, 0), partial(game.resize_brush, 1), "+", "A larger brush (])")
    return left - 6


def _choices(ui: Ui, game: Game, bar: pygame.Rect) -> None:
    """Each has its name if there is room, or else its picture, or else they take turns on one button."""
    choices = game.tool.choices(game.sim)
    chosen = game.choice
    pictures = {each: swatch(game.sim, each) or (each if has_figure(each) else None) for each in choices}
    names = {each: each.replace("_", " ") for each in choices}

    def width(choice: str, label: str) -> int:
        return bool(label) * (lettering(label, 12).get_width() + 14) + bool(pictures[choice]) * (CHIP - 4 * bool(label))

    compact = {each: "" if pictures[each] and each != chosen else names[each] for each in choices}
    for labels in (names, compact):
        if sum(width(*each) + 2 for each in labels.items()) <= bar.width:
            x = bar.x
            for choice, label in labels.items():
                slot = pygame.Rect(x, bar.y, width(choice, label), CHIP)
                tip = "" if label else names[choice].capitalize()
                choose = partial(game.choose, choice)
                ui.button(f"choice {choice}", slot, choose, label, tip, choice == chosen, pictures[choice])
                x = slot.right + 2
            return
    label = f"{names[chosen]}  {choices.index(chosen) + 1}/{len(choices)}"
    slot = pygame.Rect(bar.x, bar.y, min(width(chosen, label), bar.width), CHIP)
    ui.button("next choice", slot, partial(game.take_tool, game.tool_name), label, "The next", True, pictures[chosen])


def _tool_bar(ui: Ui, game: Game, area: pygame.Rect) -> None:
    bar = pygame.Rect(area.x, TITLE + 2, area.width, CHIP)
    right = _shapes(ui, game, bar) if game.shape_in_use else bar.right
    left = ui.text(game.tool.label.upper(), 10, FAINT, midleft=(bar.x + 2, bar.centery + 1)).right + 10
    if game.tool.choices(game.sim):
        _choices(ui, game, pygame.Rect(left, bar.y, right - left, CHIP))
    else:
        ui.paragraph(game.tool.tip, pygame.Rect(left, bar.y + 8, right - left, 15), 12, DIM)


class Panels:
    def __init__(self, turn_to: Callable[[str], None]) -> None:
        self._turn_to = turn_to
        self.side = SidePanel()

    def _title_bar(self, ui: Ui, game: Game) -> None:
        turn_to = self._turn_to
        ui.button("scenes", pygame.Rect(6, 8, 66, 30), partial(turn_to, "scenes"), "Scenes", "Choose a scene (Esc)")
        buttons: list[tuple[str, Callable[[], object], str]] = [
            ("Help", partial(turn_to, "help"), "All the keys (F1)"),
            ("GIF", game.film, "Make an animation of the run so far (Ctrl+G)"),
            ("Export", game.export, "Write what you built and did as a scenario, with a pytest (Ctrl+E)"),
            ("Load", partial(turn_to, "files"), "Open a file (Ctrl+O), or drop one on the window"),
            ("Save", partial(turn_to, "save"), "Save under a name (Ctrl+S)"),
            ("redo", game.redo, "Redo (Ctrl+Y)"),
            ("undo", game.undo, "Undo (Ctrl+Z)"),
        ]
        x = ui.screen.get_width() - 3
        for name, act, tip in buttons:
            label, picture = ("", name) if name.islower() else (name, None)
            width = 30 if picture else lettering(label, 12).get_width() + 20
            x -= width + 3
            ui.button(name.lower(), pygame.Rect(x, 8, width, 30), act, label, tip, picture=picture)
        words = pygame.Rect(84, 6, x - 94, 36)
        ui.link("title", words, lambda: None, game.playthrough.watch)
        ui.paragraph(game.playthrough.name or game.playthrough.title, pygame.Rect(84, 7, words.w, 20), 17, EMBER)
        ui.paragraph(game.playthrough.watch, pygame.Rect(84, 27, words.w, 16), 12, FAINT)

    def draw(self, ui: Ui, game: Game) -> None:
        width, height = ui.screen.get_size()
        area = game.view.camera.area
        ui.screen.fill(PANEL, (0, 0, width, TOP))
        ui.screen.fill(PANEL, (0, area.bottom, width, BOTTOM))
        ui.screen.fill(PANEL, (0, TOP, area.x, area.h))
        ui.screen.fill(PANEL, (area.right, TOP, RIGHT, area.h))
        pygame.draw.rect(ui.screen, EDGE, area.inflate(2, 2), 1)
        self._title_bar(ui, game)
        _palette(ui, game)
        _tool_bar(ui, game, area)
        self.side.draw(ui, game, pygame.Rect(area.right + 9, TITLE + 2, RIGHT - 15, area.bottom - TITLE - 2))
        draw_timeline(ui, game, pygame.Rect(0, area.bottom, width, height - area.bottom), area.right)
