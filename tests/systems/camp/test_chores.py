import pytest
from camps import TURN, field, of, person, ticks_of
from sync import assert_in_sync

import emberfield as ef


def camp(fuel=None, size="medium", people=1, lit=False, **options):
    sim = field(fuel, **options)
    fire = (sim.campfire if lit else sim.lay_campfire)(20, 20, size)
    return sim, fire, *[person(sim, 18, 20 + each) for each in range(people)]


def test_gatherers_share_the_time_for_eight_hours_of_wood():
    sim, fire, *party = camp(people=3)
    assert sim.gather_fuel(fire, party).ticks == 4 * TURN
    assert ticks_of(sim.run_until_idle(), ef.WorkDone) == [4 * TURN]
    assert sim.get(fire, ef.Fuel).ticks == 14_400 and sim.chore_of(party[0]) is None


def test_when_a_gatherer_drops_out_the_wood_so_far_is_kept_and_the_other_takes_longer():
    sim, fire, first, second = camp(people=2)
    sim.gather_fuel(fire, [first, second])
    sim.advance(3 * TURN)
    assert sim.stop_work(second) and sim.get(fire, ef.Fuel).ticks == 7200
    assert ticks_of(sim.run_until_idle(), ef.WorkDone) == [9 * TURN]
    assert sim.get(fire, ef.Fuel).ticks == 14_400


@pytest.mark.parametrize(
    "reason, act",
    [
        ("asleep", lambda sim, fire, worker: sim.set(worker, ef.Activity("asleep"))),
        ("dead", lambda sim, fire, worker: sim.set(worker, ef.Health(0, 30))),
        ("gone", lambda sim, fire, worker: sim.remove(worker)),
        ("too far", lambda sim, fire, worker: sim.move(worker, 10, 20)),
        ("no campfire", lambda sim, fire, worker: sim.remove(fire)),
        ("other work", lambda sim, fire, worker: sim.gather_fuel(fire, worker)),
        ("stopped", lambda sim, fire, worker: sim.stop_work(worker)),
    ],
)
def test_work_that_is_broken_off_says_why(reason, act):
    sim, fire, worker = camp("grass")
    sim.clear_site(fire, worker)
    sim.advance(10)
    act(sim, fire, worker)
    assert of(sim.run_until_idle(), ef.WorkFailed) == [ef.WorkFailed(11, worker, "clear", reason, fire)]
    assert sim.cell(20, 20).fuel == "grass"


@pytest.mark.parametrize("grid", ["square8", "hex"])
@pytest.mark.parametrize("mph, bearing", [(0, 0), (14, 37), (7, 200)])
def test_no_spark_finds_fuel_on_a_cleared_site(grid, mph, bearing):
    sim, fire, worker = camp("grass", grid=grid)
    sim.set_wind(mph, bearing)
    assert sim.clear_site(fire, worker).ticks == 2 * TURN
    sim.advance(2 * TURN)
    sim.set(worker, ef.Keeper())
    sim.set(fire, ef.Fuel(10**6))
    sim.light_campfire(fire, worker, magic=True)
    sparks = of(sim.advance(200 * TURN), ef.SparkFlew)
    assert len(sparks) > 60 and not any(spark.rolls for spark in sparks)
    assert sim.cell(28, 20).fuel == "grass"


@pytest.mark.parametrize(
    "options, weather, dice, ticks_a_round",
    [
        ({}, None, "2d20", 30),
        ({"skilled": True}, None, "2d20", 15),
        ({"skilled": True, "tools": False}, None, "2d20", 30),
        ({"wet_fuel": True}, None, "3d20", 30),
        ({}, lambda sim: sim.set_moisture("damp"), "3d20", 30),
        ({}, lambda sim: sim.set_wind(16), "3d20", 30),
        ({}, lambda sim: (sim.set_wind(50), sim.set_roof()), "2d20", 30),
    ],
)
def test_lighting_takes_its_dice_in_rounds(options, weather, dice, ticks_a_round):
    sim, fire, worker = camp()
    if weather:
        weather(sim)
    outcome = sim.light_campfire(fire, worker, **options)
    events = sim.advance(outcome.ticks)
    (roll,) = of(events, ef.WorkStarted)[0].rolls
    assert roll.dice == dice and outcome.ticks == (sum(roll.faces) + 5) * ticks_a_round
    assert ticks_of(events, (ef.CampfireLit, ef.WorkFailed)) == [outcome.ticks]


