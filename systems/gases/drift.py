"""From a gas's row and the wind to the figures of its step."""

import functools

from ...rules.compass import cosine
from ...rules.gases import GasRules
from .air import MOST_REACH
from .volume import WHOLE, Volume

STRIDES = ((), (1,), (1, 1), (2, 1), (2, 1, 1), (4, 1), (4, 1, 1), (4, 2, 1))
"""By `spread_cells`. The shortest comes last, and smooths what the others leave."""
CELL_A_TICK_MPH = 10
MOST_GUSTS = 2
STRONGEST_GUST = 90
"""Of WHOLE. On a diagonal its two parts then come to just under all that a cell holds."""
CYCLE = 32
"""Fading is by powers of two and whole amounts, and comes right over this many steps."""
TAIL = 32
"""Gas fades as if there were this much more of it, and so comes to an end."""
_SCATTERED = [int(f"{step:05b}"[::-1], 2) for step in range(CYCLE)]
_AXES = {False: (90, 180), True: (90, 210, 150)}
"""Their bearings, on square grids and on hex."""


@functools.lru_cache(maxsize=64)
def settling_cycle(settling_ticks: int, step_ticks: int) -> list[tuple[int, int]]:
    """`settling_bits` and `settling_bias` for each step of a cycle."""
    bits = max(settling_ticks // step_ticks, 1).bit_length() - 1
    quicker_steps = ((CYCLE * step_ticks) << (bits + 1)) // max(settling_ticks, 1) - CYCLE
    cycle = []
    for step in range(CYCLE):
        shift = bits if _SCATTERED[step] < quicker_steps else bits + 1
        cycle.append((shift, TAIL + ((((step * 13) % CYCLE + 1) << shift) - 1) // CYCLE))
    return cycle


def set_drift(v: Volume, rules: GasRules, hex: bool, mph: float, towards: float) -> None:
    v.fades = rules.settling_ticks > 0
    v.densest = rules.densest
    v.thinning = min(max(WHOLE * rules.step_ticks // rules.open_air_ticks, 1), WHOLE)
    v.strides = sum(stride << (3 * place) for place, stride in enumerate(STRIDES[rules.spread_cells]))
    drift = int(mph * rules.step_ticks * WHOLE // CELL_A_TICK_MPH)
    v.gusts = min(-(-drift // STRONGEST_GUST), MOST_GUSTS, MOST_REACH - rules.spread_cells)
    v.reach = rules.spread_cells + v.gusts
    gust = min(drift // max(v.gusts, 1), STRONGEST_GUST)
    between = 60 if hex else 90
    shares = [0, 0, 0]
    for axis, bearing in enumerate(_AXES[hex]):
        for sign, way in ((1, bearing), (-1, bearing + 180)):
            aside = abs((round(towards) - way + 180) % 360 - 180)
            if aside < between:  # the wind is shared between the two ways on either side of it
                shares[axis] = sign * (gust * cosine(90 - between + aside) // cosine(90 - between))
    v.gust_across, v.gust_down, v.gust_slant = shares
