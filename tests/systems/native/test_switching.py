"""When kernels change to machine code, and what a program sees of the process that compiles them."""

import os
import random
import time
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from chaos import Chaos
from toy_kernels import needs_numba

import emberfield as ef
from emberfield.cli import compiler_notice
from emberfield.systems.cells import board_window
from emberfield.systems.native import Memory, cache, switching
from emberfield.systems.native.kernels import ENTRIES, Entry

pytestmark = needs_numba
posix_only = pytest.mark.skipif(os.name != "posix", reason="forks or signals")


def test_a_short_script_loads_nothing_starts_nothing_and_writes_nothing(cold):
    code = """
    import threading
    sim = ef.Simulation(80, 50)
    sim.set_fuel("grass")
    sim.ignite(10, 10)
    sim.advance(5)
    print({"numba", "llvmlite", "subprocess"} & set(sys.modules), threading.active_count(), ef.numba_enabled())
    """
    assert cold.run(code) == "set() 1 True"
    assert not cold.cache.exists()


def test_a_game_plays_on_while_a_worker_compiles_and_never_imports_numba(cold):
    (cold.folder / "timeit.py").write_text("raise SystemExit('a file of the game was run')")
    code = """
    play(until=ef.compiling)
    print(tally.compiled, "llvmlite" in sys.modules)
    play()
    print(tally.compiled, "numba" in sys.modules, caught)
    """
    assert cold.run(code) == "0 False\n1 False []"
    assert len(cold.files()) == 1


def test_a_full_cache_is_loaded_with_no_worker(warm):
    assert warm.run("play(); print({'numba', 'subprocess'} & set(sys.modules))") == "set()"


def test_large_memory_runs_compiled_from_the_first_call_if_the_cache_is_full(warm):
    assert warm.run("tally.allocate('rows', 1 << 20); scale(tally, 1, 1); print(tally.compiled)") == "1"


@pytest.mark.parametrize(
    "code",
    [
        "ef.warm_up(); scale(tally, 1, 1)",
        "with ef.use_numba(True): scale(tally, 1, 1)",
        "scale(tally, 1, 1_000_000)",
    ],
    ids=["warm_up", "use_numba", "a huge count"],
)
def test_asking_and_big_work_wait_for_the_compiler(cold, code):
    assert cold.run(f"{code}\nprint(tally.compiled, caught)") == "1 []"
    assert len(cold.files()) == 1


@pytest.mark.parametrize(
    ("rows", "gap_seconds", "waits"), [(1 << 20, 0.001, True), (1 << 20, 0.01, False), (4000, 0.001, False)]
)
def test_only_work_that_runs_flat_out_on_large_memory_waits(monkeypatch, rows, gap_seconds, waits):
    """A minute of calls that take 20 ms each, by a clock of the test's own."""
    clock = SimpleNamespace(now=1000.0)

    def work(memory: Memory) -> int:
        clock.now += 0.02
        return 0

    supply, entry = Mock(broken=False), Entry(work)
    for name, value in {"_supply": supply, "_mode": switching.BEHIND, "perf_counter": lambda: clock.now}.items():
        monkeypatch.setattr(switching, name, value)
    for name in ("_interpreted_seconds", "_next_load"):
        monkeypatch.setattr(switching, name, 0.0)
    for _ in range(3000):
        switching._run_somehow(entry, (SimpleNamespace(most_rows=rows),))
        clock.now += gap_seconds
    assert supply.look.called
    assert supply.wait_for.called == waits


def test_use_numba_false_interprets_what_has_been_compiled(warm):
    code = """
    ef.warm_up()
    with ef.use_numba(False):
        scale(tally, 1, 1)
        print(tally.compiled, ef.numba_enabled())
    """
    assert warm.run(code) == "0 False"


def test_machine_code_raises_for_a_wrong_argument_and_passes_on_what_python_raises(warm):
    code = """
    ef.warm_up()
    tally.make_room = lambda *_: 1 / 0
    for arguments in [(None, 1, 0), (tally, "one", 0), (tally, 1 << 70, 0), (tally, 1), (tally, 1, 5)]:
        try:
            scale(*arguments)
        except Exception as error:
            print(type(error).__name__, end=" ")
    """
    assert warm.run(code) == "TypeError TypeError OverflowError SystemError ZeroDivisionError"


def test_of_several_processes_only_one_compiles(cold):
    games = [cold.start("ef.warm_up(); print('numba' in sys.modules)") for _ in range(3)]
    assert sorted(map(cold.finish, games)) == ["False", "False", "True"]


