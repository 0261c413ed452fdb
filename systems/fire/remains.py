"""What is left of a door or an explosive is still called one, in the news of its end."""

from functools import partial
from typing import Any, Literal

from ...components.base import Component
from ...components.blasts import Explosive
from ...components.place import Door
from ...rules.reading import convert
from ...rules.units import EntityId
from ..core.system import System
from ..core.world import World

_KINDS: dict[str, type[Component]] = {"Door": Door, "Explosive": Explosive}


class Remains(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._were: dict[int, type[Component]] = {}
        """It may hold some entities that have gone."""
        for kind in _KINDS.values():
            world.watch(kind, partial(self._note, kind))

    def was(self, entity: int) -> type[Component] | None:
        return self._were.get(entity)

    def _note(self, kind: type[Component], entity: int, old: object, new: object) -> None:
        if new is None:
            self._were[entity] = kind
            if len(self._were) > 2 * self.world.population:
                self._were = self._still_there()

    def _still_there(self) -> dict[int, type[Component]]:
        return {entity: kind for entity, kind in self._were.items() if entity in self.world.ids}

    def save(self) -> Any:
        return sorted([entity, kind.__name__] for entity, kind in self._still_there().items()) or None

    def load(self, data: Any) -> None:
        for entity, name in convert(data, list[tuple[EntityId, Literal["Door", "Explosive"]]], "remains"):
            self.world.check_exists(entity)
            self._were[entity] = _KINDS[name]
