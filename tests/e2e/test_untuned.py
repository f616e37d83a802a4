"""Normalisation, the defaults that follow a game, and settings for training alone."""

import json
import shutil

import h5py
import numpy as np
import pytest
from harness import ROOT, available_isas, history, sets
from survival import checkpoints, outcome, small_run
from user_code import EXAMPLES, build_plugin

EVOLUTION = ["neat", "ga", "cmaes", "es"]

# Each step shows a number, and pays for telling whether it is above its middle. The other inputs
# are a constant, the step's number, and a rare flag.
SIGNS = """#include <evocade/plugin.h>
enum { SCALE, SHIFT, NOISE, BONUS, WIDE };
typedef struct game { uint64_t seed; int steps; double x; } game;
static void show(const evo_setup *setup, game *g, evo_turn *turn) {
    g->x = 2 * evo_roll(&g->seed) - 1;
    double values[] = {g->x, 3, g->steps, evo_roll(&g->seed) < 0.002};
    for (int i = 0; i < 4; i++)
        turn->observation[i] =
            (float)(values[i] * setup->settings[SCALE].number + setup->settings[SHIFT].number);
}
static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {
    *(game *)state = (game){.seed = seed};
    show(setup, state, turn);
}
static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    game *g = state;
    uint64_t own = g->seed ^ (uint64_t)(*action + 1) * 0x9999999;
    turn->reward = (float)((*action == (g->x > 0)) + setup->settings[BONUS].number +
                           setup->settings[NOISE].number * (evo_roll(&own) - 0.5));
    g->steps++;
    show(setup, g, turn);
}
static const char *open_game(evo_setup *setup) {
    setup->layout.inputs += (int)setup->settings[WIDE].number;
    return NULL;
}
const evo_plugin evocade_plugin = {
    .abi = EVO_PLUGIN_ABI, .name = "signs", .layout = {.inputs = 4, .actions = 2},
    .state_size = sizeof(game), .max_steps = 10, .reset = reset, .step = step, .open = open_game,
    .parameters = (const evo_parameter[]){{"scale", 1, 0, 1e6, NULL}, {"shift", 0, 0, 1e6, NULL},
        {"noise", 0, 0, 1e3, NULL}, {"bonus", 0, -1e3, 1e3, NULL}, {"wide", 0, 0, 9, NULL}, {0}}};
"""


@pytest.fixture(scope="module")
def signs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signs")
    (folder / "signs.c").write_text(SIGNS)
    plugin = str(build_plugin(folder / "signs.c", folder / "signs.so"))

    def config(method="es", stop=None, training=None, max_steps=0, **settings):
        game = {"plugin": plugin, "settings": settings, "max_steps": max_steps}
        return {
            "game": game | ({"training": training} if training else {}),
            "method": {"name": method},
            "stop": stop or {"total_steps": 300_000},
        }

    return config


def saved(folder, name):
    with h5py.File(checkpoints(folder)[-1]) as file:
        return file[name][()]


@pytest.mark.parametrize("method", [*EVOLUTION, "dqn"])
def test_the_inputs_units_do_not_matter(evocade, signs, method):
    stop = {"generations": 15} if method == "dqn" else None
    for units in {}, {"scale": 1000}, {"scale": 0.001}, {"shift": 1000}:
        summary = evocade.json("run", evocade.config(signs(method, stop, **units)))
        assert summary["test_score"] > 9.5 and summary["beats_baselines"], units


def test_without_it_they_do(evocade, signs):
    config = evocade.config(signs(shift=1000))
    done = evocade("run", config, "--json", *sets({"evaluation.normalise": False}))
    assert json.loads(done.stdout)["beats_baselines"] is False
    assert "the champion is no better than the random baseline" in done.stderr


def test_the_statistics_are_those_of_the_inputs(evocade, signs):
    evocade("run", evocade.config(signs(stop={"generations": 60}, scale=2, shift=500)), "--out=run")
    count = saved(evocade.folder / "run", "inputs/count").item()
    mean, squares, low, high = saved(evocade.folder / "run", "inputs/moments").T
    assert count >= 61 * 16 * 10
    np.testing.assert_allclose(mean[:3], [500, 506, 509], atol=0.06)
    deviations = [2 / 3**0.5, 0, 2 * np.arange(10).std()]
    np.testing.assert_allclose(np.sqrt(squares / count)[:3], deviations, rtol=0.03)
    assert (low[2], high[2]) == (500, 518)


