"""Snapshots with a sound checksum and contents that the engine could not have written."""

import emberfield as ef
from emberfield.engine.saves.snapshot import pack_snapshot


def load_edited(sim, edit):
    """Load a simulation's snapshot after `edit(state)` has changed its lists and dicts in place."""
    state = sim._capture()
    edit(state)
    return ef.Simulation.from_bytes(pack_snapshot(state))


def saved(state, entity, name):
    """One component of a state, as a dict."""
    return next(each for each in dict(state.entities)[entity] if each["type"] == name)
