"""Exports act as Evocade does, on observations recorded from real play."""

import ctypes
import json
import subprocess
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from harness import BUILD, ROOT, Evocade, sets

OBSERVATIONS = 100_000
GROWING = {"name": "neat", "population": 40, "add_node": 0.5, "add_link": 0.8}
REMEMBERING = {
    "name": "es",
    "population": 8,
    "hidden": [7, 4],
    "recurrent": True,
    "change_gain": 40,
}
CASES = {
    "feed-forward": ({"name": "asteroids", "shooting": True}, GROWING),
    "recurrent": ({"name": "asteroids"}, GROWING | {"recurrent": True, "activation": "softsign"}),
    "continuous": ({"name": "double-pole"}, GROWING | {"recurrent": True, "activation": "sigmoid"}),
    "layers": (
        {"name": "galaga"},
        {"name": "es", "population": 8, "hidden": [9, 5], "activation": "tanh"},
    ),
    "recurrent-layers": ({"name": "asteroids"}, REMEMBERING | {"input_scale": 3}),
    "changes": ({"name": "cartpole"}, {"name": "ga", "hidden": [], "change_gain": 3}),
    "dueling": (
        {"name": "snake"},
        {"name": "dqn", "hidden": [24, 24], "dueling": True, "warmup_steps": 0},
    ),
}


@pytest.fixture(scope="module", params=CASES)
def trained(request, tmp_path_factory):
    evocade = Evocade(tmp_path_factory.mktemp(request.param))
    game, method = CASES[request.param]
    config = evocade.config({"game": game, "method": method, "stop": {"generations": 15}})
    small = sets(
        {
            "evaluation.episodes": 2,
            "evaluation.validation_episodes": 4,
            "evaluation.test_episodes": 20,
        }
    )
    evocade.summary = evocade.json("run", config, "--out", "run", *small)
    evocade("export", "run", "--format", "json", "--out", "agent.json")
    evocade.agent = json.loads((evocade.folder / "agent.json").read_text())
    return evocade


@pytest.mark.parametrize(
    "compiler", [["gcc", "-std=c99", "-O0"], ["gcc", "-O3", "-march=native", "-ffp-contract=fast"]]
)
def test_exported_c_chooses_the_same_actions(trained, compiler):
    trained("export", "run", "--out", "pilot.c", "--name", "pilot")
    checker = ROOT / "tests/export/same_actions.c"
    library = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-levocade", "-lm"]
    strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{ROOT}/include"]
    subprocess.run(
        [*compiler, *strict, checker, "pilot.c", *library], cwd=trained.folder, check=True
    )
    command = ["./a.out", "run", json.dumps(trained.agent["game"]), str(OBSERVATIONS)]
    same, changes = map(int, subprocess.check_output(command, cwd=trained.folder).split())
    assert same == OBSERVATIONS and changes > 100


def test_exported_c_is_cpp_too(trained):
    trained("export", "run", "--out", "agent.c")
    subprocess.run(
        ["g++", "-Wall", "-Werror", "-fsyntax-only", "agent.c"], cwd=trained.folder, check=True
    )


ACTIVATIONS = {
    "tanh": np.tanh,
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "softsign": lambda x: x / (1 + abs(x)),
    "linear": lambda x: x,
}


def test_a_port_written_from_the_docs_meets_the_test_vectors(trained):
    network = trained.agent["network"]
    hidden, output = (ACTIVATIONS[network[key]] for key in ("activation", "output_activation"))
    inputs, outputs = network["inputs"], network["outputs"]
    assert (len(trained.agent["inputs"]), len(trained.agent["outputs"])) == (inputs, outputs)
    values = np.zeros(1 + inputs + np.sum(network["hidden"], dtype=int) + outputs)
    memory = np.zeros(network["hidden"][0] if "layers" in network and network["recurrent"] else 0)
    for vector in trained.agent["test_vectors"]:
        changes = np.clip(
            (vector["inputs"] - values[1 : 1 + inputs]) * network["change_gain"], -1, 1
        )
        values[: 1 + inputs] = [1, *vector["inputs"]]
        if network["kind"] == "graph":
            for node in range(1 + inputs, len(values)):
                total = sum(w * values[source] for source, to, w in network["links"] if to == node)
                values[node] = (hidden if node < len(values) - outputs else output)(total)
        else:
            x = np.r_[values[1 : 1 + inputs], memory, changes if network["change_gain"] else []]
            for layer in network["layers"]:
                x = (output if layer is network["layers"][-1] else hidden)(np.r_[1, x] @ layer)
                if layer is network["layers"][0] and network["recurrent"]:
                    memory = x
            values[-outputs:] = x
        assert values[-outputs:] == pytest.approx(vector["outputs"], abs=1e-3)


