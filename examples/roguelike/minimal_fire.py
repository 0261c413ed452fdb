"""The least glue: spreading fire, damage, log lines, blocked sight, careful monsters and saves."""

from game import Game
from tile_types import grass, wall

import emberfield as ef


class MinimalFire(Game):
    def begin(self):
        for level in self.levels:
            level.fire = ef.Bridge(level.tiles, [(grass, "grass"), (wall, "wall"), (..., "bare")], roofed=True)

    def land(self, item, x, y):
        self.map.fire.ignite(x, y, by=self.player)

    def pass_time(self):
        report = self.map.fire.turn(ef.Actor(c, c.x, c.y, c.hp, c.max_hp, c.name) for c in self.map.creatures)
        for hit in report.damage:
            hit.actor.hp -= hit.amount
        self.log += [line.text for line in report.lines(self.map.visible, self.player)]

    def transparent(self):
        return super().transparent() & (self.map.fire.layers().burning | ~self.map.fire.layers().opaque)

    def path_cost(self):
        return self.map.fire.layers().path_cost(super().path_cost())

    def draw_effects(self, console, frame):
        self.map.fire.layers().draw(console.rgb, self.map.visible, frame=frame)
