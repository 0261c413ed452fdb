"""The wind's dial and the other controls of the weather."""

import math
from functools import partial

import pygame

import emberfield as ef

from ..art.lettering import INK
from ..game import Game
from .widgets import EDGE, EMBER, FAINT, RAISED, Control, Point, Ui

DIAL_RADIUS = 40
MOST_MPH = 40
WEATHER = 2
"""The entity that holds it."""
MOISTURES = ("dry", "damp", "wet")
_WATER = (86, 160, 235)
STORM_INTENSITY = 60
_HOURS = {"Day": 12.0, "Dusk": 18.0, "Night": 23.0}


def _turn_dial(game: Game, centre: Point, pixel: Point) -> None:
    """The scale is finer near the middle, where a few mph matter most."""
    across, down = pixel[0] - centre[0], pixel[1] - centre[1]
    mph = round(min(math.hypot(across, down) / DIAL_RADIUS, 1) ** 2 * MOST_MPH)
    towards = round(math.degrees(math.atan2(across, -down)) / 5) * 5 % 360
    if (mph, towards) != (game.sim.wind.mph, game.sim.wind.towards):
        game.command(lambda sim: sim.set_wind(mph, towards))


def _dial(ui: Ui, game: Game, centre: Point) -> None:
    wind = game.sim.wind
    screen = ui.screen
    area = pygame.Rect(centre, (0, 0)).inflate(2 * DIAL_RADIUS, 2 * DIAL_RADIUS)
    ui.controls["wind"] = Control(area, partial(_turn_dial, game, centre), "Drag the way the wind should blow.", True)
    pygame.draw.circle(screen, RAISED, centre, DIAL_RADIUS)
    for share in (0.5, 1):
        pygame.draw.circle(screen, EDGE, centre, DIAL_RADIUS * share, 1)
    ui.text("N", 10, FAINT, midtop=(centre[0], area.top + 3))
    way = pygame.Vector2(0, -1).rotate(wind.towards)
    if wind.mph:
        tip = centre + way * max(math.sqrt(min(wind.mph / MOST_MPH, 1)) * DIAL_RADIUS, 10)
        pygame.draw.line(screen, EMBER, centre, tip - way * 5, 3)
        pygame.draw.polygon(screen, EMBER, [tip + way * 2, tip - way.rotate(32) * 11, tip - way.rotate(-32) * 11])
    pygame.draw.circle(screen, INK, centre, 3)


def _set_rain(game: Game, kind: str) -> None:
    game.command(lambda sim: sim.set_rain("none" if sim.weather.rain == kind else kind))


def _set_hour(game: Game, hour: float) -> None:
    game.command(lambda sim: sim.set_time(hour))


def _warm(game: Game, degrees: int) -> None:
    game.command(lambda sim: sim.set_temperature(sim.weather.fahrenheit + degrees))


def _toggle_storm(game: Game) -> None:
    game.command(lambda sim: sim.set_storm(0 if sim.storm else STORM_INTENSITY))


def soaking(sim: ef.Simulation) -> tuple[float, str]:
    """How wet rain has made open fuel, from 0 for dry to 2 for wet, and the same in words."""
    state = sim.find(WEATHER, ef.Soaking)
    if not state:
        return 0, "No rain"
    level = MOISTURES.index(state.moisture)
    if state.due is None:
        return level, "Soaked through"
    left = state.due - sim.tick
    rules = sim.rules.weather
    if (rain := sim.weather.rain) == "none":
        return level - 1 + left / rules.drying_ticks, f"Drying: {MOISTURES[level - 1]} in {left:,} ticks"
    return level + 1 - left / rules.rains[rain].soaking_ticks, f"{MOISTURES[level + 1].title()} in {left:,} ticks"


def _soaking(ui: Ui, game: Game, area: pygame.Rect) -> None:
    level, words = soaking(game.sim)
    ui.text(words, 11, _WATER if game.sim.has(WEATHER, ef.Soaking) else FAINT, topleft=area.topleft)
    for step, name in enumerate(MOISTURES[1:]):
        bar = pygame.Rect(area.x + step * (area.width + 3) // 2, area.y + 14, (area.width - 3) // 2, 12)
        pygame.draw.rect(ui.screen, RAISED, bar, border_radius=3)
        filled = round(min(max(level - step, 0), 1) * bar.width)
        pygame.draw.rect(ui.screen, (44, 96, 160), (*bar.topleft, filled, bar.height), border_radius=3)
        ui.text(name, 10, INK if level >= step + 1 else FAINT, midright=(bar.right - 4, bar.centery + 1))


def draw_weather(ui: Ui, game: Game, area: pygame.Rect) -> int:
    """Returns the y below it."""
    sim = game.sim
    weather = sim.weather
    wind = weather.wind
    left, top = area.topleft
    _dial(ui, game, (left + DIAL_RADIUS, top + DIAL_RADIUS))
    compass = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
    ui.text(f"{wind.mph:.0f} mph" if wind.mph else "Calm", 19, topleft=(left + 96, top + 8))
    if wind.mph:
        ui.text(f"to the {compass[round(wind.towards / 45) % 8]}", 11, FAINT, topleft=(left + 96, top + 30))
    clock = f"{int(weather.hour):02}:{int(weather.hour % 1 * 60):02}"
    ui.text(f"{clock}    {weather.fahrenheit} °F", 14, topleft=(left + 96, top + 54))
    pitch = (area.width + 3) // 3

    def slot(column: int, row: int) -> pygame.Rect:
        return pygame.Rect(left + pitch * column, top + 86 + 26 * row, pitch - 3, 23)

    for column, ((label, hour), daylight) in enumerate(zip(_HOURS.items(), ("day", "twilight", "night"), strict=True)):
        chosen = weather.daylight == daylight
        ui.button(label.lower(), slot(column, 0), partial(_set_hour, game, hour), label, "", chosen)
    ui.button("colder", slot(0, 1), partial(_warm, game, -10), "Colder")
    ui.button("warmer", slot(1, 1), partial(_warm, game, 10), "Warmer")
    tip = "Lightning seeks lone trees, high ground and metal."
    ui.button("storm", slot(2, 1), partial(_toggle_storm, game), "Storm", tip, sim.storm is not None)
    for column, kind in enumerate(list(sim.rules.weather.rains)[:3]):
        label = {"light": "Drizzle", "heavy": "Rain", "downpour": "Deluge"}.get(kind, kind)
        tip = "Rain soaks open fuel and shortens what burns. Click again to stop it."
        ui.button(f"rain {kind}", slot(column, 2), partial(_set_rain, game, kind), label, tip, weather.rain == kind)
    _soaking(ui, game, pygame.Rect(left, slot(0, 3).top + 3, area.width - 2, 26))
    return slot(0, 3).top + 32
