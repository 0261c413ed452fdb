"""Every cell of the rulebook's tables of fuels and temperatures, and of ours for digging."""

import pytest
from trials import crowd, of

import emberfield as ef

FUELS = {
    "grass": (3, (2, 2, 1, 1, 1), 15, "low"),
    "light_brush": (4, (3, 3, 2, 1, 1), 30, "low"),
    "heavy_brush": (10, (8, 8, 4, 3, 2), 120, "tall"),
    "forest": (40, (36, 28, 18, 8, 3), 360, "tall"),
    "lumber": (50, (45, 35, 25, 15, 5), 240, "tall"),
    "hardwood": (80, (70, 60, 45, 30, 10), 600, "tall"),
}
HEAT = """
    85  90  95  100 105 110 115 120
    0/1 0/1 1/2 2/3 3/3 3/4 5/5 6/6
    -   0/1 0/1 0/2 0/2 0/3 0/3 1/4
"""
COLD = """
    30  25  20  15  10  5   0   -5  -10 -15 -20  -25  -30  -40  -50  -60
    0/1 1/1 2/2 3/2 4/3 5/3 6/4 7/4 8/5 9/5 10/6 10/6 11/7 12/7 13/8 14/8
    -   -   -   -   -   0/1 1/1 2/1 3/2 4/2 5/2  5/3  6/3  7/3  8/4  9/4
"""


def columns(table):
    return list(zip(*map(str.split, table.strip().splitlines()), strict=True))


@pytest.mark.parametrize("fuel", FUELS)
@pytest.mark.parametrize(("column", "cells"), [(0, 1), (1, 2), (1, 7), (2, 8), (2, 19), (3, 20), (3, 37), (4, 38)])
def test_a_blaze_of_each_size_crosses_a_cell_in_the_time_of_its_column(fuel, column, cells):
    torch, spreading, burning, flames = FUELS[fuel]
    sim = ef.Simulation(cells + 1, 1)
    sim.set_fuel(fuel)
    sim.ignite_area(ef.Window(0, 0, cells, 1))
    assert sim.forecast(1000)[:, 0].tolist() == [torch] * cells + [torch + spreading[column]]
    sim.advance(torch + burning - 1)
    assert sim.cell(0, 0).flames == flames
    sim.step()
    assert sim.burnt[0, 0]


@pytest.mark.parametrize("column", columns(HEAT) + columns(COLD))
def test_each_temperature_has_its_modifier_and_its_most_damage(column):
    fahrenheit, sim = int(column[0]), ef.Simulation(5, 5)
    sim.set_temperature(fahrenheit)
    outfits = ("warm", "light") if fahrenheit > 50 else ("light", "warm")
    groups = [set(crowd(sim, 100, ef.Clothing(outfit), ef.Abilities(constitution=0))) for outfit in outfits]
    hits = of(sim.advance(900), ef.Damaged)
    for group, expected in zip(groups, column[1:], strict=True):
        theirs = [hit for hit in hits if hit.entity in group]
        modifiers = {hit.rolls[0].total - hit.rolls[0].faces[0] for hit in theirs}
        assert [f"{each}/{max(hit.amount for hit in theirs)}" for each in modifiers] == [expected] * (expected != "-")


def test_rope_and_cable_save_as_thin_and_thick_wood():
    materials = ef.load_rules().materials
    assert (materials["rope"], materials["cable"]) == (materials["thin_wood"], materials["thick_wood"])


@pytest.mark.parametrize(("fuel", "ticks"), list(zip(FUELS, (30, 90, 300, 1800, 600, 1800), strict=True)))
def test_one_person_digs_a_cell_of_each_fuel_in_its_time(fuel, ticks):
    sim = ef.Simulation(3, 1)
    sim.set_fuel(fuel, (1, 0))
    sim.dig_firebreak(sim.crew(0, 0, 1), (1, 0))
    assert [event.tick for event in of(sim.run_until_idle(), ef.CellsCleared)] == [ticks]
