"""The public evaluator, from Python: alone, and among a host's own MPI messages."""

import json
import signal
import sys
import threading

import gymnasium
import numpy as np
import pytest
from environments import Echo
from gymnasium.spaces import Box
from harness import ROOT, Evocade
from package import VARIABLES, import_evocade
from survival import small_run

evocade = import_evocade()
pytestmark = pytest.mark.usefixtures("in_own_folder")


def random_weights(evaluator, count):
    return np.random.default_rng(1).normal(size=(count, evaluator.dimensions))


def python(folder, script, ranks, **options):
    (folder / "script.py").write_text(script)
    return Evocade(folder, sys.executable)("script.py", ranks=ranks, env=VARIABLES, **options)


class Fixed(gymnasium.Env):
    """Shows the same observation for three steps, and pays the first control."""

    observation_space, action_space = Box(-1, 1, (2,)), Box(-1, 1, (2,))
    shown = np.array([0.25, -0.5], np.float32)

    def reset(self, *, seed=None, options=None):
        self.steps = 0
        return self.shown, {}

    def step(self, action):
        self.steps += 1
        return self.shown, float(action[0]), False, self.steps == 3, {}


def test_weights_are_laid_out_as_the_manual_says():
    evaluator = evocade.Evaluator(env=Fixed, network={"hidden": [3]})
    weights = random_weights(evaluator, 20)
    first, second = weights[:, :9].reshape(-1, 3, 3), weights[:, 9:].reshape(-1, 4, 2)
    hidden = np.tanh(first[:, 0] + Fixed.shown @ first[:, 1:])
    control = np.tanh(second[:, 0, 0] + (hidden * second[:, 1:, 0]).sum(1))
    np.testing.assert_allclose(evaluator.evaluate(weights), 3 * control, atol=1e-4)
    assert evaluator.steps == 60


def test_weights_their_agents_and_the_program_give_one_score(tmp_path):
    evaluator = evocade.Evaluator({"name": "asteroids"}, network={"hidden": [4, 3]})
    weights = random_weights(evaluator, 5)
    scores = evaluator.evaluate(weights, episodes=40, seed=7)
    agents = [evaluator.agent(row) for row in weights]
    assert len(set(scores)) > 3
    assert list(evaluator.evaluate(agents, episodes=40, seed=7)) == list(scores)
    assert list(evaluator.evaluate(weights[::-1], episodes=40, seed=7)) == list(scores[::-1])
    assert list(evaluator.evaluate(weights, episodes=40, seed=8)) != list(scores)
    evaluator.close()
    (tmp_path / "agent.json").write_text(agents[3].to_json())
    theirs = Evocade(tmp_path).json("eval", "agent.json", "--episodes=40", "--seed=7")
    assert theirs["mean"] == pytest.approx(scores[3], rel=1e-12)


def test_a_champion_of_any_method_gets_its_test_score():
    summary = evocade.run(small_run(3), progress=False)
    scores = evocade.Evaluator("asteroids").evaluate([evocade.load(summary["folder"])], 8, seed=0)
    assert scores[0] == pytest.approx(summary["test_score"], rel=1e-12)


@pytest.mark.parametrize(
    "networks, options, words",
    [
        (np.zeros((3, 11)), {}, r"shape \(3, 11\), but must have \(networks, 10\)"),
        (np.zeros(10), {}, r"shape \(10,\)"),
        (np.zeros((2, 2, 10)), {}, r"shape \(2, 2, 10\)"),
        ([[0] * 10, [0] * 9], {}, "must be numbers"),
        ([["1"] * 10], {}, "must be numbers"),
        (np.zeros((1, 10), complex), {}, "must be numbers"),
        ([[0] * 10, [0] * 9 + [np.nan]], {}, r"weights\[1\]\[9\] is nan"),
        ([[-np.inf] * 10], {}, r"weights\[0\]\[0\] is -inf"),
        ([[1e300] * 10], {}, r"weights\[0\]\[0\] is 1e\+300"),
        (np.zeros((1, 10)), {"episodes": 0}, "episodes is 0"),
        (np.zeros((1, 10)), {"episodes": 2.5}, "episodes is 2.5"),
        (np.zeros((1, 10)), {"seed": -1}, "seed is -1"),
    ],
)
def test_bad_input_is_refused_by_name_and_does_no_harm(networks, options, words):
    evaluator = evocade.Evaluator("cartpole", network={"hidden": []})
    with pytest.raises(evocade.BadInput, match=words):
        evaluator.evaluate(networks, **options)
    assert evaluator.evaluate([]).shape == (0,)
    assert evaluator.evaluate(np.zeros((2, 10), int)).min() > 0


def test_what_does_not_fit_is_refused():
    with pytest.raises(evocade.BadInput, match="hiden"):
        evocade.Evaluator("cartpole", network={"hiden": []})
    with pytest.raises(evocade.BadInput, match="network.recurrent needs a hidden layer"):
        evocade.Evaluator("cartpole", network={"hidden": [], "recurrent": True})
    with evocade.Evaluator("cartpole") as small:
        agent = small.agent(np.zeros(small.dimensions))
    with pytest.raises(evocade.BadInput, match="closed"):
        small.evaluate([agent])
    with pytest.raises(evocade.BadInput, match=r"agents\[0\]: .* 4 inputs"):
        evocade.Evaluator("asteroids").evaluate([agent])
    scaled = evocade.load(ROOT / "tests/released/0.2.0/runs/gymnasium")
    with pytest.raises(evocade.BadInput, match="does not give"):
        evocade.Evaluator(env="MountainCarContinuous-v0").evaluate([scaled])


