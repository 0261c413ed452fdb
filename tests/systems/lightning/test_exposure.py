"""Cover and height, and the exposure that follows from them."""

import numpy as np
import pytest
from forgery import load_edited

import emberfield as ef

PRONE = ef.Posture("prone")


def exposure(sim, *components, at=(2, 2)):
    return sim.exposure(sim.spawn(ef.Position(*at), ef.Health(9, 9), *components))


@pytest.mark.parametrize(
    ("cover", "standing", "lying", "by_a_wall"),
    [
        ("underground", 0, 0, 0),
        ("building", 1, 1, 10),
        ("earthen_building", 0.5, 0.5, 5),
        ("overhang", 5, 5, 5),
        ("grove", 5, 5, 5),
        ("ditch", 50, 15, 50),
        ("lone_tree", 30, 30, 30),
        ("open", 50, 50, 50),
    ],
)
def test_exposure_follows_the_table_and_metal_doubles_it(cover, standing, lying, by_a_wall):
    sim = ef.Simulation(5, 5)
    sim.set_cover(cover)
    assert (exposure(sim), exposure(sim, PRONE), exposure(sim, ef.Armour(metal=True))) == (
        standing,
        lying,
        2 * standing,
    )
    assert exposure(sim, at=(0, 0)) == standing, "the map's edge is no wall"
    sim.set_fuel("wall", (2, 1))
    assert exposure(sim) == by_a_wall


@pytest.mark.parametrize(
    ("material", "kind", "expected"),
    [
        *(("hard_metal", kind, 100) for kind in ("armour", "shield", "big_weapon")),
        ("hard_metal", "weapon", 50),
        ("leather", "armour", 50),
    ],
)
def test_only_large_metal_counts(material, kind, expected):
    assert exposure(ef.Simulation(5, 5), ef.Gear((ef.Item("it", material, kind=kind),))) == expected


def test_lying_at_the_foot_of_a_slope_is_as_good_as_a_ditch():
    sim = ef.Simulation(5, 1)
    sim.set_heights([[3], [3], [5], [7], [7]])
    assert sim.exposure_map(prone=True)[:, 0].tolist() == [50, 15, 50, 50, 50]
    assert exposure(sim, at=(1, 0)) == 50


def test_a_roof_over_open_ground_makes_a_building():
    sim = ef.Simulation(5, 5)
    sim.set_roof()
    assert exposure(sim) == 1 and sim.cover_names[sim.cover_map()[2, 2]] == "building"


@pytest.mark.parametrize(("grid", "order"), [("square8", "xy"), ("square4", "yx"), ("hex", "yx")])
def test_the_map_gives_what_the_creature_would_have_in_each_cell(grid, order):
    sim, random = ef.Simulation(14, 9, grid=grid, order=order), np.random.default_rng(1)
    shape = sim.burning.shape
    for cover in sim.cover_names:
        sim.set_cover(cover, random.random(shape) < 0.1)
    sim.set_fuel("wall", random.random(shape) < 0.1)
    sim.set_roof(True, random.random(shape) < 0.2)
    sim.set_heights(random.integers(0, 2, shape) * 200)
    hero = sim.spawn(ef.Position(0, 0), ef.Health(9, 9), PRONE, ef.Armour(metal=True))
    whole, part = (sim.exposure_map(window, entity=hero) for window in (None, ef.Window(3, 1, 6, 5)))
    whole, part = (whole, part) if order == "xy" else (whole.T, part.T)
    assert np.array_equal(part, whole[3:9, 1:6]) and len(np.unique(whole)) > 6
    for x, y in np.ndindex(14, 9):
        sim.set(hero, ef.Position(x, y))
        assert sim.exposure(hero) == whole[x, y]


def test_cover_and_height_that_are_set_back_leave_no_trace():
    sim, fresh = ef.Simulation(9, 9), ef.Simulation(9, 9)
    sim.set_cover("grove", (1, 1))
    sim.set_height(4, (1, 1))
    assert sim.digest() != fresh.digest()
    sim.set_cover("open")
    sim.set_height(0)
    assert sim.digest() == fresh.digest()
    for each in (sim, fresh):
        each.set_storm(100)
    assert sim.advance(600) == fresh.advance(600) != []


def test_cover_and_height_survive_saves_and_recordings(tmp_path):
    sim, heights = ef.Simulation(9, 7, grid="hex"), np.random.default_rng(0).integers(0, 256, (9, 7))
    with sim.record(tmp_path / "run"):
        sim.set_heights(heights)
        sim.set_cover("ditch", ef.Window(0, 3, 9, 1))
        sim.step()
    for copy in (ef.replay(tmp_path / "run"), ef.Simulation.from_bytes(sim.to_bytes())):
        assert np.array_equal(copy.height_map(), heights) and copy.digest() == sim.digest()
        assert np.argwhere(copy.cover_map()).tolist() == [[x, 3] for x in range(9)]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda sim: sim.set_cover("dich"), "did you mean 'ditch'"),
        (lambda sim: sim.set_height(-1), "metres"),
        (lambda sim: sim.set_heights(np.zeros((2, 3))), "transpose"),
        (lambda sim: sim.set_heights(np.full((3, 2), np.nan)), "0 to 255"),
        (lambda sim: sim.set_heights(np.full((3, 2), 256)), "0 to 255"),
        (lambda sim: sim.set_heights("hills"), "array of numbers"),
        (lambda sim: sim.set_storm(-1), "intensity"),
        (lambda sim: sim.set_storm(0.001), "intensity"),
        (lambda sim: sim.set_storm(float("nan")), "intensity"),
        (lambda sim: sim.strike(3, 0), "off the map"),
        (lambda sim: sim.exposure(7), "no entity 7"),
        (lambda sim: sim.spawn(ef.Metal(5)), "needs a Position"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(attempt, message):
    sim = ef.Simulation(3, 2)
    with pytest.raises(ef.EmberfieldError, match=message):
        attempt(sim)
    assert sim.digest() == ef.Simulation(3, 2).digest()


@pytest.mark.parametrize(
    "data",
    [
        {"cover": [b"\x08" * 6, b""]},
        {"height": [b"\x01", b"\xff" * 4]},
        {"height": [b"\x01", b""]},
        {"snow": [b"", b""]},
    ],
)
def test_a_save_with_impossible_terrain_is_refused(data):
    with pytest.raises(ef.EmberfieldError, match="terrain"):
        load_edited(ef.Simulation(3, 2), lambda state: state["systems"].update(Terrain=data))
