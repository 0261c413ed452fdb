"""What the spread kernel stores: 19 bytes a cell, and lists as long as the fire is."""

from ...native import Memory, column, layout, scalar

WAYS = 8
STRAIGHT = 4
"""No earlier way is a diagonal."""
BLOCK_BITS = 3
"""The map is watched for fire in blocks of 8 by 8 cells."""

WARM_BITS = 7
"""The tick until which a block is warm is rounded up by setting these, so that most cells add nothing to it."""

HALL_BITS = 6

WHEEL = 512
ARRIVALS = 0
BURN_OUTS = WHEEL
CHECKS = 2 * WHEEL


@layout
class Field(Memory):
    tick = scalar()
    alight = scalar()
    """How many cells are."""
    rewritten = scalar()
    """Rises when cells are changed other than by a tick."""

    when = column("i8", table="cells", offset=0)
    """READY: when the first crossing arrives, and by which way. ALIGHT: when it burns out, and its burning time."""
    blame = column("i4", table="cells", offset=8)
    """ALIGHT only."""
    pin = column("i4", table="cells", offset=8)
    """READY only: where its re-timed crossings are, or 0."""
    margin = column("u2", table="cells", offset=12)
    """ALIGHT: its blaze is proved to be of the largest class until this many ticks before it burns out."""
    state = column("u2", table="cells", offset=14)
    ground = column("u1")
    marks = column("u1")
    solid = column("u1")

    ways = scalar()
    diagonals = scalar()
    """The first way that is a diagonal; WAYS if there is none."""
    pitch = scalar()
    """Twice the distance between rows."""
    step = column("i8")
    """From a cell to its neighbour, by way. Ways that the grid lacks lead back to the cell."""
    side = column("i8")
    """From the cell that a diagonal enters to the two that it passes."""

    surfaces = scalar()
    spreading = column("i8")
    """Moments to cross in a calm, by size class and surface."""
    burning = column("i4")
    """Ticks alight, by size class and surface."""
    stretch = column("i8")
    """What length and wind do to a crossing, in 65,536ths, by size class, roof and way; 0 forbids it."""
    shortcut = column("u1")
    plan = column("i4")
    """By surface: the first row of its plan at today's rates, or 0."""
    plans_used = scalar()
    to = column("i8", table="plans", offset=0, grows=True)
    takes = column("i8", table="plans", offset=8, grows=True)
    """A step, and the crossing as it goes in `when`."""
    material = column("u1")
    roughness = scalar()
    """In 1,024ths."""
    salt = scalar()
    largest = scalar()
    """The cells in a blaze of the largest class."""
    class_of = column("u1")
    least = column("i4")
    """The fewest cells in a blaze of each class."""
    flood = column("i4")

    slot_bits = scalar()
    """A slot of ARRIVALS spans 2 ** slot_bits moments: no more than the quickest crossing."""
    heads = column("i4")
    pool = column("i4", grows=True)
    pool_used = scalar()
    pool_free = scalar()

    due = column("i8", table="pins", offset=0, grows=True)
    lasts = column("i8", table="pins", offset=8, grows=True)
    """The whole length of the crossing at today's rate; 0 for one that has not been looked at."""
    pins_used = scalar()
    pins_free = scalar()

    touched = column("i4", grows=True)
    touched_count = scalar()
    doubted = column("i4", grows=True)
    doubted_count = scalar()

    caught = column("i4", grows=True)
    caught_count = scalar()
    went_out = column("i4", grows=True)
    went_out_count = scalar()
    log = column("i8", grows=True)
    """For each tick with news: the tick, and how long the two lists above were at its end."""
    log_count = scalar()
    lit_liquids = column("i4", grows=True)
    lit_liquids_count = scalar()

    watching = scalar()
    blocks_across = scalar()
    burns_until = column("i4")
    warm_until = column("i4")
    """By block: a tick by which all that is alight in it and the eight around it has burnt out, and its smoke gone."""
    occupied = column("u1")
    alarms = column("i4", grows=True)
    """Occupied blocks that have turned warm."""
    alarms_count = scalar()

    roofs = scalar()
    """Whether any cell has ever had one."""
    halls = column("u1")
    """By tile: whether its roof is too vast to hold smoke in."""
    any_halls = scalar()
    halls_across = scalar()
    halls_down = scalar()
    smoking = scalar()
    """Whether a confined cell has caught since the smoke last looked."""
    smoke_is_due = scalar()
    """Whether it is going to look in any case."""

    batch_cell = column("i4", table="batch", offset=0, grows=True)
    batch_value = column("i4", table="batch", offset=4, grows=True)
    batch_when = column("i8", table="batch", offset=8, grows=True)
    batch_blame = column("i8", table="batch", offset=16, grows=True)
    """The arguments and results of kernels that take many cells."""
