"""A game's own hazard: its damage, events, dice and figures."""

import copy
import json
import pickle

import pytest
from games import Orc, actors, field, play
from sync import assert_in_sync

import emberfield as ef
from emberfield.components.base import EVENTS


@ef.register
class Slipped(ef.Event, frozen=True):
    entity: int | None
    by: int | None = None
    number: int = 2

    log_line = "{who} [slips/slip] on {number} peels"


@ef.register
class Quaked(ef.Event, frozen=True):
    log_line = "the ground shakes"
    log_weight = 7


ORC, HERO = 3, 4


def room(*traits, **options):
    sim = ef.Simulation(9, 9, **options)
    sim.spawn(ef.Position(2, 2), ef.Health(100, 100), ef.Name("the orc"), *traits)
    sim.spawn(ef.Name("the hero"))
    return sim


@pytest.mark.parametrize(
    ("trait", "kind", "taken"),
    [
        (ef.Resistance(50), "fire", 5),
        (ef.Resistance(-50), "fire", 15),
        (ef.Resistance(100), "fire", 0),
        (ef.Resistance(100), "poison", 10),
        (ef.DamageResistance.of(poison=75), "poison", 2),
        (ef.DamageResistance.of(poison=-100), "poison", 20),
        (ef.DamageResistance.of(poison=75), "fire", 10),
    ],
)
def test_damage_is_resisted_by_its_kind(trait, kind, taken):
    sim = room(trait)
    assert sim.hurt(ORC, 10, kind, by=HERO) == taken
    assert sim.step() == [ef.Damaged(1, ORC, taken, kind, HERO, 100 - taken)] * bool(taken)


def test_the_engines_own_damage_heeds_both_resistances():
    def damage(*traits):
        sim = room(*traits)
        sim.spill("oil", (2, 2))
        sim.ignite(2, 2)
        return next(event.amount for event in sim.advance(3) if isinstance(event, ef.Damaged))

    assert damage(ef.Resistance(-100)) == damage(ef.DamageResistance.of(contact=-100)) == 2 * damage()


def test_dice_are_the_seeds_and_do_not_disturb_each_other():
    sim, other = room(), room()
    other.roll("1d1000", HERO, "luck"), other.roll("1d1000", ORC, "nerve")
    rolls = [sim.roll("3d1000+2", ORC, "luck") for _ in range(2)]
    assert rolls[0] == other.roll("3d1000+2", ORC, "luck") != rolls[1]
    assert rolls[0].total == sum(rolls[0].faces) + 2 and rolls[0] != room(seed=1).roll("3d1000+2", ORC, "luck")
    done = sim.hurt(ORC, "2d6", "poison", rolls=rolls[:1])
    (hit,) = sim.step()
    assert hit.rolls[0] == rolls[0] and done == hit.amount == hit.rolls[1].total


def test_it_has_lines_in_the_log_and_a_story():
    sim, chronicle = room(), ef.Chronicle()
    sim.emit(Quaked(99))
    sim.emit(Slipped(0, ORC, HERO))
    for amount, kind in ((1, "sharp_rock"), (2, "sharp_rock"), (97, "{who} [a/b]")):
        sim.hurt(ORC, amount, kind, by=HERO)
    chronicle.add(sim, events := sim.step())
    assert events[0] == Quaked(1)
    assert [line.text for line in ef.log_lines(sim, events, player=ORC)] == [
        "The ground shakes!",
        "You slip on 2 peels.",
        "You are hurt for 3 by the sharp rock.",
        "You are hurt for 97 by the {who} [a/b].",
        "You die!",
    ]
    assert [line.kind for line in ef.log_lines(sim, events, visible=[])] == ["Quaked"]
    story = chronicle.story(sim, ORC)
    assert (story[0], story[-1]) == (
        "Tick 1: The orc slips on 2 peels.",
        "Tick 1: The orc dies, and the hero is to blame.",
    )


