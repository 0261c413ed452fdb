"""Scenarios: a map, what is on it and what happens when, from a file."""
