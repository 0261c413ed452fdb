"""The simulation's commands and queries, with a game's own keys in place of entities."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, Concatenate, ParamSpec, TypeVar

from msgspec.structs import replace

from ...components.base import Event
from ...components.blasts import Explosive
from ...components.creature import Health
from ...components.fire import Fire
from ...rules.dice import Roll
from ...rules.errors import look_up
from ...rules.region import Where
from ...systems.harm.vitals import Vitals
from ..commands.decorators import COMMANDS, run_checked
from ..commands.sights import Layers
from ..foresight.escape import EscapeRoute
from ..game_events import to_game_event
from ..simulation import Simulation
from .cast import identity
from .level import Level
from .stage import Stage

P = ParamSpec("P")
R = TypeVar("R")


def _same(method: Callable[Concatenate[Simulation, P], R]) -> Callable[Concatenate[Level, P], R]:
    """A method of the simulation that names no entity, with its own signature and docstring."""

    @functools.wraps(method)
    def passed_on(self: Level, /, *args: P.args, **keywords: P.kwargs) -> R:
        return method(self.sim, *args, **keywords)

    return passed_on


class KeyedCommands(Stage):
    """`by` is the key of whoever is to blame for all that follows. It need not be on the level."""

    disc = _same(Simulation.disc)
    ray = _same(Simulation.ray)
    cone = _same(Simulation.cone)
    spill = _same(Simulation.spill)
    mop_up = _same(Simulation.mop_up)
    douse = _same(Simulation.douse)
    pour_water = _same(Simulation.pour_water)
    mark_danger = _same(Simulation.mark_danger)
    set_wind = _same(Simulation.set_wind)
    set_rain = _same(Simulation.set_rain)
    set_storm = _same(Simulation.set_storm)
    cell = _same(Simulation.cell)
    look = _same(Simulation.look)
    forecast = _same(Simulation.forecast)
    preview_torch = _same(Simulation.preview_torch)

    def _blaming(self, command: str, by: Any, **arguments: Any) -> Any:
        """A culprit may need a new entity, so whatever else could be refused must be checked first."""
        world = self.sim._world
        checked = COMMANDS[command].check(world, arguments)
        if "x" in checked:
            world.grid.cell(checked["x"], checked["y"])
        return run_checked(self.sim, command, checked | {"by": self.entity(by)})

    def ignite(self, x: int, y: int, by: Any = None, magical: bool = False) -> None:
        """Put a torch to a tile: a small flame, which takes time to catch and needs something to burn."""
        self._blaming("ignite", by, x=x, y=y, magical=magical)

    def ignite_area(self, where: Where, by: Any = None, magical: bool = False) -> None:
        """Put a torch to each of many tiles."""
        self._blaming("ignite_area", by, where=where, magical=magical)

    def flame(self, where: Where, ticks: int = 1, by: Any = None, magical: bool = False) -> None:
        """Fill tiles with tall flames that need no fuel, for so many ticks. Whatever is there catches at once."""
        self._blaming("flame", by, where=where, ticks=ticks, magical=magical)

    def freeze(self, where: Where, by: Any = None) -> None:
        """Put out the ground and everything on it, and turn water to ice."""
        self._blaming("freeze", by, where=where)

    def shock(self, where: Where, dice: str, by: Any = None) -> None:
        """Shock whoever is on some tiles and, less with distance, whoever wades in the water that those are in."""
        self._blaming("shock", by, where=where, dice=dice)

    def strike(self, x: int, y: int, by: Any = None, magical: bool = False) -> None:
        """Call down a bolt of lightning on a tile and everyone on it."""
        self._blaming("strike", by, x=x, y=y, magical=magical)

    def release(self, gas: str, where: Where, amount: int, by: Any = None) -> None:
        """Add an `amount` of a gas to each tile that is not solid. 255 is thick, and a tile holds at most 10,000."""
        look_up("gas", gas, self.sim.rules.every_gas)
        self._blaming("release", by, gas=gas, where=where, amount=amount)

    def explode(self, x: int, y: int, charge: str, by: Any = None, direct: Any = None, **options: Any) -> None:
        """Set off a charge such as "15x2//3". `direct` is an actor that it hits squarely.

        The options are those of `Simulation.explode`, such as `kind="burst"` for a ball of fire.
        """
        target = None if direct is None else self._need(direct).entity
        thrower = None if by is None else self._find(by)
        self.sim.preview_blast(x, y, charge, direct=target, by=thrower.entity if thrower else None)
        self._blaming("explode", by, x=x, y=y, charge=charge, direct=target, **options)

    def detonate(self, key: Any, by: Any = None) -> None:
        """Set off a thing or an actor that has an `Explosive` now, whatever its fuse."""
        entity = self._need(key).entity
        self.sim.get(entity, Explosive)
        self._blaming("detonate", by, entity=entity)

    def set_alight(self, key: Any, ticks: int | None = None, by: Any = None) -> bool:
        """Have an actor itself burn, for some ticks or the rules' usual time. False if it is immune, or in water."""
        entity = self._need(key).entity
        world = self.sim._world
        if entity in world.holders(Health) and entity not in world.positions.living and self._has_just_died(entity):
            return False
        world.run(world.system(Vitals).need_living, entity)
        return bool(self._blaming("set_alight", by, entity=entity, ticks=ticks))

    def _has_just_died(self, entity: int) -> bool:
        """A game cannot know that an earlier command of this turn has killed an actor, so that is no mistake."""
        return entity in self._unreported_damage()

    def hurt(self, key: Any, amount: int | str, kind: str, by: Any = None, rolls: tuple[Roll, ...] = ()) -> int:
        """Harm an actor by a number or some dice, less its resistance. The next report has the hit, like any other."""
        entity = self._need(key).entity
        self.sim.get(entity, Health)
        return int(self._blaming("hurt", by, entity=entity, amount=amount, kind=kind, rolls=rolls))

    def extinguish(self, key: Any) -> None:
        """Put out an actor or a thing, as a bucket would, and leave the ground as it is."""
        self.sim.extinguish(self._need(key).entity)

    def drop_and_roll(self, key: Any) -> bool:
        """Have an actor roll out its flames. It fails on burning ground. Returns whether it worked."""
        entity = self._need(key).entity
        if entity not in self.sim._world.positions.living and self._has_just_died(entity):
            return False
        return self.sim.drop_and_roll(entity)

    def smother(self, key: Any, by: Any) -> bool:
        """Have the actor `by` put out a burning one. Returns False if that is out of reach, or not alight."""
        return self.sim.smother(self._need(key).entity, self._need(by).entity)

    def drop_item(self, key: Any, item: Any) -> None:
        """Have an actor drop an item, given by its key or its name. One that is alight is a torch where it falls."""
        role = self._need(key)
        stand_ins = {identity(each): stand_in for stand_in, each in role.item_keys.items()}
        self.sim.drop_item(role.entity, stand_ins.get(identity(item), item))

    def roll(self, dice: str, key: Any, purpose: str) -> Roll:
        """Roll the level's own dice for an actor, such as "2d6+1"."""
        return self.sim.roll(dice, self._need(key).entity, purpose)

    def emit(self, event: Event) -> None:
        """Add one of the game's registered events to the next report, with keys for its `entity` and `by`."""
        culprit = getattr(event, "by", None)
        if isinstance(event, Event) and getattr(event, "entity", None) is not None:
            event = replace(event, entity=self._need(event.entity).entity)  # type: ignore[attr-defined]
        if isinstance(event, Event) and culprit is not None:  # who may need a new entity, so the rest is checked first
            to_game_event(replace(event, by=self.sim._world.next_entity))
            event = replace(event, by=self.entity(culprit))
        self.sim.emit(event)

    def is_burning(self, key: Any) -> bool:
        """Whether an actor, anything that it wears, or a thing is alight."""
        role = self._find(key)
        return role is not None and role.entity in self.sim._world.holders(Fire)

    def layers(self, window: Iterable[int] | None = None, key: Any = None) -> Layers:
        """Flame, light, smoke, gases, opacity, heat and danger, as arrays in the game's order.

        With an actor's `key`, `danger` and `path_cost` leave out what it is immune to or flies over.
        """
        return self.sim.layers(window, None if key is None else self._need(key).entity)

    def escape_route(
        self, x: int, y: int, speed: int = 1, ticks: int = 30, through_doors: bool = False, key: Any = None
    ) -> EscapeRoute:
        """A way from a tile, at `speed` tiles a tick, that leaves a walker or the actor `key` unharmed for `ticks`."""
        return self.sim.escape_route(x, y, speed, ticks, through_doors, None if key is None else self._need(key).entity)

    def actors_in(self, where: Where) -> list[Any]:
        """The keys of the living actors on some tiles, as they were last listed."""
        positions = self.sim._world.positions
        roles = self._cast.by_entity
        inside = positions.inside(self.sim._region(where))
        return [roles[entity].key for entity in inside if entity in roles and entity in positions.living]
