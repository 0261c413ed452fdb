"""Commands for creatures that a game owns: many updates at once, and travel between simulations."""

from itertools import groupby
from typing import Annotated

from msgspec import Meta

from ...components.base import Component
from ...components.blasts import Explosive, Primed
from ...components.condition import Burns, GearAlight, Panic, SmokeBlind, Unconscious
from ...components.creature import Gear, Health
from ...components.fire import Consumed, Fire, Flammable, to_blame
from ...components.place import Position
from ...rules.errors import EmberfieldError
from ...rules.reading import Table
from ...rules.units import Count, EntityId, Ticks
from ...systems.behaviour.movement import Movement
from ...systems.blasts.blasts import Blasts
from ...systems.cells.facts import PUT_OUT
from ...systems.fire.objects import ObjectBurning
from ...systems.harm.footing import Footing
from ...systems.harm.gear_saves import GearSaves, burns_by_its_gear
from ...systems.harm.vitals import CAME_ROUND, Vitals
from .decorators import Commands, command, query

MOST_HP = 1_000_000_000
Whereabouts = tuple[EntityId, int, int, Count, Annotated[int, Meta(ge=1, le=MOST_HP)], list[tuple[int, int]] | None]
"""A creature, its x and y, its hp and max_hp, and the cells that it has crossed; None for a straight line."""


class Afflictions(Table, frozen=True):
    """What fire has done to a creature, with times counted from now, so that it can go to another simulation."""

    burning: tuple[tuple[Count, Ticks], ...] = ()
    """The place in `Gear` of each item that is alight, and the ticks that it has left."""
    magical: bool = False
    hurts_in: Ticks | None = None
    panicked_for: Ticks | None = None
    burns: Count = 0
    knocked_out: bool = False
    wakes_in: Ticks | None = None
    """None for one knocked out by burns."""
    blind_for: Ticks = 0
    alight_for: Ticks | None = None
    """If the creature itself is alight."""
    fuse_in: Ticks | None = None
    """If it carries an `Explosive` whose fuse is lit."""
    burns_for: Ticks | None = None
    """If it is a `Flammable` object that is alight."""


