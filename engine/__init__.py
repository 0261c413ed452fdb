"""The simulation, its commands and schedule, saves, replays and scenarios."""
