"""Loading a snapshot whose components or systems have been edited."""

from forgery import forged

import emberfield as ef


def load_edited(sim, edit):
    return ef.Simulation.from_bytes(forged(sim, edit))


def saved(state, entity, name):
    """One component of a state, as a dict."""
    return next(each for each in dict(state["entities"])[entity] if each["type"] == name)
