"""`emberfield demo`."""

import argparse
import importlib.util
import os
import re
from pathlib import Path
from typing import Any

import emberfield as ef

from .kinds import SAVED, kind_of_file
from .run import check_outputs, check_ticks
from .text import plain

WINDOW, GIF = (1280, 720), (768, 432)
SIDES = range(200, 4097)


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([0-9]{1,6})[xX×]([0-9]{1,6})", text)):
        raise argparse.ArgumentTypeError(f"give a width and a height, such as 800x600, not {text!r}")
    return int(found[1]), int(found[2])


def add_commands(subparsers: Any) -> None:
    parser = subparsers.add_parser("demo", help="play with fire in a window, or draw it to a PNG or a GIF")
    parser.add_argument(
        "scene", nargs="?", help="sandbox, sandbox_hex, a built-in scenario, or a scenario, snapshot or recording file"
    )
    parser.add_argument("--ticks", type=int, metavar="N", help="play this many ticks first, or in the picture")
    parser.add_argument("--seed", type=int, metavar="N", help="for the dice, and the sandbox's land")
    parser.add_argument("--png", metavar="FILE", help="write a picture of the window, with no display")
    parser.add_argument("--gif", metavar="FILE", help="write an animation of the map, with no display")
    parser.add_argument("--force", action="store_true", help="let --png and --gif replace a file")
    parser.add_argument("--size", type=_size, metavar="WxH", help="of the window or the picture, in pixels")
    parser.add_argument("--land", type=_size, metavar="WxH", help="of the sandbox, in cells")
    parser.add_argument("--overlay", choices=("forecast", "heat", "moisture", "exposure", "escape"))
    parser.set_defaults(run=demo)


def demo(args: argparse.Namespace) -> int:
    if importlib.util.find_spec("pygame") is None:
        raise ef.EmberfieldError("the demo needs pygame: pip install pygame-ce pillow")
    check_ticks(args.ticks)
    check_outputs(args.scene or "", {"--png": args.png, "--gif": args.gif}, args.force)
    if args.size and not all(side in SIDES for side in args.size):
        raise ef.EmberfieldError(f"--size: each side must be from {SIDES[0]} to {SIDES[-1]} pixels")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    from ..demo import export, files, sandbox, window
    from ..demo.playthrough import Playthrough

    exports = [(args.png, export.still, WINDOW), (args.gif, export.animation, GIF)]
    exports = [each for each in exports if each[0] is not None]

    scene = args.scene or ("grassfire" if exports else "sandbox")
    if args.land and scene not in files.SANDBOXES:
        raise ef.EmberfieldError(f"--land is for {' and '.join(files.SANDBOXES)}; {scene} has a size of its own")
    if args.seed is not None and scene not in (*files.SANDBOXES, *ef.scenarios()) and kind_of_file(scene) in SAVED:
        raise ef.EmberfieldError(f"--seed is for a scenario or a sandbox; {scene} goes on with its own dice")

    def begin(ticks: int | None = None) -> Playthrough:
        playthrough = files.open_playthrough(scene, args.seed, args.land or sandbox.SIZE)
        if ticks:
            playthrough.advance(ticks)
        return playthrough

    for path, make, size in exports:
        playthrough = begin()
        ticks = playthrough.planned_ticks - playthrough.first_tick if args.ticks is None else args.ticks
        if not files.write(Path(path), make(playthrough, ticks, args.size or size, args.overlay), args.force):
            raise ef.EmberfieldError(f"{path} exists; choose another name, or add --force to replace it")
        print(f"Wrote {plain(path)}")
    if not exports:
        window.play(lambda: begin(args.ticks), args.size or WINDOW, "" if args.scene else "scenes", args.overlay)
    return 0
