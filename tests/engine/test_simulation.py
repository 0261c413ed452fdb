"""The facade: bad input, entities, esper worlds and a game's own systems."""

import gc
import pickle
import threading

import esper
import numpy as np
import pytest

import emberfield as ef

HERO, CRATE = 3, 4


def scene():
    sim = ef.Simulation(12, 8)
    sim.set_fuel("grass")
    sim.set_fuel("wall", (6, 5))
    sim.spawn(ef.Position(5, 5), ef.Health(10, 10), ef.Gear((ef.Item("cloak", "cloth"),)))
    sim.spawn(ef.Position(1, 1), ef.Flammable())
    sim.ignite(2, 2)
    sim.advance(5)
    return sim


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("set_fuel('gras')", "unknown fuel 'gras'; did you mean 'grass'"),
        ("set_fuel('oil')", "use spill"),
        ("set_fuel(3)", "set_fuel: fuel: expected str, got 3"),
        ("spill('grass')", "unknown liquid 'grass'"),
        ("set_moisture('moist')", "moisture: unknown value 'moist'"),
        ("set_fuel('bare', (-1, 0))", r"\(-1, 0\) is off the map"),
        ("set_fuel('bare', [(0, 0), (3, 8)])", r"\(3, 8\) is off the map"),
        ("set_fuel('bare', np.ones((8, 12), bool))", r"shape \(8, 12\).*order='yx'"),
        ("set_fuel('bare', np.ones((12, 8)))", "float64 with shape"),
        ("set_fuel('bare', [(0, 0), (1,)])", "where: cannot use"),
        ("set_fuel('bare', (0.5, 1))", "where: cannot use"),
        ("set_fuel('bare', (np.array([1, -1]), np.array([0, 0])))", "off the map"),
        ("set_fuel('bare', (np.array([1, 2, 3]), np.array([0, 0])))", "cannot use the index"),
        ("set_fuel('bare', 'all')", "where: cannot use"),
        ("douse(ef.Window(10, 0, 5, 5))", "not inside the 12x8 map"),
        ("set_wind(float('nan'))", "mph: .*nan"),
        ("set_wind(5, float('inf'))", "towards"),
        ("set_wind(-5)", "mph"),
        ("ignite(12, 0)", "off the map"),
        ("ignite(1.5, 0)", "x: expected int"),
        ("ignite(1, 1, by=99)", "no entity 99"),
        ("advance(-1)", "ticks must be"),
        ("advance(1.5)", "ticks must be"),
        ("move(99, 1, 1)", "no entity 99"),
        ("move(HERO, 5, -1)", "off the map"),
        ("move(HERO, 6, 5)", "is a wall"),
        ("move(HERO, 7, 5)", "give a path round it"),
        ("move(HERO, 2, 2, path=[(4, 4), (2, 2)])", "jumps from"),
        ("spawn(ef.Position(1, 1), ef.Health(11, 10))", "above max_hp"),
        ("spawn(ef.Health(1, 1))", "needs a Position"),
        ("spawn(ef.Position(40, 1))", "off the map"),
        ("spawn(ef.Position(1, 1), ef.Position(2, 2))", "given twice"),
        ("spawn('orc')", "expected a component"),
        ("spawn(ef.Position(1, 1), ef.Flammable('water'))", "does not"),
        ("set(HERO, ef.Position(1, 1), ef.Gear((ef.Item('hat', 'clth'),)))", "material 'clth'; did you mean 'cloth'"),
        ("set(HERO, ef.Fire(0))", "only the engine"),
        ("unset(HERO, ef.Position)", "needs a Position"),
        ("remove(2)", "engine's own"),
        ("get(CRATE, ef.Health)", "entity 4 has no Health"),
        ("drop_item(HERO, 'clock')", "did you mean 'cloak'"),
        ("smother(HERO, by=HERO)", "somebody else"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(call, message):
    sim = scene()
    digest = sim.digest()
    with pytest.raises(ef.EmberfieldError, match=message):
        eval(f"sim.{call}")
    assert sim.digest() == digest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"width": 100_000, "height": 100_000}, "at most 8192x8192"),
        ({"width": 0}, "cannot be 0x5"),
        ({"grid": "hexagon"}, "did you mean 'hex'"),
        ({"order": "F"}, "order"),
        ({"seed": "seven"}, "seed"),
        ({"rules": "rougelike"}, "did you mean 'roguelike'"),
    ],
)
def test_a_simulation_that_cannot_be_made_is_refused(arguments, message):
    with pytest.raises(ef.EmberfieldError, match=message):
        ef.Simulation(**{"width": 5, "height": 5} | arguments)


