"""Each tool and control, worked with the mouse and the keys."""

import pygame
import pytest

import emberfield as ef
from emberfield.demo.shapes import stroke
from emberfield.demo.tools import TOOLS
from emberfield.demo.ui.explain import explain

HERE = (10, 8)


def holds(kind):
    return lambda sim: any(sim.has(entity, kind) for entity in sim.entities_at(*HERE))


def causes(kind):
    return lambda sim: any(isinstance(event, kind) and (event.x, event.y) == HERE for event in sim.step())


EFFECTS = [
    ("torch", None, lambda sim: sim.cell(*HERE).small_flame),
    ("fuel", "forest", lambda sim: sim.cell(*HERE).fuel == "forest"),
    ("wall", None, lambda sim: sim.cell(*HERE).solid),
    ("wall", "roof", lambda sim: sim.cell(*HERE).roofed),
    ("water", None, lambda sim: sim.cell(*HERE).moisture == "wet"),
    ("water", "dampen", lambda sim: sim.cell(*HERE).moisture == "damp"),
    ("water", "pond", lambda sim: sim.cell(*HERE).fuel == "water"),
    ("oil", None, lambda sim: sim.cell(*HERE).liquid == "oil"),
    ("oil", "alcohol", lambda sim: sim.cell(*HERE).liquid == "alcohol"),
    ("firebreak", None, lambda sim: sim.cell(*HERE).fuel == "bare"),
    ("campfire", "large", lambda sim: [fire.size for fire in sim.each(ef.Campfire).values()] == ["large"]),
    ("creature", None, holds(ef.Gear)),
    ("creature", "knight", holds(ef.Armour)),
    ("crew", "20 buckets", lambda sim: [crew.tool for crew in sim.each(ef.Crew).values()] == ["buckets"]),
    ("thing", None, holds(ef.Explosive)),
    ("door", None, holds(ef.Door)),
    ("fuel", "lava", lambda sim: sim.cell(*HERE).fuel == "lava"),
    ("wall", "wood_wall", lambda sim: sim.cell(*HERE).fuel == "wood_wall"),
    ("wall", "thatch", lambda sim: sim.layers().thatched[HERE]),
    ("thing", "brazier", holds(ef.Lamp)),
    ("spell", None, lambda sim: sim.cell(*HERE).burning),
    ("spell", "shock", lambda sim: any(isinstance(event, ef.Shocked) for event in sim.step())),
    ("wand", None, lambda sim: sim.cell(HERE[0] + 2, HERE[1]).burning),
    ("gas", None, lambda sim: sim.layers().gas("swamp_gas")[HERE]),
    ("gas", "poison vent", lambda sim: [vent.gas for vent in sim.each(ef.Vent).values()] == ["poison"]),
    ("blast", None, causes(ef.Exploded)),
    ("lightning", None, causes(ef.LightningStruck)),
]


@pytest.mark.parametrize(("tool", "choice", "done"), EFFECTS, ids=[f"{tool}-{choice}" for tool, choice, _ in EFFECTS])
def test_a_tool_acts_on_the_cell_that_is_clicked(hands, tool, choice, done):
    assert not done(hands.sim)
    hands.press(tool, *[f"choice {choice}"] * bool(choice))
    hands.click(HERE)
    assert done(hands.sim)


def test_frost_freezes_a_pond_and_a_creature_can_be_set_alight(hands):
    hands.press("water", "choice pond")
    hands.click((3, 3))
    hands.press("creature")
    hands.click(HERE)
    hands.press("spell", "choice frost")
    hands.click((3, 3))
    hands.press("choice set alight")
    hands.click(HERE)
    assert (hands.sim.cell(3, 3).fuel, hands.sim.is_burning(3)) == ("ice", True)


@pytest.mark.parametrize(("choice", "aside"), [("ray", False), ("breath", True)])
def test_a_wand_is_dragged_from_its_caster_who_is_to_blame(hands, choice, aside):
    hands.press("creature")
    hands.click(HERE)
    hands.press("wand", f"choice {choice}")
    hands.click(HERE, (18, 8))
    assert (hands.sim.cell(17, 8).by, hands.sim.cell(16, 10).burning, hands.sim.cell(*HERE).burning) == (
        3,
        aside,
        False,
    )


def test_each_tool_has_a_key_and_the_key_again_takes_its_next_choice(hands):
    for name, tool in reversed(TOOLS.items()):
        hands.key(tool.key)
        assert hands.game.tool_name == name
    hands.key("2")
    hands.key("2")
    assert hands.game.choice == hands.game.tool.choices(hands.sim)[1]


def test_the_remover_takes_away_what_was_placed(hands):
    hands.press("thing")
    hands.click(HERE)
    hands.press("remove")
    hands.click(HERE)
    assert hands.sim.entities() == []


