"""How one subject tells or asks the others something, without knowing who they are."""

from collections.abc import Callable, Sized
from itertools import compress
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")
_ALWAYS = (True,)


class Signal(Generic[P, R]):
    """A typed name to listen for, such as `DIED: Signal[[int], None]`. A *hook* is one whose listeners answer."""


class ByCell(dict[int, set[int]]):
    """Entities by cell. A listener that listens `while_any` of these exist has nothing to do in any other cell."""


class Listeners:
    """One world's listeners. They are called in the order in which their systems were made."""

    def __init__(self) -> None:
        self._by_signal: dict[Any, tuple[list[Any], list[Sized]]] = {}

    def on(self, signal: Signal[P, R], listener: Callable[P, R], while_any: Sized = _ALWAYS) -> None:
        """Listen, but only `while_any` of some things exist: a hazard that is not on the map then costs nothing."""
        listeners, things = self._by_signal.setdefault(signal, ([], []))
        listeners.append(listener)
        things.append(while_any)

    def is_heard(self, signal: Signal[P, R]) -> bool:
        """Whether anyone ever listens."""
        return signal in self._by_signal

    def of(self, signal: Signal[P, R]) -> list[Callable[P, R]]:
        """Those who are listening now."""
        return list(compress(*self._by_signal.get(signal, ((), ()))))

    def cells_heard(self, signal: Signal[P, R]) -> list[ByCell] | None:
        """The only cells that those who are listening care for; None if it may be any."""
        found = []
        for things in filter(None, self._by_signal.get(signal, ((), ()))[1]):
            if not isinstance(things, ByCell):
                return None
            found.append(things)
        return found

    def send(self, signal: Signal[P, R], *args: P.args, **keywords: P.kwargs) -> list[R]:
        """Call each listener, and return the answers."""
        return [listener(*args, **keywords) for listener in compress(*self._by_signal.get(signal, ((), ())))]
