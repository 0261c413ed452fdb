import json
import pickle

from games import CLOAK, FOOL, TABLE, Orc, actors, alight, field, play

import emberfield as ef
from emberfield.engine.stories.chronicle import STORY_EVENTS


def in_order(story, *parts):
    places = [next(number for number, line in enumerate(story) if part in line) for part in parts]
    return places == sorted(places)


def test_a_death_is_told_from_spark_to_cloak_to_panic_with_each_roll():
    fire, hero, orc = (
        ef.Bridge([",,,,,...........,,,,"] * 9, TABLE),
        Orc(19, 8, name="Ada"),
        Orc(4, 2, 7, gear=(CLOAK,), traits=(FOOL,)),
    )
    fire.ignite(17, 0, by="someone else")
    fire.ignite(2, 2, by=hero)
    rolls = []
    while orc.hp > 0:
        orc.x += fire.is_burning(orc)
        events = play(fire, [hero, orc])[0].events
        mine = [event for event in events if getattr(event, "entity", None) == fire.entity(orc)]
        rolls += [roll for event in mine for roll in getattr(event, "rolls", ())]
    story = fire.story(orc)
    assert story[0] == "Tick 1: Ada starts a fire at (2, 2)."
    assert in_order(story, "The orc's cloak catches fire", "The orc panics", "The orc dies, and Ada is to blame")
    assert len(rolls) > 4
    assert all(str(roll) in " ".join(story) for roll in rolls)
    assert fire.story(orc, name=lambda key: key.name.upper())[0] == "Tick 1: ADA starts a fire at (2, 2)."


def test_a_death_by_keg_begins_with_what_lit_the_keg():
    keg = ef.Ground("grass", thing=(ef.Explosive("20x3//5"), ef.Name("the keg")))
    fire, orc = ef.Bridge([",,,,,0.."], TABLE | {"0": keg}), Orc(7, 0, 5)
    fire.ignite(0, 0)
    play(fire, [orc], ticks=30)
    assert in_order(fire.story(orc), "A fire is lit at (0, 0)", "The keg explodes at (5, 0)", "is blasted", "dies")


def test_a_story_follows_its_actor_down_the_stairs_with_the_culprits_name():
    fire, below, hero = field(tile="."), field(tile="."), Orc(0, 0, name="Ada")
    orc = Orc(5, 4, gear=(CLOAK,), traits=(FOOL,))
    fire.update(actors([hero]))
    fire.entity(hero)
    alight(fire, orc, by=hero)
    below.catch_up(1000)
    fire.transfer(orc, below, 5, 4)
    orc.hp = 1
    play(below, [orc], 4)
    assert in_order(below.story(orc), "Ada starts a fire", "cloak catches fire", "dies, and Ada is to blame")


def test_an_old_burn_is_no_part_of_a_new_story():
    fire, orc = field(tile="."), Orc(5, 4)
    alight(fire, orc, by="hero")
    play(fire, [orc], ticks=500)
    orc.x = 10
    alight(fire, orc, by="hero")
    assert [line for line in fire.story(orc) if "starts a fire" in line] == [fire.story(orc)[0]]
    assert "(11, 4)" in fire.story(orc)[0]


def test_a_long_story_keeps_its_beginning_and_its_end():
    fire = ef.Bridge(["L"], {"L": "lava"})
    fire.turn([ef.Actor("ent", 0, 0, 1000, 1000)], 400)
    story = fire.story("ent")
    assert len(story) == STORY_EVENTS
    assert story[0].startswith("Tick 1:")
    assert "dies" in story[-1]


def test_a_keg_keeps_its_name_in_a_story_when_the_game_has_cleared_it_away():
    keg = ef.Ground(thing=(ef.Explosive("15x2//3", fuse_ticks=1), ef.Name("the keg")))
    fire, below = ef.Bridge(["..0.."], {".": "bare", "0": keg}), ef.Bridge(["..."], {".": "bare"})
    fire.flame((1, 0))
    fire.turn([ef.Actor("orc", 3, 0, 500, 500)], ticks=4)
    fire.set_tile(2, 0, "bare")
    story = fire.story("orc")
    assert any("The keg explodes at (2, 0)" in line for line in story)
    assert ef.Bridge.from_json(json.loads(json.dumps(fire.to_json()))).story("orc") == story
    assert pickle.loads(pickle.dumps(fire)).story("orc") == story
    below.catch_up(fire.sim.tick)
    fire.transfer("orc", below, 0, 0)
    assert any("The keg explodes" in line for line in below.story("orc"))


def test_the_names_of_blasts_that_are_in_no_story_are_not_kept():
    fire = ef.Bridge(["..."], {".": "bare"})
    for number in range(600):
        fire.update([], [ef.Thing(number, 1, 0, "the keg", traits=[ef.Explosive("1x1//1")])])
        fire.detonate(number)
        fire.turn([])
    assert len(fire._chronicle._names) < 600


def test_a_death_by_a_spell_says_who_conjured_flames_on_the_victim_though_they_lit_a_fire_before():
    fire, hero, orc = ef.Bridge([",.......,"], TABLE), Orc(1, 0, name="Ada"), Orc(8, 0, 99)
    fire.update(actors([hero, orc]))
    fire.ignite(8, 0, by=hero)
    play(fire, [hero, orc], ticks=4)
    orc.x = 6
    orc.hp = 1
    fire.flame(fire.ray(1, 0, 7, 0), by=hero)
    play(fire, [hero, orc])
    assert in_order(
        fire.story(orc),
        "Ada starts a fire",
        "Tick 5: Flames are conjured at (6, 0), and Ada is to blame.",
        "The orc dies",
    )


def test_a_death_in_a_fire_that_a_spell_lit_begins_with_the_nearest_of_its_flames():
    fire, hero, orc = ef.Bridge(["....,,,,,"], TABLE), Orc(0, 0, name="Ada"), Orc(8, 0, 1)
    fire.update(actors([hero, orc]))
    fire.flame(fire.ray(0, 0, 4, 0), by=hero)
    play(fire, [hero, orc], ticks=20)
    assert fire.story(orc)[0] == "Tick 1: Flames are conjured at (4, 0), and Ada is to blame."
    loaded, same_orc = pickle.loads(pickle.dumps((fire, orc)))
    assert loaded.story(same_orc) == fire.story(orc)


def test_a_keg_with_no_name_is_the_explosive_in_a_story():
    fire, orc = ef.Bridge(["0."], TABLE | {"0": ef.Ground("bare", thing=(ef.Explosive("20x3//5"),))}), Orc(1, 0, 5)
    fire.ignite(0, 0)
    play(fire, [orc], ticks=3)
    assert in_order(fire.story(orc), "The explosive explodes at (0, 0)", "dies")
