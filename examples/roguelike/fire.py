"""All of the game's fire. The levels' bridges are attributes of the game, so its pickle saves them."""

import tile_types as tiles
from game import BAD, Game

import emberfield as ef

GROUND = [
    (tiles.wall, "wall"),
    (tiles.grass, "grass"),
    (tiles.water, "water"),
    (tiles.ice, "ice"),
    (tiles.web, "web"),
    (tiles.lava, "lava"),
    (tiles.chasm, "chasm"),
    (tiles.bridge, "bridge"),
    (tiles.bog, ef.Ground(thing=(ef.Vent("swamp_gas", amount=1, up_to=50),))),
    (tiles.brazier, ef.Ground(thing=(ef.Lamp(), ef.Name("the brazier")))),
    (tiles.shut_door, ef.Ground(thing=(ef.Door(open=False), ef.Flammable("wood")))),
    (tiles.open_door, ef.Ground(thing=(ef.Door(open=True), ef.Flammable("wood")))),
    (tiles.keg, ef.Ground(thing=(ef.Explosive("12x2//3", fuse_ticks=3), ef.Name("the keg")))),
    (..., "bare"),
]
BECOMES = {"bare": tiles.ash, "chasm": tiles.chasm, "water": tiles.water, "ice": tiles.ice}
ON_THE_FLOOR = {
    "scroll": {"material": "paper"},
    "oil flask": {"traits": [ef.Explosive("6x1//2", kind="burst", fuse_ticks=2)]},
}
"""The items that fire can do anything to."""
FIERY, URGENT = (255, 165, 70), (255, 230, 110)
COLOURS = {"GroundTurned": (170, 205, 235), "GasEntered": (190, 160, 235), "Extinguished": (150, 200, 255)}
"""By the kind of a line of the log."""


class FieryGame(Game):
    def begin(self):
        self.killed_by_fire = False
        self.fires = [
            ef.Bridge(level.tiles, GROUND, roofed=True, seed=self.seed + depth)
            for depth, level in enumerate(self.levels)
        ]
        for fire, level in zip(self.fires, self.levels, strict=True):
            fire.release("swamp_gas", level.tiles == tiles.bog, 150)
            fire.update(self.actors(level), self.things(level))

    @property
    def fire(self):
        return self.fires[self.depth]

    # What the fire is told

    def actors(self, level):
        for each in level.creatures:
            gear = [ef.Item(name, "cloth") for name in each.wears]
            if each is self.player:
                gear += [ef.Item("scroll", "paper", bonus=10)] * self.pack["scroll"]  # the pack shields them
                traits = [ef.Lamp()] if self.torch_lit and self.pack["torch"] else []
            else:
                traits = [ef.Flight("animal" if each.glyph == "s" else "clever")]
            said = each, each.x, each.y, each.hp, each.max_hp, each.name
            yield ef.Actor(*said, gear, traits, conscious=not each.stunned)

    def things(self, level):
        for point, item in level.items.items():
            if item in ON_THE_FLOOR:
                yield ef.Thing(point, *point, f"the {item}", **ON_THE_FLOOR[item])

    # What it does

    def pass_time(self):
        self.fire.set_tiles(self.map.tiles, GROUND)
        report = self.fire.turn(self.actors(self.map), things=self.things(self.map))
        for line in report.lines(self.map.visible, self.player):
            usual = BAD if line.about_player else URGENT if line.urgent else FIERY
            self.say(line.text, COLOURS.get(line.kind, usual))
        for move in report.moves:
            if move.why == "panic" or not move.actor.hunting:
                move.actor.bolts_to = move.path[0]
        self.apply(report, self.map)

    def apply(self, report, level):
        for ground, tile in BECOMES.items():
            level.tiles[report.became(ground)] = tile
        for hit in report.damage:
            hit.actor.hp -= hit.amount
            self.killed_by_fire |= hit.actor is self.player and hit.actor.hp <= 0
        for change in report.gear:
            if change.change == "destroyed" and change.item == "scroll":
                self.pack["scroll"] -= 1
            elif change.change == "destroyed":
                change.actor.wears.remove(change.item)
        for change in report.things:
            if change.gone:
                level.items.pop(change.thing, None)
        self.torch_lit &= self.player not in report.lamps_out
        for creature in report.fell:
            self.fall(creature)
        self.killed_by_fire |= self.player in report.fell and self.player.hp <= 0

    def go_to(self, depth, point):
        level, report = self.levels[depth], self.fires[depth].catch_up(self.turn)
        for creature, x, y in report.ended:
            creature.x, creature.y = x, y
        for _, x, y in report.doors:
            level.tiles[x, y] = tiles.open_door
        self.apply(report, level)
        level.creatures = [each for each in level.creatures if each.hp > 0]
        self.fire.transfer(self.player, self.fires[depth], *point)
        super().go_to(depth, point)

    # What the player does with it

    def reach(self, item, x, y):
        if item == "wand":
            return self.fire.ray(self.player.x, self.player.y, x, y)
        return self.fire.disc(x, y, 1.5 if item == "oil flask" else 2.5)

    def land(self, item, x, y):
        if item == "torch":
            self.fire.ignite(x, y, by=self.player)
        elif item == "wand":
            self.fire.flame(self.reach(item, x, y), ticks=2, by=self.player, magical=True)
        elif item == "frost potion":
            self.fire.freeze(self.reach(item, x, y), by=self.player)
        elif item == "poison flask":
            self.fire.release("poison", self.reach(item, x, y), 90, by=self.player)
        else:
            self.fire.spill("oil", self.reach(item, x, y))

    def preview(self, item, x, y):
        if item == "torch":
            return self.fire.preview_torch(x, y, 8) >= 0
        reached = super().preview(item, x, y)
        for point in self.reach(item, x, y):
            reached[point] = True
        return reached

    def drop_and_roll(self):
        self.fire.drop_and_roll(self.player)
        super().drop_and_roll()

    # What it looks like

    def transparent(self):
        layers = self.fire.layers()
        return super().transparent() & (layers.burning | ~layers.opaque)  # flames shine through their own smoke

    def light(self):
        return self.fire.layers().light

    def path_cost(self):
        return self.fire.layers().path_cost(super().path_cost())

    def draw_effects(self, console, frame):
        self.fire.layers().draw(console.rgb, self.map.visible, light=True, frame=frame)

    def condition(self, creature):
        return "on fire" if self.fire.is_burning(creature) else super().condition(creature)

    def obituary(self):
        return self.fire.story(self.player) if self.killed_by_fire else []
