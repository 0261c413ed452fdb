"""For tests of events and odds."""

import math


def of(events, kind, /, **fields):
    """The events of one class whose fields have these values."""
    return [e for e in events if isinstance(e, kind) and all(getattr(e, key) == fields[key] for key in fields)]


def assert_odds(count, trials, chance):
    """Within four standard deviations."""
    assert abs(count - trials * chance) <= 4 * math.sqrt(trials * chance * (1 - chance)), (count, trials * chance)
