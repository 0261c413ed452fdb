"""The people of a crew. To the engine they are one entity; here they fan out to the cells that it is working on."""

import numpy as np

from ..art.paint import Array

MOST_SHOWN = 9
IDLE_SECONDS = 4
"""With no work for so long, they go back to their places."""
CELLS_A_SECOND = 14


class Gang:
    def __init__(self, people: int, post: tuple[float, float]) -> None:
        """There is a figure for every two people, beside their leader's."""
        count = min(people // 2, MOST_SHOWN)
        rows = np.arange(count)
        self._ranks = np.column_stack([0.9 + 0.5 * (rows % 2), (rows - (count - 1) / 2) * 0.55])
        self.places: Array = self._ranks + post
        self.moving = np.zeros(count, np.bool_)
        self._work = np.zeros((0, 2))
        self._idle = 0.0

    def work_on(self, places: Array) -> None:
        self._work = np.vstack([self._work, places])[-3 * MOST_SHOWN :]
        self._idle = 0.0

    def update(self, post: tuple[float, float], seconds: float) -> None:
        self._idle += seconds
        goals = self._ranks + post
        if self._idle > IDLE_SECONDS:
            self._work = self._work[:0]
        elif count := min(len(self._work), len(goals)):
            line = self._work[np.argsort(self._work[:, 1], kind="stable")]
            line = line[np.linspace(0, len(line) - 1, count).astype(int)]
            back = post - line
            goals[:count] = line + back / np.hypot(*back.T).clip(1)[:, None]
        gaps = goals - self.places
        distances = np.hypot(*gaps.T)
        self.moving = distances > 0.05
        self.places = self.places + gaps * (CELLS_A_SECOND * seconds / distances.clip(1e-9)).clip(max=1)[:, None]
