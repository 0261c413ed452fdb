"""The rules of a small roguelike. Nothing here knows of fire: `fire.py` adds that."""

import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import tcod.map
import tcod.path
import tile_types
from dungeon import Creature, generate

LEVELS, SIGHT_CELLS, THROW_CELLS, HEALING_TURNS = 2, 7, 9, 4
FALL_DAMAGE, SCROLL_HEALS = 6, 15
PLAIN, GOOD, BAD = (215, 210, 200), (140, 225, 130), (255, 105, 95)


class Message(str):
    """A line of the log, with its colour. A plain string will do too."""

    colour = PLAIN


class Game:
    def __init__(self, seed=0):
        rng = random.Random(seed)
        self.seed, self.depth, self.turn, self.won = seed, 0, 0, False
        self.levels = [generate(rng, last=depth == LEVELS - 1) for depth in range(LEVELS)]
        self.player = Creature("the hero", "@", (255, 255, 255), 40, 40, 4, *self.map.entrance, wears=["cloak"])
        self.map.creatures.append(self.player)
        self.pack = Counter({"torch": 5, "oil flask": 2, "wand": 5, "frost potion": 2, "poison flask": 2, "scroll": 3})
        self.torch_lit = True
        self.log = ["The crown lies one level down. Bring it back up these stairs."]
        self.begin()
        self.update_fov()

    @property
    def map(self):
        return self.levels[self.depth]

    @property
    def over(self):
        return self.won or self.player.hp <= 0

    def say(self, text, colour):
        self.log.append(message := Message(text))
        message.colour = colour

    def begin(self):
        """The dungeon has been made, and the first turn is about to start."""

    # What the player can do. Each takes a turn, unless it is impossible.

    def bump(self, dx, dy):
        x, y = self.player.x + dx, self.player.y + dy
        if (target := self.map.creature_at(x, y)) and target is not self.player:
            self.attack(self.player, target)
        elif not self.step(self.player, x, y):
            return
        self.end_turn()

    def wait(self):
        self.end_turn()

    def drop_and_roll(self):
        self.log.append("You roll on the ground.")
        self.end_turn()

    def toggle_torch(self):
        if not self.pack["torch"]:
            self.log.append("You have no torch.")
            return
        self.torch_lit = not self.torch_lit
        self.log.append("You light a torch." if self.torch_lit else "You put out your torch.")
        self.end_turn()

    def read_scroll(self):
        if not self.pack["scroll"]:
            self.log.append("You have no scroll.")
            return
        self.pack["scroll"] -= 1
        self.player.hp = min(self.player.hp + SCROLL_HEALS, self.player.max_hp)
        self.say("You read a scroll, and your wounds close.", GOOD)
        self.end_turn()

    def shut_doors(self):
        for x, y in np.argwhere(self.map.tiles == tile_types.open_door).tolist():
            if self.distance(x, y) == 1 and self.map.is_free(x, y):
                self.map.tiles[x, y] = tile_types.shut_door
        self.end_turn()

    def can_throw(self, item, x, y):
        in_reach = (item == "wand") <= self.distance(x, y) <= THROW_CELLS and self.map.visible[x, y]
        return self.pack[item] > 0 and in_reach and self.map.tiles[x, y] != tile_types.wall

    def throw(self, item, x, y):
        if not self.can_throw(item, x, y):
            self.log.append("You cannot aim there." if self.pack[item] else f"You have no {item}.")
            return
        self.pack[item] -= 1
        self.log.append("You zap the wand of fire." if item == "wand" else f"You throw the {item}.")
        self.land(item, x, y)
        self.end_turn()

    def take_stairs(self):
        here = self.map.tiles[self.player.x, self.player.y]
        if here == tile_types.down_stairs:
            self.climb(self.depth + 1, self.levels[self.depth + 1].entrance)
        elif here != tile_types.up_stairs:
            self.log.append("There are no stairs here.")
        elif self.depth:
            self.climb(self.depth - 1, self.levels[self.depth - 1].exit)
        else:
            self.won = self.pack["crown"] > 0
            self.log.append("You climb out with the crown. You win!" if self.won else "Not without the crown.")

    # What follows

    def land(self, item, x, y):
        """A thrown thing has come down."""

    def climb(self, depth, stairs):
        self.log.append("You take the stairs.")
        self.go_to(depth, stairs)
        self.end_turn()

    def go_to(self, depth, point):
        self.map.creatures.remove(self.player)
        self.depth = depth
        if blocker := self.map.creature_at(*point):
            blocker.x, blocker.y = self.map.nearest_free(point)
        self.player.x, self.player.y = point
        self.map.creatures.append(self.player)
        self.update_fov()

    def fall(self, creature):
        """The player lands on the level below, if there is one. Anyone else is gone for good."""
        if creature is self.player and self.depth < LEVELS - 1 and creature.hp > 0:
            self.go_to(self.depth + 1, self.levels[self.depth + 1].nearest_free((creature.x, creature.y)))
            creature.hp -= FALL_DAMAGE
            self.say(f"You land hard, for {FALL_DAMAGE}.", BAD)
        else:
            creature.hp = 0

    def distance(self, x, y):
        return max(abs(x - self.player.x), abs(y - self.player.y))

    def step(self, creature, x, y):
        """Walk to the next tile, or open its door. Returns whether that could be done."""
        if self.map.tiles[x, y] == tile_types.shut_door:
            self.map.tiles[x, y] = tile_types.open_door
        elif self.map.is_free(x, y):
            creature.x, creature.y = x, y
            if creature is self.player and (item := self.map.items.pop((x, y), None)):
                self.pack[item] += 1
                self.say(f"You pick up the {item}.", GOOD)
            if self.map.tiles[x, y] == tile_types.web and creature.glyph != "s":
                self.map.tiles[x, y], creature.stuck = tile_types.floor, True
                if creature is self.player:
                    self.log.append("You tear your way through the web.")
        else:
            return False
        return True

    def attack(self, attacker, target):
        text = f"You hit {target.name}" if attacker is self.player else f"{attacker.name.capitalize()} hits you"
        target.hp -= attacker.power
        ending = "." if target.hp > 0 else ", a killing blow!"
        self.say(f"{text} for {attacker.power}{ending}", BAD if target is self.player else PLAIN)

    def end_turn(self):
        """Play on until the player is in control again."""
        while True:
            self.turn += 1
            self.move_monsters()
            self.pass_time()
            self.map.creatures = [each for each in self.map.creatures if each.hp > 0 or each is self.player]
            if self.turn % HEALING_TURNS == 0 and 0 < self.player.hp < self.player.max_hp:
                self.player.hp += 1
            self.update_fov()
            if self.over or not self.is_helpless(self.player):
                return

    def is_helpless(self, creature):
        """Whether it loses its turn, which it may spend running."""
        bolts_to, creature.bolts_to = creature.bolts_to, None
        stuck, creature.stuck = creature.stuck, False
        if bolts_to and not stuck:
            self.step(creature, *bolts_to)
        return creature.stunned or stuck or bolts_to is not None

    def pass_time(self):
        """Everyone has moved."""

    def path_cost(self):
        return (self.map.tiles["walkable"] | (self.map.tiles == tile_types.shut_door)).astype(np.int8)

    def move_monsters(self):
        """Each walks the cheapest way to the player, and waits rather than step somewhere much worse."""
        cost, player = self.path_cost(), self.player
        finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=cost, cardinal=2, diagonal=3))
        finder.add_root((player.x, player.y))
        for monster in self.map.creatures:
            here = monster.x, monster.y
            if monster is player or monster.hp <= 0 or player.hp <= 0 or self.is_helpless(monster):
                continue
            monster.hunting |= bool(self.map.visible[here])
            ways = [(here[0] + dx, here[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
            safest = min((way for way in ways if self.map.is_free(*way)), key=cost.__getitem__, default=here)
            if cost[here] > 10 and cost[safest] < cost[here]:
                self.step(monster, *safest)
            elif self.distance(*here) == 1:
                self.attack(monster, player)
            elif monster.hunting:
                for x, y in finder.path_from(here)[1:2].tolist():
                    if cost[x, y] <= max(cost[here], 10):
                        self.step(monster, x, y)

    def transparent(self):
        return self.map.tiles["transparent"]

    def light(self):
        """From 0 to 255 for each tile, apart from what the player can make out in the dark."""
        return np.zeros(self.map.tiles.shape, np.uint8)

    def update_fov(self):
        x, y = self.player.x, self.player.y
        in_line = tcod.map.compute_fov(self.transparent(), (x, y), algorithm=tcod.constants.FOV_SYMMETRIC_SHADOWCAST)
        xs, ys = np.indices(in_line.shape)
        self.map.visible = in_line & ((np.hypot(xs - x, ys - y) < SIGHT_CELLS + 0.5) | (self.light() > 0))
        self.map.explored |= self.map.visible

    # For the screen

    def draw_effects(self, console, frame):
        """Draw over the tiles, and under the creatures. `frame` counts up while the player thinks."""

    def preview(self, item, x, y):
        """The tiles that a throw would affect."""
        return np.zeros(self.map.tiles.shape, bool)

    def condition(self, creature):
        return "out cold" if creature.stunned else ""

    def obituary(self):
        return []

    # Saving

    def save(self, path):
        Path(path).write_bytes(pickle.dumps(self))

    @staticmethod
    def load(path):
        """Like any pickle, a save can run code: load only your own."""
        return pickle.loads(Path(path).read_bytes())
