"""A game that goes on and on keeps no more memory than a short one."""

import runpy
from itertools import pairwise
from pathlib import Path
from statistics import median

import emberfield as ef

CHURN = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "wide" / "churn.py"))
SLACK_BYTES = 1500


class Hoarder(ef.GameSystem):
    def __init__(self):
        self.kept = []

    def process(self, sim, events):
        self.kept += events


def usual_growth(sim, stretches):
    """A leak shows in every stretch. A table that grows to fit the largest fire so far shows in few."""
    kept = CHURN["bytes_kept"](sim, stretches, episodes=3, ticks=100)[stretches // 3 :]  # once caches have filled
    return median(after - before for before, after in pairwise(kept))


def test_fires_creatures_and_objects_that_come_and_go_leave_no_memory_behind():
    assert usual_growth(ef.Simulation(CHURN["WIDTH"], CHURN["HEIGHT"]), 12) < SLACK_BYTES


def test_a_game_that_keeps_its_events_is_seen_to_grow():
    sim = ef.Simulation(CHURN["WIDTH"], CHURN["HEIGHT"])
    sim.add_system(Hoarder())
    assert usual_growth(sim, 4) > SLACK_BYTES
