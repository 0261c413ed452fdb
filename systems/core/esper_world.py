"""A simulation's own esper world. This is the one place that touches esper's private names."""

import itertools
import threading
from collections.abc import Sequence
from typing import Self

import esper

from ...components.base import Component

_names = itertools.count()
_lock = threading.RLock()


class EsperWorld:
    """Use it inside `with world:`, which makes it esper's current world and restores the caller's afterwards."""

    def __init__(self) -> None:
        self.name = f"emberfield-{next(_names)}"
        self._callers: list[str] = []

    def __enter__(self) -> Self:
        _lock.acquire()
        self._callers.append(esper.current_world)
        esper.switch_world(self.name)
        return self

    def __exit__(self, *error: object) -> None:
        esper.switch_world(self._callers.pop())
        _lock.release()

    def close(self) -> None:
        if self.name in esper.list_worlds() and self.name != esper.current_world:
            esper.delete_world(self.name)


def create_entity(entity: int, components: Sequence[Component]) -> None:
    """esper has no public way to choose an id."""
    esper._entity_count = itertools.count(entity)
    esper.create_entity(*components)


def replace_component(entity: int, component: Component) -> None:
    """esper has no public way to replace one, and adding it again takes three times as long."""
    esper._entities[entity][type(component)] = component
    esper.clear_cache()