def test_numpy_integers_and_nested_lists_are_ordinary_input():
    plain, exotic = ef.Simulation(3, 2), ef.Simulation(np.int64(3), np.uint8(2), seed=np.int32(0))
    plain.set_fuel("grass", [(0, 0), (2, 1)])
    exotic.set_fuel("grass", [[True, False], [False, False], [False, True]])
    plain.set_moisture("wet", (2, 1))
    exotic.set_moisture(np.str_("wet"), {(np.int8(2), np.int8(1))})
    plain.set_wind(5, 270)
    exotic.set_wind(np.float32(5), np.int16(-90))
    plain.ignite(0, 0, by=plain.spawn(ef.Position(1, 1)))
    exotic.ignite(np.int64(0), np.int64(0), by=np.int64(exotic.spawn(ef.Position(np.int64(1), np.uint16(1)))))
    assert plain.advance(5) == exotic.advance(np.int64(5))
    assert plain.digest() == exotic.digest()


@pytest.mark.parametrize("order", ["xy", "yx"])
@pytest.mark.parametrize("index", [np.s_[1:-1, 2:4], np.s_[3, :], np.s_[::2, 1], (np.array([0, 4]), np.array([1, 2]))])
def test_a_numpy_index_means_what_it_does_to_numpy(order, index):
    sim = ef.Simulation(7, 5, order=order)
    sim.set_fuel("wall", index)
    expected = np.zeros_like(sim.burning)
    expected[index] = True
    assert (sim.layers().solid == expected).all()


def test_any_integer_is_a_seed():
    assert ef.Simulation(2, 2, seed=2**64 + 5).digest() == ef.Simulation(2, 2, seed=5).digest()
    assert ef.Simulation(2, 2, seed=np.uint64(2**64 - 1)).seed == -1


def test_the_rules_of_a_simulation_cannot_be_changed():
    for sim in (scene(), ef.Simulation.from_bytes(scene().to_bytes())):
        for table in (sim.rules.fuels, sim.rules.campfire.sizes):
            with pytest.raises(ef.EmberfieldError, match="cannot be changed"):
                table.clear()
        assert pickle.loads(pickle.dumps(sim.rules)) == sim.rules


def test_the_largest_promised_map_can_be_made_and_lit_in_its_corner():
    sim = ef.Simulation(4096, 4096)
    sim.set_fuel("grass", ef.Window(4090, 4090, 6, 6))
    sim.ignite(4095, 4095)
    sim.run_until_idle()
    assert sim.layers((4080, 4080, 16, 16)).burnt.sum() == 36


def test_esper_queries_see_the_same_ids_after_a_load_and_ids_are_never_reused():
    sim = scene()
    sim.remove(HERO)
    sim = ef.Simulation.from_bytes(sim.to_bytes())
    assert sim.spawn(ef.Position(0, 0)) == 5
    with sim.world():
        assert dict(esper.get_component(ef.Position)) == {CRATE: ef.Position(1, 1), 5: ef.Position(0, 0)}
    assert (sim.entities(ef.Position, ef.Flammable), sim.entities_at(0, 0)) == ([CRATE], [5])


def test_a_dropped_simulation_gives_back_its_esper_worlds():
    gc.collect()
    before, sim = esper.list_worlds(), scene()
    sim.forecast(3)
    assert esper.current_world == "default"
    del sim
    assert esper.list_worlds() == before


def test_simulations_in_threads_keep_apart():
    def run(digests):
        sim = scene()
        for _ in range(300):
            sim.step()
        digests.append(sim.digest())

    digests = []
    run(digests)
    threads = [threading.Thread(target=run, args=(digests,)) for _ in range(3)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert digests == digests[:1] * 4


class Sprinkler(ef.GameSystem):
    def due(self, sim):
        return sim.tick // 10 * 10 + 10

    def process(self, sim, events):
        sim.douse(ef.Window(0, 0, 6, 8))


def test_a_games_system_acts_when_it_is_due_and_its_recording_plays_without_it(tmp_path):
    stepped, advanced = scene(), scene()
    stepped.add_system(Sprinkler())
    advanced.add_system(Sprinkler())
    with advanced.record(tmp_path / "run.efr"):
        events = advanced.advance(30)
    assert events == [event for _ in range(30) for event in stepped.step()]
    assert not advanced.burnt[:6].any()
    assert ef.replay(tmp_path / "run.efr").digest() == advanced.digest() == stepped.digest()


def test_the_events_before_a_games_system_raises_come_with_the_next_call():
    class Faulty(ef.GameSystem):
        def process(self, sim, events):
            if sim.tick == 9:
                raise KeyError

    sim = scene()
    sim.add_system(Faulty())
    with pytest.raises(KeyError):
        sim.advance(10)
    assert sim.advance(6) == scene().advance(10)
