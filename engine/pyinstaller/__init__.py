"""Tells PyInstaller, through the `pyinstaller40` entry point, what a frozen game needs besides our modules."""

from pathlib import Path

from ...systems.native import cache, numba_enabled, ship


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]


def data_files() -> list[tuple[str, str]]:
    """The presets and the scenarios, each with the folder that it belongs in."""
    root = Path(__file__).parents[2]
    paths = sorted(path for floor in ("rules", "engine") for path in (root / floor).rglob("*.toml"))
    return [(str(path), str("emberfield" / path.parent.relative_to(root))) for path in paths]


def machine_code(work_folder: str) -> list[tuple[str, str]]:
    """The kernels, compiled now so that no player has to wait for them; nothing without numba."""
    folder = Path(work_folder, "emberfield-kernels")
    if not (numba_enabled() and ship(folder)):
        return []
    return [(str(folder), str("emberfield" / cache.SHIPPED.relative_to(Path(__file__).parents[2])))]
