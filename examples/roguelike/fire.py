"""All of the game's fire. The levels' bridges are attributes of the game, so its pickle saves them."""

import tile_types as tiles
from game import Game

import emberfield as ef

GROUND = [
    (tiles.wall, "wall"),
    (tiles.grass, "grass"),
    (tiles.water, "water"),
    (tiles.shut_door, ef.Ground(thing=(ef.Door(open=False), ef.Flammable("lumber")))),
    (tiles.open_door, ef.Ground(thing=(ef.Door(open=True), ef.Flammable("lumber")))),
    (tiles.keg, ef.Ground(thing=(ef.Explosive("12x2//3", fuse_ticks=3), ef.Name("the keg")))),
    (..., "bare"),
]


class FieryGame(Game):
    def begin(self):
        self.fires = [
            ef.Bridge(level.tiles, GROUND, roofed=True, seed=self.seed + depth)
            for depth, level in enumerate(self.levels)
        ]
        self.fire.update(self.actors())

    @property
    def fire(self):
        return self.fires[self.depth]

    def actors(self):
        for each in self.map.creatures:
            gear = [ef.Item(name, "cloth") for name in each.wears]
            yield ef.Actor(each, each.x, each.y, each.hp, each.max_hp, each.name, gear)

    def pass_time(self):
        self.fire.set_tiles(self.map.tiles, GROUND)
        report = self.fire.turn(self.actors())
        self.log += [line.text for line in report.lines(self.map.visible, self.player)]
        self.apply(report, self.map)
        for move in report.moves:
            move.actor.bolts_to = move.path[0]

    def apply(self, report, level):
        level.tiles[report.burnt] = tiles.ash
        for hit in report.damage:
            hit.actor.hp -= hit.amount
        for change in report.gear:
            if change.change == "destroyed":
                change.actor.wears.remove(change.item)
        for change in report.states:
            if change.state in ("knocked out", "came round"):
                change.actor.stunned = change.state == "knocked out"

    def go_to(self, depth, stairs):
        self.apply(self.fires[depth].catch_up(self.turn), self.levels[depth])
        self.fire.transfer(self.player, self.fires[depth], *stairs)
        super().go_to(depth, stairs)

    def land(self, item, x, y):
        if item == "torch":
            self.fire.ignite(x, y, by=self.player)
        else:
            self.fire.sim.spill("oil", self.preview(item, x, y))

    def preview(self, item, x, y):
        if item == "torch":
            return self.fire.sim.preview_torch(x, y, 8) >= 0
        splash = super().preview(item, x, y)
        splash[max(x - 1, 0) : x + 2, max(y - 1, 0) : y + 2] = True
        return splash & self.map.tiles["transparent"]

    def drop_and_roll(self):
        self.fire.sim.drop_and_roll(self.fire.entity(self.player))
        super().drop_and_roll()

    def transparent(self):
        layers = self.fire.layers()
        return super().transparent() & (layers.burning | ~layers.opaque)  # flames shine through their own smoke

    def light(self):
        return self.fire.layers().light

    def path_cost(self):
        return self.fire.layers().path_cost(super().path_cost())

    def draw_effects(self, console):
        self.fire.layers().draw(console.rgb, self.map.visible)

    def condition(self, creature):
        return "on fire" if self.fire.is_burning(creature) else super().condition(creature)

    def obituary(self):
        return self.fire.story(self.player)
