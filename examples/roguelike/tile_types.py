"""Tiles as NumPy records, the way the tcod tutorial keeps them."""

import numpy as np

graphic_dt = np.dtype([("ch", np.int32), ("fg", "3B"), ("bg", "3B")])
tile_dt = np.dtype([("walkable", bool), ("transparent", bool), ("dark", graphic_dt), ("light", graphic_dt)])


def new_tile(glyph, fg, bg=(28, 25, 24), walkable=True, transparent=True):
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
shut_door = new_tile("+", (240, 195, 120), (100, 62, 28), walkable=False, transparent=False)
open_door = new_tile("'", (240, 195, 120))
keg = new_tile("0", (255, 110, 90), (70, 28, 20), walkable=False)
down_stairs = new_tile(">", (255, 255, 255))
up_stairs = new_tile("<", (255, 255, 255))
