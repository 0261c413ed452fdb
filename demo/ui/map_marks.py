"""What is drawn over the map for the player's sake: the cursor, captions, an overlay's key and messages."""

import pygame

from ..art.lettering import INK, lettering, wrapped
from ..art.paint import Colour, rgb
from ..game import Game
from ..view.camera import DOT
from ..view.overlays import OVERLAYS
from .widgets import ALARM, EDGE, EMBER, PANEL, Point, Ui

CAPTION_WIDTH = 250


def _cursor(ui: Ui, game: Game, cell: Point) -> None:
    camera = game.view.camera
    centre = pygame.Vector2(camera.pixel_of(cell))
    radius = max(camera.zoom * DOT * (0.5 + game.radius), 3)
    if game.radius:
        pygame.draw.circle(ui.screen, INK, centre, radius, 1)
    else:
        sides, first, reach = (6, 30, 1.15) if camera.hex else (4, 45, 1.41)
        corners = [centre + pygame.Vector2(radius * reach, 0).rotate(first + 360 * n / sides) for n in range(sides)]
        pygame.draw.polygon(ui.screen, INK, corners, 1)


def _rectangle(ui: Ui, game: Game, corners: tuple[Point, Point]) -> None:
    camera = game.view.camera
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    x, y = camera.pixel(left, top)
    far_x, far_y = camera.pixel(right + 1 + camera.hex / 2, bottom + 1)
    box = pygame.Rect(x, y, far_x - x, far_y - y)
    pygame.draw.rect(ui.screen, EMBER, box, 2)
    if game.shape == "outline" and min(right - left, bottom - top) > 1:
        pygame.draw.rect(ui.screen, EMBER, box.inflate(-2 * DOT * camera.zoom, -2 * DOT * camera.pitch), 1)
    size = lettering(f"{right - left + 1} × {bottom - top + 1}", 13, outlined=True)
    ui.screen.blit(size, size.get_rect(center=box.center))


def _box(text: str, size: int, width: int) -> tuple[list[str], pygame.Rect]:
    lines = wrapped(text, size, width, 5)
    widest = max((lettering(line, size).get_width() for line in lines), default=0)
    return lines, pygame.Rect(0, 0, widest + 20, (size + 3) * len(lines) + 12)


def _write(ui: Ui, lines: list[str], box: pygame.Rect, size: int, colour: Colour, edge: Colour) -> None:
    ui.plate(box, PANEL, edge)
    for index, line in enumerate(lines):
        ui.text(line, size, colour, topleft=(box.x + 10, box.y + 8 + (size + 3) * index))


def _captions(ui: Ui, game: Game) -> None:
    camera = game.view.camera
    due = [each for each in game.playthrough.captions if each.tick <= game.sim.tick]
    drawn: list[pygame.Rect] = []
    for caption in due:
        if caption.tick != due[-1].tick or not caption.text.strip():
            continue
        lines, box = _box(caption.text, 13, CAPTION_WIDTH if caption.at else camera.area.width - 60)
        box.midtop = camera.area.centerx, camera.area.y + 8
        if caption.at:
            x, y = camera.pixel_of(caption.at)
            if not camera.area.collidepoint(x, y):
                continue
            reach = int(camera.zoom * DOT) + 4
            way = -1 if y - reach - 20 - box.height > camera.area.top else 1
            box.center = x, y + way * (reach + 16 + box.height // 2)
            box.clamp_ip(camera.area.inflate(-8, -8))
        while (other := box.collidelist(drawn)) >= 0:
            box.top = drawn[other].bottom + 4
        if caption.at:
            pygame.draw.line(ui.screen, EMBER, (x, box.centery), (x, y + way * reach), 2)
        drawn.append(box)
        _write(ui, lines, box, 13, INK, EMBER)


def _key(ui: Ui, name: str, area: pygame.Rect) -> None:
    """What an overlay's colours mean."""
    overlay = OVERLAYS[name]
    caption = lettering(overlay.caption, 12)
    words = [lettering(text, 12) for text in overlay.bands]
    width = max(sum(word.get_width() + 26 for word in words) - 10, caption.get_width()) + 18
    box = pygame.Rect(area.x + 6, area.bottom - 48, width, 42)
    ui.plate(box)
    ui.screen.blit(caption, (box.x + 9, box.y + 7))
    x = box.x + 9
    for word, colour in zip(words, overlay.bands.values(), strict=True):
        x = ui.screen.fill(rgb(colour), (x, box.y + 23, 12, 12)).right + 4
        x = ui.screen.blit(word, (x, box.y + 24)).right + 10


def draw_map_marks(ui: Ui, game: Game) -> None:
    area = game.view.camera.area
    ui.screen.set_clip(area)
    if game.corners and game.tool.shoots:
        start, end = map(game.view.camera.pixel_of, game.corners)
        pygame.draw.line(ui.screen, EMBER, start, end, 2)
        _cursor(ui, game, game.corners[1])
    elif game.corners:
        _rectangle(ui, game, game.corners)
    elif game.view.pointer:
        _cursor(ui, game, game.view.pointer)
    _captions(ui, game)
    if game.view.overlay:
        _key(ui, game.view.overlay, area)
    ui.screen.set_clip(None)


def draw_message(ui: Ui, game: Game) -> None:
    if game.message:
        area = game.view.camera.area
        lines, box = _box(game.message, 14, area.width - 40)
        box.midbottom = area.centerx, area.bottom - (54 if game.view.overlay else 12)
        _write(ui, lines, box, 14, *((ALARM, ALARM) if game.message_is_bad else (INK, EDGE)))
