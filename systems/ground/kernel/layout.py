"""The bits of a cell. Only `systems.ground` may import this: rules use the names in `access` and `GroundMap`."""

# `when` holds a moment above 16 bits of detail: the way the fire comes in, or the ticks that it burns for.
DETAIL_BITS = 16
DETAIL = (1 << DETAIL_BITS) - 1
WAY_SHIFT = 4
MARK = 15
"""The bits below an arrival's way: 0, or one more than that way if its source was like all its neighbours."""
UNREACHED = 1 << 62

# The bits of `state`. Those in SURFACE say what fire meets in the cell, and index the rate tables.
READY = 1
"""Has fuel and is not alight."""
ALIGHT = 2
GATHERED = READY
"""With ALIGHT, and only inside a search: the cell has been found already."""
ROOFED = 4
MOISTURE_SHIFT = 3
MOISTURE = 3 << 3
FUEL_SHIFT = 5
FUEL = 63 << 5
SURFACE = (1 << 11) - 1
SMALL_SHIFT, SMALL = 11, 7 << 11
"""How many size classes below the largest the cell's blaze is."""
GUARDED = 1 << 14
"""May outlast its proof of size with unlit fuel beside it, and so is in the calendar of checks."""
LAYERED = 1 << 15
"""The surface is a liquid or a burning object; the ground's own fuel is in `ground`."""

# The bits of `ground`, above the fuel.
GROUND_FUEL = 63
SPENT = 64
"""Nothing is left to burn. The kernel saves itself this write for plain cells: see `GroundMap.spent`."""

# The bits of `marks`.
TOUCHED = 1
RESIZED = 2
SEEN = 4
SENTINEL = 8

# The bits of `solid`.
WALL = 1
SHUT = 2

# What `material` says of a fuel.
BURNS = 1
LIQUID = 2
TALL = 4
BLOCKS = 8
WATER = 16
SHUNNED = 32
"""Nobody runs on to it, even in a panic."""
TURNS = 64
"""It becomes other ground when it has burnt."""
MELTS = 128