class Peels(ef.GameSystem):
    def __init__(self):
        self.calls = []

    def due(self, sim):
        return (sim.tick // 4 + 1) * 4

    def process(self, sim, events):
        self.calls.append((sim.tick, len(events)))
        sim.emit(Slipped(sim.tick, ORC, HERO, sim.roll("1d6", ORC, "peels").total))
        sim.hurt(ORC, "1d4", "fall", by=HERO)


@pytest.mark.parametrize(("before", "called", "seen"), [(True, [3, 7], [4, 8]), (False, [4, 8], [5, 9])])
def test_a_system_runs_before_or_after_the_tick_that_it_is_due(before, called, seen):
    sim, stepped = room(), room()
    for each in (stepped, sim):
        each.add_system(system := Peels(), before=before)
    events = sim.advance(10)
    assert [tick for tick, _ in system.calls] == called
    assert [event.tick for event in events if isinstance(event, Slipped)] == seen
    assert events == [event for _ in range(10) for event in stepped.step()]
    assert pickle.loads(pickle.dumps(sim)).advance(9) == sim.advance(9)


def test_all_of_it_survives_a_snapshot_on_every_tick():
    events = assert_in_sync(room, 6, {tick: lambda sim: Peels().process(sim, []) for tick in (0, 3)})
    assert [type(event) for event in events] == [Slipped, ef.Damaged] * 2


def test_its_files_play_without_its_system_or_its_classes(monkeypatch):
    sim = room()
    sim.add_system(Peels())
    with sim.record(trace=True, keyframe_ticks=3) as recording:
        events = sim.advance(8)
    monkeypatch.delitem(EVENTS, "Slipped")
    loaded = ef.Simulation.from_bytes(sim.to_bytes())
    assert ef.replay(recording.to_bytes()).digest() == loaded.digest() == sim.digest()
    assert [event.to_dict() for event in recording.play().advance(8)] == [event.to_dict() for event in events]
    ef.register(Slipped)
    assert loaded.step() == sim.step() != []


class Unregistered(ef.Event, frozen=True):
    pass


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda sim: sim.hurt(HERO, 1, "fall"), "has no Health"),
        (lambda sim: sim.hurt(ORC, -1, "fall"), "amount"),
        (lambda sim: sim.hurt(ORC, "d6!", "fall"), "amount"),
        (lambda sim: sim.hurt(ORC, "1d6", ""), "kind"),
        (lambda sim: sim.hurt(ORC, "1d6", "fall", by=99), "no entity 99"),
        (lambda sim: sim.hurt(ORC, "1d6", "fall", rolls=[ef.Roll("a", "1", (), 10**30)]), "could not be saved"),
        (lambda sim: sim.roll("1d6", 99, "luck"), "no entity 99"),
        (lambda sim: sim.emit(Unregistered(0)), "register"),
        (lambda sim: sim.emit(ef.Died(0, ORC, "fall", None)), "only the engine emits Died"),
        (lambda sim: sim.emit("Slipped"), "expected an event"),
        (lambda sim: sim.emit(Slipped(0, -1)), "Slipped.entity"),
        (lambda sim: sim.set(ORC, ef.DamageResistance.of(fire=1)), "use Resistance"),
        (lambda sim: sim.set(ORC, ef.DamageResistance.of(cold=101)), "<= 100"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, complaint):
    sim = room()
    with pytest.raises(ef.EmberfieldError, match=complaint):
        call(sim)
    assert sim.digest() == room().digest()


@pytest.mark.parametrize(
    ("name", "fields", "line", "complaint"),
    [
        ("Died", {}, "", "built in"),
        ("Rang", {}, "{bell} rings", "{bell} is not"),
        ("Rang", {"x": int}, "", "both or neither"),
        ("Rang", {"bells": list[int]}, "", "cannot be saved"),
    ],
)
def test_an_event_that_could_not_be_told_or_saved_is_refused_when_it_is_registered(name, fields, line, complaint):
    kind = type(ef.Event)(name, (ef.Event,), {"__annotations__": fields, "__module__": "game", "log_line": line})
    with pytest.raises(ef.EmberfieldError, match=complaint):
        ef.register(kind)


