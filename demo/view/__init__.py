"""The map on the screen. It reads the simulation and never changes it; its sparkle has dice of its own."""
