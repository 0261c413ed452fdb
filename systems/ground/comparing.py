"""A saved ground in words, cell by cell, for comparing two."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...components.fire import from_blame
from ...rules.spread import MOISTURES
from .kernel import layout as bits
from .moments import TICK
from .saving import ALIGHT_ROW, CROSSING_ROW, GroundState

Facts = dict[str, Any]


class _Reading:
    """Times are in ticks from the start of the run, so a fact stays the same while the clock moves."""

    def __init__(self, width: int, fuels: list[str], saved: GroundState, tick: int) -> None:
        self.fuels = fuels
        self.surface, self.under = np.frombuffer(saved.surface, "<u2"), np.frombuffer(saved.ground, "u1")
        self.fire: defaultdict[int, Facts] = defaultdict(dict)
        places = np.flatnonzero(self.surface & bits.ALIGHT)
        rows = np.frombuffer(saved.alight, ALIGHT_ROW)
        for place, (left, life, blame) in zip(places.tolist(), rows.tolist(), strict=False):
            by, magical = from_blame(blame)
            self.fire[place] = {"burns_out": tick + left / TICK, "burning_ticks": life, "by": by, "magical": magical}
        for place, way, left in np.frombuffer(saved.crossings, CROSSING_ROW).tolist():
            self.fire[place][f"reached_by_way_{way}"] = tick + left / TICK
        for x, y, *burns in saved.held:
            self.fire[y * width + x]["held"] = burns
        for name in ("caught", "went_out"):
            for place in np.frombuffer(getattr(saved, name), "<u4").tolist():
                self.fire[place][name] = True

    def _fuel(self, number: int) -> str | int:
        return self.fuels[number] if number < len(self.fuels) else number

    def facts(self, place: int) -> Facts:
        state = int(self.surface[place])
        under = int(self.under[place])
        return {
            "burning": bool(state & bits.ALIGHT),
            "fuel": self._fuel(under & bits.GROUND_FUEL),
            "surface": self._fuel((state & bits.FUEL) >> bits.FUEL_SHIFT),
            "can_catch": bool(state & bits.READY),
            "moisture": MOISTURES[min((state & bits.MOISTURE) >> bits.MOISTURE_SHIFT, len(MOISTURES) - 1)],
            "roofed": bool(state & bits.ROOFED),
            "layered": bool(state & bits.LAYERED),
            "spent": bool(under & bits.SPENT),
        } | self.fire.get(place, {})


def differing_cells(
    width: int, fuels: list[str], first: tuple[GroundState, int], second: tuple[GroundState, int]
) -> Iterator[tuple[tuple[int, int], Facts, Facts]]:
    """Each cell in which two grounds of one size differ, in reading order. Each ground comes with its tick."""
    if first == second:
        return
    ours = _Reading(width, fuels, *first)
    theirs = _Reading(width, fuels, *second)
    differs = (ours.surface != theirs.surface) | (ours.under != theirs.under)
    differs[[place for place in ours.fire | theirs.fire if ours.fire.get(place) != theirs.fire.get(place)]] = True
    for place in map(int, np.flatnonzero(differs)):
        yield (place % width, place // width), ours.facts(place), theirs.facts(place)
