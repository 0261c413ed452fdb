from collections import Counter

import pytest
from forgery import load_edited, saved
from sync import assert_in_sync
from trials import assert_odds, of

import emberfield as ef

TURN = 300
HARMLESS = {"kills_up_to": 0, "tenths_dice": "0"}


def victims(events):
    return [entity for event in of(events, ef.LightningStruck) for entity in event.victims]


def test_strikes_on_creatures_match_the_table_of_exposure_times_the_intensity():
    rows = [
        (0, "underground", ef.Armour(metal=True)),
        (1, "building", ef.Posture()),
        (5, "grove", ef.Posture()),
        (15, "ditch", ef.Posture("prone")),
        (30, "lone_tree", ef.Posture()),
        (50, "open", ef.Posture()),
        (100, "open", ef.Armour(metal=True)),
    ]
    lightning = {"precautions": HARMLESS, "no_precautions": HARMLESS, "land": {"strikes": 0}}
    sim, exposures = ef.Simulation(600, 112, seed=3, rules={"lightning": lightning}), {}
    for row, (exposure, cover, component) in enumerate(rows):
        for x in range(0, 600, 6):
            sim.set_cover(cover, (x, 16 * row))
            exposures[sim.spawn(ef.Position(x, 16 * row), ef.Health(9999, 9999), component)] = exposure
    sim.set_storm(40)
    counts = Counter(exposures[entity] for entity in victims(sim.advance(50 * TURN)))
    for exposure, *_ in rows:
        assert_odds(counts[exposure], 100 * 50, exposure * 40 / 10_000)


def test_a_storm_of_part_of_a_turn_has_that_part_of_the_chance():
    sim = ef.Simulation(400, 80, rules={"lightning": {"land": {"strikes": 0}}})
    sim.advance(100)
    sim.set_storm(100, ticks=TURN // 4)
    sim.step()
    for number in range(2000):
        sim.spawn(ef.Position(number % 100 * 4, number // 100 * 4), ef.Health(9, 9))
    assert_odds(len(victims(sim.run_until_idle())), 2000, 0.5 * 74 / TURN)
    assert (sim.tick, sim.storm, sim.idle) == (175, None, True)


def test_nothing_underground_is_ever_struck():
    sim = ef.Simulation(10, 10)
    sim.set_cover("underground", ef.Window(0, 0, 5, 10))
    sim.spawn(ef.Position(4, 4), ef.Metal(500))
    for y in range(10):
        sim.spawn(ef.Position(4, y), ef.Health(9, 9), ef.Armour(metal=True), ef.CourtingLightning())
        sim.strike(4, y)
    sim.set_storm(100)
    events = sim.advance(2000 * TURN)
    assert min(event.x for event in events) == 5 and events == of(events, ef.LightningStruck)


def test_whoever_courts_a_strike_gets_one_as_someone_who_took_no_precautions():
    sim = ef.Simulation(3, 3, rules={"harm": {"outright_death": False}})
    fool = sim.spawn(ef.Position(1, 1), ef.Health(100, 100), ef.CourtingLightning())
    assert sim.idle and not sim.advance(5)
    sim.set_storm(0.01)
    events = sim.advance(50)
    assert victims(events) == [fool] and of(events, ef.Damaged, tick=6)[0].rolls[0].dice == "1d6+3"


@pytest.mark.parametrize("grid", ["square8", "hex"])
def test_the_land_is_struck_by_preference_at_lone_trees_high_ground_and_heaped_metal(grid):
    sim = ef.Simulation(40, 25, grid=grid)
    sim.set_storm(100)
    sim.advance(TURN)  # what changes in mid-storm counts too
    sim.set_cover("lone_tree", (3, 3))
    sim.set_height(20, ef.Window(0, 10, 40, 1))
    for x in range(10):
        sim.set(sim.spawn(ef.Position(0, 0), ef.Metal(10)), ef.Position(7, 5))
        sim.spawn(ef.Position(x, 20), ef.Metal(10))
    strikes = Counter((event.x, event.y) for event in sim.advance(400 * TURN))
    assert strikes.total() == 400 * 10
    whole = 1000 + 199 + 40 * 4 + 400 + 10 * 4
    for cells, draw in (
        ([(3, 3)], 200),
        ([(7, 5)], 1 + (100 / 5) ** 2),
        ([(x, 20) for x in range(10)], 10 * (1 + (10 / 5) ** 2)),
        ([(x, 10) for x in range(40)], 40 * 5),
        ([(x, 24) for x in range(40)], 40),
    ):
        assert_odds(sum(strikes[cell] for cell in cells), 4000, draw / whole)


@pytest.mark.parametrize("base", ["tabletop", "roguelike", "tactical"])
def test_a_storm_is_the_same_saved_stepped_or_skipped(base):
    def make():
        sim = ef.Simulation(16, 16, seed=4, rules={"base": base, "scale": {"turn_ticks": 12}})
        sim.set_fuel("grass", ef.Window(0, 0, 3, 16))
        sim.set_cover("ditch", ef.Window(0, 8, 16, 1))
        sim.set_cover("lone_tree", (1, 1))
        for number in range(12):
            sim.spawn(ef.Position(4 + number, number), ef.Health(300, 300), ef.Armour(metal=number % 2 == 0))
        sim.set_storm(60)
        return sim

    def raise_all(sim):
        for entity in sim.entities(ef.Health):
            sim.set(entity, ef.Health(0, 300))
            sim.set(entity, ef.Health(300, 300))
        sim.spawn(ef.Position(9, 2), ef.Health(300, 300))

    script = {
        **dict.fromkeys((3, 12, 26, 50), raise_all),
        17: lambda sim: sim.spawn(ef.Position(12, 1), ef.Metal(300)),
        20: lambda sim: sim.set_height(90, ef.Window(0, 12, 16, 2)),
        31: lambda sim: sim.set_storm(100, ticks=30),
    }
    events = assert_in_sync(make, 66, script)
    assert len(victims(events)) > 15 and of(events, ef.LightningStruck, victims=())
    assert of(events, ef.StormEnded) == [ef.StormEnded(61)]


def test_a_simulation_is_idle_only_without_a_storm():
    sim = ef.Simulation(3, 3)
    sim.set_storm(0.01)
    sim.advance(5)
    assert not sim.idle
    sim.set_storm(0)
    assert sim.step() == [ef.StormEnded(6)] and sim.idle


@pytest.mark.parametrize(
    "edit",
    [
        lambda state: saved(state, 2, "Storm").update(due=1),
        lambda state: saved(state, 2, "Storm").update(intensity=0.0),
        lambda state: dict(state["entities"])[1].append(saved(state, 2, "Storm")),
    ],
)
def test_a_save_with_an_impossible_storm_is_refused(edit):
    sim = ef.Simulation(3, 3)
    sim.set_storm(1, ticks=9)
    sim.advance(2)
    with pytest.raises(ef.EmberfieldError, match=r"[Ss]torm"):
        load_edited(sim, edit)
