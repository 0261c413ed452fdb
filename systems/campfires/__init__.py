"""Campfires, their warmth and their sparks."""
