"""`python benchmarks` runs every benchmark; `python benchmarks spread saves` runs those."""

import argparse
import importlib
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

import emberfield as ef


def subject(argument: str) -> str:
    """A benchmark may be named by its subject or by its file."""
    return Path(argument).stem.removeprefix("bench_")


def hardware() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    processor = next(models, platform.processor() or platform.machine())
    numba = f"numba {version('numba')}" if ef.numba_enabled() else "no numba"
    software = f"Python {platform.python_version()}, NumPy {version('numpy')}, {numba}"
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}; {software}"


def main() -> int:
    subjects = sorted(subject(path.name) for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser("python benchmarks", description="Exits with 1 if a target is missed.")
    parser.add_argument("subjects", nargs="*", type=subject, help=f"{', '.join(subjects)}; by default, all")
    chosen = parser.parse_args().subjects or subjects
    for name in chosen:
        if name not in subjects:
            parser.error(f"there is no benchmark {name!r}; choose from {', '.join(subjects)}")
    targets = []
    for name in chosen:
        module = importlib.import_module(f"bench_{name}")
        print(f"\n{name}: {module.__doc__}", flush=True)
        for result in module.results():
            print(result, flush=True)
            if result.target is not None:
                targets.append((name, result))
    missed = [f"{name}: {result}" for name, result in targets if not result.met]
    print(f"\n{len(missed)} of {len(targets)} targets missed", *missed, f"\n{hardware()}", sep="\n")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
