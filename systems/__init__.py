"""The esper processors, one rule a file, and the world they work on."""
