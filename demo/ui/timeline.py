"""The bar along the bottom: play, speed, and the timeline with its deaths, blasts and other futures."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

import pygame

import emberfield as ef

from ..art.figures import figure
from ..art.lettering import INK
from ..game import Game
from ..journal import Landmark, called, entry_for
from .widgets import DIM, EMBER, FAINT, RAISED, Control, Point, Ui

MARK_WIDTH = 12
_PLAYED = (122, 84, 56)
_MARKS = {
    ef.Died: "mark_death",
    ef.Fell: "mark_death",
    ef.Exploded: "mark_blast",
    ef.GasIgnited: "mark_blast",
    ef.LightningStruck: "mark_bolt",
}


def _words(sim: ef.Simulation, mark: Landmark) -> str:
    if isinstance(mark, ef.Died | ef.Fell):
        name = sim.find(mark.entity, ef.Name) if sim.has(mark.entity) else None
        who = called(sim, mark.entity) or (name.text if name else "someone")
        return f"{who} dies" if isinstance(mark, ef.Died) else f"{who} falls"
    return {ef.Exploded: "a blast", ef.GasIgnited: "gas burns", ef.LightningStruck: "lightning"}[type(mark)]


def _landmarks(ui: Ui, game: Game, track: pygame.Rect, span: int) -> None:
    """Those too close to tell apart share a mark, which is a death's if any is one."""
    marks = game.playthrough.journal.landmarks
    first = game.playthrough.first_tick
    start = 0
    while start < len(marks):
        tick = marks[start].tick
        stop = bisect_left(marks, tick + max(MARK_WIDTH * span / track.width, 1), key=lambda mark: mark.tick)
        near = marks[start : min(stop, start + 50)]
        kinds = [kind for kind in _MARKS if any(isinstance(mark, kind) for mark in near)]
        slot = pygame.Rect(track.x + (tick - first) * track.width // span - 6, track.y - 22, MARK_WIDTH, 15)
        tip = ""
        if slot.collidepoint(ui.mouse):
            words = dict.fromkeys(_words(game.sim, mark) for mark in near)
            tip = f"Tick {tick:,}: {', '.join(list(words)[:4])}" + f" ({stop - start} in all)" * (stop - start > 1)
        foremost = next(mark for mark in near if isinstance(mark, kinds[0]))
        ui.link(f"mark {tick}", slot, partial(game.go_to_entry, entry_for(foremost, "")), tip)
        for index, kind in reversed(list(enumerate(kinds[:2]))):
            picture = figure(_MARKS[kind], 2)
            ui.screen.blit(picture, picture.get_rect(midbottom=(slot.centerx + 5 * index, slot.bottom + 2 - 3 * index)))
        start = stop


def _track(ui: Ui, game: Game, track: pygame.Rect) -> None:
    playthrough = game.playthrough
    first = playthrough.first_tick
    planned = playthrough.planned_ticks if playthrough.planned_ticks > first else first + 100
    span = max(planned, *(future.last_tick for future in playthrough.futures)) - first

    def x_of(tick: int) -> int:
        return track.x + (tick - first) * track.width // span

    def scrub(pixel: Point) -> None:
        game.go_to(first + round((pixel[0] - track.x) * span / track.width))

    tip = "Drag back to any tick. Then play on, or use a tool to change what happens."
    ui.controls["timeline"] = Control(pygame.Rect(track.x - 10, track.y - 6, track.w + 20, 26), scrub, tip, True)
    others = [future for future in playthrough.futures if future is not playthrough.future][-3:]
    for index, future in enumerate(others):
        parted = x_of(max(future.parted_at, playthrough.future.parted_at))
        y = track.bottom + 5 + 4 * index
        points = [(parted, track.centery), (parted + 6, y), (max(x_of(future.last_tick), parted + 8), y)]
        pygame.draw.lines(ui.screen, DIM, False, points, 2)
    for until, colour in ((first + span, RAISED), (playthrough.last_tick, _PLAYED), (game.sim.tick, EMBER)):
        pygame.draw.rect(ui.screen, colour, (*track.topleft, x_of(until) - track.x, track.height), border_radius=3)
    _landmarks(ui, game, track, span)
    pygame.draw.circle(ui.screen, INK, (x_of(game.sim.tick), track.centery), 7)


def draw_timeline(ui: Ui, game: Game, bar: pygame.Rect, right: int) -> None:
    """The track ends at `right`."""
    playthrough = game.playthrough
    top = bar.y + 14
    buttons: list[tuple[str, str, Callable[[], object], str]] = [
        ("rewind", "rewind", partial(game.go_to, 0), "Back to the start (Home)"),
        ("pause", "play" if playthrough.paused else "pause", game.toggle_pause, "Play or pause (Space)"),
        ("step", "step", game.step, "One tick on (.) or back (,)"),
    ]
    for index, (name, picture, act, tip) in enumerate(buttons):
        ui.button(name, pygame.Rect(6 + 35 * index, top, 32, 28), act, "", tip, picture == "play", picture)
    ui.button("slower", pygame.Rect(118, top, 24, 28), partial(playthrough.change_speed, -1), "-", "Slower (-)")
    ui.text(f"{playthrough.speed:g}×", 13, center=(166, top + 15))
    ui.button("faster", pygame.Rect(186, top, 24, 28), partial(playthrough.change_speed, 1), "+", "Faster (+)")
    _track(ui, game, pygame.Rect(230, top + 13, right - 240, 6))
    ui.text(f"Tick {game.sim.tick:,}", 14, topleft=(right + 10, top))
    state = "replay" if playthrough.replaying else "waiting for a spark" if playthrough.waiting else "live"
    ui.text("paused" if playthrough.paused else state, 11, FAINT, topleft=(right + 10, top + 18))
    if len(futures := playthrough.futures) > 1:
        label = f"Future {futures.index(playthrough.future) + 1} of {len(futures)}"
        ui.button("future", pygame.Rect(bar.right - 108, top, 102, 28), game.next_future, label, "Show the next (N)")
