import numpy as np
import pytest
from games import CLOAK, FOOL, Orc, actors, field, play

import emberfield as ef
from emberfield.components.base import EVENTS
from emberfield.engine.stories.phrases import PHRASES, ROLL_PHRASES, say


def texts(lines):
    return [line.text for line in lines]


def flash(orcs):
    """The report of a turn in which oil catches under some orcs."""
    fire = field(tile=".")
    fire.update(actors(orcs))
    fire.sim.spill("oil", [(orc.x, orc.y) for orc in orcs])
    fire.sim.ignite_area([(orc.x, orc.y) for orc in orcs])
    return fire.turn(actors(orcs))


def test_the_player_is_you_and_others_have_the_games_names():
    hero, orc = Orc(1, 1, gear=(CLOAK,), traits=(FOOL,)), Orc(5, 5, name="{the} [o/r]c")
    report = flash([hero, orc])
    amount = sum(hit.amount for hit in report.damage if hit.actor is orc)
    lines = texts(report.lines(player=hero, limit=20))
    assert "Your cloak catches fire!" in lines
    assert f"{{the}} [o/r]c is burned for {amount}." in lines
    assert f"Grik is burned for {amount}." in texts(report.lines(player=hero, name=lambda key: "Grik", limit=20))


def in_every_form(seen):
    points = {(x, y) for x, y in np.argwhere(seen).tolist()}
    listed = [sorted(points), [list(point) for point in points], np.argwhere(seen), dict.fromkeys(points).keys()]
    return [seen, seen.tolist(), seen.astype(int).tolist(), points, *listed, lambda x, y: (x, y) in points]


def test_nothing_out_of_sight_is_told_unless_it_befalls_the_player():
    hero, near, far = Orc(1, 1), Orc(5, 5, name="near"), Orc(15, 5, name="far")
    report, seen = flash([hero, near, far]), np.zeros((20, 9), bool)
    seen[4:7] = True
    lines = report.lines(seen, hero)
    assert [line.text.split()[0] for line in lines if not line.about_player] == ["The", "Near", "Near"]
    assert any(line.text.startswith("You are burned") for line in lines)
    assert all(report.lines(form, hero) == lines for form in in_every_form(seen))
    assert report.lines(seen[3:9], hero, window=(3, 0, 6, 9)) == lines
    assert report.lines(set()) == report.lines([]) == []
    assert report.lines(((x, 5) for x in range(-3, 7)), hero) == lines


@pytest.mark.parametrize(
    ("visible", "told"),
    [([(1, 1), (0, 0)], True), ([(0, 0), (0, 1)], False), ([[0, 0], [0, 1]], True), ([[1, 1], [0, 0]], False)],
)
def test_where_points_have_the_maps_shape_tuples_are_points_and_lists_are_rows(visible, told):
    sim = ef.Simulation(2, 2)
    sim.spill("oil", (1, 1))
    sim.ignite(1, 1)
    assert texts(ef.log_lines(sim, sim.step(), visible=visible)) == ["The oil catches fire."] * told


@pytest.mark.parametrize(
    "visible", [(5, 5), {5, 6}, [(5, 5), (6,)], [ef.Position(5, 5)], {ef.Position(5, 5)}, "all", 1]
)
def test_what_is_not_a_field_of_view_is_refused_with_the_forms_that_are(visible):
    with pytest.raises(ef.EmberfieldError, match=r"visible: cannot use .* list or set of \(x, y\)"):
        flash([Orc(5, 5)]).lines(visible)


def test_a_crowd_shares_a_line_and_deaths_come_last():
    lines = flash([Orc(x, 4, hp=1) for x in range(12)]).lines()
    assert texts(lines) == ["The oil catches fire.", "12 creatures are burned.", "12 creatures die!"]
    assert (lines[-1].kind, lines[-1].urgent) == ("Died", True)


def test_the_players_lines_are_the_last_to_be_cut():
    hero = Orc(1, 1)
    (line,) = flash([hero, Orc(5, 5, hp=1)]).lines(player=hero, limit=1)
    assert line.about_player


@pytest.mark.parametrize("form", range(10))
def test_a_whole_wildfire_is_two_lines(form):
    fire, seen, lines = field(40, 30), np.zeros((40, 30), bool), []
    seen[20:30, 5:25] = seen[2:4, 28] = True
    visible = [*in_every_form(seen), None][form]
    fire.ignite(25, 15)
    for _ in range(80):
        lines += texts(fire.turn([]).lines(visible))
    assert fire.sim.burnt.all()
    assert lines[:3] == ["A small flame takes hold.", "The grass catches fire.", "The flames die down."]
    assert len(lines) == 3 or (visible is not None and lines[3:] == lines[1:3])


def test_a_massacre_is_a_few_lines_a_turn_even_with_no_limit():
    fire, orcs = field(), [Orc(x, y, 20, gear=(CLOAK,)) for x in range(20) for y in range(0, 9, 2)]
    fire.ignite(10, 4)
    counts = [(len(report.damage), len(report.lines(limit=99))) for _ in range(20) for report in play(fire, orcs)]
    assert max(hits for hits, _ in counts) > 30
    assert max(lines for _, lines in counts) <= 8


