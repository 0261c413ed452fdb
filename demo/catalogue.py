"""The creatures and things that can be put on a map."""

import emberfield as ef

_CLOTHES = (ef.Item("cloak", "cloth", covers=40), ef.Item("tunic", "cloth"), ef.Item("boots", "leather", covers=10))
CREATURES: dict[str, tuple[ef.Component, ...]] = {
    "villager": (ef.Name("villager"), ef.Health(24, 24), ef.Gear(_CLOTHES), ef.Flight("clever")),
    "deer": (ef.Name("deer"), ef.Health(14, 14), ef.Flight("animal")),
    "knight": (
        ef.Name("knight"),
        ef.Health(45, 45),
        ef.Armour(8, metal=True),
        ef.Gear((_CLOTHES[0], ef.Item("mail", "hard_metal", kind="armour"))),
    ),
    "daydreamer": (ef.Name("daydreamer"), ef.Health(40, 40), ef.Abilities(wisdom=3), ef.Gear(_CLOTHES)),
    "goblin": (ef.Name("goblin"), ef.Health(12, 12), ef.Flight("clever")),
    "rat": (ef.Name("rat"), ef.Health(5, 5), ef.Flight("animal")),
    "bat": (ef.Name("bat"), ef.Health(4, 4), ef.Flight("animal"), ef.Flying()),
    "torchbearer": (ef.Name("torchbearer"), ef.Health(24, 24), ef.Flight("clever"), ef.Lamp()),
    "skeleton": (ef.Name("skeleton"), ef.Health(16, 16), ef.Breathless()),
    "troll": (ef.Name("troll"), ef.Health(60, 60), ef.Flight("animal"), ef.Resistance(-50)),
    "imp": (ef.Name("imp"), ef.Health(10, 10), ef.Resistance(100)),
}
THINGS: dict[str, tuple[ef.Component, ...]] = {
    "keg": (ef.Name("keg"), ef.Explosive("15x2//3"), ef.Flammable("light_brush")),
    "crate": (ef.Name("crate"), ef.Flammable("lumber")),
    "table": (ef.Name("table"), ef.Flammable("wood")),
    "bookcase": (ef.Name("bookcase"), ef.Flammable("wood")),
    "brazier": (ef.Name("brazier"), ef.Lamp()),
}
DOORS: dict[str, tuple[ef.Component, ...]] = {
    "door": (ef.Name("door"), ef.Door(), ef.Flammable("wood")),
    "locked door": (ef.Name("locked door"), ef.Door(locked=True), ef.Flammable("wood")),
    "iron door": (ef.Name("iron door"), ef.Door()),
}
EVERYTHING = CREATURES | THINGS | DOORS
