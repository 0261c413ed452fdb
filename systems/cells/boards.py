"""Bitboards: a bit for each cell of a window, so that one shift moves every cell a step.

A board is a run of words in `Boards.word`, and is known by where it starts. Compiled, a word holds 64 cells.
Interpreted, a board is one word: a big integer. So a loop over the words of a board is quick either way, and only
`moved` and `holds` have to know which it is.
"""

from ..ground.access import fact_word
from ..ground.kernel.field import Field
from ..native import Memory, column, entry, kernel, layout, scalar

PLANES = 8
MOST_RAYS = 24


@layout
class Boards(Memory):
    for_machine_code = scalar()
    """Whether a board is a run of words. An entry that is given these boards runs compiled only then."""
    word = column("i8")
    words = scalar()
    span = scalar()
    """From one board to the next. The words between them stay 0, for `moved` to read."""

    left = scalar()
    top = scalar()
    width = scalar()
    height = scalar()
    """The window of the map."""
    first = scalar()
    pitch = scalar()
    ways = scalar()
    step = column("i8")
    side = column("i8")
    """These five are for the window's own grid, whose `first` cell is its top left."""

    inside = scalar()
    open = scalar()
    unwalled = scalar()
    """The open cells, and those with a shut door."""
    roofed = scalar()
    entries = scalar()
    """A board for each way: the cells that a step can land on without cutting between two solid corners."""
    clear_rays = scalar()
    stride = column("i8")
    rays_found = scalar()
    """Once light has been asked for: by ray, a board of the cells where a stride can end, and the stride as a step."""
    alight = scalar()
    fuel = scalar()
    lava = scalar()
    fire = scalar()
    passable = scalar()
    flames = scalar()
    harmful = scalar()
    warned = scalar()
    imminent = scalar()
    """These six are for one kind of creature: see `danger.lay_boards`."""
    spare = scalar()
    """The first of the boards that a rule may use as it likes."""
    sideways = scalar()
    across = scalar()
    upright = scalar()
    """These three are `grow`'s."""

    blank = scalar()
    planes = scalar()
    """The picture being painted: the cells without a value, and a board for each bit of the others'."""
    painted = scalar()
    """The bits that are in use."""
    level = column("u1")
    """The picture, once developed: a value for each cell."""


def _moved_word(word: memoryview, at: int, step: int) -> int:
    near = at + (-step >> 6)
    bits = -step & 63
    return ((word[near] >> bits) & ~(-2 << (63 - bits))) | (word[near + 1] << (63 - bits) << 1)


@kernel(inline=True, when_compiled=_moved_word)
def moved(word: memoryview, at: int, step: int) -> int:
    """A word of a board, as it would be with every cell moved a step."""
    return word[at] << step if step > 0 else word[at] >> -step


def _holds_in_words(word: memoryview, board: int, cell: int) -> bool:
    return ((word[board + (cell >> 6)] >> (cell & 63)) & 1) != 0


@kernel(inline=True, when_compiled=_holds_in_words)
def holds(word: memoryview, board: int, cell: int) -> bool:
    return ((word[board] >> cell) & 1) != 0


@kernel(inline=True)
def spare(b: Boards, number: int) -> int:
    return b.spare + number * b.span


@kernel()
def clear(b: Boards, first: int, count: int) -> None:
    word = b.word
    for at in range(first, first + count * b.span):
        word[at] = 0


@kernel()
def both(b: Boards, into: int, one: int, other: int) -> None:
    word = b.word
    for w in range(b.words):
        word[into + w] = word[one + w] & word[other + w]


@kernel()
def either(b: Boards, into: int, one: int, other: int) -> None:
    word = b.word
    for w in range(b.words):
        word[into + w] = word[one + w] | word[other + w]


@kernel()
def without(b: Boards, into: int, one: int, other: int) -> None:
    word = b.word
    for w in range(b.words):
        word[into + w] = word[one + w] ^ (word[one + w] & word[other + w])


@kernel()
def holds_at_least(b: Boards, board: int, least: int) -> bool:
    """Whether a board has so many cells, which should be few."""
    count = 0
    for w in range(b.words):
        cells = b.word[board + w]
        while cells and count < least:
            cells &= cells - 1
            count += 1
    return count >= least


