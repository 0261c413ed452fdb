"""Creatures and things on the map, gliding from cell to cell."""

import math
from dataclasses import dataclass

import pygame

import emberfield as ef

from ..art.figures import figure
from ..art.flames import FRAMES, flame
from ..art.paint import mix
from ..ui.widgets import lettering
from .air import Air
from .camera import DETAILED, DOT, Camera
from .fire import FRAMES_A_SECOND
from .lens import Lens, Survey

_THINGS: dict[type[ef.Component], str] = {
    ef.Campfire: "hearth",
    ef.Crew: "crew",
    ef.Explosive: "keg",
    ef.Door: "door",
    ef.Flammable: "crate",
    ef.Metal: "metal",
    ef.TinyFlame: "cinders",
}
_TELLING: tuple[type[ef.Component], ...] = (
    *_THINGS, ef.Health, ef.Flight, ef.Armour, ef.Fire, ef.Primed, ef.Activity, ef.Posture, ef.Dead, ef.Unconscious,
    ef.Panic, ef.Cornered, ef.Name,
)  # fmt: skip
"""The components that change how an entity looks."""
_WALKERS = ("person", "panic", "knight", "deer", "crew")
_HURT_SECONDS = 1.1


@dataclass
class Actor:
    x: float
    y: float
    goal: tuple[float, float] = (0, 0)
    speed: float = 0
    flipped: bool = False
    picture: str = "marker"
    flame: int | None = None
    badge: str | None = None
    health: float = 1
    darkness: float = 0
    people: int = 1
    wading: bool = False


def _dress(actor: Actor, has: dict[type[ef.Component], ef.Component]) -> None:
    """Choose how an entity looks from its components."""
    health, flight, armour = has.get(ef.Health), has.get(ef.Flight), has.get(ef.Armour)
    actor.picture = next((name for kind, name in _THINGS.items() if kind in has), "cinders")
    actor.flame = 2 if ef.Fire in has or ef.Primed in has else 0 if ef.TinyFlame in has else None
    actor.badge, actor.health = None, 1
    if actor.picture == "crate" and "keg" in getattr(has.get(ef.Name), "text", ""):
        actor.picture = "staves"  # it has gone off, and only its wood is left
    if isinstance(door := has.get(ef.Door), ef.Door) and door.open:
        actor.picture = "door_open"
    if isinstance(crew := has.get(ef.Crew), ef.Crew):
        actor.people = crew.people
    if isinstance(fire := has.get(ef.Campfire), ef.Campfire) and actor.flame is not None:
        actor.flame = {"small": 1, "large": 3}.get(fire.size, 2) if fire.state == "burning" else 0
    if not isinstance(health, ef.Health):
        return
    animal = isinstance(flight, ef.Flight) and flight.mind == "animal"
    asleep = getattr(has.get(ef.Activity), "level", "") == "asleep"
    if ef.Dead in has:
        actor.picture = "bones"
        return
    if asleep or ef.Unconscious in has or getattr(has.get(ef.Posture), "stance", "") == "prone":
        actor.picture = "deer_lying" if animal else "lying"
    else:
        in_metal = isinstance(armour, ef.Armour) and armour.metal
        actor.picture = "deer" if animal else "panic" if ef.Panic in has else "knight" if in_metal else "person"
    actor.badge = "alarm" if ef.Panic in has or ef.Cornered in has else "sleep" if asleep else None
    actor.health = health.hp / health.max_hp


