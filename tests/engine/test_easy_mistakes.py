"""Ways of using the engine that are easy to fall into, and must not go wrong in silence."""

import weakref
from dataclasses import dataclass

import pytest

import emberfield as ef


def test_a_dataclass_whose_hash_changes_stays_the_same_actor():
    @dataclass(unsafe_hash=True)
    class Monster:
        hp: int

    fire, monster = ef.Bridge([".."], {".": "bare"}), Monster(9)
    fire.turn([ef.Actor(monster, 0, 0, 9, 9)])
    entity, monster.hp = fire.entity(monster), 5
    fire.turn([ef.Actor(monster, 0, 0, 5, 9)])
    assert fire.entity(monster) == entity


def test_a_turn_that_holds_a_whole_fire_says_that_there_was_one():
    fire = ef.Bridge([",,,"], {",": "grass"})
    fire.ignite(0, 0)
    assert [line.text for line in fire.turn([], ticks=40).lines()] == ["Flames flare up and die down."]


def test_a_glyph_that_two_fuels_share_needs_an_entry_in_the_legend(tmp_path):
    path = tmp_path / "moss.toml"
    path.write_text("map = ';;'\nrules.fuels.moss.glyph = ';'\n")
    with pytest.raises(ef.EmberfieldError, match="';'"):
        ef.load_scenario(path)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda fire: fire.layers().draw(fire.sim.burning), "fields ch, fg and bg"),
        (lambda fire: fire.layers().draw([[1]]), "fields ch, fg and bg"),
        (lambda fire: fire.layers().path_cost([[1, 2], [1]]), "not all of one length"),
        (lambda fire: fire.layers().path_cost([[1, 2], [1, float("nan")]]), "NaN"),
        (lambda fire: fire.turn(None), "a list of Actors"),
    ],
)
def test_a_wrong_argument_in_a_games_turn_is_named(mistake, message):
    with pytest.raises(ef.EmberfieldError, match=message):
        mistake(ef.Bridge(["..", ".."], {".": "bare"}))


def test_a_weak_proxy_can_be_a_key():
    class Monster:
        pass

    fire, monster = ef.Bridge([".."], {".": "bare"}), Monster()
    proxy = weakref.proxy(monster)
    fire.turn([ef.Actor(proxy, 1, 0, 5, 5)])
    assert fire.key(*fire.sim.entities(ef.Health)) is proxy
