"""The order in which the systems act, and how a stretch of ticks is played."""

import esper

from ..components.base import Event
from ..systems.behaviour.burning_gear import BurningGear
from ..systems.behaviour.flight import Fleeing
from ..systems.behaviour.movement import Movement
from ..systems.behaviour.panic import PanicRunning
from ..systems.blasts.blasts import Blasts
from ..systems.camp.chores import Chores
from ..systems.camp.sentries import Sentries
from ..systems.camp.tending import Tending
from ..systems.campfires.campfires import Campfires
from ..systems.campfires.sparks import Sparks
from ..systems.cells.doors import Doors
from ..systems.cells.terrain import Terrain
from ..systems.core.timers import NOT_DUE
from ..systems.core.world import System, World
from ..systems.crews.crews import Crews
from ..systems.fire.first_flames import FirstFlames
from ..systems.fire.ignition import Ignition
from ..systems.fire.objects import ObjectBurning, ObjectHeating
from ..systems.fire.spread import Spread
from ..systems.gases.breathing import Breathing
from ..systems.gases.smoke import Smoke
from ..systems.harm.close_heat import CloseHeat
from ..systems.harm.gear_saves import GearSaves
from ..systems.harm.heat_and_cold import HeatAndCold
from ..systems.harm.heat_damage import HeatDamage
from ..systems.harm.vitals import Vitals
from ..systems.lightning.bolts import Bolts
from ..systems.lightning.storms import Storms
from ..systems.weather.weather import Weather

SYSTEMS: tuple[type[System], ...] = (
    # The fire moves.
    Doors,
    ObjectHeating,
    Spread,
    Ignition,
    ObjectBurning,
    FirstFlames,
    # What later systems use to hurt a creature.
    Vitals,
    GearSaves,
    # The weather, the camp, and what strikes or explodes.
    Weather,
    Campfires,
    Tending,
    Sparks,
    Terrain,
    Bolts,
    Storms,
    Blasts,
    # Creatures suffer, and react.
    HeatDamage,
    Movement,
    CloseHeat,
    BurningGear,
    PanicRunning,
    Fleeing,
    HeatAndCold,
    # People work.
    Chores,
    Sentries,
    Crews,
    # Last, when all that catches in this tick has.
    Smoke,
    Breathing,
)


class Schedule:
    def __init__(self, world: World, systems: tuple[type[System], ...] | None = None) -> None:
        self.world = world
        for kind in systems or SYSTEMS:
            world.install(kind)
        self._spread = world.system(Spread)
        self._dues = [world.first_timer] + [
            system.due for kind, system in world.systems.items() if kind.due is not System.due
        ]
        self._due = 0
        """The next tick that must be played in full, as of the last one that was; 0 if that is not known yet."""

    def next_due(self) -> int:
        """The next tick that must be played in full."""
        world = self.world
        if world.disturbed or not self._due:
            soonest = world.tick + 1
            due = soonest if world.events or world.dice_used or self._spread.has_news else NOT_DUE
            for number, ask in enumerate(self._dues if due > soonest else ()):
                if (due := min(due, ask())) <= soonest:
                    self._dues.insert(0, self._dues.pop(number))  # what is busy now is likely to be next time
                    break
            self._due = max(due, soonest)
        return self._due

    def forget(self) -> None:
        """The world has been put back in time."""
        self._due = 0

    @property
    def idle(self) -> bool:
        return not self.world.ground.field.alight and self.next_due() == NOT_DUE

    def play(self, until: int) -> list[Event]:
        """Play on to the first tick that needs every system, or to `until`. Returns the events, in order.

        Within a tick, those that commands caused come first, then the ground's, then each system's.
        """
        world, spread = self.world, self._spread
        due = world.tick + 1 if world.disturbed else self._due or self.next_due()
        world.disturbed, from_commands = False, len(world.events)
        if due > world.tick + 1:  # the fire is left to itself until then, unless it does something of note
            world.horizon = min(until, due - 1)
            spread.process()
            if not spread.noteworthy:
                world.now = world.tick + 1
                return spread.news()
            world.horizon = world.tick
        else:
            world.horizon = due
        esper.process()
        events = world.events.copy()
        events[from_commands:from_commands] = spread.news()
        world.events.clear()
        world.dice_used.clear()
        world.now, self._due = world.tick + 1, 0
        return events
