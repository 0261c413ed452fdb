"""A level: rooms and tunnels, and who and what is in them. Arrays are indexed [x, y]."""

from dataclasses import dataclass, field

import numpy as np
import tcod.los
import tile_types

WIDTH, HEIGHT = 80, 26
THEMES = ["gorge", "forge", "lair", "swamp", "lake", "store"]
LOOT = ["oil flask", "torch", "frost potion", "poison flask", "wand", "scroll", "scroll"]


@dataclass(eq=False)
class Creature:
    name: str
    glyph: str
    colour: tuple[int, int, int]
    hp: int
    max_hp: int
    power: int
    x: int = 0
    y: int = 0
    wears: list[str] = field(default_factory=list)
    hunting: bool = False
    stunned: bool = False
    stuck: bool = False
    """In a web, which costs it its next turn."""
    bolts_to: tuple[int, int] | None = None
    """Where it must go instead of taking its next turn."""


class GameMap:
    def __init__(self, tiles):
        self.tiles = tiles
        self.visible = np.zeros(tiles.shape, bool)
        self.explored = np.zeros(tiles.shape, bool)
        self.creatures: list[Creature] = []
        self.items: dict[tuple[int, int], str] = {}
        self.entrance = self.exit = (0, 0)

    def creature_at(self, x, y):
        return next((each for each in self.creatures if (each.x, each.y) == (x, y)), None)

    def is_free(self, x, y):
        return self.tiles["walkable"][x, y] and not self.creature_at(x, y)

    def nearest_free(self, point):
        free = [each for each in map(tuple, np.argwhere(self.tiles["walkable"]).tolist()) if self.is_free(*each)]
        return min(free, key=lambda each: abs(each[0] - point[0]) + abs(each[1] - point[1]))


def new_monster(rng):
    if rng.random() < 0.75:
        return Creature("the orc", "o", (150, 230, 130), 10, 10, 2, wears=["tunic"])
    return Creature("the troll", "T", (90, 220, 190), 20, 20, 4, wears=["fur"])


def new_spider():
    return Creature("the spider", "s", (255, 120, 200), 6, 6, 3)


def dig_rooms(tiles, rng):
    """Returns each room's floor as a pair of slices, from west to east."""
    rooms = []
    for _ in range(200):
        width, height = rng.randint(7, 15), rng.randint(5, 9)
        x, y = rng.randint(2, WIDTH - width - 2), rng.randint(2, HEIGHT - height - 2)
        if not tiles["walkable"][x - 2 : x + width + 2, y - 2 : y + height + 2].any():
            rooms.append((slice(x, x + width), slice(y, y + height)))
            tiles[rooms[-1]] = tile_types.floor
    return sorted(rooms, key=centre)


def centre(room):
    return tuple((side.start + side.stop) // 2 for side in room)


def dig_tunnels(tiles, rooms):
    """Join each room to the next, with a door where a tunnel comes through a room's wall."""
    in_room, dug = tiles["walkable"].copy(), []
    for start, end in zip(map(centre, rooms), map(centre, rooms[1:]), strict=False):
        corner = end[0], start[1]
        dug += tcod.los.bresenham(start, corner).tolist() + tcod.los.bresenham(corner, end).tolist()
    tiles[tuple(np.transpose(dug))] = tile_types.floor
    for x, y in dug:
        around = np.s_[x - 1 : x + 2, y - 1 : y + 2]
        west, north, south, east = tiles["walkable"][around].ravel()[1::2]
        if not in_room[x, y] and in_room[around].any() and west == east != north == south:
            tiles[x, y] = tile_types.shut_door


def scatter(floor, tile, share, rng):
    floor[np.reshape([rng.random() < share for _ in range(floor.size)], floor.shape)] = tile


def pool(floor, tile, rng, margin=1):
    """A ragged oval that leaves a way round it."""
    inner = floor[margin:-margin, margin:-margin]
    for x, y in np.ndindex(inner.shape):
        across, down = (2 * x + 1) / inner.shape[0] - 1, (2 * y + 1) / inner.shape[1] - 1
        if across**2 + down**2 < rng.uniform(0.7, 1.3):
            inner[x, y] = tile


def furnish(floor, theme, rng):
    if theme == "meadow":
        scatter(floor, tile_types.grass, 0.8, rng)
    elif theme == "lake":
        scatter(floor, tile_types.grass, 0.7, rng)
        pool(floor, tile_types.water, rng)
    elif theme == "lair":
        scatter(floor, tile_types.web, 0.65, rng)
    elif theme == "swamp":
        scatter(floor, tile_types.water, 0.25, rng)
        scatter(floor[1:-1, 1:-1], tile_types.bog, 0.3, rng)
    elif theme == "forge":
        pool(floor, tile_types.lava, rng, margin=1 + (min(floor.shape) > 6))
    elif theme == "gorge":
        pool(floor, tile_types.chasm, rng)
        span = floor[:, floor.shape[1] // 2]
        span[span == tile_types.chasm] = tile_types.bridge
    elif theme == "store":
        scatter(floor, tile_types.grass, 0.5, rng)
        scatter(floor[1:-1:2, 1:-1:2], tile_types.keg, 0.3, rng)
        floor[1, 1] = tile_types.brazier


def generate(rng, last):
    tiles = np.full((WIDTH, HEIGHT), tile_types.wall, order="F")
    rooms, level = dig_rooms(tiles, rng), GameMap(tiles)
    dig_tunnels(tiles, rooms)
    themes = ["meadow", *(rng.sample(THEMES, len(THEMES)) * len(rooms))[: len(rooms) - 2], "meadow"]
    for room, theme in zip(rooms, themes, strict=True):
        furnish(tiles[room], theme, rng)
        points = [(x, y) for x in range(WIDTH)[room[0]] for y in range(HEIGHT)[room[1]]]
        spots = rng.sample([spot for spot in points if spot != centre(room) and level.is_free(*spot)], 4)
        for spot in spots[: rng.randint(1, 2)]:
            level.items[spot] = "wand" if theme == "forge" else rng.choice(LOOT)  # the rest might burn there
        for spot in spots[2 : 2 + rng.randint(1, 2)] if room is not rooms[0] else ():
            level.creatures.append(monster := new_spider() if theme == "lair" else new_monster(rng))
            monster.x, monster.y = spot
    level.entrance, level.exit = centre(rooms[0]), centre(rooms[-1])
    tiles[level.entrance] = tile_types.up_stairs
    if last:
        level.items[level.exit] = "crown"
    else:
        tiles[level.exit] = tile_types.down_stairs
    return level
