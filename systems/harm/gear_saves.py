"""Items save against fire and lightning. Those that fail catch or, if they cannot burn, lose quality."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from operator import attrgetter

from msgspec.structs import astuple, replace

from ...components.base import Component
from ...components.camp import Campfire, TinyFlame
from ...components.condition import GearAlight
from ...components.creature import Gear, Health, Item
from ...components.fire import Extinguished, Fire, Flammable, from_blame, to_blame
from ...components.harm import CaughtFire, GearDamaged, GearDestroyed, GearIgnited, GearSaved
from ...components.place import Position
from ...rules.dice import Roll
from ...rules.errors import EmberfieldError
from ...rules.harm import Hazard
from ...rules.region import Region
from ..cells.facts import PUT_OUT, SMALL_FLAMES, TINDER, TORCHED
from ..cells.flames import FLASHED
from ..core.cell_index import CellIndex
from ..core.signals import Signal
from ..core.system import System
from ..core.world import World
from .vitals import DIED, Vitals

STOPPED_BURNING: Signal[[int], None] = Signal()
"""Nothing on a creature burns any more."""
_OTHER_FIRES = frozenset({Flammable, Campfire, TinyFlame})


def burns_by_its_gear(world: World, entity: int) -> bool:
    """Whether it is a creature or a heap, and not something with a fire of its own."""
    return _OTHER_FIRES.isdisjoint(world.components(entity))


class GearSaves(System):
    """Keeps `Gear`, `GearAlight` and a creature's `Fire` in step."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.alight = world.holders(GearAlight)
        self._worn = world.holders(Gear)
        self.vitals = world.system(Vitals)
        self.lying: set[int] = set()
        """The corpses and heaps that have any items."""
        self._burnable: set[int] = set()
        """Those of them with an item that can burn, and none that is burning."""
        self.blames: dict[int, int] = {}
        """Of whatever has a `Fire`."""
        world.watch(Fire, self._note_blame)
        self._heaps = CellIndex(world, self._burnable)
        world.signals.on(PUT_OUT, self.put_out, self.alight)
        world.signals.on(SMALL_FLAMES, self._flames, self.alight)
        world.signals.on(DIED, self._died)
        world.signals.on(FLASHED, self._flashed, self.lying)
        if world.rules.harm.gear_loss:  # or else two heaps could light each other for ever
            world.signals.on(TORCHED, self._torched, self._heaps.at)
            world.signals.on(TINDER, self._tinder, self._burnable)

    def _flames(self) -> list[tuple[int, int]]:
        cells = self.world.positions.cells
        blames = self.blames
        return [(cells[entity], blames[entity]) for entity in self.alight]

    def _note_blame(self, entity: int, old: Fire | None, new: Fire | None) -> None:
        if new:
            self.blames[entity] = to_blame(new.by, new.magical)
        else:
            del self.blames[entity]

    def _note_lying(self, entity: int) -> None:
        gear = self._worn.get(entity)
        lies = gear and gear.items and entity in self.world.positions.cells and entity not in self.vitals.living
        (self.lying.add if lies else self.lying.discard)(entity)
        materials = self.world.rules.materials
        burnable = gear and lies and any(materials[item.material].burns_rounds for item in gear.items)
        if bool(burnable and entity not in self.alight) != (entity in self._burnable):
            self._burnable ^= {entity}
            self._heaps.update(entity)

    def _died(self, entity: int) -> None:
        """What a corpse wears burns on."""
        self._note_lying(entity)
        if entity in self.alight:
            self.keep_burning(entity, self.burning(entity), body_too=False)

    def _tinder(self, cell: int) -> list[int]:
        return sorted(filter(self._can_catch, self._heaps.at.get(cell, ())))

    def _torched(self, cell: int, blame: int) -> bool:
        heaps = self._tinder(cell) if cell in self._heaps.at else ()
        for entity in heaps:
            self.expose_to_fire(entity, blame, small=True)
        return bool(heaps)

    def _flashed(self, cells: Sequence[int], blame: int) -> None:
        for entity in self.world.positions.inside(Region.of(cells)):
            if entity in self.lying:
                self.expose_to_fire(entity, blame)

    def _can_catch(self, entity: int) -> bool:
        vitals = self.vitals
        if entity in vitals.immune or entity in vitals.fallen:
            return False
        return not vitals.in_water(entity, self.world.positions.cells[entity])

    def set_alight(self, entity: int, ticks: int, blame: int) -> bool:
        """Have a living creature itself burn for at least so many ticks, unless it is immune or in water."""
        world = self.world
        before = self.alight.get(entity)
        if not self._can_catch(entity):
            return False
        if not before:
            world.put(entity, Fire(world.now, *from_blame(blame)))
        if not before or before.body is None:
            world.emit(CaughtFire(world.now, entity, from_blame(blame)[0]))
        items, hurts, body = astuple(before) if before else ((), None, None)
        world.put(entity, GearAlight(items, hurts, max(body or 0, world.now + ticks)))
        return True

    def set_item_alight(self, entity: int, place: int, ticks: int, blame: int) -> bool:
        """With no save. What is in a burning chest or a campfire has no fire of its own."""
        world = self.world
        item = self._worn[entity].items[place]
        burns = world.rules.materials[item.material].burns_rounds
        if not (burns and self._can_catch(entity) and burns_by_its_gear(world, entity)):
            return False
        if entity not in self.alight:
            world.put(entity, Fire(world.now, *from_blame(blame)))
        if place not in (burning := self.burning(entity)):
            world.emit(GearIgnited(world.now, entity, item.name, from_blame(blame)[0], (), item.key))
        self.keep_burning(entity, burning | {place: world.tick + ticks})
        return True

    def burning(self, entity: int) -> dict[int, int]:
        """The place in `Gear` of each item that is alight, with the tick in which it is destroyed."""
        alight = self.alight.get(entity)
        return dict(alight.items) if alight else {}

    def keep_burning(self, entity: int, items: dict[int, int], body_too: bool = True) -> None:
        """Say which items are alight from now on, and whether the creature itself still is, if it was."""
        world = self.world
        before = self.alight.get(entity)
        body = before.body if before and body_too else None
        if items or body:
            world.put(entity, GearAlight(tuple(sorted(items.items())), before.hurts if before else None, body))
        elif before:
            world.take(entity, GearAlight, Fire)
            world.signals.send(STOPPED_BURNING, entity)
        if entity in self.lying:
            self._note_lying(entity)

    def put_out(self, entity: int, how: str, rolls: tuple[Roll, ...] = ()) -> None:
        if entity in self.alight:
            self.world.emit(Extinguished(self.world.now, entity, how, rolls))
            self.keep_burning(entity, {}, body_too=False)

    def destroy(self, entity: int, places: Collection[int], by: int | None) -> None:
        items = self._worn[entity].items
        for place in places:
            self.world.emit(GearDestroyed(self.world.now, entity, items[place].name, by, (), items[place].key))
        self.lose(entity, set(places))

    def lose(self, entity: int, places: Collection[int]) -> None:
        """Take items out of a creature's gear."""
        items = self.world.need(entity, Gear).items
        burning = self.burning(entity)
        kept = [place for place in range(len(items)) if place not in places]
        self.world.put(entity, Gear(tuple(items[place] for place in kept)))
        self._note_lying(entity)
        self.keep_burning(entity, {new: burning[old] for new, old in enumerate(kept) if old in burning})

    def wear(self, entity: int, failures: dict[int, Roll], blame: int) -> None:
        """Take a point of quality from the items at these places, each for a failed roll. One at 0 is destroyed."""
        world = self.world
        by = from_blame(blame)[0]
        items = list(world.need(entity, Gear).items)
        ruined = []
        for place, roll in failures.items():
            item = items[place]
            if not world.rules.harm.gear_loss:
                world.emit(GearSaved(world.now, entity, item.name, (roll,), item.key))
            elif quality := item.quality - 1:
                items[place] = replace(item, quality=quality)
                world.emit(GearDamaged(world.now, entity, item.name, quality, by, (roll,), item.key))
            else:
                ruined.append(place)
                world.emit(GearDestroyed(world.now, entity, item.name, by, (roll,), item.key))
        world.put(entity, Gear(tuple(items)))
        if ruined:
            self.lose(entity, ruined)

    def expose_to_fire(self, entity: int, blame: int, small: bool = False) -> None:
        """What lies about saves once in a tick, however many flames reach it."""
        if entity in self.vitals.living or (entity, "gear_save") not in self.world.dice_used:
            self.expose(entity, "magical_fire" if from_blame(blame)[1] else "normal_fire", blame, small)

    def expose(self, entity: int, hazard: Hazard, blame: int, small: bool = False) -> None:
        """Make every item save, unless it is alight already. A `small` flame tries only what can burn."""
        world = self.world
        gear = self._worn.get(entity)
        if not (gear and gear.items):
            return
        can_catch = self._can_catch(entity)
        if not can_catch and hazard != "lightning":
            return
        burning = self.burning(entity)
        failures: dict[int, Roll] = {}
        caught = []
        rule = f"{hazard}_save"
        now = world.now
        materials = world.rules.materials
        for place, item in enumerate(gear.items):
            material = materials[item.material]
            if place in burning or (small and not material.burns_rounds):
                continue
            face = world.die(20, entity, "gear_save")
            total = face + item.bonus
            target = getattr(material, hazard)
            roll = Roll(rule, "1d20", (face,), total, target, total >= target)
            if total >= target:
                world.emit(GearSaved(now, entity, item.name, (roll,), item.key))
            elif material.burns_rounds and can_catch:
                burning[place] = now + material.burns_rounds * world.rules.harm.gear.round_ticks
                caught.append(place)
                world.emit(GearIgnited(now, entity, item.name, from_blame(blame)[0], (roll,), item.key))
            else:
                failures[place] = roll
        is_a_fire = caught and entity in self.lying and not burns_by_its_gear(world, entity)
        if caught and not is_a_fire:
            if entity not in self.alight:
                world.put(entity, Fire(now, *from_blame(blame)))
            self.keep_burning(entity, burning)
        if is_a_fire and world.rules.harm.gear_loss:  # what is in a chest is lost at once; the chest burns by itself
            self.destroy(entity, caught, from_blame(blame)[0])
            failures = {place - bisect_left(caught, place): roll for place, roll in failures.items()}
        if failures:
            self.wear(entity, failures, blame)

    def loaded(self) -> None:
        for entity in self._worn:
            self._note_lying(entity)

    validates = (GearAlight,)

    def validate(self, entity: int, components: dict[type[Component], Component]) -> None:
        alight = components.get(GearAlight)
        gear = components.get(Gear)
        if (
            isinstance(alight, GearAlight) and entity not in self.alight
        ):  # from a file; a game's edit is put right after
            items = len(gear.items) if isinstance(gear, Gear) else 0
            whole = Fire in components and Position in components and _OTHER_FIRES.isdisjoint(components)
            burns = alight.items or (alight.body is not None and Health in components)
            if not (whole and burns) or any(place >= items for place, _ in alight.items):
                raise EmberfieldError(f"entity {entity} burns with gear that it does not have")

    def changed(self, entity: int, before: dict[type[Component], Component]) -> None:
        """When a game replaces a creature's gear, the items that it still has burn on."""
        self._note_lying(entity)
        if entity not in self.alight:
            return
        old, new = before.get(Gear), self.world.get(entity, Gear)
        if entity not in self.world.positions.cells or self.world.get(entity, Flammable):
            self.keep_burning(entity, {}, body_too=False)
        elif entity in self.vitals.immune:
            self.put_out(entity, "immune")
        elif isinstance(old, Gear) and new is not old:
            self.shed(entity, self._matched(self.burning(entity), old.items, new.items if new else ()))

    def shed(self, entity: int, left: dict[int, int]) -> None:
        """Of the items that were alight, it now has only some."""
        if left or self.alight[entity].body or entity not in self.vitals.living:
            self.keep_burning(entity, left)
        else:
            self.put_out(entity, "taken off")

    @staticmethod
    def _matched(burning: dict[int, int], old: Sequence[Item], new: Sequence[Item]) -> dict[int, int]:
        """`burning`, by the places that those items now have. One with a key of its own may have been renamed."""
        matched: dict[int, int] = {}
        unmatched = dict(burning)
        holders = Counter(item.key for item in old if item.key is not None)
        for likeness in (attrgetter("key", "material", "name"), attrgetter("key", "material")):
            free: dict[object, list[int]] = {}
            for place in reversed(range(len(new))):
                if place not in matched:
                    free.setdefault(likeness(new[place]), []).append(place)
            for place in list(unmatched):
                if places := free.get(likeness(old[place])):
                    matched[places.pop()] = unmatched.pop(place)
            unmatched = {place: until for place, until in unmatched.items() if holders[old[place].key] == 1}
        return matched
