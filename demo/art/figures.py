"""People, animals, things and icons, a letter for each pixel."""

import functools

import numpy as np
import pygame

from .paint import CLEAR, mix, rgb, to_sprite

COATS = ("#3f6fd1", "#c8443c", "#8a55c4", "#2fa39a", "#e0e0d0", "#d98cb3")
_INKS = {
    "s": "#f0c39a", "h": "#5a3a22", "k": "#23202a", "p": "#4a4038", "w": "#b07f45", "W": "#7a5430", "l": "#d6ac6b",
    "g": "#9a9ca6", "G": "#62646f", "m": "#d5dae3", "y": "#ffd23f", "o": "#f5821f", "r": "#d63a2a", "b": "#4fa3e8",
    "B": "#2b6cb8", "e": "#58a044", "E": "#2f6b3c", "v": "#5d4a82", "V": "#33284a", "d": "#b9773e", "t": "#fff6e0",
}  # fmt: skip
_BODY = "..hhh../.hhhhh./.hsss../..sss../.ccccc./scccccs/scCcCcs/..CCC../"
_ARMS_UP = "s.hhh.s/shhhhhs/chsss.c/c.sks.c/.ccccc./..ccc../..CcC../..CCC../"
_HELMET = "..yyy../yyyyyyy/.hsss../..sss../.ooooo./sotttos/sooooos/..ooo../"
_MAIL = "..mmm../.mmmmg./.mkkk../..mmg../.mmmmg./gmcccmg/gmcccgg/..GGG../"
_STAND, _STRIDE = "..p.p../..p.p../..k.k..", "..ppp../.p...p./.k...k."
_DEER = "......l.l./.......l../.......ddk/t......dd./ddddddddd./.ddddddd../.dllldd.../"
_PICTURES = {
    "person": _BODY + _STAND,
    "person_step": _BODY + _STRIDE,
    "panic": _ARMS_UP + _STAND,
    "panic_step": _ARMS_UP + _STRIDE,
    "knight": _MAIL + _STAND,
    "knight_step": _MAIL + _STRIDE,
    "crew": _HELMET + _STAND,
    "crew_step": _HELMET + _STRIDE,
    "deer": _DEER + ".W....W.../.W....W...",
    "deer_step": _DEER + "W......W../W.......W.",
    "lying": "hh.ccccc.../hsscccCCppk/hsscccCCppk",
    "deer_lying": "......l.l./.ddddddd../tddddddddk",
    "bones": ".ttt...../tktkt..../ttttt.t.t/.t.t.ttt./.....t.t.",
    "crate": "llllllll/lwwwwwwW/WWWWWWWW/WlwwwwlW/WwlwwlwW/WwwllwwW/WwlwwlwW/WWWWWWWW",
    "keg": "..llll../.lWWWWl./.GGGGGG./wwwrrwwW/wwrttrwW/wwwrrwwW/.GGGGGG./..WWWW..",
    "staves": "W.....w.../.W..w.W..W/.kWkkWkGG./kGGkWkkkWk",
    "door": "WWWWWWWW/WwlwwlwW/WwlwwlwW/WGGGGGGW/WwlwwlwW/WwlwwyyW/WwlwwlwW/WGGGGGGW/WwlwwlwW",
    "door_open": "WW/Wl/Wl/WG/Wl/Wl/Wl/WG/Wl",
    "hearth": "..g.gG.g../.gW.kk.Wg./G.kWwWWk.G/g.WwkkwW.g/.GgG.gGgG.",
    "cinders": "..k.G.../.kGkkk.k/kkkkGkkk",
    "metal": "...mm.../..mggm../.mgGgmg./mgGgGGgG",
    "marker": ".c./cCc/.c.",
    "torch": "....o.../...oo.o./..oyyoo./..oytyo./...oyo../...GGG../....w.../....w.../....W...",
    "tree": "....e..../...eeE.../..eeeEE../...eeE.../..eeeEE../.eeeeEEE./eeeeEEEEE/....W..../....W....",
    "wall": "mggGmggg/gggGgggg/GGGGGGGG/gGmgggGm/gGggggGg/GGGGGGGG/mggGmggg/gggGgggg",
    "water": "...b.../...b.../..bbb../.bbbbB./btbbbbB/btbbbbB/bbbbbBB/.bBBBB.",
    "oil": "...v.../...v.../..vvv../.vvvvV./vbvvvvV/vevvvvV/vvvvvVV/.vVVVV.",
    "shovel": ".......ww/.......ww/......w../.....w.../.mm.w..../mmmg...../mmggg..../mggg...../ggg......",
    "campfire": "....o..../...ooo.../..ooyo.o./..oyyyoo./.ooytyoo./..oytyo../WwwWWWwwW/.gWw.wWg.",
    "blast": "r...o...r/.o.ooo.o./..oyyyo../.oytttyo./ooytttyoo/.oytttyo./..oyyyo../.o.ooo.o./r...o...r",
    "bolt": "...ytt./..yty../.yty.../yttttty/...yty./..yty../..ty.../.ty..../.y.....",
    "hand": "...t.t../.t.t.t.t/.t.t.t.t/.ttttttt/tttttttt/tttttttm/.tttttm./..tttm..",
    "cross": "rr...rr/rrr.rrr/.rrrrr./..rrr../.rrrrr./rrr.rrr/rr...rr",
    "alarm": "yy/yy/yy/yy/../yy",
    "sleep": "tttt/..t./.t../tttt",
    "play": "t..../tt.../ttt../tttt./ttt../tt.../t....",
    "pause": "tt.tt/tt.tt/tt.tt/tt.tt/tt.tt/tt.tt/tt.tt",
    "step": "t....t/tt...t/ttt..t/tttt.t/ttt..t/tt...t/t....t",
    "rewind": "t....t/t...tt/t..ttt/t.tttt/t..ttt/t...tt/t....t",
}
_OUTLINE, _NIGHT = 0x15121A, (24, 30, 62)


@functools.lru_cache(maxsize=2048)
def figure(name: str, scale: int, coat: int = 0, flipped: bool = False, darkness: float = 0) -> pygame.Surface:
    """An outlined sprite with `scale` pixels for each letter."""
    cloth = rgb(COATS[coat % len(COATS)])
    inks = {letter: rgb(colour) for letter, colour in _INKS.items()} | {"c": cloth, "C": mix(cloth, (0, 0, 0), 0.3)}
    colours = {letter: int.from_bytes(bytes(mix(ink, _NIGHT, darkness))) for letter, ink in inks.items()}
    letters = [[colours.get(letter, CLEAR) for letter in row] for row in _PICTURES[name].split("/")]
    rows = np.pad(np.array(letters, np.uint32), 1, constant_values=CLEAR)
    inside = rows != CLEAR
    beside = np.any([np.roll(inside, shift, axis) for shift in (-1, 1) for axis in (0, 1)], axis=0)
    rows[beside & ~inside] = _OUTLINE
    return to_sprite(rows[:, :: -1 if flipped else 1].repeat(scale, 0).repeat(scale, 1))
