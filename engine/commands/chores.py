"""Setting people to work at a camp. What the rules forbid is an `Outcome` with its reason, and a `WorkFailed` event."""

from typing import ClassVar

from ...components.camp import Campfire, Chore, Party, WorkDone
from ...components.creature import Health
from ...components.fire import to_blame
from ...rules import clearing_ticks, fuel_chance, gathering_ticks, lighting_dice, putting_out_ticks
from ...rules.errors import EmberfieldError
from ...rules.units import Count, EntityId
from ...systems.behaviour.work import Outcome, refuse
from ...systems.camp import CAMP
from ...systems.camp.chores import Chores
from ...systems.campfires.campfires import Campfires
from ...systems.campfires.camping import wood_ticks
from ...systems.core.world import World
from ...systems.crews.crews import Crews
from .campfires import Hours
from .decorators import Commands, Subjects, command, query


def _party(world: World, by: int | tuple[int, ...]) -> tuple[int, ...]:
    workers = (by,) if isinstance(by, int) else by
    for worker in workers:
        world.need(worker, Health)
    if len(set(workers)) < len(workers):
        raise EmberfieldError(f"by: entity {max(workers, key=workers.count)} is given twice")
    world.check_room()
    return workers


class ChoreCommands(Commands):
    """`by` is one creature or, where several can share the work, a list of them."""

    _subjects: ClassVar[Subjects] = (CAMP,)

    @command
    def find_fuel(
        self, by: EntityId, terrain: str, season: str, climate: str = "temperate", on_the_move: bool = False
    ) -> Outcome:
        """Look for firewood, at once. A party `on_the_move` that finds none keeps trying every few turns."""
        world = self._world
        chores = self._world.system(Chores)
        workers = _party(world, by)
        chance = fuel_chance(terrain, season, climate, rules=world.rules)
        if reason := chores.hindrance("find", workers, None):
            return refuse(world, by, "find", reason)
        roll = chores.search(by, chance)
        if roll.passed:
            world.emit(WorkDone(world.now, by, "find", None, (roll,)))
            return Outcome(True, None, 0)
        if not (on_the_move and chance):
            return refuse(world, by, "find", "no fuel found", None, roll)
        ticks = world.rules.campfire.search_turns * world.rules.scale.turn_ticks
        return chores.start("find", workers, None, ticks, chance, roll)

    @command
    def gather_fuel(self, fire: EntityId, by: EntityId | Party, hours: Hours | None = None) -> Outcome:
        """Add so many hours of spare wood to a campfire's `Fuel`; by default, a night's."""
        world = self._world
        chores = self._world.system(Chores)
        workers = _party(world, by)
        size = world.need(fire, Campfire).built
        if reason := chores.hindrance("gather", workers, fire):
            return refuse(world, workers[0], "gather", reason, fire)
        hours = world.rules.campfire.gathered_hours if hours is None else hours
        ticks = gathering_ticks(size, hours=hours, people=len(workers), rules=world.rules)
        return chores.start("gather", workers, fire, ticks, wood_ticks(world, hours))

    @command
    def clear_site(self, fire: EntityId, by: EntityId | Party) -> Outcome:
        """Bare the ground round a campfire, as far as its sparks fly in the wind that blows when the work ends."""
        world = self._world
        chores = self._world.system(Chores)
        workers = _party(world, by)
        size = world.need(fire, Campfire).built
        if reason := chores.hindrance("clear", workers, fire):
            return refuse(world, workers[0], "clear", reason, fire)
        mph = world.system(Campfires).wind_at(fire).mph
        return chores.start(
            "clear", workers, fire, clearing_ticks(size, wind_mph=mph, people=len(workers), rules=world.rules)
        )

    @command
    def light_campfire(
        self,
        fire: EntityId,
        by: EntityId,
        skilled: bool = False,
        tools: bool = True,
        wet_fuel: bool = False,
        magic: bool = False,
    ) -> Outcome:
        """Light a campfire. Its fuel is wet if `wet_fuel` says so, or its cell is not dry. `magic` works at once."""
        world = self._world
        chores = self._world.system(Chores)
        campfires = self._world.system(Campfires)
        workers = _party(world, by)
        size = world.need(fire, Campfire).built
        if reason := chores.hindrance("light", workers, fire):
            return refuse(world, by, "light", reason, fire)
        if magic:
            campfires.light(fire, to_blame(by))
            world.emit(WorkDone(world.now, by, "light", fire))
            return Outcome(True, None, 0)
        wet = wet_fuel or bool(world.ground.moisture_at(world.positions.cells[fire]))
        dice = lighting_dice(size, wind_mph=campfires.wind_at(fire).mph, wet=wet, rules=world.rules)
        if not dice or not (tools or skilled):
            return refuse(world, by, "light", "no tools" if dice else "too windy", fire)
        roll = world.roll(dice[0], by, "lighting_rounds", dice[1])
        share, whole = world.rules.campfire.lighting.skilled_share if skilled and tools else (1, 1)
        ticks = roll.total * world.rules.scale.round_ticks * share // whole
        return chores.start("light", workers, fire, ticks, int(not tools), roll)

    @command
    def put_out_campfire(self, fire: EntityId, by: EntityId | Party, gallons: Count = 0) -> Outcome:
        """Put a campfire out by hand. On uncleared fuel it may survive, unnoticed."""
        world = self._world
        chores = self._world.system(Chores)
        workers = _party(world, by)
        size = world.need(fire, Campfire).size
        if reason := chores.hindrance("put_out", workers, fire):
            return refuse(world, workers[0], "put_out", reason, fire)
        cleared = not world.ground.has_fuel(world.positions.cells[fire])
        ticks = putting_out_ticks(size, people=len(workers), gallons=gallons, cleared=cleared, rules=world.rules)
        return chores.start("put_out", workers, fire, ticks, gallons)

    @command
    def stop_work(self, entity: EntityId) -> bool:
        """Take a creature off its chore, or a crew off its firebreak. Returns whether it had one."""
        world = self._world
        world.check_exists(entity)
        return world.system(Chores).release(entity, "stopped") | world.system(Crews).stop_digging(entity, "stopped")

    @query
    def chore_of(self, entity: EntityId) -> Chore | None:
        """What a creature is working at."""
        self._world.check_exists(entity)
        chore = self._world.system(Chores).of_worker.get(entity)
        return self._world.need(chore, Chore) if chore else None
