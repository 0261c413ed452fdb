"""Public names: scenarios, and opening a saved file of either kind."""

from .engine.saves.comparing import open_saved
from .engine.scenario import Scenario, load_scenario, scenarios

__all__ = ["Scenario", "load_scenario", "open_saved", "scenarios"]
