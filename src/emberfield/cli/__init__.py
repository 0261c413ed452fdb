"""The command line."""

import argparse
import errno
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn, TextIO

from ..engine.saves.origin import RELEASE
from ..rules.errors import EmberfieldError
from . import demo, run, saves
from .text import plain


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {plain(message)} (see {self.prog} --help)\n")

    def _print_message(self, message: str, file: Any = None) -> None:
        """argparse's own hides a failure to write."""
        if file:
            file.write(message)
            file.flush()


def _run(argv: Sequence[str] | None) -> int:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "standard output is closed")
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
    code = int(args.run(args))
    sys.stdout.flush()
    return code


def _settle(stream: TextIO | None, line: str = "") -> None:
    """Write what can be written, and drop the rest: or Python would complain again, and change the exit code."""
    if stream is not None:
        try:
            stream.write(line)
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. Bad input or failed output is one line on standard error, and 2."""
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    code = 2
    complaint = ""
    try:
        return _run(argv)
    except KeyboardInterrupt:
        code = 130
    except BrokenPipeError:
        code = 141
    except EmberfieldError as error:
        complaint = str(error)
    except OSError as error:
        complaint = str(error) if error.filename else f"cannot write the output: {error.strerror or error}"
    _settle(sys.stdout)
    _settle(sys.stderr, complaint and f"emberfield: {plain(complaint)}\n")
    return code
