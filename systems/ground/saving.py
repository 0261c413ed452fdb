"""The ground and its fire as plain data: only the facts, in one order, whatever the kernel's history."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from ...components.fire import Blame, Moment
from ...rules.arrays import distinct, without_repeats
from ...rules.errors import EmberfieldError
from ...rules.grid import Grid
from ...rules.reading import Table
from ...rules.spread import MAX_BURNING_TICKS, MOISTURES, BurningTicks
from .ground_map import LASTING, Burn, GroundMap
from .kernel import edit, saving
from .kernel import layout as bits
from .kernel.field import WAYS, Field
from .kernel.layout import ALIGHT, DETAIL, DETAIL_BITS, LAYERED, READY
from .kernel.queue import CHUNK
from .moments import TICK_BITS

ALIGHT_ROW = np.dtype([("left", "<u4"), ("life", "<u2"), ("blame", "<i4")])
CROSSING_ROW = np.dtype([("place", "<u4"), ("way", "u1"), ("left", "<u4")])
SavedBurn = tuple[Moment, BurningTicks, Annotated[int, Meta(ge=0, le=63)], Blame]


class GroundState(Table, frozen=True):
    """Cells are in reading order, and a `place` is y * width + x. Times are in moments from now."""

    surface: bytes
    """Two bytes a cell: its `state`."""
    ground: bytes
    """A byte a cell: its ground's fuel, plus 64 if that is spent."""
    alight: bytes
    """An ALIGHT_ROW for each cell that is."""
    crossings: bytes
    """A CROSSING_ROW for each that is under way."""
    held: list[tuple[int, int, SavedBurn, SavedBurn | None]]
    caught: bytes
    went_out: bytes
    """The places that commands have changed since the last tick."""


ARRAYS = {
    "surface": (2, 1),
    "ground": (1, 1),
    "alight": (ALIGHT_ROW.itemsize, 1),
    "crossings": (CROSSING_ROW.itemsize, WAYS),
    "caught": (4, 1),
    "went_out": (4, 1),
}
"""For each array of a `GroundState`: the bytes in a row, and the most rows that it can have for each cell."""


def _places(grid: Grid, cells: NDArray[Any]) -> NDArray[np.uint32]:
    x, y = grid.point(cells.astype(np.int64))
    places: NDArray[np.uint32] = (y * grid.width + x).astype("<u4")
    return places


def _cells(grid: Grid, places: NDArray[Any]) -> NDArray[np.int64]:
    _require(places < grid.width * grid.height, "a cell is off the map")
    y, x = np.divmod(places.astype(np.int64), grid.width)
    cells: NDArray[np.int64] = grid.index(x, y)
    return cells


def _require(holds: Any, problem: str) -> None:
    if not (holds.all() if isinstance(holds, np.ndarray) else holds):
        raise EmberfieldError(f"ground: {problem}")


def _array(data: bytes, dtype: Any, rows: int | None = None) -> NDArray[Any]:
    size = np.dtype(dtype).itemsize
    _require(len(data) % size == 0 if rows is None else len(data) == rows * size, "an array has the wrong length")
    return np.frombuffer(data, dtype)


def _front(ground: GroundMap) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Finish a change that has touched the whole front. Returns each crossing's cell, way and row in the pins."""
    field = ground.field
    cells = ground.field.touched_count
    ground.finish()
    field.arrays["touched"][:cells].sort()
    count = saving.list_crossings(field, cells) if cells else 0
    return field.arrays["batch_cell"][:count], field.arrays["batch_value"][:count], field.arrays["batch_when"][:count]


def _news(grid: Grid, cells: NDArray[Any]) -> bytes:
    return _places(grid, distinct(cells)).tobytes() if len(cells) else b""


def save_ground(ground: GroundMap) -> GroundState:
    field = ground.field
    grid = ground.grid
    arrays = ground.field.arrays
    now = field.tick << TICK_BITS
    surface = grid.rows(arrays["state"]) & np.uint16(LASTING)
    under = grid.rows(arrays["ground"])
    cells = np.flatnonzero((arrays["state"] & ALIGHT) != 0) if field.alight else arrays["caught"][:0]
    when = arrays["when"][cells]
    alight = np.empty(len(cells), ALIGHT_ROW)
    alight["left"] = (when >> DETAIL_BITS) - now
    alight["life"] = when & DETAIL
    alight["blame"] = arrays["blame"][cells]
    if field.alight:
        edit.touch_front(field)  # pinning the crossings changes no outcome
    targets, ways, rows = _front(ground)
    crossings = np.empty(len(rows), CROSSING_ROW)
    crossings["place"] = _places(grid, targets)
    crossings["way"] = ways
    crossings["left"] = arrays["due"][rows] - now
    return GroundState(
        surface.astype("<u2", copy=False).tobytes(),
        under.tobytes(),
        alight.tobytes(),
        crossings.tobytes(),
        [(*grid.point(cell), *burns) for cell, burns in sorted(ground.held.items())],
        _news(grid, arrays["caught"][: field.caught_count]),
        _news(grid, arrays["went_out"][: field.went_out_count]),
    )


