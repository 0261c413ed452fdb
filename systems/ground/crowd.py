"""Creatures as a table that kernels can go through, picking out the few that something happens to."""

from ..native import Memory, column, kernel, layout, scalar


@layout
class Crowd(Memory):
    count = scalar()
    entity = column("i4", table="members", offset=0)
    cell = column("i4", table="members", offset=4)
    speed = column("i4", table="members", offset=8)
    """Filled in by flight, just before it is needed."""
    picked = column("i4")
    """The entities that the last kernel picked."""

    def seat(self, count: int) -> None:
        """Have so many rows."""
        self.count = count
        if count > len(self.picked):
            self.make_room("members", count)
            self.make_room("picked", count)

    def picks(self, count: int) -> list[int]:
        return self.picked[:count].tolist()


def spare_crowd(world: object) -> Crowd:
    """For `World.service`: a table for any one use, as the spatial index's own must stay as it is."""
    return Crowd()


@kernel(inline=True)
def pick(crowd: Crowd, row: int, count: int) -> int:
    """Pick the creature in a row, after `count` others. Returns how many that makes."""
    crowd.picked[count] = crowd.entity[row]
    return count + 1
