"""The command line."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..engine.saves.origin import RELEASE
from ..rules.errors import EmberfieldError
from . import demo, run, saves
from .text import plain


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {plain(message)} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. Bad input is one line on standard error, and 2."""
    parser = Parser(prog="emberfield", description="A tick-based fire engine for games. Try: emberfield run grassfire")
    parser.add_argument("--version", action="version", version=f"emberfield {RELEASE}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for subject in (run, demo, saves):
        subject.add_commands(subparsers)
    args = parser.parse_args(argv)
    if "run" not in args:
        parser.print_help()
        return 0
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        code = int(args.run(args))
        sys.stdout.flush()
    except EmberfieldError as error:
        print(f"emberfield: {plain(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 141
    return code
