"""The sync test: a run that is saved and restored on every tick must not differ from an unbroken one."""

import emberfield as ef


def assert_in_sync(make, ticks, script=None):
    """`make()` builds a simulation; `script` maps a time to a function that gives it commands. Returns the events.

    Three runs must agree: single steps, single steps with a restore before and after each time's commands, and
    `advance` from one scripted time to the next.
    """
    script = script or {}
    unbroken, restored, skipping = make(), make(), make()
    start, events, skipped = unbroken.tick, [], []
    for tick in range(start, start + ticks):
        if tick in script:
            restored = ef.Simulation.from_bytes(restored.to_bytes())
            skipped += skipping.advance(tick - skipping.tick)
            for sim in (unbroken, restored, skipping):
                script[tick](sim)
        restored = ef.Simulation.from_bytes(restored.to_bytes())
        expected = unbroken.step()
        assert restored.step() == expected, f"the events of tick {tick + 1} differ after a restore"
        assert restored.digest() == unbroken.digest(), f"the state after tick {tick + 1} differs after a restore"
        assert restored.idle == unbroken.idle, f"idleness after tick {tick + 1} differs after a restore"
        events += expected
    skipped += skipping.advance(start + ticks - skipping.tick)
    assert skipped == events, "advance gives other events than single steps"
    assert skipping.digest() == unbroken.digest(), "advance gives another state than single steps"
    return events
