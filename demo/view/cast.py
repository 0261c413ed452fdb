"""Creatures and things on the map, gliding from cell to cell."""

import functools
import math
import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pygame

import emberfield as ef

from ..art.figures import figure
from ..art.flames import FRAMES, flame
from ..art.lettering import lettering
from ..art.paint import blank, mix
from .air import Air
from .camera import DETAILED, DOT, Camera
from .fire import FRAMES_A_SECOND
from .gangs import Gang
from .lens import Lens, Survey
from .roofs import Roofs

_THINGS: dict[type[ef.Component], str] = {
    ef.Campfire: "hearth",
    ef.Crew: "crew",
    ef.Explosive: "keg",
    ef.Door: "door",
    ef.Flammable: "crate",
    ef.Metal: "metal",
    ef.TinyFlame: "cinders",
    ef.Lamp: "brazier",
    ef.Vent: "vent",
}
_TELLING: tuple[type[ef.Component], ...] = (
    *_THINGS, ef.Health, ef.Flight, ef.Armour, ef.Fire, ef.Primed, ef.Activity, ef.Posture, ef.Dead, ef.Unconscious,
    ef.Panic, ef.Cornered, ef.Name, ef.Fallen, ef.Flying,
)  # fmt: skip
"""The components that change how an entity looks."""
_BEINGS = ("goblin", "rat", "bat", "skeleton", "troll", "imp", "wizard")
_WALKERS = ("person", "panic", "knight", "deer", "crew", *_BEINGS)
_BY_NAME = {
    **{name: name for name in ("table", "bed", "bookcase", "cask", *_BEINGS)},
    "barrel": "cask",
    "orc": "goblin",
    "kobold": "goblin",
    "keg": "staves",
    "kegs": "staves",
}
"""For a word in the name of what would otherwise be a crate or a person. A keg that has gone off is only staves."""
_HURT_SECONDS = 1.1
_FAN_CELLS = 0.35
"""How far from its middle those who share a cell may stand."""
_FALL_SECONDS = 0.9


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
    gang: Gang | None = None
    wading: bool = False
    lamp: bool = False
    fallen: float | None = None
    """For how many seconds."""
    note: str = ""
    area: pygame.Rect = field(default_factory=lambda: pygame.Rect(0, 0, 0, 0))
    """Where it was last drawn."""


@functools.lru_cache(maxsize=1024)
def _named(name: str) -> str | None:
    return next((_BY_NAME[word] for word in re.findall(r"\w+", name.lower()) if word in _BY_NAME), None)


@functools.cache
def _shadow(scale: int) -> pygame.Surface:
    shadow = blank((12 * scale, 5 * scale), alpha=True)
    pygame.draw.ellipse(shadow, (8, 6, 10, 120), shadow.get_rect())
    return shadow


def _dress(actor: Actor, has: dict[type[ef.Component], ef.Component], side_on: bool) -> None:
    """Choose how an entity looks from its components. A door is `side_on` in a wall that runs up the screen."""
    health = has.get(ef.Health)
    flight = has.get(ef.Flight)
    armour = has.get(ef.Armour)
    named = _named(getattr(has.get(ef.Name), "text", ""))
    actor.picture = next((name for kind, name in _THINGS.items() if kind in has), "cinders")
    actor.flame = 2 if ef.Fire in has or ef.Primed in has else 0 if ef.TinyFlame in has else None
    actor.badge = None
    actor.health = 1
    actor.lamp = getattr(has.get(ef.Lamp), "lit", False)
    actor.fallen = (actor.fallen or 0) if ef.Fallen in has else None
    if actor.picture == "brazier" and actor.lamp and not health:
        actor.flame = 1
    if actor.picture == "crate" and named and named not in _WALKERS:
        actor.picture = named
    if isinstance(door := has.get(ef.Door), ef.Door):
        actor.picture = "side_" * side_on + "door" + "_open" * door.open
        if actor.picture == "door" and ef.Flammable not in has and "iron" in getattr(has.get(ef.Name), "text", ""):
            actor.picture = "iron door"
        actor.flipped = False
    if isinstance(crew := has.get(ef.Crew), ef.Crew):
        actor.people = crew.people
        actor.gang = actor.gang or Gang(crew.people, actor.goal)
    if isinstance(fire := has.get(ef.Campfire), ef.Campfire) and actor.flame is not None:
        actor.flame = {"small": 1, "large": 3}.get(fire.size, 2) if fire.state == "burning" else 0
    if not isinstance(health, ef.Health):
        return
    animal = isinstance(flight, ef.Flight) and flight.mind == "animal"
    asleep = getattr(has.get(ef.Activity), "level", "") == "asleep"
    if ef.Dead in has:
        actor.picture = "bones"
        actor.darkness = min(actor.darkness, 0.2)
        return
    if asleep or ef.Unconscious in has or getattr(has.get(ef.Posture), "stance", "") == "prone":
        actor.picture = "deer_lying" if animal else "lying"
    else:
        in_metal = isinstance(armour, ef.Armour) and armour.metal
        actor.picture = "deer" if animal else "panic" if ef.Panic in has else "knight" if in_metal else "person"
    if named and named in _WALKERS:
        actor.picture = named
    actor.badge = "alarm" if ef.Panic in has or ef.Cornered in has else "sleep" if asleep else None
    if ef.Unconscious in has:
        actor.badge = None
    actor.health = health.hp / health.max_hp