def test_the_log_looks_at_the_front_and_not_at_the_whole_fire():
    fire, asked = field(200, 60), []
    fire.sim.ignite_area(ef.Window(0, 0, 150, 60))
    fire.turn([], 5)
    report = fire.turn([])
    report.lines(lambda x, y: asked.append((x, y)) or (x > 145 and y < 9))
    assert 0 < len(asked) < fire.sim.cells_alight / 20


def test_a_simulation_without_a_bridge_has_a_log_too():
    sim = ef.Simulation(9, 9, rules="roguelike")
    keg = sim.spawn(ef.Position(4, 4), ef.Explosive("10x1//2"), ef.Name("the keg"))
    sim.detonate(keg)
    assert texts(ef.log_lines(sim, sim.step())) == ["The keg explodes!"]


def test_every_phrase_fits_its_event():
    for key, phrase in (PHRASES | ROLL_PHRASES).items():
        fields = dict.fromkeys(EVENTS[key.partition(" ")[0]].__struct_fields__, 1)
        for text in (phrase.text, phrase.many):
            assert not set("[]{}/") & set(say(text, "it", False, fields) + say(text, "you", True, fields))


DOOR = (ef.Door(open=False), ef.Flammable("wood"))


def told(fire, turns, things=None):
    return [texts(fire.turn([], things=things).lines()) for _ in range(turns)]


@pytest.mark.parametrize("as_tile", [True, False])
def test_a_door_with_no_name_is_still_a_door_when_it_is_destroyed(as_tile):
    def level():
        fire = ef.Bridge(["..+.."], {".": "bare", "+": ef.Ground(thing=DOOR) if as_tile else "bare"})
        fire.update([], [] if as_tile else [ef.Thing("it", 2, 0, traits=DOOR)])
        return fire

    burnt, blasted = level(), level()
    burnt.flame((1, 0))
    assert any("The door burns away." in lines for lines in told(burnt, 40))
    blasted.explode(1, 0, "30x2//3")
    assert "The door is blown apart." in told(blasted, 1)[0]


def test_the_flames_die_down_after_what_they_have_burnt():
    fire = ef.Bridge([".===."], {".": "bare", "=": "bridge"})
    fire.flame(fire.ray(0, 0, 3, 0))
    assert [lines for lines in told(fire, 12) if lines][-1] == ["The bridge burns through.", "The flames die down."]


@pytest.mark.parametrize(
    ("names", "line"),
    [
        (["the keg"] * 3, "3 kegs explode!"),
        (["a box of powder"] * 3, "3 boxes of powder explode!"),
        (["the keg", "the keg", "the bomb"], "3 things explode!"),
        (["Old Thunder"] * 3, "3 things explode!"),
    ],
)
def test_things_of_one_kind_are_counted_by_their_name(names, line):
    fire = field(tile=".")
    fire.update([], [ef.Thing(x, 6 * x, 1, name, traits=[ef.Explosive("15x2//3")]) for x, name in enumerate(names)])
    for key in range(3):
        fire.detonate(key)
    assert line in told(fire, 1)[0]


def test_one_who_panics_and_is_not_moved_is_not_said_to_run():
    fire, hero = field(tile="."), Orc(1, 1, traits=(FOOL,))
    fire.update(actors([hero]))
    fire.set_alight(hero)
    lines = texts(fire.turn(actors([hero]), ticks=2).lines(player=hero))
    assert {"You panic!", "Your panic fans the flames for 1."} <= set(lines)


@pytest.mark.parametrize(
    ("thing", "end", "line"),
    [
        ((ef.Door(), ef.Flammable()), lambda sim: sim.flame((0, 0)), "The door burns away."),
        ((ef.Door(), ef.Flammable()), lambda sim: sim.explode(1, 0, "20x3//5"), "The door is blown apart."),
        ((ef.Explosive(),), lambda sim: sim.ignite(0, 0), "The explosive explodes!"),
    ],
)
def test_a_thing_with_no_name_is_called_what_it_was_as_it_ends(thing, end, line):
    sim = ef.Simulation(2, 1, rules="roguelike")
    sim.spawn(ef.Position(0, 0), *thing)
    end(sim)
    sim = ef.Simulation.from_bytes(sim.to_bytes())
    lines = [each.text for _ in range(30) for each in ef.log_lines(sim, sim.step())]
    assert line in lines


def test_a_player_who_sees_nothing_feels_a_bolt_coming_and_the_blast_that_hurts_them():
    sim = ef.Simulation(30, 1, rules="roguelike")
    hero = sim.spawn(ef.Position(2, 0), ef.Health(900, 900))

    def kinds():
        return [line.kind for line in ef.log_lines(sim, sim.step(), visible=[], player=hero)]

    sim.explode(25, 0, "15x2//3")
    sim.strike(20, 0)
    assert kinds() == []
    sim.explode(3, 0, "30x2//3")
    sim.strike(2, 0)
    assert {"Exploded", "Damaged", "LightningWarned"} <= set(kinds())
