"""A simulation's own esper world. This is the one place that touches esper's private names.

esper's worlds are globals, which a game may delete, clear or write to. So the world that esper lists for a simulation
is only a view of it that refuses changes. The real one is handed to esper for the length of each call.
"""

import itertools
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn, Self, TypeVar

import esper
from esper import switch_world

from ...components.base import Component
from ...rules.errors import EmberfieldError
from .interrupts import hold, release

T = TypeVar("T")

lock = threading.RLock()
"""Held by whichever thread is using any simulation."""
_names = itertools.count()
_contexts: dict[str, Any] = esper._context_map
_entered: list[tuple["EsperWorld", str, bool, bool]] = []
"""For each open `with`: its world, the caller's, whether it is the world's outermost, and whether it holds Ctrl-C."""

if hasattr(os, "register_at_fork"):  # so that a child has every simulation between ticks, and the lock free
    os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)


def _refuse(*args: Any) -> NoReturn:
    raise EmberfieldError("esper can only read a simulation's world: change it by spawn, set, unset and remove")


class _Empty(tuple[()]):
    """For esper's ids, processors and doomed entities."""

    __next__ = append = add = clear = _refuse


class _Holders:
    def __init__(self, entities: set[int]) -> None:
        self._entities = entities

    def __iter__(self) -> Iterator[int]:
        return iter(self._entities)

    def __len__(self) -> int:
        return len(self._entities)

    add = discard = _refuse


class _ReadOnly(Mapping[Any, Any]):
    def __init__(self, table: dict[Any, Any], wrap: Callable[[Any], Any] = lambda row: row) -> None:
        self._table = table
        self._wrap = wrap

    def __getitem__(self, key: Any) -> Any:
        return self._wrap(self._table[key])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    __setitem__ = __delitem__ = clear = pop = _refuse


class EsperWorld:
    """Use it by `run`, or inside `with world:`. Either makes it esper's current world, and holds Ctrl-C back.

    An `EmberfieldError` is a refusal, which has changed nothing. Any other exception may have left things half changed,
    so from then on the world refuses to be used.
    """

    def __init__(self) -> None:
        self.name = f"emberfield-{next(_names)}"
        self.fault: type[BaseException] | None = None
        """What broke it off."""
        self.ids: dict[int, Any] = {}
        """esper's own table of each entity's components. Writing one here is far quicker than adding it again."""
        self._in_use = f"{self.name}, in use"
        self._queries: dict[Any, Any] = {}
        """What the game's queries have found since the last change."""
        components: dict[type, set[int]] = {}
        processors: dict[type, Any] = {}
        # In esper's order: ids, components, entities, the doomed, two caches, the processors and those by class,
        # whether the caches are stale, timings and event handlers.
        self._real: Any = (None, components, self.ids, set(), {}, {}, [], processors, True, {}, {})
        tables = _Empty(), _ReadOnly(components, _Holders), _ReadOnly(self.ids), _Empty()
        self._view: Any = (*tables, self._queries, self._queries, _Empty(), _ReadOnly(processors), False, {}, {})
        _contexts[self.name] = self._view

    def refusal(self) -> EmberfieldError:
        if self.fault is None:
            return EmberfieldError("the simulation is in the middle of another call: use it between ticks")
        return EmberfieldError(
            f"the simulation was left half changed by an earlier {self.fault.__name__}, so it cannot be played, "
            "saved or recorded: load the last save, or seek in its recording"
        )

    def run(self, work: Callable[..., T], *args: Any, alone: bool = False) -> T:
        """Call `work` in the world. If `alone`, not from inside another call, as a signal's handler might.

        This is `with`, but quicker, and it tidies up wherever an exception strikes.
        """
        name = self._in_use
        held = hold()
        try:
            with lock:
                outermost = name not in _contexts
                if self.fault or (alone and not outermost):
                    raise self.refusal()
                caller = esper.current_world
                depth = len(_entered)
                try:
                    if outermost:
                        _contexts[name] = self._real
                    switch_world(name)
                    result = work(*args)
                    switch_world(caller)
                except BaseException as error:
                    self._note(type(error))
                    while len(_entered) > depth:
                        _leave()
                    switch_world(caller)
                    raise
                finally:
                    if outermost:
                        del _contexts[name]
                    if self._queries:
                        self._queries.clear()
            if held:
                release()
        except BaseException:
            if held:
                release()
            raise
        return result

    def _note(self, error: type[BaseException]) -> None:
        if not issubclass(error, EmberfieldError):
            self.fault = self.fault or error

    def __enter__(self) -> Self:
        held = hold()
        lock.acquire()
        _entered.append((self, esper.current_world, self._in_use not in _contexts, held))
        try:
            if self.fault:
                raise self.refusal()
            _contexts.setdefault(self._in_use, self._real)
            switch_world(self._in_use)
        except BaseException:
            _leave()
            raise
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        entry = _entered[-1]
        try:
            if error:
                self._note(error)
            _leave()
        except BaseException:
            if _entered and _entered[-1] is entry:
                _leave()
            raise

    @contextmanager
    def viewed(self) -> Iterator[None]:
        """Make the view esper's current world."""
        with lock:
            caller = esper.current_world
            _contexts[self.name] = self._view
            try:
                switch_world(self.name)
                yield
            finally:
                switch_world(caller)

    def close(self) -> None:
        if self.name != esper.current_world:
            _contexts.pop(self.name, None)


def _leave() -> None:
    world, caller, outermost, held = _entered[-1]
    switch_world(caller)
    del _entered[-1]
    if outermost:
        _contexts.pop(world._in_use, None)
    lock.release()
    if held:
        try:
            release()
        except BaseException:
            release()
            raise


def create_entity(entity: int, components: Sequence[Component]) -> None:
    """esper has no public way to choose an id."""
    esper._entity_count = itertools.count(entity)
    esper.create_entity(*components)
