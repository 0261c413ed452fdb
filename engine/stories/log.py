"""Lines for a game's message log: what the player can see, grouped so that a wildfire does not flood it."""

import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict
from numpy.typing import ArrayLike, NDArray

from ...components.base import Event
from ...components.blasts import Exploded
from ...components.creature import Health
from ...components.gases import GasIgnited
from ...components.ground import GroundChanged
from ...rules.errors import EmberfieldError
from ...rules.grid import Point
from ...rules.region import check_window, map_rows
from ...systems.core.subject import Phrase
from ..simulation import Simulation
from .phrases import Namer, name_of, phrase_of, say

Visible = ArrayLike | Callable[[int, int], object] | Iterable[Point] | None
"""What the player sees: a boolean array in the simulation's order, a function of x and y, some points, or all."""
CROWD = 3
"""This many to whom the same thing happens share a line."""
URGENT = 6
LAST = 1 << 40
"""Deaths are told after all else, since a line for a crowd stands for events at many times."""
_ORDER = "in order"
"""Not the name of any event's field."""
SAMPLE = 100
"""Of the cells that have caught, how many are looked at to name the fuel."""


class Line(NamedTuple):
    text: str
    about_player: bool
    urgent: bool
    """A death, a blast and the like, for a game to colour."""
    kind: str
    """The name of the event's class, such as "Died", for a game that has words of its own for some."""


