"""Cosines and powers of two as integers, so that every machine agrees on them."""

import math

ONE = 1 << 16
"""The 1.0 of the figures here."""
OCTAVE = 256

COSINES = tuple(round(ONE * math.cos(math.radians(degrees))) for degrees in range(360))
POWERS = tuple(round(ONE * 2 ** (step / OCTAVE)) for step in range(OCTAVE))
ROOT_TWO = math.isqrt(2 * ONE * ONE)


def cosine(degrees: float) -> int:
    """To the nearest degree."""
    return COSINES[round(degrees) % 360]


def power_of_two(numerator: int, denominator: int) -> int:
    """2 ** (numerator / denominator)."""
    octaves, step = divmod((2 * OCTAVE * numerator + denominator) // (2 * denominator), OCTAVE)
    return POWERS[step] << octaves if octaves >= 0 else POWERS[step] >> -octaves


def heading(degrees: float) -> tuple[int, int]:
    """The x and y of a unit step on a compass bearing: 0 is -y, 90 is +x."""
    return cosine(degrees - 90), -cosine(degrees)
