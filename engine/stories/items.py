"""Counting items in English: "3 of your scrolls"."""

import re

from ...components.harm import GearDamaged, GearDestroyed, GearIgnited

ITSELF = "\0itself"
"""The key of an item that is the whole of a thing on the floor, and has that thing's name."""
ITEM_VERBS: dict[type, str] = {
    GearIgnited: "[catches/catch] fire",
    GearDamaged: "[is/are] damaged",
    GearDestroyed: "[is/are] destroyed",
}
MOST_KINDS = 3
"""Items of more kinds than this are just counted."""
Subject = tuple[str, bool]
"""The subject of a sentence, and whether it is plural."""
_ARTICLE = re.compile(r"^(the|an?) ", re.IGNORECASE)
_NOUN = re.compile(r"(.*?)((?: (?:of|labell?ed|called|named|titled) | [(+]).*)?", re.DOTALL)
_ENDINGS = (
    (r"(kni|li)fe$", r"\1ves"),
    (r"(loa|lea|scar|hal|shel)f$", r"\1ves"),
    (r"\btooth$", "teeth"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(s|x|z|ch|sh)$", r"\1es"),
)


def _split(name: str) -> tuple[str, str]:
    """A name up to its noun, and what follows, such as " of fire"."""
    noun, rest = _NOUN.fullmatch(name).groups("")  # type: ignore[union-attr]
    return noun, rest


def is_plural(name: str) -> bool:
    noun = _split(name)[0]
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is", "as"))


def plural(name: str) -> str:
    if is_plural(name):
        return name
    noun, rest = _split(name)
    ending = next((each for each in _ENDINGS if re.search(each[0], noun)), ("$", "s"))
    return re.sub(*ending, noun, count=1) + rest


def shared_plural(names: set[str]) -> str:
    """What to call several things: "kegs" if each is "the keg"."""
    name = next(iter(names))
    return plural(_ARTICLE.sub("", name)) if len(names) == 1 and _ARTICLE.match(name) else "things"


def _kinds(names: list[str]) -> list[tuple[list[str], str]]:
    """The names of each kind, with the plural that they share."""
    kinds: dict[str, list[str]] = {}
    for name in names:
        kinds.setdefault(_split(_ARTICLE.sub("", name))[0], []).append(name)
    if len(kinds) > MOST_KINDS:
        return [(names, "things")]
    return [
        (alike, plural(_ARTICLE.sub("", alike[0]) if len(set(alike)) == 1 else noun)) for noun, alike in kinds.items()
    ]


def counted(names: list[str], whose: str) -> list[Subject]:
    """Some of one owner's items."""
    if len(names) == 1:
        return [(f"{whose} {names[0]}", is_plural(names[0]))]
    return [
        counted(alike, whose)[0] if len(alike) == 1 else (f"{len(alike)} of {whose} {many}", True)
        for alike, many in _kinds(names)
    ]


def loose(names: list[str]) -> list[Subject]:
    """Items that nobody holds, whose names have their articles."""
    return [
        (alike[0], is_plural(alike[0]))
        if len(alike) == 1
        else (f"{len(alike)} {'things' if many == 'somethings' else many}", True)
        for alike, many in _kinds(names)
    ]
