import pytest

import emberfield as ef
from emberfield.rules.charge import parse_charge


@pytest.mark.parametrize(
    ("text", "charge"),
    [
        ("15x2//3", (15, 2, 3000)),
        ("15 x2 // 3 m", (15, 2, 3000)),
        ("15×2//3m", (15, 2, 3000)),
        ("10X1//1.5", (10, 1, 1500)),
        ("10x1//1,5 metres", (10, 1, 1500)),
        (" 20\N{NO-BREAK SPACE}* 3//.5M\n", (20, 3, 500)),
    ],
)
def test_a_charge_is_read_as_people_type_it(text, charge):
    assert parse_charge(text) == charge
    assert parse_charge(str(parse_charge(text))) == charge


@pytest.mark.parametrize(
    "text",
    [
        *("", "15", "15x2", "15x2/3", "15.5x2//3", "15x2//3 ft", "15x2//1,500", "15x2//nan", "15x2//1e3"),
        *("-15x2//3", "15x-2//3", "15x2//-3", "15x2//\N{MINUS SIGN}3", "0x2//3", "15x0//3", "15x2//0"),
        *("1001x2//3", "15x101//3", "15x2//101", pytest.param("9" * 5000 + "x2//3", id="long")),
    ],
)
def test_a_bad_charge_is_refused_with_the_right_form_and_changes_nothing(text):
    sim = ef.Simulation(5, 5)
    before = sim.digest()
    for attempt in (lambda: sim.explode(2, 2, text), lambda: sim.spawn(ef.Position(1, 1), ef.Explosive(text))):
        with pytest.raises(ef.EmberfieldError, match="such as '15x2//3'"):
            attempt()
    assert sim.digest() == before


@pytest.mark.parametrize(
    ("charges", "stacked"), [(1, (15, 2, 3000)), (2, (19, 2, 3903)), (10, (35, 2, 6000)), (100, (215, 2, 9000))]
)
def test_stacked_charges_add_their_efficiency_and_ten_double_the_range(charges, stacked):
    assert parse_charge("15x2//3").stacked(charges) == stacked


@pytest.mark.parametrize(
    "changes", [{"gear": {"bases": [0]}}, {"hit": {"dice": "99d999"}}, {"cover": {"moat": "full"}}]
)
def test_impossible_blast_rules_are_refused(changes):
    with pytest.raises(ef.EmberfieldError, match="blasts"):
        ef.load_rules({"blasts": changes})