def _is_point(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and not isinstance(value[0], bool | np.bool_)


def _points_or_mask(visible: Any, shape: tuple[int, ...]) -> Set[Point] | NDArray[np.bool_]:
    """Rows of two integers are points, unless they are lists or an array of 0 and 1 with the shape of the view."""
    if isinstance(visible, Set) and _is_point(next(iter(visible), (0, 0))):
        return visible
    try:
        rows = visible if isinstance(visible, np.ndarray) else list(visible)
        array = np.asarray(rows)
    except (TypeError, ValueError):
        array = np.array(None)
    if array.shape == (0,):
        return set()
    pairs = array.shape[1:] == (2,) and array.dtype.kind in "iu"
    if pairs and (array.shape != shape or _is_point(rows[0]) or array.max(initial=0) > 1):
        return set(map(tuple, array.tolist()))
    if array.ndim != 2 or array.dtype.kind in "SU":
        forms = "a boolean array, a list or set of (x, y), or a function of x and y"
        raise EmberfieldError(f"visible: cannot use {reprlib.repr(visible)}; give {forms}")
    return array.astype(np.bool_, copy=False)


class _View:
    """What the player sees, in whichever form the game has it."""

    def __init__(self, sim: Simulation, visible: Any, window: Iterable[int] | None) -> None:
        self.ground, grid = sim._world.ground, sim._world.grid
        self.grid, self.window = grid, check_window(grid, window)
        self.rows: NDArray[Any] | None = None
        self.points: Set[Point] | None = None
        self.test = visible if callable(visible) else None
        if visible is not None and self.test is None:
            shape = grid.shape_of(self.window)
            seen = _points_or_mask(visible, shape)
            if not isinstance(seen, np.ndarray):
                self.points = seen
            elif window is not None and seen.shape != shape:
                raise EmberfieldError(f"visible has shape {seen.shape}, but the window's is {shape}")
            else:
                self.rows = map_rows(grid, seen, "visible") if window is None else grid.ordered(seen)

    def sees(self, x: int, y: int) -> bool:
        left, top, width, height = self.window
        if not (0 <= x - left < width and 0 <= y - top < height):
            return False
        if self.rows is not None:
            return bool(self.rows[y - top, x - left])
        return bool(self.test(x, y)) if self.test else self.points is None or (x, y) in self.points

    def among(self, cells: NDArray[Any]) -> NDArray[Any]:
        """The cells that are in view."""
        (xs, ys), (left, top, width, height) = self.grid.point(cells), self.window
        seen = (xs >= left) & (xs < left + width) & (ys >= top) & (ys < top + height)
        if self.rows is not None:
            seen[seen] = self.rows[ys[seen] - top, xs[seen] - left]
        elif self.test or self.points is not None:
            seen[seen] = list(map(self.sees, xs[seen].tolist(), ys[seen].tolist()))
        kept: NDArray[Any] = cells[seen]
        return kept

    def has_flames_besides(self, cells: NDArray[Any]) -> bool:
        """Whether more is alight in view than these cells, which are. It is nearly always so next to one of them."""
        grid = self.grid
        if self.ground.field.alight == len(cells):
            return False
        beside = (cells[:, None] + np.array(grid.steps)).ravel()
        if set(self.among(beside[self.ground.are_alight(beside)]).tolist()).difference(cells.tolist()):
            return True
        if self.rows is not None:
            return bool(np.count_nonzero(self.rows & self.ground.alight_rows(self.window)) > len(cells))
        if self.points is not None:
            on_map = [point for point in self.points if self.sees(*point)]
            return sum(self.ground.is_alight(grid.index(*point)) for point in on_map) > len(cells)
        return len(self.among(self.ground.alight_cells())) > len(cells)


def place_of(sim: Simulation, event: Any) -> Point | None:
    if hasattr(event, "x"):
        return event.x, event.y
    cell = sim._world.positions.cells.get(getattr(event, "entity", 0))
    return None if cell is None else sim._world.grid.point(cell)


def without_gas_blasts(events: Iterable[Event]) -> Iterator[Event]:
    """A cloud that explodes is told of once, by the event that names the gas."""
    last: Event | None = None
    for event in events:
        if not (type(last) is GasIgnited and last.how == "explosion" and type(event) is Exploded):
            yield event
        last = event


def _is_seen(sim: Simulation, event: Event, view: _View) -> bool:
    if isinstance(event, GasIgnited):
        return any(view.sees(*point) for point in event.cells)
    place = place_of(sim, event)
    return place is not None and view.sees(*place)


def _ground_line(changes: list[GroundChanged], view: _View) -> str | None:
    """Only the first flames in view are news, and the last going out."""
    ground = view.ground
    caught, went_out = (
        view.among(np.concatenate(each)) for each in zip(*[event.cells() for event in changes], strict=True)
    )
    new = np.unique(caught[ground.are_alight(caught)])
    if bool(len(new)) == bool(len(went_out)) or view.has_flames_besides(new):
        return None
    if len(went_out):
        whole_life = len(caught) and np.isin(went_out, caught).all()
        return "Flames flare up and die down" if whole_life else "The flames die down"
    burns = [ground.burn_at(cell) for cell in new[:SAMPLE].tolist() if cell not in ground.held]
    fuels = Counter(ground.rates.names[burn.fuel] for burn in burns if burn and burn.fuel != ground.rates.bare_flame)
    if burns and not fuels:
        return "Flames spring up"
    return f"The {fuels.most_common(1)[0][0].replace('_', ' ')} catches fire" if fuels else None


def log_lines(
    sim: Simulation,
    events: Iterable[Event],
    *,
    visible: Visible = None,
    player: int | None = None,
    name: Namer | None = None,
    limit: int = 6,
    window: Iterable[int] | None = None,
) -> list[Line]:
    """At most `limit` lines for the latest events. Those about the player, who is "you", are kept first.

    An entity is called what `name` returns for it, or else by its `Name`. With a `window`, nothing outside it is
    seen, and an array of what is `visible` has its shape.
    """
    if not isinstance(limit, int) or limit < 0:
        raise EmberfieldError(f"limit must be a whole number of lines, not {limit!r:.60}")
    view, changes = _View(sim, visible, window), []
    ground_number = 0
    phrases: dict[str, Phrase] = {}
    groups: dict[tuple[str, bool], dict[Any, dict[str, Any]]] = {}
    for number, event in enumerate(without_gas_blasts(events)):
        if isinstance(event, GroundChanged):
            changes.append(event)
            ground_number = number
            continue
        key, phrase = phrase_of(event)
        if phrase and phrase.text:
            phrases[key] = phrase
            yours = player is not None and getattr(event, "entity", None) == player
            everywhere = event.log_line and not hasattr(event, "x") and not getattr(event, "entity", None)
            if yours or everywhere or (phrase.weight and _is_seen(sim, event, view)):
                fields = asdict(event) | {_ORDER: number}
                subjects = groups.setdefault((key, yours), {})
                subject = fields.get("entity") or (fields.get("x"), fields.get("y")), fields.get("item")
                if subject in subjects and isinstance(fields.get("amount"), int):
                    fields["amount"] += subjects[subject]["amount"]
                subjects[subject] = fields
    weighed: list[tuple[int, int, Line]] = []
    if changes and (text := _ground_line(changes, view)):
        weighed.append((URGENT - 1, ground_number, Line(f"{text}.", False, False, "GroundChanged")))
        groups.pop(("TorchLit", False), None)
    for (key, yours), subjects in groups.items():
        phrase, crowd, first = phrases[key], {subject for subject, _ in subjects}, next(iter(subjects.values()))
        if len(crowd) >= (CROWD if "{who" in phrase.text else 2):
            entity = first.get("entity")
            things = "creatures" if entity and sim.has(entity, Health) else "things"
            texts = [(first[_ORDER], say(phrase.many or phrase.text, f"{len(crowd)} {things}", True, first))]
        else:
            texts = [
                (
                    each[_ORDER],
                    say(phrase.text, "you" if yours else name_of(sim, each.get("entity"), name), yours, each),
                )
                for each in subjects.values()
            ]
        urgent, kind = phrase.weight >= URGENT, key.partition(" ")[0]
        for number, text in texts:
            place_in_log = number if kind != "Died" else LAST + number
            weighed.append((phrase.weight + 10 * yours, place_in_log, Line(text + ".!"[urgent], yours, urgent, kind)))
    kept = sorted(weighed, key=lambda each: -each[0])[:limit]
    return [line for _, _, line in sorted(kept, key=lambda each: each[1])]
