"""Which ways someone in a panic may bolt, and how far they get."""

from ...rules.compass import cosine
from ...rules.grid import POINT
from ..core.world import World
from ..ground.access import is_alight, is_shunned, is_water
from ..ground.kernel.burn import point_of
from ..ground.kernel.field import WAYS, Field
from ..ground.kernel.sense import can_step
from ..native import Memory, column, entry, kernel, layout, scalar

LOOK_CELLS = 4
"""How far a runner sees flames when choosing a heading."""


@layout
class Headings(Memory):
    cosines = column("i4")
    """Between any two ways."""
    choices = column("u1")
    run = scalar()
    x = column("i4", table="steps", offset=0)
    y = column("i4", table="steps", offset=4)
    blocked = scalar()
    """The cell where the runner must turn, or 0."""

    def __init__(self, world: World) -> None:
        super().__init__()
        self.fill("cosines", [cosine(one - other) for one in world.grid.bearings for other in world.grid.bearings])
        self.allocate("choices", WAYS)
        self.run = world.rules.movement.run
        self.allocate("steps", self.run)
        self.points = self.whole_rows("steps").view(POINT)


@kernel(inline=True)
def can_run(f: Field, cell: int, way: int) -> bool:
    return can_step(f, cell, way) and not is_shunned(f, cell + f.step[way])


@kernel(inline=True)
def flames_along(f: Field, cell: int, way: int) -> bool:
    for _ in range(LOOK_CELLS):
        if not can_run(f, cell, way):
            break
        cell += f.step[way]
        if is_alight(f, cell):
            return True
    return False


@entry
def list_headings(f: Field, h: Headings, cell: int) -> int:
    """The open ways: if there are any, those clear of flames and with the flames in sight behind. Returns how many."""
    open_ways = fiery = away = count = 0
    for way in range(f.ways):
        open_ways |= can_run(f, cell, way) << way
        fiery |= flames_along(f, cell, way) << way
    for way in range(f.ways if fiery else 0):
        facing = 0
        for other in range(f.ways):
            facing += h.cosines[way * f.ways + other] if (fiery >> other) & 1 else 0
        away |= (facing < 0) << way
    best = open_ways & ~fiery & away or open_ways & ~fiery or open_ways
    for way in range(f.ways):
        if (best >> way) & 1:
            h.choices[count] = way
            count += 1
    return count


@entry
def run_straight(f: Field, h: Headings, cell: int, way: int, taken: int) -> int:
    """Add steps along a way to those `taken`, until the run is over or `blocked`. Returns how many that makes."""
    h.blocked = 0
    while taken < h.run:
        if not can_run(f, cell, way):
            h.blocked = cell
            break
        cell += f.step[way]
        h.x[taken], h.y[taken] = point_of(f, cell)
        taken += 1
        if is_water(f, cell):
            break
    return taken
