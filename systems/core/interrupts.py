"""Holding Ctrl-C back while a simulation is half changed."""

import os
from _signal import SIGINT, getsignal, signal  # type: ignore[import-not-found]  # `signal` wraps these in 4 µs of enums
from collections.abc import Callable
from time import monotonic
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 1.0
"""If one has been held for so long, a second is let through: a game's own system may never return."""

_holding = False
_handler: Any = None
"""The program's own."""
_held_since: float | None = None


def _note(number: int, frame: FrameType | None) -> None:
    global _held_since
    if not _holding or (_held_since is not None and monotonic() - _held_since > PATIENCE_SECONDS):
        _held_since = None
        _handler(number, frame)
    elif _held_since is None:
        _held_since = monotonic()


def hold() -> bool:
    """Returns whether the caller must `release`: not if it is held already, or cannot be raised in this thread."""
    global _holding, _handler
    if _holding or not callable(getsignal(SIGINT)):
        return False
    try:
        handler = signal(SIGINT, _note)
    except ValueError:  # only the main thread has signals
        return False
    _holding = True
    if handler is not _note:
        _handler = handler
    return True


def release() -> None:
    """Give the program its handler back, and call that if Ctrl-C has been pressed. It is safe to repeat."""
    global _holding, _held_since
    replaced = signal(SIGINT, _handler)
    _holding = False
    if replaced is not _note:  # the program has set another meanwhile
        signal(SIGINT, replaced)
    if _held_since is not None:
        _held_since = None
        _handler(SIGINT, None)


def uninterrupted(work: Callable[..., T], *args: Any) -> T:
    """Ctrl-C takes effect only once the work is done."""
    held = hold()
    try:
        result = work(*args)
        if held:
            release()
    except BaseException:
        if held:
            release()
        raise
    return result


def _forget() -> None:
    global _holding
    _holding = False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