class ActorCommands(Commands):
    @command
    def update_creatures(self, rows: list[Whereabouts]) -> None:
        """Say where many creatures are and what health they have. Moves are traced, and never refused for walls.

        A straight line that is blocked is not traced: only the cell where it ends counts.
        """
        world = self._world
        grid = world.grid
        field = world.ground.field
        cells = world.positions.cells
        healths = world.holders(Health)
        width, height = grid.width, grid.height
        for entity, x, y, hp, max_hp, path in rows:
            if path or not (entity in healths and 0 <= x < width and 0 <= y < height and hp <= max_hp):
                world.need(entity, Health)
                for point in (*(path or ()), (x, y)):
                    grid.cell(*point)
                if hp > max_hp:
                    raise EmberfieldError(f"entity {entity}: hp ({hp}) is above max_hp ({max_hp})")
        movement = world.system(Movement)
        put = world.put
        neighbours = {0, *grid.steps}
        starts = world.positions.row_starts
        for entity, x, y, hp, max_hp, path in rows:
            if (health := healths[entity]).hp != hp or health.max_hp != max_hp:
                before: dict[type[Component], Component] = world.components(entity)
                put(entity, Health(hp, max_hp))
                world.system(Vitals).changed(entity, before)
                if not health.hp:
                    world.system(GearSaves).changed(entity, before)
            start, end = cells[entity], starts[y] + x
            if path is None and end - start not in neighbours:
                path = grid.line(grid.point(start), (x, y))[:-1]
                path = [] if any(field.solid[grid.index(*point)] for point in path) else path
            elif path:  # a game's path may have either end in it, or neither
                path = [point for point, _ in groupby([grid.point(start), *path, (x, y)])][1:-1]
            if path or not (end == start or movement.stride(entity, (end,), x, y)):
                movement.trace(entity, [*(path or ()), (x, y)])
                if cells[entity] != end:  # it died on the way, but the game has the last word on where it is
                    put(entity, Position(x, y))
                    movement.footing.settle(entity)

    @command
    def set_conscious(self, entity: EntityId, conscious: bool) -> None:
        """Bring a living creature round, or knock it out until this brings it round. It causes no event."""
        world = self._world
        world.system(Vitals).need_living(entity)
        if not conscious:
            world.put(entity, Unconscious("game"))
        elif world.get(entity, Unconscious):
            world.take(entity, Unconscious)
            world.signals.send(CAME_ROUND, entity)

    @query
    def afflictions(self, entity: EntityId) -> Afflictions:
        """What a creature or a thing would take with it to another simulation."""
        world = self._world
        tick = self._world.tick
        world.need(entity, Position)
        alight = world.get(entity, GearAlight)
        fire = world.get(entity, Fire)
        panic = world.get(entity, Panic)
        burns = world.get(entity, Burns)
        out = world.get(entity, Unconscious)
        blind = world.get(entity, SmokeBlind)
        smoke = world.rules.smoke
        out = None if out and out.cause == "game" else out
        return Afflictions(
            burning=tuple((place, until - tick) for place, until in alight.items) if alight else (),
            magical=bool(fire and fire.magical),
            hurts_in=None if not alight or alight.hurts is None else alight.hurts - tick,
            panicked_for=tick - panic.since if panic else None,
            burns=burns.total if burns else 0,
            knocked_out=out is not None,
            wakes_in=None if not out or out.cause == "burns" else (out.due or tick + smoke.wake_ticks) - tick,
            blind_for=(blind.due or tick + smoke.spotting_ticks) - tick if blind else 0,
            alight_for=alight.body - tick if alight and alight.body else None,
            fuse_in=fuse.due - tick if (fuse := world.get(entity, Primed)) else None,
            burns_for=world.system(ObjectBurning).fuel_left(entity) if world.get(entity, Consumed) else None,
        )

    @command
    def afflict(self, entity: EntityId, afflictions: Afflictions, by: EntityId | None = None) -> None:
        """Give a living creature or a thing what it had in another simulation. `by` is blamed for flames and fuse."""
        world = self._world
        tick = self._world.tick
        has = afflictions
        world.need(entity, Position)
        of_a_thing = Afflictions(has.burning, has.magical, has.hurts_in, fuse_in=has.fuse_in, burns_for=has.burns_for)
        if world.get(entity, Health) or has != of_a_thing or (has.burning and not burns_by_its_gear(world, entity)):
            world.system(Vitals).need_living(entity)
        world.check_culprit(by)
        gear = world.get(entity, Gear)
        if any(place >= len(gear.items if gear else ()) for place, _ in has.burning):
            raise EmberfieldError(f"afflict: entity {entity} does not have the items that were alight")
        if has.fuse_in is not None and world.get(entity, Explosive):
            world.system(Blasts).prime(entity, to_blame(by, has.magical), max(has.fuse_in - 1, 0))
        if has.burns_for and world.get(entity, Flammable):
            world.system(ObjectBurning).burn_on(entity, has.burns_for, to_blame(by, has.magical))
        if has.burning or has.alight_for:
            burning = {place: tick + left for place, left in has.burning}
            world.put(entity, Fire(tick, by, has.magical))
            world.put(
                entity,
                GearAlight(
                    tuple(sorted(burning.items())),
                    None if has.hurts_in is None else tick + has.hurts_in,
                    tick + has.alight_for if has.alight_for else None,
                ),
            )
            if has.panicked_for is not None:
                world.put(
                    entity, Panic(tick - has.panicked_for, world.die(len(world.grid.steps), entity, "heading") - 1)
                )
        if has.burns:
            world.put(entity, Burns(has.burns, tick))
        if has.knocked_out:
            world.put(
                entity, Unconscious("burns") if has.wakes_in is None else Unconscious("smoke", tick + has.wakes_in)
            )
        if has.blind_for:
            world.put(entity, SmokeBlind(tick + has.blind_for))
        world.system(Footing).settle(entity)
        if entity in world.system(Vitals).fallen:
            world.signals.send(PUT_OUT, entity, "fell")
            world.ground.finish()
