"""The manual is true: its code runs, its links lead somewhere, and it names all that is public."""

import re
import runpy
import sys
from pathlib import Path
from types import ModuleType

import pytest

import emberfield as ef
from emberfield.components.base import BUILT_IN, BUILT_IN_EVENTS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def code_of(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if code_of(page)], ids=lambda page: page.stem)
def test_the_code_on_a_page_runs_from_top_to_bottom(page, tmp_path, monkeypatch):
    module = ModuleType(f"page_{page.stem}")
    monkeypatch.setitem(sys.modules, module.__name__, module)  # so that its classes can be pickled
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)
    for number, block in enumerate(code_of(page), 1):
        exec(compile(block, f"{page.name}, block {number}", "exec"), vars(module))


@each_page
def test_the_links_on_a_page_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_component_and_event_is_public():
    ours = list(BUILT_IN | BUILT_IN_EVENTS)
    assert sorted(set(ours) - set(ef.__all__)) == []


def test_the_reference_is_what_the_docstrings_say():
    script = runpy.run_path(str(ROOT / "docs/write_reference.py"))
    assert script["page"]() == script["PAGE"].read_text(encoding="utf-8"), "run python docs/write_reference.py"


def test_the_reference_explains_every_public_name():
    lines = (ROOT / "docs/reference.md").read_text(encoding="utf-8").splitlines()
    explained = {found[1] for line in lines if (found := re.match(r" *- \**`(\w+).*?`\**: \S", line))}
    methods = [name for kind in (ef.Simulation, ef.Bridge) for name in dir(kind) if not name.startswith("_")]
    assert sorted({*ef.__all__, *methods} - explained - {"rules"}) == []
