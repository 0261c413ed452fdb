"""Public names: scenarios."""

from .engine.scenario import Scenario, load_scenario, scenarios

__all__ = ["Scenario", "load_scenario", "scenarios"]