class Cast:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self.actors: dict[int, Actor] = {}
        self._places: list[tuple[int, ef.Position]] = []
        self._has: dict[int, dict[type[ef.Component], ef.Component]] = {}
        self._hurts: dict[int, tuple[float, int]] = {}
        """For how long each has shown its damage, and how much."""

    def count(self, sim: ef.Simulation) -> None:
        """Read the entities, after the simulation has changed."""
        places = sim.each(ef.Position)
        self._has = {entity: {} for entity in places}
        for kind in _TELLING:
            for entity, component in sim.each(kind).items():
                if entity in places:
                    self._has[entity][kind] = component
        self._places = sorted(places.items(), key=lambda each: (each[1].y, ef.Health in self._has[each[0]]))

    def gather(self, lens: Lens, survey: Survey, air: Air, glide_seconds: float) -> None:
        """Choose those in view, back to front."""
        left, top, width, height = lens.window
        before, self.actors = self.actors, {}
        for entity, at in self._places:
            if not (0 <= at.x - left < width and 0 <= at.y - top < height):
                continue
            goal = self._camera.place(at.x, at.y)
            actor = self.actors[entity] = before.get(entity) or Actor(*goal, flipped=entity % 2 == 0)
            if goal != actor.goal:
                actor.flipped = goal[0] < actor.x if goal[0] != actor.x else actor.flipped
                actor.goal, actor.speed = goal, math.dist(goal, (actor.x, actor.y)) / glide_seconds
            cell = (at.y - top) // lens.stride, (at.x - left) // lens.stride
            actor.darkness = round(air.darkness * (1 - air.firelight.item(cell) / 255) * 4) / 5
            actor.wading = survey.water.item(cell)
            _dress(actor, self._has[entity])

    def notice(self, events: list[ef.Event]) -> None:
        for event in events:
            if isinstance(event, ef.Damaged) and event.amount and event.entity in self.actors:
                age, amount = self._hurts.get(event.entity, (0, 0))
                self._hurts[event.entity] = (0, event.amount + amount * (age < 0.3))

    def update(self, seconds: float) -> None:
        self._hurts = {key: (age + seconds, hurt) for key, (age, hurt) in self._hurts.items() if age < _HURT_SECONDS}
        for actor in self.actors.values():
            if actor.speed:
                share = actor.speed * seconds / max(math.dist(actor.goal, (actor.x, actor.y)), 1e-9)
                if share >= 1:
                    (actor.x, actor.y), actor.speed = actor.goal, 0
                else:
                    actor.x += (actor.goal[0] - actor.x) * share
                    actor.y += (actor.goal[1] - actor.y) * share

    def draw(self, screen: pygame.Surface, seconds: float, lean: int) -> None:
        camera, frame = self._camera, int(seconds * FRAMES_A_SECOND)
        scale, foot = max(round(camera.zoom / 4), 1), int(camera.pitch * DOT * 0.4)
        for entity, actor in self.actors.items():
            x, y = camera.pixel(actor.x, actor.y)
            if camera.zoom < DETAILED - 1:
                screen.blit(figure("marker", 1, 1 if actor.flame is not None else 4), (x - 2, y - 2))
                continue
            y += foot
            striding = actor.speed and actor.picture in _WALKERS and (frame // 2 + entity) % 2
            sprite = figure(
                actor.picture + "_step" * bool(striding), scale, entity * 7 // 2 % 6, actor.flipped, actor.darkness
            )
            width, height = sprite.get_size()
            if actor.wading and not actor.speed and actor.picture in _WALKERS:
                height -= 4 * scale
                ripple = pygame.Rect(x, y, 0, 0).inflate(width + scale * (1 + frame // 5 % 2 * 2), 4 * scale)
                pygame.draw.ellipse(screen, mix((190, 225, 240), (40, 50, 90), actor.darkness), ripple, scale)
            for aside in (-5, 5)[: actor.people - 1]:
                screen.blit(sprite, (x - width // 2 + aside * scale, y - height - 2 * scale))
            if actor.flame is not None and actor.picture in _WALKERS:
                self._flame(screen, (x, y - 3 * scale), 3, frame + entity, lean, scale)
            screen.blit(sprite, (x - width // 2, y - height), (0, 0, width, height))
            if actor.flame is not None:
                size = 0 if actor.picture in _WALKERS else actor.flame
                self._flame(screen, (x, y - 2 * scale), size, frame + entity, lean, scale)
            self._label(screen, entity, actor, (x, y - height), scale)

    @staticmethod
    def _flame(screen: pygame.Surface, foot: tuple[int, int], size: int, frame: int, lean: int, scale: int) -> None:
        sprite = pygame.transform.scale_by(flame(size, "young", frame % FRAMES, lean, 9), scale)
        screen.blit(sprite, sprite.get_rect(midbottom=foot))

    def _label(self, screen: pygame.Surface, entity: int, actor: Actor, head: tuple[int, int], scale: int) -> None:
        x, y = head
        if actor.health < 1:
            bar = pygame.Rect(x - 5 * scale, y - 2 * scale - 2, 10 * scale, scale + 3)
            colour = (110, 210, 90) if actor.health > 0.6 else (250, 200, 60) if actor.health > 0.3 else (240, 70, 55)
            pygame.draw.rect(screen, (20, 16, 22), bar)
            pygame.draw.rect(screen, colour, (bar.x + 1, bar.y + 1, max((bar.w - 2) * actor.health, 1), bar.h - 2))
            y = bar.y
        if actor.badge:
            badge = figure(actor.badge, max(scale * 3 // 4, 1 + (actor.badge == "alarm")))
            screen.blit(badge, badge.get_rect(midbottom=(x, y - 1)))
        elif actor.people > 1:
            count = lettering(str(actor.people), 12, (255, 255, 255), outlined=True)
            screen.blit(count, count.get_rect(midbottom=(x, y - scale)))
        if entity in self._hurts:
            age, amount = self._hurts[entity]
            number = lettering(f"-{amount}", 14, (255, 225, 215), outlined=True)
            screen.blit(number, number.get_rect(midbottom=(x + 7 * scale, int(y - age * 24))))
