"""Which release wrote a file, and so how to read it."""

from typing import Annotated, Any

from msgspec import Meta, Raw

from ...components.base import BUILT_IN, BUILT_IN_EVENTS
from ...rules import Rules
from .state import State

RELEASE = "0.2.0"
Release = Annotated[str, Meta(pattern=r"^[0-9][0-9A-Za-z.+!-]{0,39}\Z")]
Trace = list[tuple[str, list[tuple[str, str, Any, Any]]]]
"""Each system that changed something, in order, with rows of (subject, field, before, after)."""


class Origin:
    """Of a file in today's format, which needs no lifting. Each old format has a subclass in `old`."""

    def __init__(self, format: int, release: str, rules: Rules) -> None:
        self.format = format
        self.release = release
        self.rules = rules
        self.current = release == RELEASE
        """Whether the engine must play it exactly."""

    @property
    def releases(self) -> str:
        return f"it was made by Emberfield {self.release}, and this is {RELEASE}"

    # From the file's terms to today's

    def lift_entities(self, packed: Raw, games_own: list[str]) -> Raw:
        return packed

    def lift_name(self, name: str) -> str:
        """Of a kind of component."""
        return name

    def lift_component(self, component: Any) -> Any:
        """In built-in types, and not yet checked."""
        return component

    def lift_state(self, state: State) -> State:
        return state

    def lift_command(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        return name, arguments

    # From today's terms to the file's, so that only what it could have held is compared with it

    def knows(self, kind: type) -> bool:
        """Whether a class of component or event was built in."""
        return kind in (BUILT_IN.get(kind.__name__), BUILT_IN_EVENTS.get(kind.__name__))

    def as_written(self, value: Any) -> Any:
        """What packs as a component or an event would have."""
        return value

    def comparable(self, state: State) -> State:
        """Only for comparing: it cannot be restored."""
        return state

    def comparable_trace(self, trace: Trace) -> Trace:
        return trace
