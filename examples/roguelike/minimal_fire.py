"""The least glue: spreading fire, damage, log lines, blocked sight, careful monsters and saves."""

from game import Game
from tile_types import grass, wall

import emberfield as ef


class MinimalFire(Game):
    def begin(self):
        table = [(grass, "grass"), (wall, "wall"), (..., "bare")]
        self.fires = [ef.Bridge(level.tiles, table, roofed=True) for level in self.levels]

    def land(self, item, x, y):
        self.fires[self.depth].ignite(x, y, by=self.player)

    def pass_time(self):
        actors = [ef.Actor(each, each.x, each.y, each.hp, each.max_hp, each.name) for each in self.map.creatures]
        report = self.fires[self.depth].turn(actors)
        for hit in report.damage:
            hit.actor.hp -= hit.amount
        self.log += [line.text for line in report.lines(self.map.visible, self.player)]

    def transparent(self):
        return super().transparent() & ~self.fires[self.depth].layers().opaque

    def path_cost(self):
        return self.fires[self.depth].layers().path_cost(super().path_cost())

    def draw_effects(self, console):
        self.fires[self.depth].layers().draw(console.rgb, self.map.visible)
