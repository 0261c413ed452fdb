"""`emberfield demo`."""

import argparse
import importlib.util
import os
import re
from pathlib import Path
from typing import Any

import emberfield as ef

from .compiler_notice import compiler_notice
from .run import check_outputs, check_ticks
from .text import plain

WINDOW = (1280, 720)
GIF = (768, 432)
SIDES = range(200, 4097)


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([0-9]{1,6})[xX×]([0-9]{1,6})", text)):
        raise argparse.ArgumentTypeError(f"give a width and a height, such as 800x600, not {text!r}")
    return int(found[1]), int(found[2])


def add_commands(subparsers: Any) -> None:
    parser = subparsers.add_parser("demo", help="play with fire in a window, or draw it to a PNG or a GIF")
    parser.add_argument(
        "scene",
        nargs="?",
        help="sandbox, empty, either with _hex, a built-in scenario, or a scenario, save or level file",
    )
    parser.add_argument("--ticks", type=int, metavar="N", help="play this many ticks first, or in the picture")
    parser.add_argument("--seed", type=int, metavar="N", help="for the dice, and the sandbox's land")
    parser.add_argument("--png", metavar="FILE", help="write a picture of the window, with no display")
    parser.add_argument("--gif", metavar="FILE", help="write an animation of the map, with no display")
    parser.add_argument("--force", action="store_true", help="let --png and --gif replace a file")
    parser.add_argument("--size", type=_size, metavar="WxH", help="of the window or the picture, in pixels")
    parser.add_argument("--land", type=_size, metavar="WxH", help="of a sandbox or an empty map, in cells")
    parser.add_argument("--rules", help="a preset or a rules file, for a sandbox, an empty map or a level")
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
    from ..demo import export, files, window
    from ..demo.levels import Legend

    exports = [(args.png, export.still, WINDOW), (args.gif, export.animation, GIF)]
    exports = [each for each in exports if each[0] is not None]
    scene = args.scene or ("grassfire" if exports else "sandbox")
    kind = files.kind_of(scene)
    if args.land and kind != "sandbox":
        raise ef.EmberfieldError(f"--land is for a sandbox or an empty map; {scene} has a size of its own")
    if args.rules and kind not in ("sandbox", "level"):
        raise ef.EmberfieldError(f"--rules is for a sandbox, an empty map or a level; {scene} has rules of its own")
    if args.seed is not None and kind in ("snapshot", "recording", "playthrough"):
        raise ef.EmberfieldError(f"--seed is for a scenario or a sandbox; {scene} goes on with its own dice")

    for path, make, size in exports:
        with compiler_notice():
            playthrough = files.open_playthrough(scene, args.seed, args.land, args.rules)
            if args.ticks is None:
                playthrough.seek(playthrough.first_tick)
            planned = max(playthrough.planned_ticks, playthrough.last_tick) - playthrough.first_tick
            made = make(playthrough, planned if args.ticks is None else args.ticks, args.size or size, args.overlay)
        files.write(Path(path), made)
        print(f"Wrote {plain(path)}")
    if not exports:
        legend = Legend(Path(scene), args.rules, args.seed or 0) if kind == "level" else None
        playthrough = files.open_playthrough("empty" if legend else scene, args.seed, args.land, args.rules)
        if args.ticks:
            playthrough.advance(args.ticks)
        window.play(playthrough, args.size or WINDOW, args.overlay, legend, choosing=not args.scene)
    return 0
