"""Format 1, which release 0.1.0 wrote: lifting it to today's, and seeing today's state as it would have."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Raw, Struct
from msgspec.structs import replace

from ....components.base import BUILT_IN, OWN_PREFIX, to_event
from ....components.camp import Campfire
from ....rules import Rules
from ....rules.reading import convert
from ....systems.campfires.campfires import embers_ticks
from ....systems.ground.saving import GroundState
from ..origin import Origin, Trace
from ..packing import pack, unpack
from ..state import State
from .format1_names import COMPONENTS, EVENTS, PARTS
from .pocket_smoke import lift_pocket_smoke
from .rules import lifted_rules

SYSTEMS = {name: name for name in ("Bolts", "Ignition", "Tending", "Terrain", "Weather")}
"""From the name under which a system's data was saved, to today's system that loads the same data."""
REPLACED_SYSTEMS: dict[str, Callable[[State, Any], State]] = {"Smoke": lift_pocket_smoke}
"""In place of a row of `SYSTEMS`: what puts a system's old data into a state. Replays do not compare that data."""
OLD_DEFAULTS = {("Item", "covers"): 25}
"""Where a field is now None by default, what it was."""

_FIELDS = {name: fields.split() for name, fields in (COMPONENTS | EVENTS | PARTS).items()}
EMBERS = ("embers", "smouldering")
_FUEL_NUMBERS = 64
_SURFACE_SHIFT = 5
_UNLIKE_ROWS = ("held", "smoke", "system ", "dice rolled")
"""How the fields or subjects start whose rows in a trace show the engine's workings, and not its play."""


def _renumbered(values: bytes, dtype: str, shift: int, numbers: list[int]) -> bytes:
    """With another fuel's number in six bits of each value."""
    every = np.arange(np.iinfo(dtype).max + 1)
    mask = (_FUEL_NUMBERS - 1) << shift
    table = (every & ~mask) | (np.array(numbers)[(every & mask) >> shift] << shift)
    return bytes(table.astype(dtype)[np.frombuffer(values, dtype)].tobytes())


class Format1(Origin):
    def __init__(self, rules: dict[str, Any]) -> None:
        fuels = rules.get("fuels")
        self._fuels = sorted(map(str, fuels)) if isinstance(fuels, dict) else []
        super().__init__(1, "0.1.0", convert(lifted_rules(rules), Rules, "rules"))

    def lift_name(self, name: str) -> str:
        """A game's own component gives way to a built-in one that has since taken its name."""
        return OWN_PREFIX + name if name in BUILT_IN and name not in COMPONENTS else name

    def lift_component(self, component: Any) -> Any:
        if isinstance(component, dict) and isinstance(component.get("type"), str):
            return component | {"type": self.lift_name(component["type"])}
        return component

    def lift_entities(self, packed: Raw, games_own: list[str]) -> Raw:
        if list(map(self.lift_name, games_own)) == games_own:
            return packed
        entities = unpack(packed, list[tuple[int, list[Any]]], "entities")
        return Raw(pack([(entity, list(map(self.lift_component, each))) for entity, each in entities]))

    def _lift_ground(self, ground: GroundState) -> GroundState:
        """Fuels are numbered in order of name, so a new one moves the others."""
        today = sorted(self.rules.fuels)
        if today == self._fuels:
            return ground
        numbers = [today.index(name) for name in self._fuels]
        numbers += [_FUEL_NUMBERS - 1] * (_FUEL_NUMBERS - len(numbers))

        def lift(burn: Any) -> Any:
            return burn and (*burn[:2], numbers[burn[2]], *burn[3:])

        return replace(
            ground,
            surface=_renumbered(ground.surface, "<u2", _SURFACE_SHIFT, numbers),
            ground=_renumbered(ground.ground, "u1", 0, numbers),
            held=[(x, y, lift(objects), lift(own)) for x, y, objects, own in ground.held],
        )

    def _lift_embers(self, component: Any, tick: int) -> Any:
        """Embers lasted for ever. Their hours start now."""
        if isinstance(component, Campfire) and component.state in EMBERS and component.due is None:
            return replace(component, due=tick + embers_ticks(self.rules))
        return component

    def lift_state(self, state: State) -> State:
        saved = state.systems
        systems = {SYSTEMS.get(name, name): data for name, data in saved.items() if name not in REPLACED_SYSTEMS}
        state = replace(state, ground=self._lift_ground(state.ground), systems=systems)
        state = replace(
            state,
            entities=[
                (entity, [self._lift_embers(each, state.tick) for each in components])
                for entity, components in state.entities
            ],
        )
        for name, lift in REPLACED_SYSTEMS.items():
            if name in saved:
                state = lift(state, saved[name])
        return state

    def lift_command(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        if isinstance(components := arguments.get("components"), list):
            arguments = arguments | {"components": list(map(self.lift_component, components))}
        if isinstance(kinds := arguments.get("kinds"), list):
            arguments = arguments | {"kinds": [self.lift_name(str(kind)) for kind in kinds]}
        return name, arguments

    def knows(self, kind: type) -> bool:
        return super().knows(kind) and (kind.__name__ in COMPONENTS or kind.__name__ in EVENTS)

    def as_written(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self.as_written, value))
        if not isinstance(value, Struct):
            return value
        if isinstance(value, Campfire) and value.state in EMBERS:
            value = replace(value, due=None)
        name = type(value).__name__
        written: dict[str, Any] = {} if name in PARTS else {"type": name}
        for field in _FIELDS[name]:
            part = getattr(value, field)
            written[field] = OLD_DEFAULTS.get((name, field)) if part is None else self.as_written(part)
        return written

    def _comparable_components(self, components: list[Any]) -> list[Any]:
        old = [each for each in components if self.knows(type(each)) or type(each).__name__ not in BUILT_IN]
        return [self.as_written(each) if self.knows(type(each)) else each for each in old]

    def comparable(self, state: State) -> State:
        events = [to_event(each) for each in state.events if each["type"] in EVENTS]
        return replace(
            state,
            entities=[(entity, self._comparable_components(each)) for entity, each in state.entities],
            systems={name: data for name, data in state.systems.items() if name in SYSTEMS.values()},
            events=list(map(self.as_written, events)),
            dice_used=[],
        )

    def comparable_trace(self, trace: Trace) -> Trace:
        return [
            (system, [row for row in rows if not any(part.startswith(_UNLIKE_ROWS) for part in row[:2])])
            for system, rows in trace
        ]
