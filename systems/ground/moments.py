"""Time inside a tick."""

# Time is counted in moments, 65,536 to a tick. Tick n holds the moments after (n - 1) * TICK, up to n * TICK.
TICK_BITS = 16
TICK = 1 << TICK_BITS
NEVER = 1 << 31
"""The length of a crossing that cannot happen."""
