"""Asks what to save, and under what name."""

import os
from collections.abc import Callable
from functools import partial

import pygame

from .. import archive, files, saving
from ..art.lettering import INK, lettering
from ..game import Game
from .widgets import ALARM, CHOSEN, EDGE, EMBER, FAINT, PANEL, RAISED, Ui


class SaveDialog:
    def __init__(self, game: Game, close: Callable[[], None]) -> None:
        self._game = game
        self._close = close
        self._suffix = archive.SUFFIX
        self._name = game.playthrough.name or files.free_stem(
            game.folder, files.slug(game.playthrough.title), *("{}" + suffix for suffix in saving.KINDS)
        )
        self._selected = True
        """Whether typing replaces the name that was offered."""
        self._replacing = False

    def _edit(self, name: str) -> None:
        self._name = name[: saving.LONGEST_NAME]
        self._selected = self._replacing = False

    def type(self, text: str) -> None:
        self._edit(self._name * (not self._selected) + "".join(filter(str.isprintable, text)))

    def _choose(self, suffix: str) -> None:
        self._suffix = suffix
        self._replacing = False

    def press(self, key: int) -> None:
        if key == pygame.K_ESCAPE:
            self._close()
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self._save()
        elif key == pygame.K_BACKSPACE:
            self._edit("" if self._selected else self._name[:-1])
        elif key in (pygame.K_RIGHT, pygame.K_END):
            self._edit(self._name)
        elif key == pygame.K_TAB:
            suffixes = list(saving.KINDS)
            self._choose(suffixes[(suffixes.index(self._suffix) + 1) % len(suffixes)])

    def _save(self) -> None:
        path = saving.path_for(self._game.folder, self._name, self._suffix)
        if os.path.lexists(path) and not self._replacing:
            self._replacing = True
            return
        self._game.save(path)
        self._close()

    def draw(self, ui: Ui, seconds: float) -> None:
        ui.controls.clear()
        ui.screen.fill((110, 110, 120), special_flags=pygame.BLEND_RGB_MULT)
        box = pygame.Rect(0, 0, 460, 214)
        box.center = ui.screen.get_rect().center
        ui.plate(box, PANEL, EDGE, 255)
        left = box.x + 18
        ui.text("Save as", 17, EMBER, topleft=(left, box.y + 16))
        field = pygame.Rect(left, box.y + 44, box.width - 36, 32)
        ui.plate(field, RAISED, EMBER, 255)
        name = lettering(self._name, 15)
        suffix = lettering(self._suffix, 15, FAINT)
        place = name.get_rect(midleft=(field.x + 10, field.centery + 1))
        place.right = min(place.right, field.right - suffix.get_width() - 12)
        ui.screen.set_clip(field.inflate(-8, 0))
        if self._selected:
            ui.screen.fill(CHOSEN, place.inflate(2, 6))
        elif seconds % 1 < 0.6:
            ui.screen.fill(INK, (place.right, field.y + 7, 1, 18))
        ui.screen.blits([(name, place), (suffix, (place.right + 2, place.y))])
        ui.screen.set_clip(None)
        for index, (kind, (label, _)) in enumerate(saving.KINDS.items()):
            slot = pygame.Rect(left + 142 * index, box.y + 88, 139, 28)
            ui.button(f"save {kind}", slot, partial(self._choose, kind), label, chosen=kind == self._suffix)
        note = "There is a file of that name. Replace it?" if self._replacing else saving.KINDS[self._suffix][1]
        ui.paragraph(note, pygame.Rect(left, box.y + 126, field.width, 32), 12, ALARM if self._replacing else FAINT)
        ui.button("cancel", pygame.Rect(box.right - 234, box.bottom - 48, 104, 30), self._close, "Cancel (Esc)")
        label = "Replace (Enter)" if self._replacing else "Save (Enter)"
        ui.button("confirm", pygame.Rect(box.right - 124, box.bottom - 48, 106, 30), self._save, label, chosen=True)
