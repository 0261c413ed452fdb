"""PyInstaller runs this file by its path, so it cannot import relatively."""

import importlib
from typing import Any

from emberfield.engine.pyinstaller import data_files, machine_code

datas = data_files()
excludedimports = ["numba"]  # llvmlite alone loads the machine code


def hook(build: Any) -> None:
    if not {"numba", "llvmlite"} & set(build.analysis.excludes):
        build.add_datas(machine_code(importlib.import_module("PyInstaller.config").CONF["workpath"]))
