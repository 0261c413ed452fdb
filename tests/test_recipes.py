"""The page of recipes. Its blocks are run with the rest of the manual."""

import re
from pathlib import Path

import pytest

from emberfield.testing import UPDATE_SWITCH

PAGE = (Path(__file__).parents[1] / "docs/recipes.md").read_text(encoding="utf-8")
SET_UP, *RECIPES = re.findall(r"^```python\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("recipe", RECIPES, ids=re.findall(r"^## (.*)", PAGE, re.MULTILINE))
def test_a_recipe_is_at_most_ten_lines_and_needs_no_other(recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(recipe.splitlines()) <= 10
    exec(SET_UP + recipe, {})


def test_the_recipe_for_pytest_passes_until_the_snapshot_plays_otherwise(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(SET_UP + RECIPES[-1], names := {})
    check = names["test_the_ambush_burns_as_it_did"]
    monkeypatch.setenv(UPDATE_SWITCH, "1")
    check()
    monkeypatch.delenv(UPDATE_SWITCH)
    check()
    names["fire"].douse()
    names["fire"].sim.save("ambush.efs")
    with pytest.raises(AssertionError):
        check()
