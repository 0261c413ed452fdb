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
        self._dues = [system.due for kind, system in world.systems.items() if kind.due is not System.due]

    def next_due(self) -> int:
        """The next tick that must be played in full."""
        world = self.world
        if world.events or world.dice_used or self._spread.has_news:
            return world.tick + 1
        return max(min(world.first_timer(), *[due() for due in self._dues]), world.tick + 1)

    @property
    def idle(self) -> bool:
        return not self.world.ground.field.alight and self.next_due() == NOT_DUE

    def play(self, until: int) -> list[Event]:
        """Play on to the first tick that needs every system, or to `until`. Returns the events, in order.

        Within a tick, those that commands caused come first, then the ground's, then each system's.
        """
        world = self.world
        single = until == world.tick + 1 or world.disturbed
        world.horizon, world.disturbed = world.tick + 1 if single else min(until, self.next_due()), False
        from_commands = len(world.events)
        esper.process()
        events = world.events.copy()
        events[from_commands:from_commands] = self._spread.news()
        world.events.clear()
        world.dice_used.clear()
        world.now = world.tick + 1
        return events
