"""Keeping other people's text from acting on the terminal."""


def plain(text: str) -> str:
    """Text on one line, with its control characters spelt out."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