@pytest.mark.parametrize("method", [*EVOLUTION, "dqn", "nsga2"])
def test_one_answer_on_any_ranks_and_instruction_set_and_through_a_resume(evocade, method):
    game = {"name": "asteroids", "shooting": True, "max_steps": 400, "training": {"rocks": 9}}
    evaluation = {"test_episodes": 8}
    config = {"game": game, "method": {"name": method}, "evaluation": evaluation}
    config = evocade.config(config | {"stop": {"generations": 5, "total_steps": 2_000_000}})
    evocade("run", config, "--out", "whole")
    evocade("run", config, "--out", "parts", "--set", "stop.generations=2", ranks=3)
    evocade("run", config, "--out", "parts", "--resume", "--isa", available_isas()[-1])
    assert outcome(evocade.folder / "parts") | {"champions": 0} == outcome(
        evocade.folder / "whole"
    ) | {"champions": 0}


@pytest.mark.parametrize("method", [*EVOLUTION, "dqn"])
def test_a_run_starts_where_a_normalised_agent_left_off(evocade, signs, method):
    stop = {"generations": 15}
    config = evocade.config(signs(method, stop, scale=50, shift=1000))
    assert evocade.json("run", config, "--out", "first")["test_score"] > 9.5
    start = {"method.start_from": "first", "stop.generations": 1}
    start |= {"method.epsilon_start": 0, "method.epsilon_end": 0} if method == "dqn" else {}
    start |= {"method.sigma": 0.01} if method in ("es", "cmaes") else {}
    evocade("run", config, "--out", "second", *sets(start))
    assert float(history(evocade.folder / "second")[0]["best"]) > 9.3


def episodes_of_last(folder):
    before, last = history(folder)[-2:]
    played, candidates = (int(last[key]) - int(before[key]) for key in ("steps", "evaluations"))
    return played / candidates


def test_episodes_and_validation_grow_with_the_noise(evocade, signs):
    config = signs("ga", {"generations": 40}, max_steps=1, noise=8)
    evocade("run", evocade.config(config), "--out", "noisy")
    config["evaluation"] = {"episodes": 16}
    evocade("run", evocade.config(config), "--out", "fixed")
    assert episodes_of_last(evocade.folder / "fixed") == 16
    assert episodes_of_last(evocade.folder / "noisy") >= 64
    before, last = history(evocade.folder / "noisy")[-2:]
    unranked = [int(row["total_steps"]) - int(row["steps"]) for row in (before, last)]
    assert unranked[1] - unranked[0] >= 4 * 2 * 128


def test_validation_keeps_to_its_share(evocade, signs):
    config = signs(stop={"generations": 50}) | {"evaluation": {"episodes": 1}}
    for share in 0.1, 0.5:
        options = sets({"evaluation.validation_share": share})
        summary = evocade.json("run", evocade.config(config), *options)
        assert 1 - summary["steps"] / summary["total_steps"] == pytest.approx(share, abs=0.04)


def test_a_stop_by_stagnation_sees_every_generation_validated(evocade, signs):
    for stop, share in ({"generations": 9}, 0.2), ({"stagnation": 9}, 1):
        checked = evocade.json("check", evocade.config(signs(stop=stop)))
        assert checked["evaluation"]["validation_share"] == share


def test_a_stalled_search_starts_afresh(evocade, signs):
    means = {}
    for patience in 0, 10:
        config = signs(stop={"generations": 80}) | {"evaluation": {"episodes": 8}}
        config["method"]["patience"] = patience
        evocade("run", evocade.config(config), "--out", patience)
        means[patience] = [float(row["mean"]) for row in history(evocade.folder / str(patience))]
    config["game"]["settings"]["scale"] = 0  # nothing to learn
    evocade("run", evocade.config(config), "--out", "blind")
    assert saved(evocade.folder / "blind", "method/stall")[0] >= 1
    assert means[10][:20] == means[0][:20]


