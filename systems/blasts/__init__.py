"""Explosions, bursts of fire and acid."""
