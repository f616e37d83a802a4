"""Games in NumPy and JAX, which play many episodes in a call."""

import dataclasses
import json
import subprocess
import sys
import time
from typing import NamedTuple

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Discrete
from harness import ENVIRONMENT, ROOT, Evocade, available_isas, history, launcher
from package import VARIABLES, import_evocade
from user_code import build_plugin

evocade = import_evocade()
pytestmark = pytest.mark.usefixtures("in_own_folder")

WALK_IN_C = """#include <evocade/plugin.h>
typedef struct walk { uint64_t seed; double x; } walk;
static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    walk *w = state;
    w->x = 2 * evo_roll(&seed) - 1;
    w->seed = seed;
    *turn->observation = (float)w->x;
}
static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    walk *w = state;
    w->x += evo_roll(&w->seed) - *action;
    *turn->observation = (float)w->x;
    turn->reward = (float)(1 - w->x * w->x / 4);
    turn->terminated = w->x * w->x > 1;
}
#ifdef WIDTH
static const char *reset_rows(const evo_setup *setup, void *state, const evo_rows *rows) {
    for (int i = 0; i < rows->count; i++)
        reset(setup, (walk *)state + rows->slots[i], rows->seeds[i],
              &(evo_turn){.observation = rows->observations + i});
    return NULL;
}
static const char *step_rows(const evo_setup *setup, void *state, const evo_rows *rows) {
    for (int i = 0; i < rows->count; i++) {
        evo_turn turn = {.observation = rows->observations + i};
        step(setup, (walk *)state + rows->slots[i], rows->actions + i, &turn);
        rows->rewards[i] = turn.reward, rows->terminated[i] = turn.terminated;
    }
    return NULL;
}
static const evo_vector_game ROWS = {WIDTH, reset_rows, step_rows};
#define RULES .state_size = WIDTH * sizeof(walk), .vector = &ROWS
#else
#define RULES .state_size = sizeof(walk), .reset = reset, .step = step
#endif
const evo_plugin evocade_plugin = {.abi = EVO_PLUGIN_ABI, .name = "walk", .max_steps = 30,
    .layout = {.inputs = 1, .actions = 2}, RULES};
"""


class Pair(NamedTuple):
    seeds: np.ndarray
    x: np.ndarray


@dataclasses.dataclass
class Record:
    seeds: np.ndarray
    x: np.ndarray


# How a state is packed, and unpacked.
STATES = {
    "tuple": (lambda seeds, x: (seeds, x), tuple),
    "named": (Pair, lambda s: (s.seeds, s.x)),
    "dataclass": (Record, lambda s: (s.seeds, s.x)),
    "nested": (
        lambda seeds, x: {"x": [x[:, None]], "a": seeds},
        lambda s: (s["a"], s["x"][0][:, 0]),
    ),
}


class Walk(evocade.VectorGame):
    observation_space, action_space, max_steps = Box(-2, 2, (1,)), Discrete(2), 30

    def __init__(self, kind="tuple", spoil=None):
        self.pack, self.unpack = STATES[kind]
        self.spoil, self.widest = spoil or (lambda *answer: answer), 0

    def reset(self, seeds):
        x = 2 * evocade.roll(seeds) - 1
        return self.pack(seeds, x), x[:, None]

    def step(self, state, actions):
        seeds, x = self.unpack(state)
        self.widest = max(self.widest, len(x))
        x += evocade.roll(seeds) - actions
        return self.spoil(self.pack(seeds, x), x[:, None], 1 - x * x / 4, x * x > 1)


def brief(method="neat", generations=4, episodes=8):
    return {
        "method": {"name": method},
        "evaluation": {"episodes": episodes, "validation_episodes": 20, "test_episodes": 50},
        "stop": {"generations": generations},
    }


def train(config, env=None, **options):
    return evocade.run(config, env, progress=False, **options)


def course_of(summary):
    return [row | {"seconds": 0} for row in history(summary["folder"])], summary["test_score"]


@pytest.mark.parametrize(
    ("method", "kind", "episodes"),
    [("neat", "tuple", 100), ("es", "named", 3), ("dqn", "nested", 8), ("ga", "dataclass", 8)],
)
def test_it_trains_as_the_same_rules_in_c_do(tmp_path, method, kind, episodes):
    (tmp_path / "walk.c").write_text(WALK_IN_C)
    build_plugin("walk.c", "walk.so", "-Wno-unused-parameter", "-ffp-contract=off")
    config, game = brief(method, episodes=episodes), Walk(kind)
    ours = train(config, game)
    assert ours["repeatable"]
    assert course_of(ours) == course_of(train(config | {"game": {"plugin": "walk.so"}}))
    assert method != "neat" or game.widest == 8192  # and so slots were used again


def test_a_plugin_may_be_a_vector_game_of_any_width(tmp_path):
    (tmp_path / "walk.c").write_text(WALK_IN_C)
    program, answers = Evocade(tmp_path), set()
    config = program.config(brief() | {"game": {"plugin": "walk.so"}})
    for width in [], ["-DWIDTH=16"], ["-DWIDTH=57"], ["-DWIDTH=65536"]:
        build_plugin("walk.c", "walk.so", "-Wno-unused-parameter", *width)
        for isa in available_isas():
            answers.add(program.json("run", config, "--isa", isa)["state_hash"])
    assert len(answers) == 1
    build_plugin("walk.c", "walk.so", "-Wno-unused-parameter", "-DWIDTH=15")
    assert "its width is 15" in program("check", config, status=2).stderr


