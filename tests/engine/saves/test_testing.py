"""`emberfield.testing`, as a game's suite would use it."""

import pytest
from meadow import HERO, break_health, meadow

import emberfield as ef
from emberfield.testing import UPDATE_SWITCH, assert_golden, assert_replays, assert_same, golden


@pytest.fixture
def written(monkeypatch):
    """Calls a check with the switch on."""
    monkeypatch.delenv(UPDATE_SWITCH, raising=False)

    def write(check, *args, **keywords):
        with monkeypatch.context() as patch:
            patch.setenv(UPDATE_SWITCH, "1")
            check(*args, **keywords)

    return write


def play(path, mph=9):
    with golden(meadow(), path) as sim:
        sim.advance(5)
        sim.set_wind(mph)
        sim.advance(10)


def test_a_missing_golden_fails_and_says_how_to_write_it(tmp_path, written):
    with pytest.raises(AssertionError, match=f"no golden file .*{UPDATE_SWITCH}=1"):
        play(tmp_path / "run.efr")
    assert not list(tmp_path.iterdir())


def test_a_golden_passes_until_a_system_breaks_and_then_names_it(tmp_path, written, monkeypatch):
    path = tmp_path / "new" / "run.efr"
    written(play, path)
    play(path)
    assert assert_replays(path).tick == 15
    break_health(monkeypatch, 8)
    for check in (play, assert_replays):
        with pytest.raises(AssertionError, match=rf"tick 8, in HeatDamage\n  entity {HERO} Health.max_hp: 500 != 501"):
            check(path)
    written(play, path)
    play(path)


def test_a_golden_notices_other_commands(tmp_path, written):
    written(play, tmp_path / "run.efr")
    with pytest.raises(AssertionError, match=r"tick 6, in commands\n.*set_wind.mph: 9.0 != 10.0"):
        play(tmp_path / "run.efr", mph=10)


def test_one_line_checks_a_scenario(tmp_path, written):
    path = tmp_path / "grassfire.efr"
    written(assert_golden, "grassfire", path, ticks=12, trace=False)
    assert_golden(ef.load_scenario("grassfire"), path, ticks=12, trace=False)
    with pytest.raises(AssertionError, match="setup seed"):
        assert_golden("grassfire", path, ticks=12, seed=987, trace=False)
    with pytest.raises(AssertionError, match="last_tick: 12 != 13"):
        assert_golden("grassfire", path, ticks=13, trace=False)


def test_one_line_checks_a_simulation_against_a_snapshot(tmp_path, written):
    sim = meadow()
    written(assert_golden, sim, tmp_path / "state.efs")
    assert_golden(sim, tmp_path / "state.efs")
    sim.set_roof(True, (1, 2))
    with pytest.raises(AssertionError, match=r"cell \(1, 2\) roofed: False != True"):
        assert_golden(sim, tmp_path / "state.efs")
    with pytest.raises(AssertionError, match="roofed"):
        assert_same(sim, meadow())


def test_a_cut_recording_does_not_pass_for_a_whole_one():
    with pytest.raises(AssertionError, match="cut short"):
        assert_replays(meadow().record().to_bytes()[:-1])


def burn(path, trace=True, **fuels):
    """Grass takes 3 ticks to catch from a torch, and then burns for 15."""
    sim = ef.Simulation(3, 1, rules={"fuels": fuels})
    sim.set_fuel("grass", (0, 0))
    with golden(sim, path, trace=trace):
        sim.ignite(0, 0)
        sim.advance(30)


@pytest.mark.parametrize(("trace", "where"), [(True, r"tick 3, in \w+"), (False, "tick 12")])
def test_a_change_of_rules_shows_the_figure_and_the_first_divergence_it_causes(tmp_path, written, trace, where):
    written(burn, tmp_path / "run.efr", trace)
    with pytest.raises(AssertionError, match=rf"burning_ticks: 15 != 9\nthe runs diverge at {where}\n  cell \(0, 0\)"):
        burn(tmp_path / "run.efr", trace, grass={"burning_ticks": 9})


@pytest.mark.parametrize("fuels", [{"forest": {"burning_ticks": 9}}, {"ash": {"glyph": "_"}}])
def test_a_change_of_rules_with_no_effect_fails_and_says_so(tmp_path, written, fuels):
    written(burn, tmp_path / "run.efr")
    with pytest.raises(AssertionError, match=r"the rules differ\n  rules fuels.*\nthe runs are otherwise alike"):
        burn(tmp_path / "run.efr", **fuels)


def test_many_changes_of_rules_do_not_crowd_out_their_effect():
    sims = [meadow(rules=rules) for rules in ("tabletop", "battlesystem")]
    recordings = [sim.record() for sim in sims]
    for sim in sims:
        sim.advance(20)
    for pair in (sims, recordings):
        with pytest.raises(AssertionError, match=r"(?s)rules base: .*\n  (cell|entity) "):
            assert_same(*pair)
    subjects = [each.subject for each in ef.diff(*recordings)]
    assert subjects[0] == "rules" and subjects[-1].startswith("tick ")


def test_a_snapshot_is_played_on_against_a_golden(tmp_path, monkeypatch):
    sim = ef.Simulation(9, 9)
    sim.set_fuel("grass")
    sim.ignite(4, 4)
    sim.save(tmp_path / "start.efs")
    with monkeypatch.context() as patch:
        patch.setenv(UPDATE_SWITCH, "1")
        assert_golden(tmp_path / "start.efs", tmp_path / "on.efr", ticks=20)
    assert ef.Recording.load(tmp_path / "on.efr").last_tick == 20
    assert_golden(sim, tmp_path / "on.efr", ticks=20)
    assert sim.tick == 0
    with pytest.raises(AssertionError, match="last_tick: 20 != 19"):
        assert_golden(sim.to_bytes(), tmp_path / "on.efr", ticks=19)