@pytest.mark.parametrize("grid", ["square8", "square4", "hex"])
def test_a_thin_firebreak_dragged_quickly_across_the_map_holds(open_demo, grid):
    hands = open_demo(grid=grid)
    hands.key("6")
    hands.key("[")
    hands.click((8, 0), (20, 19))
    hands.key("1")
    hands.click((2, 10))
    hands.play(80)
    assert hands.sim.burnt[0].all()
    assert not (hands.sim.burnt | hands.sim.burning)[21:].any()


def test_a_stroke_runs_from_its_start_to_its_end():
    assert stroke((5, 5), (5, 2), 0) == [(5, 2), (5, 3), (5, 4), (5, 5)]
    assert {(0, 9), (7, 1)} <= set(stroke((0, 9), (7, 1), 0))


@pytest.mark.parametrize("grid", ["square8", "hex"])
def test_every_cell_is_under_its_own_middle_at_every_zoom(open_demo, grid):
    camera = open_demo(grid=grid).camera
    for camera.zoom in (2, 3, 7, 24):
        cells = [(x, y) for x in range(30) for y in range(20)]
        assert [camera.cell_at(camera.pixel_of(cell)) for cell in cells] == cells


def test_a_click_off_the_map_says_so_and_changes_nothing(hands):
    before = hands.sim.digest()
    hands.key(pygame.K_PAGEDOWN)
    hands.click((-1, 5))
    assert "off the map" in hands.game.message
    assert hands.sim.digest() == before


def test_the_wind_blows_the_way_that_the_dial_is_dragged(hands):
    dial = hands.area("wind")
    hands.drag(dial.center, (dial.centerx, dial.bottom + 50))
    assert hands.sim.wind == ef.Wind(40, 180)
    hands.drag((dial.centerx + dial.width // 4, dial.centery))
    assert hands.sim.wind == ef.Wind(10, 90)


def test_the_weather_buttons_set_the_weather(hands):
    hands.press("night", "rain heavy", "storm", "colder", "colder", "warmer")
    weather = hands.sim.weather
    assert (weather.daylight, weather.rain, weather.fahrenheit, bool(hands.sim.storm)) == ("night", "heavy", 40, True)
    hands.press("rain heavy", "storm")
    assert (hands.sim.weather.rain, hands.sim.storm) == ("none", None)


def test_the_wheel_zooms_about_the_pointer_and_the_map_can_be_dragged(hands):
    pixel, zoom = hands.camera.pixel_of(HERE), hands.camera.zoom
    hands.post(pygame.MOUSEMOTION, pos=pixel)
    hands.post(pygame.MOUSEWHEEL, x=0, y=2)
    assert hands.camera.zoom > zoom
    assert hands.camera.cell_at(pixel) == HERE
    elsewhere = (pixel[0] + 90, pixel[1] - 60)
    hands.drag(pixel, elsewhere, button=3)
    assert hands.camera.cell_at(elsewhere) == HERE
    hands.press("look")
    hands.drag(elsewhere, pixel)
    assert hands.camera.cell_at(pixel) == HERE
    assert hands.sim.idle
    hands.key("f")
    assert hands.camera.zoom == zoom


def test_a_held_key_pans_until_it_is_let_go(hands):
    left = hands.camera.left
    hands.post(pygame.KEYDOWN, key=pygame.K_d, mod=0)
    hands.wait(0.1)
    hands.post(pygame.KEYUP, key=pygame.K_d, mod=0)
    hands.wait(0.1)
    assert hands.camera.left == pytest.approx(left + 40)


@pytest.mark.parametrize("size", [(1500, 900), (641, 481), (200, 120)])
def test_the_whole_map_stays_in_view_when_the_window_is_resized(hands, size):
    pygame.display.set_mode(size, pygame.RESIZABLE)
    hands.wait()
    assert all(hands.camera.area.collidepoint(hands.camera.pixel_of(corner)) for corner in ((0, 0), (29, 19)))
    for key in (pygame.K_F1, pygame.K_F1, pygame.K_ESCAPE):
        hands.key(key)
    assert "open sandbox" in hands.app.ui.controls


def test_pointing_at_a_burnt_creature_gives_its_health_and_rolls_and_the_log_tells_of_it(hands):
    hands.press("creature", "choice knight")
    hands.click(HERE)
    hands.press("torch")
    hands.click(HERE)
    hands.play(5)
    hands.post(pygame.MOUSEMOTION, pos=hands.camera.pixel_of(HERE))
    (health,) = hands.sim.each(ef.Health).values()
    lines = [text for text, _ in explain(hands.game.playthrough, hands.app.pointer, None)]
    assert health.hp < 45
    assert lines[0] == f"Knight   {health.hp}/45 health"
    assert any("1d8" in entry.text for entry in hands.game.playthrough.journal.story(hands.sim, 3))
    assert any("low flames" in line for line in lines)
    assert any(line.text.startswith("The knight") for line in hands.game.playthrough.journal.log)
