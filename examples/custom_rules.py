"""A fuel, a component and a system of a game's own: cobwebs that flash, and a sprinkler with a tank."""

import emberfield as ef

RULES = {
    "base": "roguelike",
    "fuels": {
        "cobweb": {"torch_ticks": 1, "spreading_ticks": 0.5, "burning_ticks": 3, "glyph": "x", "colour": "#d8d8e0"},
    },
}
CELLAR = """
    ######################
    #xxxxxxxxxxxxxxxxxxxx#
    #xxxxxxxxxxxxxxxxxxxx#
    #xxxxxxxxxxxxxxSxxxxx#
    #xxxxxxxxxxxxxxxxxxxx#
    #xxxxxxxxxxxxxxxxxxxx#
    ######################
"""


@ef.register
class Sprinkler(ef.Component, frozen=True):
    """Registered, so that it is saved with the simulation."""

    reach: int = 3
    bursts: int = 2


class Sprinklers(ef.GameSystem):
    """It acts only by commands, so a recording replays without it."""

    def due(self, sim):
        """While nothing burns it need not run, and `advance` can skip ahead."""
        return None if sim.idle else sim.tick + 1

    def process(self, sim, events):
        for entity, sprinkler in sim.each(Sprinkler).items():
            at, reach = sim.get(entity, ef.Position), sprinkler.reach
            left, top = max(at.x - reach, 0), max(at.y - reach, 0)
            right, bottom = min(at.x + reach + 1, sim.width), min(at.y + reach + 1, sim.height)
            spray = ef.Window(left, top, right - left, bottom - top)
            if sprinkler.bursts and sim.layers(spray).burning.any():
                sim.douse(spray)
                sim.set(entity, Sprinkler(reach, sprinkler.bursts - 1))


def make_cellar(sprinklers=True):
    table = {"#": "wall", "x": "cobweb", "S": ef.Ground("cobweb", thing=(Sprinkler(),))}
    sim = ef.Bridge(CELLAR, table, rules=RULES, order="yx", roofed=True).sim
    if sprinklers:
        sim.add_system(Sprinklers())
    sim.ignite(2, 3)
    return sim


def main():
    for sprinklers in (False, True):
        sim = make_cellar(sprinklers)
        sim.run_until_idle()
        print(f"{'With' if sprinklers else 'Without'} the sprinkler, {sim.burnt.sum()} cobwebs burn:")
        print("\n".join("".join(map(chr, row)) for row in sim.layers().picture.glyphs))


if __name__ == "__main__":
    main()