def test_a_resume_and_the_evaluator_give_the_runs_answer():
    whole = train(brief(generations=6), Walk)
    train(brief(generations=3), Walk, out="run")
    rest = evocade.resume("run", Walk, settings={"stop.generations": 6}, progress=False)
    assert rest["state_hash"] == whole["state_hash"]
    with evocade.Evaluator(env=Walk()) as evaluator:
        assert evaluator.evaluate([evocade.load("run")], 50, 0)[0] == whole["test_score"]
    with pytest.raises(evocade.BadInput, match="accept"):
        richer = Walk(spoil=lambda state, seen, rewards, ended: (state, seen, rewards + 1, ended))
        evocade.resume("run", richer, settings={"stop.generations": 7})


JAX_GAME = """
import jax, jax.numpy as jnp
from gymnasium.spaces import Box
class Game(evocade.VectorGame):
    observation_space, action_space, max_steps = Box(-9, 9, (2,)), Box(-1, 1, (2,)), 25
    def reset(self, seeds):
        keys = jax.vmap(jax.random.key)(seeds)
        x = jax.vmap(lambda key: jax.random.normal(key, (2,)))(keys)
        return {"keys": keys, "x": x}, x
    def step(self, state, actions):
        keys = jax.vmap(lambda key: jax.random.fold_in(key, 1))(state["keys"])
        noise = jax.vmap(lambda key: jax.random.normal(key, (2,)))(keys)
        x = state["x"] + 0.3 * actions + 0.05 * jnp.sin(noise)
        far = jnp.linalg.norm(x, axis=1)
        return {"keys": keys, "x": x}, x, -far, far < 0.1
"""
NUMPY_GAME = f"""
sys.path.append({str(ROOT / "examples/python")!r})
from numpy_cartpole import CartPole as Game
"""


@pytest.mark.parametrize(
    ("game", "good"), [(NUMPY_GAME, 450), (JAX_GAME, -9)], ids=["numpy", "jax"]
)
def test_it_learns_with_one_answer_on_any_ranks(tmp_path, game, good):
    (tmp_path / "train.py").write_text(
        f"import evocade, json, sys\n{game}\n"
        f"summary = evocade.run({brief(generations=10, episodes=16)}, Game(), progress=False)\n"
        "if evocade.rank() == 0: print(json.dumps(summary))"
    )
    summaries = [
        json.loads(
            subprocess.check_output(
                [*launcher(ranks), sys.executable, "train.py"], env=ENVIRONMENT | VARIABLES
            )
        )
        for ranks in (0, 3)
    ]
    assert summaries[0]["state_hash"] == summaries[1]["state_hash"]
    assert summaries[0]["repeatable"] and summaries[0]["test_score"] > good


def test_discrete_observations_and_actions_may_start_anywhere():
    class Parity(evocade.VectorGame):
        observation_space, action_space = Discrete(4, start=10), Discrete(2, start=-1)

        def reset(self, seeds):
            shown = 10 + (seeds % 4).astype(int)
            return shown, shown

        def step(self, shown, actions):
            return shown, shown, actions == shown % 2 - 1, False, True

    summary = train(brief("cmaes", 20, 16), Parity())
    assert summary["test_score"] == 1
    assert [evocade.load(summary["folder"])(x) for x in range(10, 14)] == [-1, 0, -1, 0]


def test_one_generator_for_all_rows_is_found_out():
    class Shared(Walk):
        def reset(self, seeds):
            x = np.random.default_rng(seeds).uniform(-1, 1, len(seeds))
            return (seeds, x), x[:, None]

    game = Shared()
    assert train(brief(), game)["repeatable"] is False and game.widest > 1000


def test_a_row_that_is_not_finite_fails_alone():
    def spoil(state, observations, rewards, ended):
        return state, observations, np.where(state[0] % 50 == 0, np.nan, rewards), ended

    failed = train(brief(), Walk(spoil=spoil))["test"]["failed_episodes"]
    assert 0 < failed < 40


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda s, o, r, t: (s, o, r), "step must return"),
        (lambda s, o, r, t: (s, o[:, 0], r, t), r"observations have the shape \(1,\)"),
        (lambda s, o, r, t: (s, o, r[:, None], t), "rewards have the shape"),
        (lambda s, o, r, t: ((s[0], 3), o, r, t), "must hold only arrays"),
        (lambda s, o, r, t: (s[:1], o, r, t), "must always have 2"),
        (lambda s, o, r, t: ((s[0], np.zeros(7)), o, r, t), "a row for each episode"),
        (lambda s, o, r, t: ((s[1], s[1]), o, r, t), "holds float64, but reset made it uint64"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_cause(spoil, cause):
    with pytest.raises(evocade.BadInput, match=cause):
        train(brief(), Walk(spoil=spoil))


def test_an_exception_or_a_hang_ends_the_run_with_its_traceback():
    with pytest.raises(evocade.Error, match="ZeroDivisionError") as caught:
        train(brief(), Walk(spoil=lambda *answer: answer if len(answer[2]) < 100 else 1 / 0))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    with pytest.raises(evocade.Error, match="evaluation.timeout"):
        train(brief(), Walk(spoil=lambda *_: time.sleep(60)), settings={"evaluation.timeout": 0.2})


def test_a_gymnasium_vector_environment_is_refused_with_the_cure():
    with pytest.raises(evocade.BadInput, match="evocade.VectorGame"):
        train(brief(), lambda: gymnasium.make_vec("CartPole-v1", 4))
