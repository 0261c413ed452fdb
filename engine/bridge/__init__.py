"""Fitting the engine into a game that has its own tiles, actors, log and saves."""
