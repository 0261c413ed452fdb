"""Every kernel that has been declared. Importing its module is all that it takes."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class Part(NamedTuple):
    """What compiled code runs when it calls a kernel."""

    body: Callable[..., Any]
    inline: bool


class Entry:
    """A kernel that Python calls, and its machine code once there is any."""

    def __init__(self, function: Callable[..., int]) -> None:
        self.function = function
        self.name = f"{function.__module__}.{function.__name__}"
        self.parameters = {name: kind for name, kind in function.__annotations__.items() if name != "return"}
        self.count_at = [*self.parameters].index("count") if "count" in self.parameters else None
        self.machine_code: Callable[..., int] | None = None
        self.interpreted_seconds = 0.0
        self.flat_out_seconds = 0.0
        """Time in interpreted calls, less what the gaps between them have taken off."""
        self.last_returned = 0.0
        self.next_look = 0.0
        """When it is worth looking in the cache again."""


PARTS: dict[Callable[..., Any], Part] = {}
ENTRIES: list[Entry] = []


def kernel(*, inline: bool = False, when_compiled: Callable[..., Any] | None = None) -> Callable[[F], F]:
    """Mark a function that kernels call. Python code may call it too, uncompiled.

    `when_compiled` takes its place in compiled code: a loop in place of NumPy, say, or words in place of big integers.
    """

    def register(function: F) -> F:
        PARTS[function] = Part(when_compiled or function, inline)
        return function

    return register