def test_a_process_whose_turn_comes_just_as_another_has_finished_loads_and_never_imports_numba(cold, full_cache):
    code = f"""
    import shutil
    from emberfield.systems.native import cache
    turn = cache.turn_to_compile
    def late_turn(folder):
        shutil.copytree({str(full_cache)!r}, {str(cold.cache)!r}, dirs_exist_ok=True)
        return turn(folder)
    cache.turn_to_compile = late_turn
    ef.warm_up()
    scale(tally, 1, 1)
    print(tally.compiled, "numba" in sys.modules)
    """
    assert cold.run(code) == "1 False"


def test_no_worker_starts_while_another_process_compiles_and_one_does_if_that_gives_up(cold):
    folder = cache.writable([cold.cache / "emberfield"])
    code = """
    play(until=lambda: ENTRIES[0].interpreted_seconds > 0.6)
    print(switching._supply._worker, flush=True)
    play()
    """
    with cache.turn_to_compile(folder):
        game = cold.start(code)
        assert game.stdout.readline() == "None\n"
    cold.finish(game)


@posix_only
@pytest.mark.parametrize("ending", ["sys.exit()", "os.kill(os.getpid(), 9)"])
def test_the_worker_ends_with_the_game(cold, ending):
    """This one would hold the cache's lock for a minute."""
    (cold.folder / "numba.py").write_text(f"import time; open({str(cold.folder / 'busy')!r}, 'w'); time.sleep(60)")
    game = cold.start(f"play(until=lambda: os.path.exists('busy'))\n{ending}")
    assert game.communicate(timeout=30) == ("", "")
    for _ in range(500):
        with cache.turn_to_compile(cold.cache / "emberfield") as released:
            if released:
                break
        time.sleep(0.01)
    assert released


@posix_only
def test_a_fork_that_exits_leaves_the_games_worker_alone(cold):
    code = """
    play(until=ef.compiling)
    caught.clear()
    if not os.fork():
        sys.exit()
    os.wait()
    play()
    print([each for each in caught if "fork()" not in str(each)], switching._supply._workers_left)
    """
    assert cold.run(code) == "[] 4"


@pytest.mark.parametrize("disguise", ["sys.frozen = True", "sys.executable = '/games/blender'"])
def test_a_program_that_is_not_python_is_never_started_again(cold, disguise):
    code = "play(until=lambda: ENTRIES[0].interpreted_seconds > 0.5); print(switching._supply._worker, caught)"
    assert cold.run(f"{disguise}; {code}") == "None []"


def test_a_frozen_game_runs_the_machine_code_that_it_was_shipped_with(cold):
    cold.run("from pathlib import Path; from emberfield.systems.native import ship; assert ship(Path('shipped'))")
    code = """
    from emberfield.systems.native import cache, supply
    cache.SHIPPED = cache.Path("shipped")
    switching._supply = supply.Supply()
    sys.frozen, sys.modules["numba"] = True, None
    play()
    print(caught)
    """
    assert cold.run(code, NUMBA_CACHE_DIR="unused") == "[]"
    assert not (cold.folder / "unused").exists()


@pytest.mark.parametrize("seed", range(6))
def test_results_are_the_same_if_every_call_tosses_a_coin_for_its_mode(seed, monkeypatch):
    def play():
        chaos = Chaos(seed)
        sim = chaos.simulation()
        events = [event.to_dict() for event in chaos.run(sim, 20)]
        layers = sim.layers()
        return events, sim.digest(), [each.tolist() for each in (layers.light, layers.smoke, layers.danger)]

    def either(entry, machine_code):
        return lambda *args: coin.choice([entry.function, machine_code])(*args)

    with ef.use_numba(False):
        interpreted = play()
    ef.warm_up()
    coin = random.Random(seed)
    monkeypatch.setattr(board_window, "runs_compiled", lambda _: coin.random() < 0.5)
    for entry in ENTRIES:
        if not any(hasattr(kind, "for_machine_code") for kind in entry.parameters.values()):
            monkeypatch.setattr(entry, "machine_code", either(entry, entry.machine_code))
    assert play() == interpreted


@pytest.mark.parametrize("compiling", [False, True])
def test_the_command_line_says_once_that_it_is_waiting_for_the_compiler(compiling, monkeypatch, capsys):
    asked = []
    monkeypatch.setattr(compiler_notice, "EVERY_SECONDS", 0.001)
    monkeypatch.setattr(ef, "compiling", lambda: asked.append(True) or compiling)
    with compiler_notice.compiler_notice():
        while not asked:
            time.sleep(0.02)
    assert capsys.readouterr() == ("", f"{compiler_notice.NOTICE}\n" * compiling)