def _check_cell(ground: GroundMap, state: int, under: int) -> None:
    """Refuse a pairing of surface and ground that the engine could not have made."""
    fuels = ground.rates.fuels
    top = (state & bits.FUEL) >> bits.FUEL_SHIFT
    bottom = under & bits.GROUND_FUEL
    _require(
        top < len(fuels) and bottom < len(ground.rates.names) and under < 2 * bits.SPENT, "a cell has an unknown fuel"
    )
    _require(
        not state & ~LASTING and ((state & bits.MOISTURE) >> bits.MOISTURE_SHIFT) < len(MOISTURES),
        "a cell has unknown flags",
    )
    stage = state & (READY | ALIGHT)
    possible = stage != (READY | ALIGHT) and not fuels[bottom].liquid and (fuels[top].burns or not stage)
    if state & LAYERED:
        possible = possible and (stage == ALIGHT or (stage == READY and fuels[top].liquid))
    else:
        possible = possible and top == bottom and not (stage and under & bits.SPENT)
    _require(possible, "a cell is in an impossible state")
    ground.rates.meet(top)
    ground.rates.meet(bottom)


def _load_layers(ground: GroundMap, saved: GroundState) -> None:
    grid = ground.grid
    arrays = ground.field.arrays
    surface = _array(saved.surface, "<u2", grid.width * grid.height)
    under = _array(saved.ground, "u1", len(surface))
    runs = without_repeats((surface.astype(np.uint32) << 8) | under)  # neighbours are mostly alike: little is left
    walls = False
    for pairing in distinct(runs).tolist():
        _check_cell(ground, pairing >> 8, pairing & 255)
        walls |= ground.rates.fuels[pairing & bits.GROUND_FUEL].solid
    for _, _, *burns in saved.held:  # a cell shows only one of its two fires
        for _, _, fuel, _ in filter(None, burns):
            _require(fuel < len(ground.rates.fuels), "an object holds an impossible fire")
            ground.rates.meet(fuel)
    ground.rerate()
    arrays["when"][:] = bits.UNREACHED
    grid.write_rows(arrays["state"], surface.reshape(grid.height, grid.width))
    grid.write_rows(arrays["ground"], under.reshape(grid.height, grid.width))
    if walls:
        solid = (((arrays["material"] & bits.BLOCKS) != 0) * bits.WALL).astype(np.uint8)
        arrays["solid"] |= solid.take(arrays["ground"] & np.uint8(bits.GROUND_FUEL))


def _make_room(field: Field, alight: int, crossings: int) -> None:
    """Growing each list once, ahead, is quicker than letting the kernels grow it by stages."""
    rows = {"pool": 2 * alight + 64 * CHUNK, "pins": 4 * crossings, "touched": crossings, "doubted": alight}
    rows["batch"] = crossings + WAYS
    for table, count in rows.items():
        field.make_room(table, count)


def load_ground(ground: GroundMap, saved: GroundState) -> None:
    """Fill a new ground, whose tick and weather are set. Nothing unchecked reaches a kernel."""
    field = ground.field
    grid = ground.grid
    arrays = ground.field.arrays
    now = field.tick << TICK_BITS
    _load_layers(ground, saved)
    cells = np.flatnonzero((arrays["state"] & ALIGHT) != 0)
    alight = _array(saved.alight, ALIGHT_ROW, len(cells))
    left = alight["left"].astype(np.int64)
    life = alight["life"].astype(np.int64)
    _require(
        (left > 0) & (left <= (life << TICK_BITS) + 1) & (life <= MAX_BURNING_TICKS) & (alight["blame"] >= 0),
        "a cell burns for an impossible time",
    )
    if len(cells):
        arrays["when"][cells] = ((now + left) << DETAIL_BITS) | life
        arrays["blame"][cells] = alight["blame"]
        field.fill("caught", cells)
        _make_room(field, len(cells), len(saved.crossings) // CROSSING_ROW.itemsize)
        saving.enrol(field, len(cells))
    front = field.touched_count
    targets, ways, rows = _front(ground)
    crossings = _array(saved.crossings, CROSSING_ROW, len(rows))
    left = crossings["left"].astype(np.int64)
    matches = (crossings["place"] == _places(grid, targets)) & (crossings["way"] == ways)
    _require(matches & (left > 0) & (left <= arrays["lasts"][rows]), "the crossings do not fit the fire")
    if len(rows):
        arrays["due"][rows] = now + left
        saving.expect_all(field, front)
    for x, y, objects, own in saved.held:
        cell = grid.cell(x, y)
        for out, ticks, fuel, _ in filter(None, (objects, own)):
            burns = ground.rates.fuels[fuel].burns
            _require(burns and out <= now + (ticks << TICK_BITS) + 1, "an object holds an impossible fire")
        shown = ground.burn_at(cell)
        lasts = shown and field.state[cell] & LAYERED and shown.out >= objects[0] > now
        _require(lasts, "an object holds a cell that is not alight")
        ground.held[cell] = Burn(*objects), Burn(*own) if own else None
    for name, data in (("caught", saved.caught), ("went_out", saved.went_out)):
        if data:
            changed = _cells(grid, _array(data, "<u4"))
            field.fill(name, changed)
            setattr(field, f"{name}_count", len(changed))
