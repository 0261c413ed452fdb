"""A level: rooms and tunnels, and who and what is in them. Arrays are indexed [x, y]."""

from dataclasses import dataclass, field

import numpy as np
import tcod.los
import tile_types

WIDTH, HEIGHT = 80, 26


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


def new_monster(rng):
    if rng.random() < 0.75:
        return Creature("the orc", "o", (150, 230, 130), 10, 10, 2, wears=["tunic"])
    return Creature("the troll", "T", (90, 220, 190), 20, 20, 4, wears=["fur"])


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


def generate(rng, last):
    tiles = np.full((WIDTH, HEIGHT), tile_types.wall, order="F")
    rooms, level = dig_rooms(tiles, rng), GameMap(tiles)
    dig_tunnels(tiles, rooms)
    for room in rooms:
        inner = [(x, y) for x in range(WIDTH)[room[0]][1:-1] for y in range(HEIGHT)[room[1]][1:-1]]
        spots = rng.sample([spot for spot in inner if spot != centre(room)], 6)
        if room is rooms[0] or rng.random() < 0.7:
            floor = tiles[room]
            floor[np.reshape([rng.random() < 0.8 for _ in range(floor.size)], floor.shape)] = tile_types.grass
        if rng.random() < 0.5:
            x, y = spots[0]
            tiles[x : x + 2, y : y + 2] = tile_types.water
        level.items[spots[1]] = rng.choice(["oil flask", "oil flask", "torch"])
        if room is not rooms[0]:
            for spot in spots[2 : 2 + rng.randint(0, 2)]:
                tiles[spot] = tile_types.keg
            for spot in spots[4 : 4 + rng.randint(1, 2)]:
                level.creatures.append(monster := new_monster(rng))
                monster.x, monster.y = spot
    level.entrance, level.exit = centre(rooms[0]), centre(rooms[-1])
    tiles[level.entrance] = tile_types.up_stairs
    if last:
        level.items[level.exit] = "crown"
    else:
        tiles[level.exit] = tile_types.down_stairs
    return level
