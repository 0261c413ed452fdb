"""Drawing the game on a console."""

import textwrap

import numpy as np
import tcod.tileset
from dungeon import HEIGHT, WIDTH
from game import PLAIN
from PIL import Image, ImageDraw, ImageFont

LOG_LINES = 6
COLUMNS, ROWS = WIDTH, HEIGHT + LOG_LINES + 4
ITEMS = {
    "wand": ("z", "/", (255, 120, 80)),
    "frost potion": ("f", "!", (150, 220, 255)),
    "poison flask": ("p", "!", (205, 130, 255)),
    "oil flask": ("o", "!", (215, 190, 120)),
    "torch": ("t", "(", (255, 190, 90)),
    "scroll": ("e", "?", (240, 235, 200)),
    "crown": ("", "$", (255, 235, 80)),
}
"""The key that uses each, its glyph and its colour."""
AIM_TINTS = {"frost potion": (50, 100, 150), "poison flask": (100, 50, 130)}
KEYS = "arrows move  . wait  x torch on/off  c shut  r roll  > stairs  s save  F9 load"
AIMING_KEYS = "arrows aim  enter let fly  escape cancel"


def make_tileset():
    """Pillow's built-in bitmap font at twice its size, so that the game needs no font file."""
    font, tileset = ImageFont.load_default_imagefont(), tcod.tileset.Tileset(16, 24)
    for code in range(32, 127):
        image = Image.new("RGBA", (8, 12), (255, 255, 255, 0))
        ImageDraw.Draw(image).text((-5, 0), f" {chr(code)}", "white", font)  # some glyphs hang to the left
        tileset[code] = np.asarray(image).repeat(2, 0).repeat(2, 1)
    return tileset


def draw(console, game, aim=None, frame=0):
    """`aim` is the item about to be thrown and its target."""
    console.clear()
    draw_map(console, game, frame)
    if aim:
        item, x, y = aim
        if game.can_throw(item, x, y):
            console.rgb["bg"][:, :HEIGHT][game.preview(item, x, y) & game.map.explored] = AIM_TINTS.get(
                item, (120, 70, 30)
            )
        console.rgb["bg"][x, y] = (235, 235, 235) if game.can_throw(item, x, y) else (200, 30, 30)
        console.rgb["fg"][x, y] = 0
    draw_panel(console, game, AIMING_KEYS if aim else KEYS)
    if game.over:
        draw_ending(console, game)


def draw_map(console, game, frame):
    level, area = game.map, console.rgb[:, :HEIGHT]
    area[level.explored] = level.tiles["dark"][level.explored]
    area[level.visible] = level.tiles["light"][level.visible]
    brightness = (0.7 + 0.3 * np.sqrt(game.light()[level.visible] / 255))[:, None]
    for part in ("fg", "bg"):
        area[part][level.visible] = area[part][level.visible] * brightness
    game.draw_effects(console, frame)
    for (x, y), item in level.items.items():
        if level.explored[x, y]:
            console.print(x, y, ITEMS[item][1], fg=ITEMS[item][2])
    for each in level.creatures:
        if level.visible[each.x, each.y]:
            ablaze = (190 + 25 * ((frame + each.x) % 3), 30 + 20 * (frame % 2), 10)
            backing = ablaze if game.condition(each) == "on fire" else tuple(area["bg"][each.x, each.y] // 2)
            console.print(each.x, each.y, each.glyph, fg=each.colour, bg=backing)


def draw_panel(console, game, keys):
    player = game.player
    console.print(1, HEIGHT, f" HP {max(player.hp, 0)}/{player.max_hp}".ljust(20), bg=(70, 18, 18))
    console.rgb["bg"][1 : 1 + max(player.hp, 0) * 20 // player.max_hp, HEIGHT] = (30, 110, 50)
    console.print(23, HEIGHT, f"Level {game.depth + 1}" + "  You have the crown" * game.pack["crown"])
    console.print(70, HEIGHT, game.condition(player).upper(), fg=(255, 140, 40))
    x = 1
    for item, (key, _, colour) in ITEMS.items():
        if key:
            text = f"{key} {item.split()[0]} x{game.pack[item]}"
            console.print(x, HEIGHT + 1, text, fg=colour if game.pack[item] else (90, 86, 82))
            x += len(text) + 2
    lines = game.log[-LOG_LINES:]
    for row, line in enumerate(lines):
        fade = 1 - 0.09 * (len(lines) - 1 - row)
        console.print(1, HEIGHT + 3 + row, line, fg=tuple(int(part * fade) for part in getattr(line, "colour", PLAIN)))
    console.print(0, ROWS - 1, f" {keys}".ljust(COLUMNS), fg=(190, 180, 165), bg=(40, 36, 34))


def draw_ending(console, game):
    story = [] if game.won else game.obituary()
    lines = [row for line in story for row in textwrap.wrap(line, COLUMNS - 8, subsequent_indent="  ")]
    if len(lines) > HEIGHT - 8:
        lines = [*lines[:8], "...", *lines[17 - HEIGHT :]]
    lines = ["You win!" if game.won else "You have died.", *[""] * bool(lines), *lines, "", "Press escape to leave."]
    top = (HEIGHT - len(lines)) // 2
    console.draw_rect(2, top - 1, COLUMNS - 4, len(lines) + 2, ord(" "), bg=(34, 24, 22))
    console.print(4, top, "\n".join(lines), fg=(240, 225, 200))