def test_what_the_rules_forbid_is_an_outcome_with_its_reason():
    sim, fire, worker = camp()
    assert sim.light_campfire(fire, worker, tools=False) == (False, "no tools", None)
    assert sim.put_out_campfire(fire, worker).reason == "not alight"
    sim.set_wind(31)
    assert sim.light_campfire(fire, worker, skilled=True).reason == "too windy"
    assert sim.light_campfire(fire, worker, magic=True)
    assert sim.light_campfire(fire, worker).reason == "already alight"
    assert [e.reason for e in of(sim.step(), ef.WorkFailed)] == [
        "no tools",
        "not alight",
        "too windy",
        "already alight",
    ]


@pytest.mark.parametrize("wisdom, highest", [(10, 9), (25, 18)])
def test_lighting_without_tools_is_a_wisdom_check_at_plus_1_that_always_fails_on_19_or_20(wisdom, highest):
    sim, fire, worker = camp()
    sim.set(worker, ef.Abilities(wisdom=wisdom))
    lit = {}
    for _ in range(150):
        events = sim.advance(sim.light_campfire(fire, worker, skilled=True, tools=False).ticks)
        lit[of(events, (ef.WorkDone, ef.WorkFailed))[0].rolls[0].faces[0]] = sim.can_cook(fire)
        sim.douse((20, 20))
    assert lit == {face: face <= highest for face in range(1, 21)}


def test_on_uncleared_fuel_putting_out_takes_twice_as_long_and_fails_one_time_in_ten():
    sim, fire, worker = camp("grass", "small")
    survived = 0
    for _ in range(400):
        sim.light_campfire(fire, worker, magic=True)
        assert sim.put_out_campfire(fire, worker, gallons=1).ticks == 150
        sim.advance(150)
        survived += sim.has(fire, ef.Fire)
    assert 25 <= survived <= 58


def test_a_fire_that_survived_flares_up_after_everyone_has_gone_and_spreads():
    sim, fire, worker = camp("grass", "small", lit=True, rules={"campfire": {"putting_out": {"survives_one_in": 1}}})
    sim.advance(sim.put_out_campfire(fire, worker).ticks)
    assert sim.get(fire, ef.Campfire).state == "smouldering"
    sim.remove(worker)
    assert of(sim.run_until_idle(), ef.CampfireFlared) and sim.burnt.all()


def test_a_party_on_the_move_tries_for_fuel_every_two_turns():
    sim, _, worker = camp()
    assert 60 < sum(bool(sim.find_fuel(worker, "desert", "winter")) for _ in range(400)) < 100
    assert sim.find_fuel(worker, "forest", "winter", "arctic", on_the_move=True).reason == "no fuel found"
    sim.step()
    while not sim.find_fuel(worker, "desert", "winter", on_the_move=True).ticks:
        sim.step()
    start = sim.tick
    (found,) = ticks_of(sim.run_until_idle(), ef.WorkDone)
    assert found > start and (found - start) % (2 * TURN) == 0
    with pytest.raises(ef.EmberfieldError, match="unknown terrain"):
        sim.find_fuel(worker, "moon", "winter")


def test_losing_the_second_person_doubles_what_is_left_of_putting_out():
    def make():
        sim, fire, *party = camp(size="small", people=2, lit=True, width=24, height=24)
        sim.put_out_campfire(fire, party)
        return sim

    events = assert_in_sync(make, 110, {50: lambda sim: sim.stop_work(5)})
    assert ticks_of(events, ef.CampfireOut) == [100]
