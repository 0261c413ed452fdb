"""The rulebook's tables, and pure functions on them that need no simulation."""

from .rulebook import Rules, load_rules, presets

__all__ = ["Rules", "load_rules", "presets"]
