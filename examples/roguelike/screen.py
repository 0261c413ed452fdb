"""Drawing the game on a console."""

import textwrap

import numpy as np
import tcod.tileset
from dungeon import HEIGHT, WIDTH
from PIL import Image, ImageDraw, ImageFont

LOG_LINES = 6
COLUMNS, ROWS = WIDTH, HEIGHT + LOG_LINES + 3
ITEMS = {"torch": ("/", (255, 190, 90)), "oil flask": ("!", (205, 150, 255)), "crown": ("*", (255, 235, 80))}
FIRELIGHT = np.array((110, 52, 8))
KEYS = "arrows move  . wait  t torch  o oil  c shut  r roll  > stairs  s save  F9 load"
AIMING_KEYS = "arrows aim  enter throw  escape cancel"


def make_tileset():
    """Pillow's built-in bitmap font at twice its size, so that the game needs no font file."""
    font, tileset = ImageFont.load_default_imagefont(), tcod.tileset.Tileset(16, 24)
    for code in range(32, 127):
        image = Image.new("RGBA", (8, 12), (255, 255, 255, 0))
        ImageDraw.Draw(image).text((-5, 0), f" {chr(code)}", "white", font)  # some glyphs hang to the left
        tileset[code] = np.asarray(image).repeat(2, 0).repeat(2, 1)
    return tileset


def draw(console, game, aim=None):
    """`aim` is the item about to be thrown and its target."""
    console.clear()
    draw_map(console, game)
    if aim:
        item, x, y = aim
        if game.can_throw(item, x, y):
            console.rgb["bg"][:, :HEIGHT][game.preview(item, x, y) & game.map.explored] = (120, 70, 30)
        console.rgb["bg"][x, y] = (235, 235, 235) if game.can_throw(item, x, y) else (200, 30, 30)
        console.rgb["fg"][x, y] = 0
    draw_panel(console, game, AIMING_KEYS if aim else KEYS)
    if game.over:
        draw_ending(console, game)


def draw_map(console, game):
    level, area = game.map, console.rgb[:, :HEIGHT]
    area[level.explored] = level.tiles["dark"][level.explored]
    area[level.visible] = level.tiles["light"][level.visible]
    glow = (game.light() * level.visible)[..., None] / 255
    area["bg"] = np.minimum(area["bg"] + glow**2 * FIRELIGHT, 255)
    game.draw_effects(console)
    for (x, y), item in level.items.items():
        if level.explored[x, y]:
            console.print(x, y, ITEMS[item][0], fg=ITEMS[item][1])
    for each in level.creatures:
        if level.visible[each.x, each.y]:
            burning = game.condition(each) == "on fire"
            console.print(each.x, each.y, each.glyph, fg=each.colour, bg=(200, 30, 10) if burning else None)


def draw_panel(console, game, keys):
    player = game.player
    console.print(1, HEIGHT, f" HP {max(player.hp, 0)}/{player.max_hp}".ljust(20), bg=(70, 18, 18))
    console.rgb["bg"][1 : 1 + max(player.hp, 0) * 20 // player.max_hp, HEIGHT] = (30, 110, 50)
    pack = "  ".join(f"{item} x{count}" for item, count in game.pack.items() if count)
    console.print(23, HEIGHT, f"Level {game.depth + 1}  {pack}")
    console.print(70, HEIGHT, game.condition(player).upper(), fg=(255, 140, 40))
    lines = game.log[-LOG_LINES:]
    for row, line in enumerate(lines):
        console.print(1, HEIGHT + 2 + row, line, fg=(255 - 22 * (len(lines) - 1 - row),) * 3)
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
