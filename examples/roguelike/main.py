"""A small tcod roguelike with fire in it. Needs `pip install tcod pillow`.

python main.py [--seed N] [--minimal] [--keys "t right right return . ."]
"""

import argparse
import random
import time
from pathlib import Path

import screen
import tcod.console
import tcod.context
import tcod.event
from dungeon import HEIGHT, WIDTH
from fire import FieryGame
from game import Game
from minimal_fire import MinimalFire

MOVES = {
    key: step
    for keys, step in {
        ("left", "h", "keypad 4"): (-1, 0),
        ("right", "l", "keypad 6"): (1, 0),
        ("up", "k", "keypad 8"): (0, -1),
        ("down", "j", "keypad 2"): (0, 1),
        ("home", "y", "keypad 7"): (-1, -1),
        ("pageup", "u", "keypad 9"): (1, -1),
        ("end", "b", "keypad 1"): (-1, 1),
        ("pagedown", "n", "keypad 3"): (1, 1),
    }.items()
    for key in keys
}
ACTIONS = {
    ".": "wait",
    "keypad 5": "wait",
    "c": "shut_doors",
    "r": "drop_and_roll",
    "e": "read_scroll",
    "x": "toggle_torch",
    ">": "take_stairs",
}
THROWS = {"t": "torch", "o": "oil flask", "z": "wand", "f": "frost potion", "p": "poison flask"}
FRAMES_A_SECOND = 10


class Controls:
    """Turns keys, by name, into the game's actions."""

    def __init__(self, game, save_file):
        self.game, self.save_file, self.aim = game, Path(save_file), None

    def press(self, key):
        game = self.game
        if self.aim:
            self.press_aiming(key)
        elif key == "escape":
            raise SystemExit
        elif key == "f9" and self.save_file.exists():
            self.game = Game.load(self.save_file)
            self.game.log.append("Loaded.")
        elif game.over:
            return
        elif key == "s":
            game.save(self.save_file)
            game.log.append(f"Saved to {self.save_file}.")
        elif key in MOVES:
            game.bump(*MOVES[key])
        elif key in ACTIONS:
            getattr(game, ACTIONS[key])()
        elif key in THROWS:
            self.aim = THROWS[key], game.player.x, game.player.y

    def press_aiming(self, key):
        item, x, y = self.aim
        if key in MOVES:
            dx, dy = MOVES[key]
            self.aim = item, min(max(x + dx, 0), WIDTH - 1), min(max(y + dy, 0), HEIGHT - 1)
        elif key in ("return", "keypad enter", "escape"):
            self.aim = None
            if key != "escape":
                self.game.throw(item, x, y)


def key_name(event):
    name = event.sym.label.lower()
    shifted = event.mod & tcod.event.Modifier.SHIFT
    return ">" if name == "<" or (shifted and name in (".", ",")) else name


def play_in_window(controls, console):
    tileset = screen.make_tileset()
    with tcod.context.new(columns=screen.COLUMNS, rows=screen.ROWS, tileset=tileset, title="Tinder Crown") as context:
        while True:
            screen.draw(console, controls.game, controls.aim, int(time.monotonic() * FRAMES_A_SECOND))
            context.present(console, keep_aspect=True)
            for event in tcod.event.wait(1 / FRAMES_A_SECOND):
                if isinstance(event, tcod.event.Quit):
                    return
                if isinstance(event, tcod.event.KeyDown):
                    controls.press(key_name(event))


def main(arguments=None):
    parser = argparse.ArgumentParser(description="A small roguelike with fire in it.")
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000))
    parser.add_argument("--minimal", action="store_true", help="use the twenty lines of minimal_fire.py")
    parser.add_argument("--keys", help="press these keys with no window, and print the screen")
    parser.add_argument("--save", default="tinder_crown.sav", help="the file to save to and load from")
    options = parser.parse_args(arguments)
    controls = Controls((MinimalFire if options.minimal else FieryGame)(options.seed), options.save)
    console = tcod.console.Console(screen.COLUMNS, screen.ROWS, order="F")
    if options.keys is None:
        play_in_window(controls, console)
        return
    for key in options.keys.split():
        controls.press(key)
    screen.draw(console, controls.game, controls.aim)
    print("\n".join("".join(map(chr, row)).rstrip() for row in console.ch.T))


if __name__ == "__main__":
    main()
