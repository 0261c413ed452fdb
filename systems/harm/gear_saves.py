"""Items save against fire and lightning. Those that fail catch or, if they cannot burn, lose quality."""

from collections.abc import Collection

from msgspec.structs import replace

from ...components.base import Component
from ...components.condition import GearAlight
from ...components.creature import Gear, Health
from ...components.fire import Extinguished, Fire, from_blame
from ...components.harm import GearDamaged, GearDestroyed, GearIgnited, GearSaved
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError
from ...rules.harm import Hazard
from ..cells.facts import PUT_OUT, SMALL_FLAMES
from ..core.signals import Signal
from ..core.system import System
from ..core.world import World
from .vitals import DIED, Vitals

STOPPED_BURNING: Signal[[int], None] = Signal()
"""Nothing on a creature burns any more."""


class GearSaves(System):
    """Keeps `Gear`, `GearAlight` and a creature's `Fire` in step."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.alight, self._worn, self.vitals = world.holders(GearAlight), world.holders(Gear), world.system(Vitals)
        world.signals.on(PUT_OUT, self.put_out)
        world.signals.on(SMALL_FLAMES, lambda: map(world.positions.cells.__getitem__, self.alight), self.alight)
        world.signals.on(DIED, lambda entity: self.keep_burning(entity, {}))

    def burning(self, entity: int) -> dict[int, int]:
        """The place in `Gear` of each item that is alight, with the tick in which it is destroyed."""
        alight = self.alight.get(entity)
        return dict(alight.items) if alight else {}

    def keep_burning(self, entity: int, items: dict[int, int]) -> None:
        """Say which items are alight from now on."""
        world, before = self.world, self.alight.get(entity)
        if items:
            world.put(entity, GearAlight(tuple(sorted(items.items())), before.hurts if before else None))
        elif before:
            world.take(entity, GearAlight, Fire)
            world.signals.send(STOPPED_BURNING, entity)

    def put_out(self, entity: int, how: str, rolls: tuple[Roll, ...] = ()) -> None:
        if entity in self.alight:
            self.world.emit(Extinguished(self.world.now, entity, how, rolls))
            self.keep_burning(entity, {})

    def lose(self, entity: int, places: Collection[int]) -> None:
        """Take items out of a creature's gear."""
        items, burning = self.world.need(entity, Gear).items, self.burning(entity)
        kept = [place for place in range(len(items)) if place not in places]
        self.world.put(entity, Gear(tuple(items[place] for place in kept)))
        self.keep_burning(entity, {new: burning[old] for new, old in enumerate(kept) if old in burning})

    def wear(self, entity: int, failures: dict[int, Roll], blame: int) -> None:
        """Take a point of quality from the items at these places, each for a failed roll. One at 0 is destroyed."""
        world, by = self.world, from_blame(blame)[0]
        items, ruined = list(world.need(entity, Gear).items), []
        for place, roll in failures.items():
            item = items[place]
            if not world.rules.harm.gear_loss:
                world.emit(GearSaved(world.now, entity, item.name, (roll,)))
            elif quality := item.quality - 1:
                items[place] = replace(item, quality=quality)
                world.emit(GearDamaged(world.now, entity, item.name, quality, by, (roll,)))
            else:
                ruined.append(place)
                world.emit(GearDestroyed(world.now, entity, item.name, by, (roll,)))
        world.put(entity, Gear(tuple(items)))
        if ruined:
            self.lose(entity, ruined)

    def expose(self, entity: int, hazard: Hazard, blame: int) -> None:
        """Make every item of a living creature save, unless it is alight already."""
        world, gear = self.world, self._worn.get(entity)
        if not (gear and gear.items and entity in self.vitals.living):
            return
        burning, failures, caught = self.burning(entity), {}, False
        rule, now, materials = f"{hazard}_save", world.now, world.rules.materials
        for place, item in enumerate(gear.items):
            if place in burning:
                continue
            face, material = world.die(20, entity, "gear_save"), materials[item.material]
            total, target = face + item.bonus, getattr(material, hazard)
            roll = Roll(rule, "1d20", (face,), total, target, total >= target)
            if total >= target:
                world.emit(GearSaved(now, entity, item.name, (roll,)))
            elif material.burns_rounds and entity not in self.vitals.immune:
                burning[place], caught = now + material.burns_rounds * world.rules.harm.gear.round_ticks, True
                world.emit(GearIgnited(now, entity, item.name, from_blame(blame)[0], (roll,)))
            else:
                failures[place] = roll
        if caught:
            if entity not in self.alight:
                world.put(entity, Fire(now, *from_blame(blame)))
            self.keep_burning(entity, burning)
        if failures:
            self.wear(entity, failures, blame)

    validates = (GearAlight,)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        alight, gear = components.get(GearAlight), components.get(Gear)
        if (
            isinstance(alight, GearAlight) and entity not in self.alight
        ):  # from a file; a game's edit is put right after
            items = len(gear.items) if isinstance(gear, Gear) else 0
            if Fire not in components or Health not in components or any(place >= items for place, _ in alight.items):
                raise EmberfieldError(f"entity {entity} burns with gear that it does not have")

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        """When a game replaces a creature's gear, the items that keep their name and material burn on."""
        if entity not in self.alight:
            return
        old, new = before[Gear], self.world.get(entity, Gear)
        if entity in self.vitals.immune:
            self.put_out(entity, "immune")
        elif isinstance(old, Gear) and new is not old:
            free: dict[tuple[str, str], list[int]] = {}
            for place, item in reversed(list(enumerate(new.items if new else ()))):
                free.setdefault((item.name, item.material), []).append(place)
            burning = {}
            for place, until in self.burning(entity).items():
                if places := free.get((old.items[place].name, old.items[place].material)):
                    burning[places.pop()] = until
            self.keep_burning(entity, burning)
