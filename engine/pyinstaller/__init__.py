"""Tells PyInstaller, through the `pyinstaller40` entry point, what a frozen game needs besides our modules."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]


def data_files() -> list[tuple[str, str]]:
    """The presets and the scenarios, each with the folder that it belongs in."""
    root = Path(__file__).parents[2]
    paths = sorted(path for floor in ("rules", "engine") for path in (root / floor).rglob("*.toml"))
    return [(str(path), str("emberfield" / path.parent.relative_to(root))) for path in paths]
