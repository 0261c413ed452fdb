"""Keeping other people's text from acting on the terminal."""

_HARMLESS = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}\N{ZWJ}\N{ZWNJ}"
"""Not printable to Python, but part of ordinary writing."""


def plain(text: str) -> str:
    """Text on one line, with its control characters spelt out."""
    return "".join(each if each.isprintable() or each in _HARMLESS else repr(each)[1:-1] for each in text)
