"""How current fades, and the way that it takes through water."""

from ..core.world import World
from ..ground.kernel.sense import can_step

WHOLE = 1 << 16
"""The current at its full strength."""


def fade(steps: int, farthest: int) -> int:
    """The share of the current that is left: all of it at the start, and none a step past the farthest."""
    return WHOLE * (farthest + 1 - steps) // (farthest + 1)


def through_water(world: World, cells: list[int]) -> dict[int, int]:
    """The share of a current in each cell of the water that some cells are in, by the water's own path."""
    ground = world.ground
    front = list(filter(ground.is_water, cells))
    if not front:
        return {}
    farthest = world.rules.lightning.current.water_cells
    shares = dict.fromkeys(front, WHOLE)
    for steps in range(1, farthest + 1):
        onward = {
            cell + step
            for cell in front
            for way, step in enumerate(world.grid.steps)
            if cell + step not in shares and ground.is_water(cell + step) and can_step(ground.field, cell, way)
        }
        shares.update(dict.fromkeys(onward, fade(steps, farthest)))
        front = list(onward)
    return shares
