"""Creatures as a table that kernels can go through, picking out the few that something happens to."""

from .native import Memory, column, kernel, layout, scalar


@layout
class Crowd(Memory):
    count = scalar()
    entity = column("i4", table="members", offset=0)
    cell = column("i4", table="members", offset=4)
    speed = column("i4", table="members", offset=8)
    """Filled in by flight, just before it is needed."""
    picked = column("i4", table="members", offset=12)
    """The entities that the last kernel picked."""

    def picks(self, count: int) -> list[int]:
        return self.picked[:count].tolist()


@kernel(inline=True)
def pick(crowd: Crowd, row: int, count: int) -> int:
    """Pick the creature in a row, after `count` others. Returns how many that makes."""
    crowd.picked[count] = crowd.entity[row]
    return count + 1
