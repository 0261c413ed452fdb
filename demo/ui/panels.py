"""The bars round the map: tools, weather, overlays, the log and the timeline."""

from collections.abc import Callable
from functools import partial

import pygame

from ..art.paint import rgb
from ..game import Game
from ..tools import TOOLS
from ..view.camera import DOT
from ..view.overlays import OVERLAYS
from .weather import draw_weather
from .widgets import ALARM, EDGE, EMBER, FAINT, INK, PANEL, RAISED, Control, Point, Ui, lettering, wrapped

TOP, LEFT, RIGHT, BOTTOM = 48, 56, 200, 44


def map_area(size: Point) -> pygame.Rect:
    return pygame.Rect(LEFT, TOP, max(size[0] - LEFT - RIGHT, 64), max(size[1] - TOP - BOTTOM, 64))


def _title_bar(ui: Ui, game: Game, turn_to: Callable[[str], None]) -> None:
    width = ui.screen.get_width()
    ui.button("scenes", pygame.Rect(8, 9, 72, 30), partial(turn_to, "scenes"), "Scenes", "Choose a scene (Esc)")
    buttons: list[tuple[str, Callable[[], object], str]] = [
        ("Help", partial(turn_to, "help"), "All the keys (F1)"),
        ("Export", game.export, "Write the whole run as a recording (Ctrl+E)"),
        ("Load", partial(turn_to, "files"), "Open a file (Ctrl+O), or drop one on the window"),
        ("Save", game.save, "Write this moment as a snapshot (Ctrl+S)"),
    ]
    for index, (label, act, tip) in enumerate(buttons):
        ui.button(label.lower(), pygame.Rect(width - 66 - 62 * index, 9, 58, 30), act, label, tip)
    ui.paragraph(game.playthrough.title, pygame.Rect(92, 7, width - 360, 20), 17, EMBER)
    ui.paragraph(game.playthrough.watch, pygame.Rect(92, 28, width - 360, 16), 13, FAINT)


