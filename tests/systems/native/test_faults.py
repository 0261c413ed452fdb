"""No fault of the compiler's stops a game: the cache is mended, or play goes on with one warning."""

import os

import pytest
from toy_kernels import needs_numba

from emberfield.systems.native import cache

pytestmark = needs_numba

REPORT = """
ef.warm_up()
print(scale(tally, 7, 1), tally.compiled, [type(each).__name__ for each in caught])
print(*caught)
"""
PLAY_UNTIL_WARNED = "play(until=lambda: caught)"
INTERPRETED = "21 0 ['CompilerWarning']"
COMPILED_BUT_NOT_SAVED = "21 1 ['CompilerWarning']"


def outcome(game, code, **environment):
    return game.run(code + REPORT, **environment).split("\n", 1)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda whole: whole[:-100], lambda whole: whole[:500] + bytes(99) + whole[599:]]
)
def test_a_damaged_file_counts_as_missing(warm, damage):
    (file,) = warm.files()
    assert cache.read(file)
    file.write_bytes(damage(file.read_bytes()))
    assert cache.read(file) is None


def test_a_cut_file_is_compiled_again_with_no_warning(warm):
    (file,) = warm.files()
    os.truncate(file, 200)
    assert warm.run("play(); print(caught)") == "[]"
    assert cache.read(file)


@pytest.mark.parametrize("first", ["", PLAY_UNTIL_WARNED], ids=["here", "in the worker"])
def test_a_numba_that_refuses_to_be_imported(cold, first):
    (cold.folder / "numba.py").write_text("raise ImportError('Numba needs NumPy 2.0 or less')")
    result, warning = outcome(cold, first)
    assert result == INTERPRETED
    assert "Numba needs NumPy 2.0 or less" in warning


def test_a_worker_that_crashes_is_not_followed_by_compiling_in_the_game(cold):
    (cold.folder / "numba.py").write_text("import os; print('noise' * 50_000, flush=True); os._exit(139)")
    result, warning = outcome(cold, PLAY_UNTIL_WARNED)
    assert result == INTERPRETED
    assert "code 139" in warning


@pytest.mark.parametrize("first", ["", PLAY_UNTIL_WARNED], ids=["here", "in the worker"])
def test_a_full_disk(cold, first):
    pytest.importorskip("resource")
    result, warning = outcome(cold, f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))\n{first}")
    assert result == COMPILED_BUT_NOT_SAVED
    assert "File too large" in warning


def test_a_cache_folder_that_cannot_be_made(cold):
    cold.cache.write_text("a file")
    result, warning = outcome(cold, PLAY_UNTIL_WARNED)
    assert result == COMPILED_BUT_NOT_SAVED
    assert "NUMBA_CACHE_DIR" in warning


def test_numba_switched_off_by_its_config(cold):
    result, warning = outcome(cold, "import numba; numba.config.DISABLE_JIT = True")
    assert result == INTERPRETED
    assert "DISABLE_JIT" in warning


def test_numba_switched_off_by_its_variable_is_no_fault(warm):
    assert outcome(warm, "", NUMBA_DISABLE_JIT="1") == ["21 0 []"]


def test_a_kernel_with_no_bytecode_as_nuitka_leaves_it(cold):
    code = "import functools; ENTRIES[0].function = functools.partial(ENTRIES[0].function)"
    result, warning = outcome(cold, f"{code}; ENTRIES[0].function.__module__ = 'toy'\n{PLAY_UNTIL_WARNED}")
    assert result == INTERPRETED
    assert "toy has no bytecode" in warning


def test_a_kernel_that_needs_numbas_runtime_is_refused_before_it_is_linked(cold):
    toy = cold.folder / "toy.py"
    toy.write_text("import math" + toy.read_text().replace("number * FACTOR", "int(math.gamma(number)) - 699"))
    result, warning = outcome(cold, "")
    assert result == INTERPRETED
    assert "only integers" in warning


def test_source_that_changes_under_a_running_game_is_not_run(cold):
    edit = "import pathlib; pathlib.Path('figures.py').write_text('FACTOR = 4')"
    result, warning = outcome(cold, f"{edit}\n{PLAY_UNTIL_WARNED}")
    assert result == "21 1 ['CompilerWarning']"
    assert "has changed" in warning


def test_a_constant_of_another_module_is_in_the_stamp_though_no_date_or_size_changes(warm):
    figures = warm.folder / "figures.py"
    before = figures.stat()
    figures.write_text("FACTOR = 4")
    os.utime(figures, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert outcome(warm, "") == ["28 1 []"]


def test_machine_code_for_another_processor_is_not_loaded(warm):
    code = """
from emberfield.systems.native import machine_code
machine_code.this_processor = lambda: machine_code.any_processor()._replace(release="another")
"""
    assert outcome(warm, code) == ["21 1 []"]
    assert len(warm.files()) == 2


def test_only_so_many_versions_of_an_entry_are_kept(tmp_path):
    cache.keep(tmp_path / "toy.other.0", b"code")
    for version in range(cache.KEPT_VERSIONS + 3):
        cache.keep(tmp_path / f"toy.scale.{version}", b"code")
        os.utime(tmp_path / f"toy.scale.{version}", (version, version))
    kept = {f"toy.scale.{version + 3}" for version in range(cache.KEPT_VERSIONS)}
    assert {path.name for path in tmp_path.iterdir()} == {"toy.other.0", *kept}


def test_machine_code_outlasts_the_modules_as_python_exits(warm):
    code = """
    import gc, weakref
    from emberfield.systems.native import machine_code
    ef.warm_up()

    class Saver:
        kept = machine_code, os.write, ENTRIES[0].machine_code, tally
        definitions = [weakref.ref(each) for each in gc.get_objects() if type(each) is machine_code._MethodDef]

        def __del__(self):
            _, write, scale, tally = self.kept
            (definition,) = self.definitions
            write(1, b"freed" if definition() is None else b"%d" % scale(tally, 7, 0))

    sys.saver = Saver()
    """
    assert warm.run(code) == "21"
