"""The order in which the systems act, and how a stretch of ticks is played."""

import esper

from ..components.base import Event
from ..systems.agenda import NOT_DUE
from ..systems.blasts import Blasts
from ..systems.bolts import Bolts
from ..systems.breathing import Breathing
from ..systems.burning_gear import BurningGear
from ..systems.campfires import Campfires
from ..systems.chores import Chores
from ..systems.close_heat import CloseHeat
from ..systems.crews import Crews
from ..systems.doors import Doors
from ..systems.first_flames import FirstFlames
from ..systems.flight import Fleeing
from ..systems.gear_saves import GearSaves
from ..systems.heat_and_cold import HeatAndCold
from ..systems.heat_damage import HeatDamage
from ..systems.ignition import Ignition
from ..systems.movement import Movement
from ..systems.objects import ObjectBurning, ObjectHeating
from ..systems.panic import PanicRunning
from ..systems.sentries import Sentries
from ..systems.smoke import Smoke
from ..systems.sparks import Sparks
from ..systems.spread import Spread
from ..systems.storm import Storms
from ..systems.tending import Tending
from ..systems.terrain import Terrain
from ..systems.vitals import Vitals
from ..systems.weather import Weather
from ..systems.world import System, World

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