def _palette(ui: Ui, game: Game, area: pygame.Rect) -> None:
    pitch = min((area.height - 4) // len(TOOLS), 46)
    for index, (name, tool) in enumerate(TOOLS.items()):
        slot = pygame.Rect(6, area.y + 2 + index * pitch, LEFT - 12, pitch - 3)
        tip = f"{tool.label} ({tool.key.upper()}). {tool.tip}"
        ui.button(name, slot, partial(game.take_tool, name), "", tip, name == game.tool_name, tool.icon)
        ui.text(tool.key.upper(), 9, FAINT, bottomright=(slot.right - 2, slot.bottom - 1))


def _choices(ui: Ui, game: Game, area: pygame.Rect) -> None:
    """The tool's own options float at the top of the map."""
    chips: list[tuple[str, str, Callable[[], object]]] = [
        (f"choice {choice}", choice.replace("_", " "), partial(game.choose, choice))
        for choice in game.tool.choices(game.sim)
    ]
    if game.tool.brush:
        chips += [
            ("smaller", "- brush", partial(game.resize_brush, -1)),
            ("larger", "+ brush", partial(game.resize_brush, 1)),
        ]
    x, y, chosen = area.x + 6, area.y + 3, f"choice {game.choice}"
    for name, label, act in chips:
        width = lettering(label, 12).get_width() + 18
        if x + width > area.right:
            x, y = area.x + 6, y + 26
        ui.button(name, pygame.Rect(x, y, width, 23), act, label, chosen=name == chosen)
        x += width + 4


def _side(ui: Ui, game: Game, area: pygame.Rect) -> None:
    left = area.right + 9
    top = draw_weather(ui, game, left, area.y + 6) + 10
    ui.text("OVERLAYS", 10, FAINT, topleft=(left, top))
    for index, (name, overlay) in enumerate(OVERLAYS.items()):
        slot = pygame.Rect(left + 62 * (index % 3), top + 15 + 28 * (index // 3), 59, 25)
        tip = f"{overlay.caption} (Tab)"
        ui.button(name, slot, partial(game.toggle_overlay, name), overlay.label, tip, game.view.overlay == name)
    ui.button("fit", pygame.Rect(left + 124, top + 43, 59, 25), game.view.camera.fit, "Fit map", "See it all (F)")
    y = top + 82
    ui.text("LOG", 10, FAINT, topleft=(left, y))
    ui.text(f"Cells alight: {game.sim.cells_alight:,}", 11, EMBER, topright=(left + RIGHT - 18, y))
    y += 18
    for tick, line in reversed(game.playthrough.log):
        if y + 14 * len(wrapped(line.text, 11, RIGHT - 52, 3)) > area.bottom:
            break
        ui.text(str(tick), 10, FAINT, topright=(left + 26, y + 1))
        y = ui.paragraph(line.text, pygame.Rect(left + 33, y, RIGHT - 52, 42), 11, ALARM if line.urgent else INK) + 3


def _timeline(ui: Ui, game: Game) -> None:
    playthrough, (width, height) = game.playthrough, ui.screen.get_size()
    top, tick = height - BOTTOM + 8, game.sim.tick
    buttons: list[tuple[str, str, Callable[[], object], str]] = [
        ("rewind", "rewind", partial(game.go_to, 0), "Back to the start (Home)"),
        ("pause", "play" if playthrough.paused else "pause", game.toggle_pause, "Play or pause (Space)"),
        ("step", "step", game.step, "One tick on (.) or back (,)"),
    ]
    for index, (name, icon, act, tip) in enumerate(buttons):
        ui.button(name, pygame.Rect(8 + 38 * index, top, 35, 28), act, "", tip, icon == "play", icon)
    ui.button("slower", pygame.Rect(130, top, 26, 28), partial(playthrough.change_speed, -1), "-", "Slower (-)")
    ui.text(f"{playthrough.speed:g}×", 13, center=(178, top + 15))
    ui.button("faster", pygame.Rect(200, top, 26, 28), partial(playthrough.change_speed, 1), "+", "Faster (+)")
    track = pygame.Rect(246, top + 11, width - 246 - RIGHT - 8, 6)
    first = playthrough.first_tick
    span = (
        max(playthrough.last_tick, playthrough.planned_ticks, first + 100 * (playthrough.planned_ticks <= first))
        - first
    )

    def scrub(pixel: Point) -> None:
        game.go_to(first + round((pixel[0] - track.x) * span / track.width))

    tip = "Drag back to any tick. Then play on, or use a tool to change what happens."
    ui.controls["timeline"] = Control(track.inflate(20, 24), scrub, tip, True)
    for until, colour in ((first + span, RAISED), (playthrough.last_tick, (122, 84, 56)), (tick, EMBER)):
        filled = (until - first) * track.width // span
        pygame.draw.rect(ui.screen, colour, (track.x, track.y, filled, track.height), border_radius=3)
    pygame.draw.circle(ui.screen, INK, (track.x + filled, track.centery), 8)
    ui.text(f"Tick {tick:,}", 14, midleft=(width - RIGHT + 14, top + 15))
    state = "paused" if playthrough.paused else "replay" if playthrough.replaying else "live"
    ui.text(state, 12, FAINT, midright=(width - 12, top + 15))


def _key(ui: Ui, game: Game, area: pygame.Rect) -> None:
    """What an overlay's colours mean."""
    if not game.view.overlay:
        return
    overlay = OVERLAYS[game.view.overlay]
    words = [lettering(text, 12) for text in (overlay.caption, *overlay.bands)]
    box = pygame.Rect(area.x + 6, area.bottom - 28, sum(word.get_width() + 28 for word in words) - 10, 24)
    ui.plate(box)
    x = box.x + 9
    for word, colour in zip(words, (None, *overlay.bands.values()), strict=True):
        if colour:
            x = ui.screen.fill(rgb(colour), (x + 12, box.y + 6, 12, 12)).right + 4
        x = ui.screen.blit(word, (x, box.y + 7)).right


def draw_cursor(ui: Ui, game: Game, cell: Point) -> None:
    camera = game.view.camera
    centre = pygame.Vector2(camera.pixel_of(cell))
    radius = max(camera.zoom * DOT * (0.5 + game.radius * game.tool.brush), 3)
    ui.screen.set_clip(camera.area)
    if game.tool.brush and game.radius:
        pygame.draw.circle(ui.screen, INK, centre, radius, 1)
    else:
        sides, first, reach = (6, 30, 1.15) if camera.hex else (4, 45, 1.41)
        corners = [centre + pygame.Vector2(radius * reach, 0).rotate(first + 360 * n / sides) for n in range(sides)]
        pygame.draw.polygon(ui.screen, INK, corners, 1)
    ui.screen.set_clip(None)


def draw_panels(ui: Ui, game: Game, turn_to: Callable[[str], None]) -> None:
    (width, height), area = ui.screen.get_size(), game.view.camera.area
    bars = (0, 0, width, TOP), (0, area.bottom, width, height), (0, TOP, LEFT, area.h), (area.right, TOP, width, area.h)
    for bar in bars:
        ui.screen.fill(PANEL, bar)
    pygame.draw.rect(ui.screen, EDGE, area.inflate(2, 2), 1)
    _title_bar(ui, game, turn_to)
    _palette(ui, game, area)
    _choices(ui, game, area)
    _side(ui, game, area)
    _timeline(ui, game)
    _key(ui, game, area)


def draw_message(ui: Ui, game: Game) -> None:
    if game.message:
        (width, height), colour = ui.screen.get_size(), ALARM if game.message_is_bad else INK
        lines = wrapped(game.message, 14, width - 320, 4)
        text = pygame.Rect(0, 0, max(lettering(line, 14).get_width() for line in lines), 17 * len(lines))
        text.midbottom = (width // 2, height - BOTTOM - 46)
        ui.plate(text.inflate(28, 16).move(0, -2), edge=colour)
        for index, line in enumerate(lines):
            ui.text(line, 14, colour, topleft=(text.x, text.y + 17 * index))
