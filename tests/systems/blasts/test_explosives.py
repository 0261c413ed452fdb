import pytest
from forgery import load_edited, saved
from sync import assert_in_sync
from trials import of

import emberfield as ef


def meadow(**options):
    sim = ef.Simulation(30, 7, **options)
    sim.set_fuel("grass")
    return sim


@pytest.mark.parametrize(("kind", "lit"), [("blast", 9), ("burst", 9), ("acid", 0)])
def test_a_blast_is_a_torch_on_every_cell_within_range_and_acid_is_not(kind, lit):
    sim = meadow()
    sim.explode(5, 3, "15x2//3", kind=kind)
    sim.advance(2)
    assert not sim.burning.any()
    sim.step()
    assert sim.burning.sum() == sim.burning[4:7, 2:5].sum() == lit


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_torch_grass_keg_keg_victim_names_whoever_threw_the_torch(grid):
    def make():
        sim = ef.Simulation(30, 7, grid=grid)
        sim.set_fuel("grass", ef.Window(0, 0, 10, 7))
        thrower = sim.spawn(ef.Position(29, 0), ef.Health(9, 9))
        sim.spawn(ef.Position(9, 3), ef.Explosive(), ef.Flammable("lumber"))
        sim.spawn(ef.Position(12, 3), ef.Explosive("30x3//5"))
        sim.spawn(ef.Position(14, 3), ef.Health(9, 9))
        sim.ignite(0, 3, by=thrower)
        return sim

    events = assert_in_sync(make, 25)
    assert [(event.entity, event.by) for event in of(events, ef.Exploded)] == [(4, 3), (5, 3)]
    assert [(event.entity, event.kind, event.by) for event in of(events, ef.Died)] == [(6, "blast", 3)]
    assert [8, 3] in of(events, ef.GroundChanged, tick=of(events, ef.Exploded)[0].tick)[0].caught.tolist()


def test_a_keg_on_bare_ground_goes_off_when_the_next_cell_catches():
    sim = ef.Simulation(3, 1)
    sim.set_fuel("hardwood", (0, 0))
    keg = sim.spawn(ef.Position(1, 0), ef.Explosive(), ef.Flammable("lumber"))
    sim.ignite(0, 0)
    assert [(event.entity, event.tick) for event in of(sim.run_until_idle(), ef.Exploded)] == [(keg, 80)]


def test_a_keg_that_is_moved_into_flames_goes_off_there():
    sim = meadow()
    keg = sim.spawn(ef.Position(29, 0), ef.Explosive())
    sim.ignite(0, 0)
    sim.advance(4)
    sim.set(keg, ef.Position(0, 0))
    assert len(of(sim.step(), ef.Exploded, x=0, y=0)) == 1


def test_2000_kegs_some_stacked_go_off_once_each_in_the_order_of_the_preview():
    sim = ef.Simulation(1500, 1)
    kegs = [sim.spawn(ef.Position(number % 1500, 0), ef.Explosive("10x1//1")) for number in range(2000)]
    twin, preview = ef.Simulation.from_bytes(sim.to_bytes()), sim.preview_detonation(kegs[0])
    for each in (sim, twin):
        each.detonate(kegs[0])
    events = sim.run_until_idle()
    order = [event.entity for event in of(events, ef.Exploded)]
    assert order == sorted(kegs, key=lambda keg: sim.get(keg, ef.Position).x)
    assert order == [link.entity for link in (preview, *preview.chain)]
    assert twin.run_until_idle() == events and not sim.entities(ef.Explosive)


def test_walls_and_acid_set_nothing_off():
    sim = ef.Simulation(5, 1)
    sim.spawn(ef.Position(2, 0), ef.Explosive())
    sim.set_fuel("wall", (1, 0))
    sim.explode(0, 0, "15x2//9")
    sim.explode(3, 0, "15x2//9", kind="acid")
    assert [event.entity for event in of(sim.run_until_idle(), ef.Exploded)] == [None, None]


@pytest.mark.parametrize(
    ("act", "ticks"),
    [
        (lambda sim: None, [6]),
        (lambda sim: sim.douse((1, 1)), []),
        (lambda sim: sim.unset(3, ef.Explosive), []),
        (lambda sim: sim.remove(3), []),
        (lambda sim: sim.explode(0, 0, "15x2//3"), [3]),
        (lambda sim: sim.ignite(1, 1), [6]),
    ],
)
def test_a_fuse_burns_down_unless_it_is_doused_or_a_blast_comes_first(act, ticks):
    def make():
        sim = ef.Simulation(3, 3)
        sim.spawn(ef.Position(1, 1), ef.Explosive(fuse_ticks=5))
        sim.ignite(1, 1)
        return sim

    events = assert_in_sync(make, 8, {2: act})
    assert of(events, ef.FuseLit) == [ef.FuseLit(1, 3, 6, None)]
    assert [event.tick for event in of(events, ef.Exploded, entity=3)] == ticks


def test_kegs_that_nothing_threatens_leave_a_simulation_idle():
    sim = meadow()
    sim.spawn(ef.Position(1, 1), ef.Explosive())
    assert sim.idle
    with pytest.raises(ef.EmberfieldError, match="needs a Position"):
        sim.spawn(ef.Explosive())


@pytest.mark.parametrize(
    "edit",
    [
        lambda state: saved(state, 3, "Primed").update(due=0),
        lambda state: saved(state, 3, "Primed").update(by=99),
        lambda state: saved(state, 3, "Explosive").update(charge="big"),
        lambda state: dict(state["entities"])[3].remove(saved(state, 3, "Explosive")),
    ],
)
def test_a_save_with_an_impossible_keg_is_refused(edit):
    sim = ef.Simulation(3, 3)
    sim.spawn(ef.Position(1, 1), ef.Explosive(fuse_ticks=5))
    sim.ignite(1, 1)
    sim.advance(2)
    with pytest.raises(ef.EmberfieldError, match=r"fuse|no entity 99|charge"):
        load_edited(sim, edit)


@pytest.mark.parametrize("alight", [False, True])
def test_a_wooden_keg_that_has_exploded_does_not_go_on_to_burn(alight):
    sim = ef.Simulation(3, 3, rules="roguelike")
    keg = sim.spawn(ef.Position(1, 1), ef.Explosive(fuse_ticks=3), ef.Flammable())
    sim.flame((1, 1)) if alight else sim.detonate(keg)
    events = [type(event) for event in sim.advance(40) if getattr(event, "entity", None) == keg]
    assert events[-1] is ef.Exploded and not sim.is_burning(keg)
