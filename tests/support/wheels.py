"""Checks that the README's installs need no compiler: what pip would choose has a wheel, on each system and Python.

Usage: python tests/support/wheels.py (it needs uv, and the package index)
"""

import itertools
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2] / "pyproject.toml"
SYSTEMS = (
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-manylinux_2_28",
)
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


def resolve(system, python, *options, requirements=None):
    source = ["-"] if requirements else [PROJECT, "--extra", "test"]
    command = ["uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", *source, *options]
    command += ["--python-platform", system, "--python-version", python]
    return subprocess.run(command, input=requirements, capture_output=True, text=True)


def main():
    failures = 0
    for system, python in itertools.product(SYSTEMS, PYTHONS):
        result = resolve(system, python)  # as pip does, this takes the newest release even if it has no wheel
        if not result.returncode:
            result = resolve(system, python, "--only-binary", ":all:", requirements=result.stdout)
        print(f"{system}, Python {python}: {' '.join(result.stderr.split()) if result.returncode else 'all wheels'}")
        failures += bool(result.returncode)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