def test_exported_json_loads_back_and_seeds_a_run(trained):
    assert trained.json("eval", "agent.json")["mean"] == trained.summary["test_score"]
    trained("export", "agent.json", "--out", "again.json")
    assert json.loads((trained.folder / "again.json").read_text()) == trained.agent
    method = {"name": "neat", "population": 10, "start_from": "agent.json"}
    method |= {key: trained.agent["network"][key] for key in ("activation", "recurrent")}
    seeded = {"game": trained.agent["game"], "method": method, "stop": {"generations": 1}}
    run = ["run", trained.config(seeded, "seeded.json"), "--out", "seeded"]
    network = trained.agent["network"]
    if network["change_gain"]:
        assert "cannot become a genome" in trained(*run, status=2).stderr
        return
    summary = trained.json(*run)
    assert summary["links"] > 0.5 * len(network.get("links") or network["layers"][0])


@pytest.mark.parametrize("trained", ["recurrent-layers"], indirect=True)
def test_a_search_with_scaled_inputs_starts_from_the_same_network(trained):
    method = REMEMBERING | {"sigma": 1e-9, "learning_rate": 0}
    method |= {"start_from": "agent.json", "input_centre": 0.4, "input_scale": 5}
    config = {"game": trained.agent["game"], "method": method, "stop": {"generations": 1}}
    trained("run", trained.config(config, "scaled.json"), "--out", "scaled")
    champion = json.loads((trained.folder / "scaled/champion.json").read_text())
    for before, after in zip(
        trained.agent["network"]["layers"], champion["network"]["layers"], strict=True
    ):
        np.testing.assert_allclose(after, before, atol=1e-5)


def test_initial_scale_multiplies_the_first_weights(evocade):
    def first_layer(scale):
        method = {"name": "es", "sigma": 1e-9, "learning_rate": 0, "initial_scale": scale}
        config = {"game": {"name": "dino"}, "method": method, "stop": {"generations": 1}}
        evocade("run", evocade.config(config), "--out", f"run{scale}")
        champion = json.loads((evocade.folder / f"run{scale}/champion.json").read_text())
        return np.array(champion["network"]["layers"][0])

    usual = first_layer(1)
    assert usual.std() > 0.3
    np.testing.assert_allclose(first_layer(0.25), usual / 4, atol=1e-6)


def drawn_labels(folder):
    picture = ET.fromstring(subprocess.check_output(["dot", "-Tsvg", "agent.dot"], cwd=folder))
    return {text.text for text in picture.findall(".//{*}text")}


def test_a_users_names_stay_text(evocade):
    names = ['*/ int x = "; ??/', '<b>&lt;\\N"];\\', "@%s\n#error"]
    network = {
        "kind": "layers",
        "inputs": 3,
        "outputs": 1,
        "hidden": [],
        "layers": [[[0], [1], [2], [3]]],
    }
    outputs = [{"name": "/* force", "low": -2, "high": 2}]
    agent = {
        "game": {"plugin": "*/gone.so"},
        "inputs": names,
        "outputs": outputs,
        "network": network,
    }
    path = evocade.config(agent)
    evocade("export", path, "--out", "agent.c")
    compiler = ["gcc", "-std=c99", "-Wall", "-Werror", "-shared", "-fPIC", "agent.c", "-lm"]
    subprocess.run(compiler, cwd=evocade.folder, check=True)
    assert ctypes.CDLL(str(evocade.folder / "a.out")).agent_self_test() == 0
    evocade("export", path, "--out", "agent.dot")
    assert {name.replace("\n", " ") for name in names} < drawn_labels(evocade.folder)
    assert "--name" in evocade("export", path, "--out", "a.c", "--name", "a;b", status=2).stderr
    assert "--format" in evocade("export", path, "--out", "a.txt", status=2).stderr


@pytest.mark.parametrize("trained", ["recurrent", "recurrent-layers"], indirect=True)
def test_graphviz_draws_every_link(trained):
    links = trained.json("export", "run", "--out", "agent.dot")["weights"]
    assert (trained.folder / "agent.dot").read_text().count("->") == links
    assert {"bias", "gap ahead", "turn"} < drawn_labels(trained.folder)
