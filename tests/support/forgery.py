"""Files with right checksums and wrong contents, made as the format's page describes and with plain msgpack."""

import io
import zlib

import msgpack

import emberfield as ef
from emberfield.engine.saves.packing import zstd

ARRAYS = ("surface", "ground", "alight", "crossings", "caught", "went_out")
NUMBERS = (
    0,
    1,
    -1,
    2,
    3,
    63,
    64,
    255,
    30_001,
    65_536,
    10**6,
    10**9,
    2**30 - 1,
    2**31 - 1,
    2**32,
    2**47,
    2**63,
    -(2**63),
)
ODDITIES = (
    None,
    True,
    "",
    "grass",
    "\x1b[2J",
    b"",
    0.5,
    float("nan"),
    float("inf"),
    [],
    {},
    [[]],
    msgpack.ExtType(1, b""),
)


def opened(snapshot):
    """A snapshot as built-in types, with its arrays inflated."""
    tree = msgpack.unpackb(snapshot)
    ground = tree["state"]["ground"]
    ground.update({name: bytearray(zstd.decompress(ground[name]) if ground[name] else b"") for name in ARRAYS})
    return tree


def sealed(tree):
    """The opposite of `opened`, with a checksum that matches."""
    ground = tree["state"].get("ground") if isinstance(tree["state"], dict) else None
    for name, value in ground.items() if isinstance(ground, dict) else ():
        if isinstance(value, bytearray):
            ground[name] = zstd.compress(value) if value else b""
    data = msgpack.packb(tree | {"crc32": 2**32 - 1})[:-4]
    return data + zlib.crc32(data).to_bytes(4)


def forged(sim, change):
    """A snapshot of a simulation after `change(state)`."""
    tree = opened(sim.to_bytes())
    change(tree["state"])
    return sealed(tree)


def load_edited(sim, edit):
    return ef.Simulation.from_bytes(forged(sim, edit))


def saved(state, entity, name):
    """One component of a state, as a dict."""
    return next(each for each in dict(state["entities"])[entity] if each["type"] == name)


def items(recording):
    return list(msgpack.Unpacker(io.BytesIO(recording)))


def reeled(parts):
    """The opposite of `items`, with every check made to match."""

    def words(*values):
        return b"".join(b"\xce" + (value % 2**32).to_bytes(4) for value in values)

    data = msgpack.packb(parts[0])
    for part in parts[1:]:
        if isinstance(part[0], str):
            body = msgpack.packb(part[4])
            head = b"\x96" + msgpack.packb(part[0]) + words(part[1], len(body)) + b"\xce"
            data += head + zlib.crc32(head).to_bytes(4) + body + words(zlib.crc32(body))
        else:
            factors = (0x1E3779B1, 0x05EBCA6B, 0x02B2AE35, 0x07D4EB2F, 0x165667B1)
            data += b"\x96" + words(*part[:5], 1 + sum(map(int.__mul__, part[:5], factors)))
    return data


def _slots(value):
    """Every (container, key) in a tree."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(value[key])


def mutate(tree, random, donors=()):
    """Change one place in a tree: mostly to a value of the same type, so that it gets past the first checks."""
    slots = list(_slots(tree))
    if not slots:
        return
    container, key = random.choice(slots)
    value, roll = container[key], random.random()
    pool = [each[name] for donor in (tree, *donors) for each, name in _slots(donor)]
    alike = [each for each in pool if type(each) is type(value) and each is not value]
    if isinstance(value, dict) and "type" in value:
        alike = [each for each in alike if "type" in each]
    if roll < 0.06:
        container[key] = random.choice(ODDITIES)
    elif roll < 0.16 or (roll < 0.4 and isinstance(container, list) and isinstance(value, dict)):
        del container[key]
    elif isinstance(value, bytes | bytearray) and value:
        changed, at = bytearray(value), random.randrange(len(value))
        changed[at] = random.choice((0, 255, changed[at] ^ 1 << random.randrange(8), random.choice(changed)))
        container[key] = type(value)(changed)
    elif isinstance(value, bool):
        container[key] = not value
    elif isinstance(value, int | float) and roll < 0.8:
        nearby = max(min(value + random.randint(-3, 3), 2**63), -(2**63))
        container[key] = random.choice((random.choice(NUMBERS), nearby))
    elif alike:
        other = msgpack.unpackb(msgpack.packb(random.choice(alike)))
        if isinstance(container, list) and roll < 0.8:
            container.insert(key, other)
        else:
            container[key] = other


def exercise(sim, chaos):
    """Whatever loads must play, take commands, and save again as something that loads and goes on in the same way."""
    twin = ef.Simulation.from_bytes(sim.to_bytes())
    assert twin.digest() == sim.digest()
    if sim.tick < 1_999_999_000:
        assert twin.advance(15) == [event for _ in range(15) for event in sim.step()]
        assert twin.digest() == sim.digest()
        chaos.run(sim, 4)
    assert ef.Simulation.from_bytes(sim.to_bytes()).digest() == sim.digest()
