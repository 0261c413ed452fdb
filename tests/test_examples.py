"""Each example is played without a display."""

import importlib
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tcod.console
import tcod.event
import tcod.path

import emberfield as ef
from emberfield.engine.pyinstaller import data_files, hook_folders

EXAMPLES = Path(__file__).parents[1] / "examples"
ROGUELIKE = EXAMPLES / "roguelike"


def run(*arguments, folder=None):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module", autouse=True)
def roguelike():
    """Its modules have everyday names, so they are forgotten afterwards."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROGUELIKE)
        importlib.import_module("main")
        yield
    for path in ROGUELIKE.glob("*.py"):
        del sys.modules[path.stem]


def arena(module, name, rows):
    """A game whose first level is drawn here, in its top left corner."""
    tiles, dungeon = sys.modules["tile_types"], sys.modules["dungeon"]
    kinds = {"#": tiles.wall, '"': tiles.grass, "+": tiles.shut_door, "0": tiles.keg, ">": tiles.down_stairs}
    kinds |= {"=": tiles.bridge, "~": tiles.water, "*": tiles.web, "%": tiles.bog}
    game = getattr(sys.modules[module], name)(1)
    game.map.tiles[:], game.map.creatures, game.map.items = tiles.wall, [game.player], {}
    for y, row in enumerate(rows, 1):
        for x, glyph in enumerate(row, 1):
            game.map.tiles[x, y] = kinds.get(glyph, tiles.floor)
            if glyph == "@":
                game.player.x, game.player.y = x, y
            elif glyph == "o":
                game.map.creatures.append(dungeon.Creature("the orc", "o", (0, 255, 0), 10, 10, 0, x, y))
    game.begin()
    game.update_fov()
    return game


def wait(game, turns):
    for _ in range(turns):
        game.wait()


def test_the_least_glue_is_twenty_lines_and_the_game_itself_knows_nothing_of_fire():
    lines = [line.strip() for line in (ROGUELIKE / "minimal_fire.py").read_text().splitlines()[1:] if line.strip()]
    assert len(lines) <= 20
    assert all(len(line) <= 112 and ";" not in line for line in lines)
    for name in ("game", "dungeon", "tile_types", "screen"):
        assert "emberfield" not in (ROGUELIKE / f"{name}.py").read_text()


@pytest.mark.parametrize(("module", "name", "fiery"), [("minimal_fire", "MinimalFire", True), ("game", "Game", False)])
class TestWhatTwentyLinesGive:
    """Each is checked against the bare game too, which must lack it."""

    def test_spreading_fire_damage_and_log_lines(self, module, name, fiery):
        game = arena(module, name, ['@"""""""'])
        game.throw("torch", 7, 1)
        game.bump(1, 0)
        wait(game, 16)
        assert (game.player.hp < 40) == fiery
        assert ("The grass catches fire." in game.log) == fiery
        assert any(line.startswith("You are burned") for line in game.log) == fiery

    def test_sight_that_smoke_blocks_and_flames_do_not(self, module, name, fiery):
        game = arena(module, name, ['@."""..', '.."""..', '.."""..'])
        assert game.map.visible[7, 1]
        game.throw("torch", 4, 2)
        wait(game, 10)
        assert game.map.visible[7, 1], "flames hide nothing"
        wait(game, 10)
        assert game.map.visible[7, 1] != fiery

    def test_careful_monsters(self, module, name, fiery):
        game = arena(module, name, ['@.."""..o', ".#######.", ".#######.", "........."])
        orc, trail = game.map.creatures[1], []
        orc.stunned = orc.hunting = True
        game.throw("torch", 5, 1)
        wait(game, 5)
        orc.stunned = False
        for _ in range(16):
            game.wait()
            trail.append((orc.x, orc.y))
        assert ((5, 4) in trail, (5, 1) in trail) == (fiery, not fiery)
        assert (game.distance(orc.x, orc.y), orc.hp) == (1, 10)

    def test_saves(self, module, name, fiery, tmp_path):
        game = arena(module, name, ['@"""""""'])
        game.throw("torch", 7, 1)
        game.bump(1, 0)
        game.save(tmp_path / "game")
        loaded = game.load(tmp_path / "game")
        for each in (game, loaded):
            wait(each, 16)
        assert (loaded.log, loaded.player.hp) == (game.log, game.player.hp)
        assert (loaded.player.hp < 40) == fiery