def test_the_games_figures_are_saved_compared_and_never_changed(tmp_path):
    figures = {"vent": {"dice": "2d6", "ticks": [1, 2.5]}, "deep": None}
    sim = room(rules={"game": figures})
    for twin in (sim, ef.Simulation.from_bytes(sim.to_bytes()), copy.deepcopy(sim)):
        assert twin.rules.game == figures == pickle.loads(pickle.dumps(twin.rules)).game
        for change in (twin.rules.game.clear, twin.rules.game["vent"].clear, twin.rules.game["vent"]["ticks"].clear):
            with pytest.raises(ef.EmberfieldError, match="cannot be changed"):
                change()
    (tmp_path / "rules.toml").write_text('[game.vent]\ndice = "3d6"\nticks = [1, 2.5]')
    assert [each.field for each in ef.diff(sim, room(rules=tmp_path / "rules.toml"))] == ["game.vent.dice", "game.deep"]
    for bad in ({"a": object()}, {"a": 10**30}, {"a": float("nan")}, {"a": "x" * 600_000}, [1]):
        with pytest.raises(ef.EmberfieldError):
            ef.load_rules({"game": bad})


def test_setting_health_to_nothing_is_one_death():
    sim = room()
    for _ in range(2):
        sim.set(ORC, ef.Health(0, 100))
    sim.spawn(ef.Position(1, 1), ef.Health(0, 5))
    assert sim.step() == [ef.Died(1, ORC, "other", None)] and sim.hurt(ORC, 5, "fall") == 0


def test_through_a_bridge_a_death_is_reported_once_unless_the_game_told_of_it():
    fire, doomed, slain = field(), Orc(1, 1), Orc(2, 2)
    play(fire, [doomed, slain])
    fire.sim.set(fire.entity(doomed), ef.Health(0, 100))
    slain.hp = 0
    assert fire.turn(actors([doomed, slain])).states == [ef.StateChange(doomed, "died")]
    assert fire.sim.has(fire.entity(doomed), ef.Dead)
    doomed.hp = 0
    assert fire.turn(actors([doomed, slain])).states == []


def test_a_bridge_takes_keys_and_reports_the_damage_once():
    fire, orc = field(), Orc(1, 1)
    play(fire, [orc])
    before = fire.sim.digest()
    for call in (lambda: fire.hurt(orc, -1, "fall", by="hero"), lambda: fire.emit(Slipped(0, orc, "hero", "two"))):
        with pytest.raises(ef.EmberfieldError):
            call()
    assert fire.sim.digest() == before
    fire.emit(Slipped(0, orc, "hero"))
    assert fire.hurt(orc, 7, "fall", by="hero", rolls=(roll := fire.roll("1d20", orc, "balance"),)) == 7
    first, second = play(fire, [orc], 2)
    assert (first.damage, second.damage) == ([ef.Hit(orc, 7, "fall", "hero", (roll,))], [])
    assert orc.hp == fire.sim.get(fire.entity(orc), ef.Health).hp == 93 and fire.key(first.events[0].by) == "hero"
    data = json.loads(json.dumps(fire.to_json(lambda key: "orc" if key is orc else key)))
    assert ef.Bridge.from_json(data).story("orc") == fire.story(orc) and "peels" in fire.story(orc)[0]


def test_a_word_that_could_not_be_saved_is_refused():
    sim = ef.Simulation(3, 3)
    hero = sim.spawn(ef.Position(1, 1), ef.Health(9, 9))
    before = sim.digest()
    for name, arguments in (("hurt", (hero, 1)), ("roll", ("1d6", hero)), ("mark_danger", (None, 3, 5))):
        with pytest.raises(ef.EmberfieldError, match="half of a Unicode character"):
            getattr(sim, name)(*arguments, "\ud800")
    assert sim.digest() == before


@ef.register
class Tripped(ef.Event, frozen=True):
    entity: int

    log_line = "{who} [trips/trip] over {whose} feet"


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (["the orc"], "The orc trips over its feet."),
        (["Ada"], "Ada trips over their feet."),
        (["the orc"] * 3, "3 creatures trip over their feet."),
    ],
)
def test_a_line_names_its_subject_once(names, text):
    sim = ef.Simulation(3, 1)
    for name in names:
        sim.emit(Tripped(1, sim.spawn(ef.Position(0, 0), ef.Health(9, 9), ef.Name(name))))
    assert [line.text for line in ef.log_lines(sim, sim.step())] == [text]