def test_a_failed_episode_ranks_last_and_an_exception_keeps_its_cause():
    def fails_when_it_loses(result):
        return result[0], np.nan if result[1] < 0 else result[1], *result[2:]

    evaluator = evocade.Evaluator(
        env=lambda: Echo(fault=fails_when_it_loses), network={"hidden": []}
    )
    never, always = np.zeros((2, 8))
    never[0] = always[1] = 1
    assert list(evaluator.evaluate([never, always], episodes=3)) == [0, -np.inf]
    broken = evocade.Evaluator(env=lambda: Echo(fault=lambda _: 1 / 0))
    with pytest.raises(evocade.Error) as caught:
        broken.evaluate(random_weights(broken, 1))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_ctrl_c_interrupts_it_and_it_works_on():
    evaluator = evocade.Evaluator("asteroids")
    weights = random_weights(evaluator, 1000)
    before = evaluator.evaluate(weights[:3])
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        evaluator.evaluate(weights, episodes=10**6)
    assert list(evaluator.evaluate(weights[:3])) == list(before)


def test_it_may_be_called_from_within_a_run():
    evaluator = evocade.Evaluator("asteroids")
    weights, seen = random_weights(evaluator, 3), []
    watched = evocade.run(small_run(3), progress=lambda _: seen.append(evaluator.evaluate(weights)))
    assert watched["state_hash"] == evocade.run(small_run(3), progress=False)["state_hash"]
    assert np.array_equal(seen, [evaluator.evaluate(weights)] * 4)


ALL_RANKS = """
import json, numpy as np, evocade
from environments import Echo
rank, got = evocade.rank(), []
for evaluator in evocade.Evaluator("asteroids"), evocade.Evaluator(env=Echo):
    weights = np.random.default_rng(rank).normal(size=(30 + rank, evaluator.dimensions))
    for wrong in weights[:, 1:], weights * np.nan:
        try:
            evaluator.evaluate(weights if rank else wrong)
        except evocade.BadInput:
            got.append("refused")
    got += [list(evaluator.evaluate(weights, 20, seed)) for seed in (1, 2)]
    got.append(list(evaluator.evaluate(None if rank else [evaluator.agent(weights[0])])))
json.dump(got, open(f"got-{rank}.json", "w"))
"""


def test_every_rank_gets_the_scores_of_rank_0s_weights(tmp_path):
    python(tmp_path, ALL_RANKS, 0)
    alone = json.loads((tmp_path / "got-0.json").read_text())
    assert alone.count("refused") == 4 and len(alone[2]) == 30
    python(tmp_path, ALL_RANKS, 3)
    assert [json.loads(path.read_text()) for path in tmp_path.glob("got-*")] == [alone] * 3


HOST = """
from mpi4py import MPI
import json, sys, numpy as np, evocade
world = MPI.COMM_WORLD
after, before = (world.rank + 1) % world.size, (world.rank - 1) % world.size
sent = [world.isend((world.rank, tag), to, tag) for tag in range(16) for to in (after, 0)]
half = world.Split(world.rank % 2)
config = json.load(open("config.json"))
hashes = [evocade.run(config, out="all", progress=False)["state_hash"]]
summary = evocade.run(config, out=f"half-{world.rank % 2}", progress=False, comm=half)
assert summary["ranks"] == half.size
evaluator = evocade.Evaluator("asteroids", comm=half)
chance = np.random.default_rng(world.rank)
scores = evaluator.evaluate(chance.normal(size=(50, evaluator.dimensions)))
assert len({tuple(x) for x in half.allgather(scores)}) == 1
assert len({tuple(x) for x in world.allgather(scores)}) == 2
for tag in range(16):
    for source in [before, *range(world.size if world.rank == 0 else 0)]:
        assert world.recv(None, source, tag) == (source, tag)
MPI.Request.waitall(sent)
assert world.sendrecv(world.rank, after) == before and not world.iprobe()
open(f"hashes-{world.rank}", "w").write(" ".join([*hashes, summary["state_hash"]]))
"""


def test_a_host_on_16_ranks_keeps_its_messages_and_lends_communicators(tmp_path):
    Evocade(tmp_path).config(small_run(3))
    python(tmp_path, HOST, 16)
    alone = evocade.run(small_run(3), progress=False)["state_hash"]
    assert [path.read_text() for path in tmp_path.glob("hashes-*")] == [f"{alone} {alone}"] * 16


HANGS = """
import time, evocade
from environments import Echo

class Hangs(Echo):
    def reset(self, *, seed=None, options=None):
        self.actions = []
        return super().reset(seed=seed)

    def step(self, action):
        self.actions.append(action)
        if self.actions == [1] * 10:
            print("hangs", file=open("hangs.log", "a"), flush=True)
            time.sleep(1000)
        return super().step(action)

evaluator = evocade.Evaluator({"timeout": 2}, Hangs, network={"hidden": []})
weights = [[1, 0, 0, 0, 0, 0, 0, 0]] * 400
weights[399] = [0, 1, 0, 0, 0, 0, 0, 0]
try:
    evaluator.evaluate(weights)
except evocade.Error as error:
    open(f"error-{evocade.rank()}", "w").write(str(error))
"""


def test_an_episode_that_hangs_on_one_of_16_ranks_costs_one_timeout(tmp_path):
    python(tmp_path, HANGS, 16)
    errors = [path.read_text() for path in tmp_path.glob("error-*")]
    assert len(errors) == 16 and all("timeout" in error for error in errors)
    assert (tmp_path / "hangs.log").read_text().count("hangs") < 16