def test_a_trail_of_oil_sets_off_a_keg_that_kills_an_orc():
    game = arena("fire", "FieryGame", ["@........", ".......0o", *["." * 20] * 8])
    game.map.creatures[1].stunned = True
    game.throw("oil flask", 7, 1)
    game.throw("torch", 6, 1)
    wait(game, 6)
    assert {"The keg starts to hiss!", "The keg explodes!"} <= set(game.log)
    assert game.map.creatures == [game.player]
    assert game.map.tiles["walkable"][8, 2]


@pytest.mark.parametrize("hp", [1, 500])
def test_only_a_death_by_fire_has_a_story(hp):
    game = arena("fire", "FieryGame", ["@...."])
    game.player.hp = game.player.max_hp = hp
    game.fire.flame((1, 1), 2)
    game.wait()
    game.player.hp = min(game.player.hp, 0)  # an orc finishes off the one who was only singed
    assert bool(game.obituary()) == (hp == 1)


def test_a_door_holds_back_smoke_until_it_has_burnt_down():
    game = arena("fire", "FieryGame", ['@....+"""'])
    game.fire.sim.spill("oil", (7, 1))
    game.fire.ignite(7, 1)
    wait(game, 2)
    assert game.fire.layers().smoke[7:].any() and not game.fire.layers().smoke[:6].any()
    game.player.x, game.player.hp, game.player.max_hp = 1, 10_000, 10_000
    while game.turn < 40:
        game.wait()
    assert game.map.tiles[6, 1] == sys.modules["tile_types"].ash


def test_the_wand_burns_a_rope_bridge_and_the_hero_lands_a_level_down():
    game = arena("fire", "FieryGame", ["@==="])
    game.player.hp = game.player.max_hp = 500
    game.bump(1, 0)
    game.throw("wand", 4, 1)
    game.player.stunned = True
    while not game.depth and game.turn < 30:
        game.turn += 1
        game.pass_time()
    assert (game.levels[0].tiles[2:5, 1] == sys.modules["tile_types"].chasm).all()
    assert "You fall into the depths!" in game.log and game.player in game.levels[1].creatures


def test_frost_makes_ice_that_the_wand_melts_and_water_puts_out_the_torch():
    game, tiles = arena("fire", "FieryGame", ["@.~~~"]), sys.modules["tile_types"]
    game.throw("frost potion", 4, 1)
    assert (game.map.tiles[3:6, 1] == tiles.ice).all()
    game.throw("wand", 5, 1)
    wait(game, 3)
    game.bump(1, 0)
    assert (game.map.tiles[3:6, 1] == tiles.water).all() and game.torch_lit
    game.bump(1, 0)
    assert not game.torch_lit


@pytest.mark.parametrize("lit", [True, False])
def test_a_carried_torch_lights_the_swamp_gas(lit):
    game = arena("fire", "FieryGame", ["@......%%%"])
    game.torch_lit = lit
    for _ in range(7):
        game.bump(1, 0)
    assert ("The swamp gas goes up in a flash of flame!" in game.log) == lit


def test_webs_flash_with_the_scroll_in_them_and_the_flames_flicker_between_keys():
    game, screen = arena("fire", "FieryGame", ["@..******"]), sys.modules["screen"]
    game.map.items[5, 1] = "scroll"
    game.throw("wand", 7, 1)
    assert "The web catches fire." in game.log
    consoles = [tcod.console.Console(screen.COLUMNS, screen.ROWS, order="F") for _ in range(2)]
    for frame, console in enumerate(consoles):
        screen.draw(console, game, frame=frame)
    assert (consoles[0].bg[2:10, 1] != consoles[1].bg[2:10, 1]).any()
    wait(game, 9)
    assert game.map.items == {} and (game.map.tiles[4:10, 1] == sys.modules["tile_types"].ash).all()


