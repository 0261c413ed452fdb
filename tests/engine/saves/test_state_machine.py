"""No way of saving, copying, recording or stepping a simulation changes what it does."""

import copy
import inspect
import pickle

import pytest
from chaos import Chaos, queries
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

import emberfield as ef
from emberfield.engine.commands.decorators import COMMANDS
from emberfield.testing import assert_same

SEEDS = st.integers(0, 1 << 32)
COPIERS = {
    "bytes": lambda sim: ef.Simulation.from_bytes(sim.to_bytes()),
    "pickle": lambda sim: pickle.loads(pickle.dumps(sim)),
    "deepcopy": copy.deepcopy,
}


def outcome(sim, name, args, keywords):
    try:
        return "accepted", getattr(sim, name)(*args, **keywords)
    except ef.EmberfieldError as error:
        return "refused", str(error)


class Twins(RuleBasedStateMachine):
    """`plain` is only ever stepped and given commands that work. Everything else is done to the other two."""

    recording = None

    @initialize(seed=SEEDS, trace=st.sampled_from([False] * 7 + [True]))
    def begin(self, seed, trace):
        self.plain, self.copied, recorded = (Chaos(seed).simulation() for _ in range(3))
        self.recording = recorded.record(keyframe_ticks=17, trace=trace)
        self.digests = {0: self.copied.digest()}

    @rule(names=st.lists(st.sampled_from(sorted(COMMANDS)), min_size=1, max_size=4), seed=SEEDS)
    def command(self, names, seed):
        chaos = Chaos(seed)
        for name in names:
            for _ in range(4):
                call, before = (name, *chaos.arguments(self.copied, name)), self.copied.digest()
                result = outcome(self.copied, *call)
                assert outcome(self.recording.sim, *call) == result
                if result[0] == "accepted":
                    assert outcome(self.plain, *call) == result
                    break
                assert self.copied.digest() == before, f"{name} was refused, and left a trace"

    @rule(ticks=st.sampled_from([1, 1, 2, 3, 7, 20, 60]))
    def play(self, ticks):
        events = [event for _ in range(ticks) for event in self.plain.step()]
        assert self.copied.advance(ticks) == events
        assert self.recording.sim.advance(ticks) == events
        assert_same(self.copied, self.recording.sim)
        assert self.copied.idle == self.plain.idle
        self.digests[self.plain.tick] = self.copied.digest()

    @rule(how=st.sampled_from(sorted(COPIERS)))
    def replace_by_a_copy(self, how):
        before, self.copied = self.copied, COPIERS[how](self.copied)
        assert self.copied.digest() == before.digest()

    @rule()
    def carry_on_from_a_branch(self):
        self.recording = self.recording.branch()

    @rule(seed=SEEDS)
    def look(self, seed):
        sim, chaos, before = self.copied, Chaos(seed), self.copied.digest()
        for name in queries():
            outcome(sim, name, *chaos.arguments(sim, name))
        for subject in (sim, sim.layers()):
            inspect.getmembers(subject)  # reads every property
        sim.blazes()
        copy.deepcopy(sim).advance(5)
        assert sim.digest() == before

    @rule(which=SEEDS)
    def seek(self, which):
        tick = sorted(self.digests)[which % len(self.digests)]
        assert self.recording.seek(tick).digest() == self.digests[tick]

    def teardown(self):
        if self.recording:
            assert_same(self.plain, self.copied)
            assert_same(self.plain, ef.replay(self.recording.to_bytes()))


TestTwins = Twins.TestCase
TestTwins.settings = settings(
    max_examples=25,
    stateful_step_count=30,
    derandomize=True,
    database=None,
    deadline=None,
    phases=(Phase.generate, Phase.shrink),
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)


@pytest.mark.parametrize("name", sorted(COMMANDS))
def test_every_command_is_given_arguments_that_it_accepts(name):
    def accepted(seed):
        chaos = Chaos(seed)
        sim = chaos.simulation()
        for other in sorted(COMMANDS) if seed else ():
            chaos.give(sim, other)
        return chaos.give(sim, name, tries=20)

    assert any(map(accepted, range(20)))
