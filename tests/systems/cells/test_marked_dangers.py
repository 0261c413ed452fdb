import emberfield as ef


def test_marks_replace_those_of_their_kind_and_end_on_time():
    sim = ef.Simulation(4, 1)
    sim.mark_danger(None, 2, ticks=2)
    sim.mark_danger((1, 0), 1, ticks=9)
    sim.mark_danger((2, 0), 3, ticks=4, kind="acid")
    sim.mark_danger((3, 0), 0)
    seen = []
    for _ in range(3):
        seen.append(sim.layers().danger[:, 0].tolist())
        sim = ef.Simulation.from_bytes(sim.to_bytes())
        sim.advance(2)
    assert seen == [[2, 1, 3, 0], [0, 1, 3, 0], [0, 1, 0, 0]]
    sim.mark_danger(None, 0)
    sim.step()
    assert sim.idle


def test_marking_cell_by_cell_keeps_no_more_than_marking_all_at_once():
    singly = ef.Simulation(9, 9)
    at_once = ef.Simulation(9, 9)
    for x in range(9):
        singly.mark_danger((x, 4), ticks=5)
    at_once.mark_danger(ef.Window(0, 4, 9, 1), ticks=5)
    assert singly.digest() == at_once.digest()