def test_a_level_burns_on_while_the_player_is_away():
    game = arena("fire", "FieryGame", ['@>.""""""""'])
    game.levels[1].creatures.clear()
    game.throw("torch", 5, 1)
    game.bump(1, 0)
    game.take_stairs()
    wait(game, 60)
    game.take_stairs()
    assert game.depth == 0
    assert (game.map.tiles[4:12, 1] == sys.modules["tile_types"].ash).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_game_can_be_won(seed):
    game = sys.modules["fire"].FieryGame(seed)
    game.player.power = 10  # it makes no use of fire, so it needs a better sword
    while not game.over and game.turn < 1500:
        here, goal = (game.player.x, game.player.y), game.map.entrance if game.pack["crown"] else game.map.exit
        foes = [(each.x, each.y) for each in game.map.creatures if game.distance(each.x, each.y) == 1]
        path = foes or tcod.path.AStar(game.path_cost()).get_path(*here, *goal)
        game.bump(*np.subtract(path[0], here).tolist()) if path else game.take_stairs()
    assert game.won


@pytest.mark.parametrize("seed", range(4))
def test_an_arsonist_at_the_keys_never_breaks_the_game(seed, tmp_path):
    main, screen, rng = sys.modules["main"], sys.modules["screen"], random.Random(seed)
    controls = main.Controls(main.FieryGame(seed), tmp_path / "game")
    console = tcod.console.Console(screen.COLUMNS, screen.ROWS, order="F")
    controls.press("s")
    for _ in range(120):
        way = rng.choice(list(main.MOVES))
        keys = rng.choice([[way], [way] * 3, [rng.choice("tozfp"), way, way, "return"], [rng.choice(".crex>")]])
        for key in ["f9"] if controls.game.over else keys:
            controls.press(key)
        screen.draw(console, controls.game, ("torch", controls.game.player.x, controls.game.player.y))
        assert "HP" in "".join(map(chr, console.ch[:, screen.HEIGHT]))


def test_the_font_has_a_different_picture_for_every_character():
    tileset = sys.modules["screen"].make_tileset()
    assert len({tileset[code].tobytes() for code in range(32, 127)}) == 95


def test_every_key_has_the_name_that_tcod_gives_it():
    main = sys.modules["main"]
    names = {sym.label.lower() for sym in tcod.event.KeySym}
    assert {*main.MOVES, *main.ACTIONS, *main.THROWS, "f9", "escape", "return", "keypad enter"} <= names


def test_a_save_made_in_one_run_is_loaded_in_another(tmp_path):
    keys = "o left left left return t left left left return . s"
    run(ROGUELIKE / "main.py", "--seed", 3, "--keys", keys, folder=tmp_path)
    screen = run(ROGUELIKE / "main.py", "--keys", "f9" + " ." * 99 + " left left left" + " ." * 9, folder=tmp_path)
    assert "torch x4" in screen
    assert "," in screen.partition("HP")[0]


def test_the_game_with_its_own_esper_world():
    output = run(EXAMPLES / "own_esper_world.py")
    assert "The scarecrow dies!" in output
    assert output.endswith("Alive: the hare\n")


def test_the_custom_fuel_burns_and_the_custom_system_stops_it():
    without, with_sprinkler = run(EXAMPLES / "custom_rules.py").split("With the")
    assert "100 cobwebs burn" in without
    assert "#,,,,,,,,,,,xxxxxxxxx#" in with_sprinkler


def test_importing_the_engine_loads_neither_pygame_nor_tcod():
    code = "import sys, emberfield; emberfield.Bridge; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = set(run("-c", code).split())
    assert "emberfield" in loaded
    assert not loaded & {"pygame", "tcod"}


def test_pyinstaller_is_given_the_presets_and_scenarios():
    assert (Path(hook_folders()[0]) / "hook-emberfield.py").exists()
    folders = {Path(folder).as_posix() for _, folder in data_files()}
    assert folders >= {
        "emberfield/engine/scenarios/built_in",
        *(f"emberfield/rules/presets/{name}" for name in ef.presets()),
    }
