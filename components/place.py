"""Where things are, and what they are called."""

from typing import Annotated

from msgspec import Meta

from .base import Component


class Position(Component, frozen=True):
    """The cell that an entity is in."""

    x: int
    y: int


class Name(Component, frozen=True):
    """What log lines and summaries call an entity."""

    text: Annotated[str, Meta(max_length=200)]


class Door(Component, frozen=True):
    """While shut, it stops heat, light, smoke, blasts and walking, like a wall."""

    open: bool = False
    locked: bool = False
    """Whether it stays shut to a clever creature that flees."""