def test_training_settings_change_training_alone(evocade, signs):
    config = signs(
        "ga", {"generations": 10}, {"settings": {"bonus": -100}, "max_steps": 5}, scale=2
    )
    summary = evocade.json("run", evocade.config(config), "--out", "run")
    assert -500 <= float(history(evocade.folder / "run")[-1]["best"]) <= -495
    assert 9 < summary["test_score"] <= 10 and 9 < summary["validation"] <= 10
    assert evocade.json("eval", "run")["mean"] == summary["test_score"]


def test_asteroids_extra_rocks_are_a_training_setting(evocade):
    games = {"extra_training_rocks": 7}, {"training": {"rocks": 12}}
    for n, game in enumerate(games):
        evocade("run", evocade.config(small_run(4, game={"name": "asteroids"} | game)), "--out", n)
    assert outcome(evocade.folder / "0")["history"] == outcome(evocade.folder / "1")["history"]


def test_a_source_is_compiled_once_for_both(evocade):
    game = {"source": str(EXAMPLES / "flappy/flappy.c"), "training": {"max_steps": 7}}
    summary = evocade.json("run", evocade.config(small_run(2, game=game)), ranks=2)
    assert summary["steps"] == 2 * 20 * 2 * 7


@pytest.mark.parametrize(
    ("training", "cause"),
    [
        ({"settings": {"bonu": 1}}, 'did you mean "bonus"'),
        ({"settings": {"wide": 1}}, "other inputs"),
        ({"plugin": "other.so"}, "cannot change game.plugin"),
        ([1], "an object"),
    ],
)
def test_bad_training_settings_are_refused_before_anything_is_written(
    evocade, signs, training, cause
):
    refusal = evocade("run", evocade.config(signs(training=training)), "--out=run", status=2).stderr
    assert "game.training" in refusal and cause in refusal
    assert not (evocade.folder / "run").exists()


def test_check_tells_what_was_chosen_and_a_resume_keeps_it(evocade, signs):
    config = evocade.config(signs(stop={"total_steps": 20_000}))
    assert 'method.update="ars"' in evocade("check", config).stderr
    evocade("run", config, "--out", "run")
    before = json.loads((evocade.folder / "run/config.json").read_text())
    larger = sets({"stop.total_steps": 10**10, "stop.generations": 40})
    assert evocade.json("check", config, *larger)["method"] != before["method"]
    assert evocade.json("run", config, "--out=run", "--resume", *larger)["generations"] == 40
    assert (
        json.loads((evocade.folder / "run/config.json").read_text())["method"] == before["method"]
    )


def test_a_released_run_goes_on_with_the_short_file_that_started_it(evocade):
    stored = ROOT / "tests/released/0.2.0/runs"
    shutil.copytree(stored / "asteroids", evocade.folder / "run")
    full = json.loads((stored / "asteroids/config.json").read_text())
    usual = evocade.json(
        "check", evocade.config({key: {"name": full[key]["name"]} for key in ("game", "method")})
    )
    short = {
        name: {key: x for key, x in section.items() if key == "name" or usual[name].get(key) != x}
        if isinstance(section, dict)
        else section
        for name, section in full.items()
    }
    resumed = evocade.json(
        "run", evocade.config(short), "--out=run", "--resume", "--set=stop.generations=7"
    )
    recorded = json.loads((stored / "summaries.json").read_text())["asteroids"]["after 7"]
    assert resumed["state_hash"] == recorded["state_hash"]


def test_a_baseline_that_never_ends_plays_few_episodes(evocade):
    (evocade.folder / "wait.c").write_text("""#include <evocade/plugin.h>
static void reset(const evo_setup *setup, void *state, uint64_t seed, evo_turn *turn) {}
static void step(const evo_setup *setup, void *state, const float *action, evo_turn *turn) {
    turn->terminated = turn->reward = *action;
}
const evo_plugin evocade_plugin = {.abi = EVO_PLUGIN_ABI, .name = "wait", .max_steps = 9000,
    .layout = {.inputs = 1, .actions = 2}, .reset = reset, .step = step, .slow = true};
""")
    build_plugin(evocade.folder / "wait.c", evocade.folder / "wait.so", "-w")
    config = small_run(2, game={"plugin": "wait.so"}, evaluation={})
    baselines = evocade.json("run", evocade.config(config))["baselines"]
    assert (baselines["idle"]["episodes"], baselines["random"]["episodes"]) == (2, 100)