def _is_side_on(survey: Survey, row: int, column: int) -> bool:
    across = survey.solid[row, max(column - 1, 0) : column + 2]
    return bool(survey.solid[max(row - 1, 0) : row + 2, column].sum() > across.sum())


class Cast:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self.actors: dict[int, Actor] = {}
        self.followed: int | None = None
        """Whose story is being told."""
        self._places: list[tuple[int, ef.Position]] = []
        self._has: dict[int, dict[type[ef.Component], ef.Component]] = {}
        self._aside: dict[int, float] = {}
        self._tick = 0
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
        by_cell = defaultdict(list)
        for entity, at in self._places:
            if ef.Health in self._has[entity]:
                by_cell[at].append(entity)
        self._aside = {
            entity: _FAN_CELLS * (2 * index / (len(crowd) - 1) - 1)
            for crowd in by_cell.values()
            for index, entity in enumerate(crowd if len(crowd) > 1 else ())
        }
        if sim.tick < self._tick:  # what they were doing has not happened yet
            self.actors = {}
            self._hurts = {}
        self._tick = sim.tick

    def gather(self, lens: Lens, survey: Survey, air: Air, roofs: Roofs, glide_seconds: float) -> None:
        """Choose those in view, back to front."""
        left, top, width, height = lens.window
        before = self.actors
        self.actors = {}
        for entity, at in self._places:
            if not (0 <= at.x - left < width and 0 <= at.y - top < height) or roofs.hides(at.x, at.y):
                continue
            across, down = self._camera.place(at.x, at.y)
            goal = across + self._aside.get(entity, 0), down
            actor = self.actors[entity] = before.get(entity) or Actor(*goal, flipped=entity % 2 == 0)
            if goal != actor.goal:
                actor.flipped = goal[0] < actor.x if goal[0] != actor.x else actor.flipped
                actor.goal = goal
                actor.speed = math.dist(goal, (actor.x, actor.y)) / glide_seconds
            cell = (at.y - top) // lens.stride, (at.x - left) // lens.stride
            actor.darkness = round(air.darkness * (1 - air.firelight.item(cell) / 255) * 4) / 5
            actor.wading = survey.water.item(cell) and ef.Flying not in self._has[entity]
            has = self._has[entity]
            _dress(actor, has, ef.Door in has and _is_side_on(survey, *cell))

    def creatures(self) -> list[ef.Position]:
        return [at for entity, at in self._places if ef.Health in self._has[entity]]

    def at(self, pixel: tuple[int, int]) -> int | None:
        """The creature that is drawn in front there."""
        under = (entity for entity, actor in reversed(self.actors.items()) if actor.area.collidepoint(pixel))
        return next(
            (entity for entity in under if ef.Health in self._has[entity] or ef.Crew in self._has[entity]), None
        )

    def notice(self, events: list[ef.Event]) -> None:
        for event in events:
            if isinstance(event, ef.Damaged) and event.amount and event.entity in self.actors:
                age, amount = self._hurts.get(event.entity, (0, 0))
                self._hurts[event.entity] = (0, event.amount + amount * (age < 0.3))
            elif isinstance(event, ef.CellsPutOut | ef.CellsCleared):
                crew = self.actors.get(event.entity)
                if crew and crew.gang:
                    crew.gang.work_on(np.array([self._camera.place(*cell) for cell in event.cells]).reshape(-1, 2))

    def update(self, seconds: float) -> None:
        self._hurts = {key: (age + seconds, hurt) for key, (age, hurt) in self._hurts.items() if age < _HURT_SECONDS}
        for actor in self.actors.values():
            if actor.gang:
                actor.gang.update((actor.x, actor.y), seconds)
            if actor.fallen is not None:
                actor.fallen += seconds
            if actor.speed:
                share = actor.speed * seconds / max(math.dist(actor.goal, (actor.x, actor.y)), 1e-9)
                if share >= 1:
                    actor.x, actor.y = actor.goal
                    actor.speed = 0
                else:
                    actor.x += (actor.goal[0] - actor.x) * share
                    actor.y += (actor.goal[1] - actor.y) * share

    def draw(self, screen: pygame.Surface, seconds: float, lean: int, unexploded: set[int | None]) -> None:
        """The `unexploded` have gone off, but their turn to be seen to has not come."""
        camera = self._camera
        frame = int(seconds * FRAMES_A_SECOND)
        scale = max(round(camera.zoom / 4 - 0.1), 1)
        foot = int(camera.pitch * DOT * 0.4)
        for entity, actor in self.actors.items():
            x, y = camera.pixel(actor.x, actor.y)
            if camera.zoom < DETAILED - 1:
                actor.area = screen.blit(figure("marker", 1, 1 if actor.flame is not None else 4), (x - 2, y - 2))
                continue
            y += foot + scale * ("door" in actor.picture) * 2
            picture = "keg" if entity in unexploded else actor.picture
            walks = picture in _WALKERS
            if walks and (actor.speed or picture == "bat") and (frame // 2 + entity) % 2:
                picture += "_step"
            sprite = figure(picture, scale, entity * 7 // 2 % 6, actor.flipped, actor.darkness)
            if picture == "vent" and actor.wading:  # under water, only its gas shows
                continue
            if actor.fallen is not None:  # it dwindles, and stays just large enough to be clicked
                sprite = pygame.transform.scale_by(sprite, max(1 - actor.fallen / _FALL_SECONDS, 0.5))
                sprite.set_alpha(170 if actor.fallen > _FALL_SECONDS else 255)
                actor.area = screen.blit(sprite, sprite.get_rect(center=(x, y - foot)))
                continue
            width, height = sprite.get_size()
            if entity == self.followed:
                ring = pygame.Rect(x, y - scale, 0, 0).inflate(16 * scale, 8 * scale)
                pygame.draw.ellipse(screen, (255, 255, 255), ring, 2)
            if actor.wading and not actor.speed and walks:
                height -= min(4 * scale, height // 3)
                ripple = pygame.Rect(x, y, 0, 0).inflate(width + scale * (1 + frame // 5 % 2 * 2), 4 * scale)
                pygame.draw.ellipse(screen, mix((190, 225, 240), (40, 50, 90), actor.darkness), ripple, scale)
            elif walks:
                screen.blit(_shadow(scale), (x - 6 * scale, y - 3 * scale))
            if actor.gang and picture.startswith("crew"):
                self._draw_gang(screen, actor.gang, actor.darkness, scale, frame)
            behind = actor.flame is not None and ef.Health in self._has[entity]  # so that one sees who is burning
            if behind:
                self._flame(screen, (x, y - height // 3), 3 if walks else 2, frame + entity, lean, scale)
            left = x - (3 * scale if picture == "side_door_open" else width // 2)
            actor.area = screen.blit(sprite, (left, y - height), (0, 0, width, height))
            if actor.flame is not None and not behind:
                rise = (6 if picture == "brazier" else 2) * scale
                self._flame(screen, (x, y - rise), actor.flame, frame + entity, lean, scale)
            if actor.lamp and walks:
                hand = (x + (-5 if actor.flipped else 5) * scale, y - 7 * scale)
                screen.fill((122, 84, 48), (hand[0] - scale // 2, hand[1], scale, 3 * scale))
                self._flame(screen, hand, 0, frame + entity, lean, scale)
            self._label(screen, entity, actor, (x, y - height), scale)
        self._draw_notes(screen)

    def _draw_gang(self, screen: pygame.Surface, gang: Gang, darkness: float, scale: int, frame: int) -> None:
        for index, (across, down) in sorted(enumerate(gang.places.tolist()), key=lambda each: each[1][1]):
            striding = gang.moving[index] and (frame // 2 + index) % 2
            sprite = figure("crew_step" if striding else "crew", scale, 0, False, darkness)
            screen.blit(sprite, sprite.get_rect(midbottom=self._camera.pixel(across, down + 0.4)))

    def _draw_notes(self, screen: pygame.Surface) -> None:
        """One that would cover another is left out."""
        taken: list[pygame.Rect] = []
        for actor in self.actors.values():
            if actor.note:
                note = lettering(actor.note, 12, (255, 240, 130), outlined=True)
                if (area := note.get_rect(midtop=actor.area.midbottom)).inflate(12, 0).collidelist(taken) < 0:
                    taken.append(screen.blit(note, area))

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
