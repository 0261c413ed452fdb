"""Tiles as NumPy records, the way the tcod tutorial keeps them."""

import numpy as np

graphic_dt = np.dtype([("ch", np.int32), ("fg", "3B"), ("bg", "3B")])
tile_dt = np.dtype([("walkable", bool), ("transparent", bool), ("dark", graphic_dt), ("light", graphic_dt)])


def new_tile(glyph, fg, bg=(34, 31, 33), walkable=True, transparent=True):
    def remembered(colour):
        grey = sum(colour) // 7
        return grey, grey, grey * 4 // 3

    dark = (ord(glyph), remembered(fg), remembered(bg))
    return np.array((walkable, transparent, dark, (ord(glyph), fg, bg)), tile_dt)


wall = new_tile("#", (150, 140, 125), (82, 74, 66), walkable=False, transparent=False)
floor = new_tile(".", (120, 110, 100))
ash = new_tile(",", (105, 98, 92), (16, 15, 14))
grass = new_tile('"', (120, 175, 70), (24, 40, 20))
water = new_tile("~", (110, 165, 235), (22, 48, 96))
ice = new_tile("=", (225, 245, 255), (95, 150, 190))
bog = new_tile("%", (125, 140, 60), (34, 38, 16))
web = new_tile("*", (225, 225, 235), (44, 42, 46))
lava = new_tile("~", (255, 150, 35), (190, 46, 6), walkable=False)
chasm = new_tile(":", (84, 74, 140), (0, 0, 6), walkable=False)
bridge = new_tile("=", (215, 170, 100), (66, 42, 22))
brazier = new_tile("Y", (255, 220, 120), (90, 50, 20), walkable=False)
shut_door = new_tile("+", (240, 195, 120), (100, 62, 28), walkable=False, transparent=False)
open_door = new_tile("'", (240, 195, 120))
keg = new_tile("0", (255, 110, 90), (70, 28, 20), walkable=False)
down_stairs = new_tile(">", (255, 255, 255))
up_stairs = new_tile("<", (255, 255, 255))
