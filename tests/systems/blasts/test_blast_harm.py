from itertools import product

import pytest
from trials import assert_odds, of

import emberfield as ef

SHIELD = ef.Gear((ef.Item("shield", "thick_wood", kind="shield", quality=100),))
KIT = ef.Gear(
    tuple(ef.Item(kind, "hard_metal", kind=kind, quality=1) for kind in ("armour", "shield", "weapon", "other"))
)


def loaded(hit=4, defence=2, reflex=2, gear=2, base="tabletop", grid="square8", **more):
    """A simulation whose dice always come up the same."""
    dice = {"hit": hit, "defence": defence, "reflex": reflex, "gear": gear}
    blasts = {name: {"dice": str(total)} for name, total in dice.items()}
    return ef.Simulation(9, 9, grid=grid, rules={"base": base, "blasts": blasts | more})


def damage(*components, sim=None, at=(5, 4), charge="20x1//3", direct=False, **options):
    """What a blast at (4, 4) does, which its preview must foretell. Plainly it is 20 + 4 - 2."""
    sim = sim or loaded()
    victim = sim.spawn(ef.Position(*at), ef.Health(1000, 1000), *components)
    options["direct"] = victim if direct else None
    prospect = sim.preview_blast(4, 4, charge, **options).victims[victim]
    sim.explode(4, 4, charge, **options)
    lost = 1000 - sim.get(victim, ef.Health).hp
    assert prospect[:3] == (lost, lost, lost)
    return lost


@pytest.mark.parametrize(("hit", "expected"), [(14, 8), (17, 11)])
def test_class_8_in_full_armour_with_a_roll_of_2_defends_at_6(hit, expected):
    assert damage(ef.Armour(8), sim=loaded(hit=hit - 10), charge="10x1//2") == expected


@pytest.mark.parametrize(
    ("component", "change"),
    [
        (ef.Size(1), +2),
        (ef.Size(-2), -4),
        (ef.Posture("prone"), -3),
        (ef.BlastDefence(cover="partial"), -3),
        (ef.BlastDefence(cover="full"), -6),
        (ef.BlastDefence(bonus=4), -4),
        (ef.Armour(9), -4),
        (ef.Armour(9, "partial"), -2),
        (ef.Armour(9, "partial", magical=True), -9),
        (ef.Armour(100), -22),
        (SHIELD, -2),
        (ef.Resistance(100), 0),
    ],
)
def test_size_posture_cover_and_armour_change_the_damage(component, change):
    assert damage(component) == 22 + change


def test_a_ditch_is_partial_cover_except_from_a_blast_in_the_same_cell():
    sim = loaded()
    sim.set_cover("ditch")
    assert (damage(sim=sim), damage(sim=sim, at=(4, 4))) == (19, 22)


@pytest.mark.parametrize(("towards", "expected"), [(270, 20), (185, 20), (180, 22), (0, 22), (90, 22)])
def test_a_shield_counts_only_against_a_blast_from_the_front(towards, expected):
    assert damage(SHIELD, ef.Facing(towards)) == expected


@pytest.mark.parametrize(("towards", "expected"), [(330, 20), (59, 20), (60, 22), (240, 22), (241, 20)])
def test_the_front_is_half_the_compass_on_hexes_too(towards, expected):
    assert damage(SHIELD, ef.Facing(towards), sim=loaded(grid="hex"), at=(4, 5)) == expected


