"""A creature of several cells meets each hazard with all of itself."""

import pytest
from stage import GRIDS, Stage
from sync import assert_in_sync

import emberfield as ef

SQUARE = ef.Body(((1, 0), (0, 1), (1, 1)))


def giant(stage, x, y, *traits, body=SQUARE):
    return stage.sim.spawn(ef.Position(x, y), ef.Health(500, 500), body, *traits)


@pytest.mark.parametrize(("x", "tail"), [(5, -1), (4, 1)], ids=["its tail", "its head"])
def test_a_bolts_current_finds_any_part_that_is_in_the_water(x, tail):
    stage = Stage("~~~~~....")
    worm = giant(stage, x, 0, body=ef.Body(((tail, 0),)))
    stage.sim.strike(0, 0)
    stage.play(2)
    assert len(stage.seen(ef.Damaged, entity=worm, kind="current")) == 1


def test_a_tail_in_a_campfire_is_too_close_until_it_is_drawn_out():
    stage = Stage("............", "tabletop")
    stage.sim.campfire(2, 0, "small")
    worm = giant(stage, 6, 0, body=ef.Body(((-1, 0), (-2, 0), (-3, 0))))
    for x, too_close in ((6, False), (5, True), (6, False)):
        stage.sim.move(worm, x, 0)
        stage.play()
        assert stage.sim.has(worm, ef.TooClose) == too_close


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("mind", ["animal", "clever"])
def test_it_flees_by_the_way_that_all_of_it_fits(mind, grid):
    def make():
        stage = Stage(
            """
            ,,,,,,..........
            ,,,,,,LLLLLLLLLL
            ,,,,,,##########
            ,,,,,,..........
            ,,,,,,##########
            ,,,,,,..........
            ,,,,,,..........
            ,,,,,,..........
            """.replace(",", '"'),
            grid=grid,
        )
        giant(stage, 3, 4, ef.Flight(mind))
        stage.sim.ignite(0, 0)
        return stage.sim

    events = assert_in_sync(make, 25)
    x, y = [event for event in events if isinstance(event, ef.Moved)][-1].path[-1]
    assert x > 6 and y >= 5 and not any(isinstance(event, ef.Damaged) for event in events)


@pytest.mark.parametrize("seed", range(5))
def test_in_a_panic_none_of_it_goes_into_a_wall_or_lava(seed):
    stage = Stage("####### #.....L #.....L #.....L #######", "tabletop", seed=seed)
    ogre = giant(stage, 2, 1, ef.Abilities(wisdom=0))
    stage.sim.set_alight(ogre, 30)
    stage.play(25)
    steps = {point for move in stage.seen(ef.Moved) for point in move.path}
    assert steps and all(1 <= x <= 4 and 1 <= y <= 2 for x, y in steps)


def test_it_runs_along_a_causeway_that_it_overhangs():
    stage = Stage("............ ::::::::::::")
    ogre = giant(stage, 3, 0, ef.Flight())
    stage.sim.flame((3, 0), 20)
    stage.play(6)
    assert stage.place(ogre)[0] != 3 and not (stage.seen(ef.Fell) or stage.sim.has(ogre, ef.InFlames))


def test_it_flees_a_fuse_that_threatens_only_its_tail():
    stage = Stage("." * 20, "tabletop")
    worm = giant(stage, 8, 0, ef.Flight(), body=ef.Body(tuple((-each, 0) for each in range(1, 6))))
    stage.sim.spawn(ef.Position(2, 0), ef.Explosive("15x2//2", fuse_ticks=5))
    stage.sim.ignite(2, 0)
    stage.play(8)
    assert stage.seen(ef.Exploded) and not stage.lost(worm)


@pytest.mark.parametrize(("below", "trapped"), [("#", True), (".", False)])
def test_its_escape_route_needs_room_for_all_of_it(below, trapped):
    stage = Stage(f'""""........ """"{below * 8}')
    ogre = giant(stage, 2, 0)
    stage.sim.flame((0, 0))
    assert stage.sim.escape_route(2, 0, speed=2, entity=ogre).trapped == trapped
    assert not stage.sim.escape_route(2, 0, speed=2).trapped


@pytest.mark.parametrize("preset", ["roguelike", "tactical"])
def test_lava_is_as_hot_beside_its_tail_as_beside_its_head(preset):
    def wounds(x, tail):
        def make():
            stage = Stage("L......", preset)
            giant(stage, x, 0, body=ef.Body(((tail, 0),)))
            return stage.sim

        return [event for event in assert_in_sync(make, 30) if isinstance(event, ef.Damaged)]

    assert wounds(2, -1) == wounds(1, 1) != []


def test_a_friend_beside_its_tail_can_smother_it():
    stage = Stage("M....")
    worm = giant(stage, 3, 0, body=ef.Body(((-1, 0), (-2, 0))))
    stage.sim.set_alight(worm)
    assert stage.sim.smother(worm, by=stage.monk)


def test_it_beds_down_with_no_part_in_lava():
    stage = Stage(" ".join(["." * 12] * 4 + ["." * 9 + "LLL"] + ["." * 12] * 4), "tabletop")
    worm = giant(stage, 6, 4, body=ef.Body(((1, 0), (2, 0))))
    stage.sim.bed_down(worm, stage.sim.campfire(5, 4, "small"))
    stage.play(60)
    assert not stage.lost(worm)


def test_a_large_crew_takes_no_gap_that_is_too_narrow():
    stage = Stage("...#.... ........ ...#....")
    crew = stage.sim.crew(0, 1, 5, "buckets")
    stage.sim.set(crew, ef.Health(9, 9), SQUARE)
    stage.sim.send_crew(crew, (6, 1))
    stage.play(10)
    assert stage.seen(ef.WorkFailed, reason="no way there") and stage.place(crew)[0] < 2
