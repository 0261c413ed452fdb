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
    "n": "#7fb04a", "u": "#b45ce0", "i": "#bfe8ff", "D": "#4a2f1a",
}  # fmt: skip
_BODY = "..hhh../.hhhhh./.hsss../..sss../.ccccc./scccccs/scCcCcs/..CCC../"
_ARMS_UP = "s.hhh.s/shhhhhs/chsss.c/c.sks.c/.ccccc./..ccc../..CcC../..CCC../"
_HELMET = "..yyy../yyyyyyy/.hsss../..sss../.ooooo./sotttos/sooooos/..ooo../"
_MAIL = "..mmm../.mmmmg./.mkkk../..mmg../.mmmmg./gmcccmg/gmcccgg/..GGG../"
_STAND = "..p.p../..p.p../..k.k.."
_STRIDE = "..ppp../.p...p./.k...k."
_DEER = "......l.l./.......l../.......ddk/t......dd./ddddddddd./.ddddddd../.dllldd.../"
_GOBLIN = "n.nnn.n/nnnnnnn/.nknkn./..nnn../.WWWWW./nWWDWWn/"
_RAT = "s......ws../s...www.w../.s.wwwwwkw./..wwwwwwwws/"
_SKELETON = "..ttt../.tktkt./..ttt../...t.../.ttttt./t.ttt.t/t..t..t/..ttt../"
_TROLL = "...eee.../..ekeke../..etete../.eeeeeee./eeeeeeeee/eEeeeeeEe/eEeeeeeEe/e.WWWWW.e/..WWWWW../"
_IMP = "t.....t/.rrrrr./.ryryr./..rrr../.rrrrr./r.rrr.r/"
_WIZARD = "...u.../..uuu../uuuuuuu/..sss../..ttt../.vvtvv./svvvvvs/.vvyvv./"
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
    "goblin": _GOBLIN + "..n.n../..k.k..",
    "goblin_step": _GOBLIN + ".n...n./.k...k.",
    "rat": _RAT + "...W...W...",
    "rat_step": _RAT + "..W.....W..",
    "bat": "v...v.v...v/vv..vvv..vv/vvvvrvrvvvv/.vVvvvvvVv./..V..v..V../.........../.........../...........",
    "bat_step": ".........../....v.v..../..vvvvvvv../.vvvrvrvvv./vVV.vvv.VVv/V....v....V/.........../...........",
    "skeleton": _SKELETON + "..t.t../..t.t../..t.t..",
    "skeleton_step": _SKELETON + "..t.t../.t...t./.t...t.",
    "troll": _TROLL + "..ee.ee../..EE.EE..",
    "troll_step": _TROLL + ".ee...ee./.EE...EE.",
    "imp": _IMP + "..r.r../..k.k..",
    "imp_step": _IMP + ".r...r./.k...k.",
    "wizard": _WIZARD + ".vvvvv./.vvvvv./..k.k..",
    "wizard_step": _WIZARD + ".vvvvv./vvvvvv./.k...k.",
    "lying": "hh.ccccc.../hsscccCCppk/hsscccCCppk",
    "deer_lying": "......l.l./.ddddddd../tddddddddk",
    "bones": ".ttt...../tktkt..../ttttt.t.t/.t.t.ttt./.....t.t.",
    "crate": "llllllll/lwwwwwwW/WWWWWWWW/WlwwwwlW/WwlwwlwW/WwwllwwW/WwlwwlwW/WWWWWWWW",
    "keg": "..WWWW../.WllllW./.wWWWWW./GGGGGGGG/wlrrrrwW/wlrttrwW/wlrrrrwW/GGGGGGGG/.wwwwWW.",
    "cask": "..WWWW../.WllllW./.wWWWWW./GGGGGGGG/wlwWwwWW/wlwWwwWW/wlwWwwWW/GGGGGGGG/.wwwwWW.",
    "table": "llllllll/lmmlllrl/llllllll/wwwwwwww/WW....WW/WW....WW",
    "bed": "W......./Wttcccc./Wttccccw/WwwCCCCw/W......W",
    "bookcase": "WWWWWWWW/WrbDeyrW/WrbDeyrW/WwwwwwwW/WeDrrbtW/WeDrrbtW/WwwwwwwW/WbyeDrbW/WWWWWWWW",
    "brazier": "GgggggG/.GoyoG./..GGG../...G.../..GgG../.G...G.",
    "vent": ".gggggg./gkGkGkGg/gkGkGkGg/.GGGGGG.",
    "staves": "W.....w.../.W..w.W..W/.kWkkWkGG./kGGkWkkkWk",
    "door": "g.gggg.g/gggDDggg/ggDddDgg/gDdWddDg/gDdWddDg/gDdWdyDg/gDdWddDg/gDdWddDg/gDdWddDg",
    "door_open": "g.gggg.g/gggggggg/gg....gg/gd.....g/gdD....g/gdD....g/gdy....g/gdD....g/gd.....g",
    "side_door": "gggg/GGGG/.dD./.dD./.dD./ydDy/.dD./.dD./.dD./gggg",
    "side_door_open": "gggg....../GGddddddyd/..DDDDDDDD/" + "........../" * 6 + "gggg......",
    "iron door": "g.gggg.g/gggkkggg/ggkGGkgg/gkGmGGkg/gkGGGGkg/gkGGGykg/gkGmGGkg/gkGGGGkg/gkGGGGkg",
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
    "wand": ".....y.y./......t../....yttty/......t../....Wy.y./...W...../..W....../.W......./W........",
    "frost": "....i..../.i..i..i./..i.t.i../...ttt.../iitttttii/...ttt.../..i.t.i../.i..i..i./....i....",
    "cloud": "...uuu.../..uttuu../.uutuuuu./uuuuuuuuu/uuuuuuuvu/.vvuuvvv.",
    "brush": "......tt/.....ttt/....ttt./...ttt../..ott.../.ooo..../oooo..../ooo.....",
    "rectangle": "tttttttt/tttttttt/tttttttt/tttttttt/tttttttt/tttttttt",
    "outline": "tttttttt/t......t/t......t/t......t/t......t/tttttttt",
    "fill": "...t..../..ttt.../.ttttt../tbbbbbtb/.tbbbt.b/..tbt..b/...t....",
    "undo": "..t...../.tt...../tttttt../.tt...t./..t....t/.......t/......t./...ttt..",
    "redo": ".....t../.....tt./..tttttt/.t...tt./t....t../t......./.t....../..ttt...",
    "mark_death": ".ttt./ttttt/tktkt/ttttt/.t.t.",
    "mark_blast": "o.o.o/.oyo./oytyo/.oyo./o.o.o",
    "mark_bolt": "..ii/.ii./iiii/.ii./ii..",
    "alarm": "yy/yy/yy/yy/../yy",
    "sleep": "tttt/..t./.t../tttt",
    "play": "t..../tt.../ttt../tttt./ttt../tt.../t....",
    "pause": "tt.tt/tt.tt/tt.tt/tt.tt/tt.tt/tt.tt/tt.tt",
    "step": "t....t/tt...t/ttt..t/tttt.t/ttt..t/tt...t/t....t",
    "rewind": "t....t/t...tt/t..ttt/t.tttt/t..ttt/t...tt/t....t",
}
_PICTURES |= dict.fromkeys(("villager", "daydreamer"), _PICTURES["person"])
_PICTURES |= {"torchbearer": _PICTURES["torch"], "locked door": _PICTURES["door"]}
_OUTLINE = 0x15121A
_NIGHT = (24, 30, 62)


def has_figure(name: str) -> bool:
    return name in _PICTURES


def icon(name: str, side: int) -> pygame.Surface:
    """A figure as large as fits a square, give or take its outline."""
    return figure(name, min(max((side + 4) // max(figure(name, 1).get_size()), 1), 3 if side > 30 else 2))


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