@pytest.mark.parametrize(
    ("switches", "expected"),
    [({}, (12 - 2) * 3 // 2), ({"halves_hit": False}, (25 - 2) * 3 // 2), ({"halves_efficiency": False}, (12 - 2) * 3)],
)
def test_beyond_the_range_the_hit_and_the_efficiency_are_halved_and_rounded_down(switches, expected):
    assert damage(sim=loaded(outer_band=switches), at=(6, 4), charge="21x3//3") == expected


def test_reflex_defence_needs_5_more_speed_or_15_on_reflexes():
    assert damage(ef.Abilities(speed=10), attacker_speed=5) == 17
    assert damage(ef.Abilities(speed=9, reflexes=99), attacker_speed=5) == 22
    assert [damage(sim=loaded(reflex=roll)) for roll in (9, 10)] == [22, 17]


def test_a_sleeper_is_prone_and_has_neither_reflexes_nor_shield():
    assert damage(ef.Activity("asleep"), ef.Abilities(reflexes=99), SHIELD) == 19


def test_a_quick_creature_can_fall_flat_or_duck_behind_something():
    sim = loaded(reflex=12)
    assert damage(ef.BlastDefence(reaction="fall_flat"), sim=sim) == 14
    (dodged,) = of(sim.step(), ef.Dodged, reaction="fall_flat")
    assert sim.get(dodged.entity, ef.Posture).stance == "prone"
    assert damage(ef.BlastDefence(reaction="duck"), sim=sim) == 17
    sim.set_fuel("wall", (5, 5))
    assert damage(ef.BlastDefence(reaction="duck"), sim=sim) == 14


def test_a_direct_hit_meets_no_defence_and_allows_no_reaction():
    assert damage(ef.Armour(20), ef.Abilities(reflexes=99), SHIELD, direct=True) == 24


def test_a_direct_hit_on_someone_out_of_reach_is_refused():
    sim = loaded()
    far = sim.spawn(ef.Position(8, 8), ef.Health(9, 9))
    before = sim.digest()
    with pytest.raises(ef.EmberfieldError, match="does not reach"):
        sim.explode(0, 0, "15x2//3", direct=far)
    assert sim.digest() == before


def test_ten_charges_are_stronger_and_reach_twice_as_far():
    assert damage(at=(7, 4), charge="15x2//3", charges=10) == (35 + 4 - 2) * 2


def test_resistance_to_fire_counts_only_against_a_burst():
    assert [damage(ef.Resistance(50), kind=kind) for kind in ("blast", "burst", "acid")] == [22, 11, 22]


def test_physical_damage_is_ten_times_as_much():
    assert damage(sim=loaded(base="tactical")) == 220


@pytest.mark.parametrize(
    ("charge", "base"),
    [("15x1", 0), ("16x1", 3), ("15x2", 3), ("31x1", 6), ("20x3", 6), ("61x1", 9), ("30x3", 9), ("91x1", 12)],
)
def test_gear_loses_a_point_when_base_plus_roll_is_above_its_quality(charge, base):
    sim = loaded(gear=7)
    items = [ef.Item("mail", "hard_metal", kind="armour", quality=base + each) for each in (6, 7)]
    assert damage(ef.Gear(tuple(items)), ef.Armour(1000), sim=sim, charge=f"{charge}//3") == 0
    assert [item.quality for item in sim.get(3, ef.Gear).items] == [base + 5, base + 7]


@pytest.mark.parametrize(
    ("rules", "options", "left"),
    [
        ({}, {}, ["weapon", "other"]),
        ({}, {"kind": "acid"}, ["other"]),
        ({}, {"gear_dice": "1"}, ["armour", "shield", "weapon", "other"]),
        ({"blasts": {"gear": {"tested": False}}}, {}, ["armour", "shield", "weapon", "other"]),
        ({"harm": {"gear_loss": False}}, {}, ["armour", "shield", "weapon", "other"]),
    ],
)
def test_armour_and_shields_are_tested_and_weapons_only_by_acid(rules, options, left):
    sim = ef.Simulation(3, 3, rules=rules)
    victim = sim.spawn(ef.Position(1, 1), ef.Health(99, 99), KIT)
    sim.explode(1, 1, "15x2//3", **options)
    assert [item.name for item in sim.get(victim, ef.Gear).items] == left


def test_all_victims_share_one_hit_roll_and_the_rolls_account_for_the_damage():
    sim = ef.Simulation(3, 3, seed=5)
    for _ in range(20):
        sim.spawn(ef.Position(1, 0), ef.Health(99, 99))
    sim.explode(1, 1, "25x2//3")
    events = sim.step()
    (shared,), hurt = of(events, ef.Exploded)[0].rolls, of(events, ef.Damaged, kind="blast")
    assert len(hurt) == 20 and len({event.rolls[2].faces for event in hurt}) > 1
    for event in hurt:
        hit, reflex, defence = event.rolls
        assert hit == shared and hit.total == 25 + sum(hit.faces)
        assert defence.total == sum(defence.faces) + 5 * (5 + sum(reflex.faces) >= 15)
        assert event.amount == (hit.total - defence.total) * 2


def test_the_preview_and_seeded_trials_match_the_exact_odds():
    outcomes = [
        max(15 + a + b - (4 + c + d + 5 * (5 + e + f >= 15)), 0) * 2
        for a, b, c, d, e, f in product(range(1, 7), repeat=6)
    ]
    deadly = sum(amount >= 24 for amount in outcomes) / len(outcomes)
    sim = ef.Simulation(3, 3, seed=2)
    victim = sim.spawn(ef.Position(1, 0), ef.Health(24, 24), ef.Armour(8))
    before = sim.digest()
    prospect = sim.preview_blast(1, 1, "15x2//3").victims[victim]
    assert prospect == pytest.approx((0, sum(outcomes) / len(outcomes), 42, deadly))
    assert sim.digest() == before
    deaths = 0
    for _ in range(2000):
        sim.set(victim, ef.Health(24, 24))
        sim.explode(1, 1, "15x2//3")
        deaths += len(of(sim.step(), ef.Died))
    assert_odds(deaths, 2000, deadly)
