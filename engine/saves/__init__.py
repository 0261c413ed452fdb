"""Snapshots and recordings: their formats, how they are played, and how two are compared."""