@kernel(inline=True)
def copy(b: Boards, into: int, board: int) -> None:
    either(b, into, board, board)


@kernel()
def shift(b: Boards, into: int, board: int, way: int, within: int) -> None:
    """Add to `into` the cells `within` a board that are a step along one way from another."""
    word = b.word
    step = b.step[way]
    entries = b.entries + way * b.span
    for w in range(b.words):
        word[into + w] |= moved(word, board + w, step) & word[entries + w] & word[within + w]


@kernel()
def grow(b: Boards, board: int, within: int, corners: int) -> None:
    """Add to a board its neighbours `within` another. A diagonal needs one of the cells that it passes in `corners`."""
    word = b.word
    words = b.words
    down = b.pitch >> 1
    sideways = b.sideways
    across = b.across
    upright = b.upright
    for w in range(words):
        level = moved(word, board + w, 1) | moved(word, board + w, -1)
        plumb = moved(word, board + w, down) | moved(word, board + w, -down)
        word[sideways + w] = level | plumb
        word[across + w], word[upright + w] = level & word[corners + w], plumb & word[corners + w]
    if b.ways == 8:
        for w in range(words):
            slant = moved(word, across + w, down) | moved(word, across + w, -down)
            slant |= moved(word, upright + w, 1) | moved(word, upright + w, -1)
            word[board + w] |= (word[sideways + w] | slant) & word[within + w]
        return
    for w in range(words if b.ways == 6 else 0):
        word[sideways + w] |= moved(word, board + w, down + 1) | moved(word, board + w, -down - 1)
    for w in range(words):
        word[board + w] |= word[sideways + w] & word[within + w]


@kernel()
def new_picture(b: Boards, canvas: int) -> None:
    """Begin to give values to the cells of a board."""
    copy(b, b.blank, canvas)
    clear(b, b.planes, PLANES)
    b.painted = 0


@kernel()
def paint(b: Boards, board: int, value: int) -> bool:
    """Give a value to those cells of a board that have none yet. Returns whether there were any."""
    word = b.word
    blank = b.blank
    planes = b.planes
    span = b.span
    found = False
    for w in range(b.words):
        fresh = word[board + w] & word[blank + w]
        if fresh:
            word[blank + w] ^= fresh
            found = True
            plane = planes + w
            bits = value
            while bits:
                if bits & 1:
                    word[plane] |= fresh
                plane += span
                bits >>= 1
    b.painted |= value
    return found


@entry
def find_entries(b: Boards) -> int:
    """Make `open`, which holds the solid cells, hold the others; add them to the doors; and fill in `entries`."""
    word = b.word
    without(b, b.open, b.inside, b.open)
    either(b, b.unwalled, b.unwalled, b.open)
    b.rays_found = 0
    for way in range(b.ways):
        one = b.side[2 * way]
        other = b.side[2 * way + 1]
        entries = b.entries + way * b.span
        for w in range(b.words):
            passing = moved(word, b.open + w, -one) | moved(word, b.open + w, -other) if one else -1
            word[entries + w] = word[b.inside + w] & passing
    return 0


# These two are for runs of words. NumPy does the same for big integers.


@entry
def gather(b: Boards, f: Field, board: int, origin: int, fact: int) -> int:
    """Make a board of the cells of which a `Fact` is true. The window starts at cell `origin`."""
    clear(b, board, 1)
    for row in range(b.height):
        source = origin + ((row * f.pitch + 1) >> 1)
        cell = b.first + ((row * b.pitch + 1) >> 1)
        end = cell + b.width
        while cell < end:
            count = min(end - cell, 64 - (cell & 63))
            found = fact_word(f, fact, source, count)
            b.word[board + (cell >> 6)] |= found << (cell & 63)
            source = source + count
            cell = cell + count
    return 0


@entry
def develop(b: Boards) -> int:
    """Turn the picture's planes into `level`, taking every eighth cell of a word at once."""
    planes = 1
    while b.painted >> planes:
        planes += 1
    for w in range(b.words):
        for first in range(8):
            levels = 0
            for plane in range(planes):
                levels |= ((b.word[b.planes + plane * b.span + w] >> first) & 0x0101010101010101) << plane
            for eighth in range(8):
                b.level[64 * w + 8 * eighth + first] = levels >> (8 * eighth)
    return 0
