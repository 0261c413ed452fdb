"""One simulation's world: its entities, timers, indexes and dice, and what a system and a subject are."""
