"""PyInstaller runs this file by its path, so it cannot import relatively."""

from emberfield.engine.pyinstaller import data_files

datas = data_files()
