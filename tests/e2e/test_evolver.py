"""Ask and tell from Python: bounds, restarts, networks, and going on from a copy."""

import copy
import math
import pickle

import numpy as np
import pytest
from package import import_evocade

evocade = import_evocade()
Evolver = evocade.Evolver
WIDTHS = np.array([1e-5, 1e-2, 1, 100, 1e4])
XOR = {(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 0}


def sphere(x):
    return ((x - 0.3) ** 2).sum(axis=1)


def rastrigin(x):
    return ((x - 1) ** 2 + 10 - 10 * np.cos(2 * np.pi * x)).sum(axis=1)


def descend(evolver, loss, generations):
    """Returns the points of every generation."""
    asked = []
    for _ in range(generations):
        asked.append(evolver.ask())
        evolver.tell(-loss(asked[-1]))
    return np.vstack(asked)


def evaluations(evolver, loss, budget):
    spent = 0
    while spent < budget and not evolver.best_fitness > -1e-8:
        spent += len(descend(evolver, loss, 1))
    return spent if spent < budget else math.inf


@pytest.mark.parametrize(
    "method", ["cmaes", "es", {"name": "cmaes", "sigma": 0.05, "relative": True}], ids=str
)
def test_any_box_is_searched_as_the_unit_box_is(method):
    low, start = -3 * WIDTHS, np.linspace(0.1, 0.9, 5)
    unit = Evolver(method, 5, low=0, high=1, start=start)
    wide = Evolver(method, 5, low=low, high=low + WIDTHS, start=low + start * WIDTHS)
    points = descend(wide, lambda x: sphere((x - low) / WIDTHS), 30)
    assert (points - low) / WIDTHS == pytest.approx(descend(unit, sphere, 30), abs=1e-9)
    assert (wide.mean - low) / WIDTHS == pytest.approx(unit.mean, abs=1e-9)


def test_cmaes_needs_few_evaluations_whatever_the_widths():
    evolver = Evolver("cmaes", 5, low=0, high=WIDTHS)
    assert evaluations(evolver, lambda x: sphere(x / WIDTHS), 20_000) < 800


@pytest.mark.parametrize(
    ("settings", "deviations"),
    [
        ({"name": "cmaes"}, [20, 200]),
        ({"name": "cmaes", "sigma": 2}, [2, 2]),
        ({"name": "cmaes", "sigma": 0.01, "relative": True}, [1, 10]),
        ({"name": "cmaes", "relative": False}, [0.5, 0.5]),
        ({"name": "es"}, [10, 100]),
        ({"name": "es", "sigma": 2}, [2, 2]),
        ({"name": "es", "learning_rate": 1}, [0.1, 0.1]),
    ],
    ids=str,
)
def test_a_given_step_is_in_the_problems_units_unless_relative(settings, deviations):
    points = Evolver(settings | {"population": 4000}, 2, low=0, high=[100, 1000]).ask()
    assert points.std(axis=0) == pytest.approx(deviations, rel=0.06)


@pytest.mark.parametrize("method", ["ga", "cmaes", "es", "nsga2"])
@pytest.mark.parametrize(
    ("low", "high", "optimum"),
    [
        (2, None, [2, 2, 2, 2]),
        (None, [-1, 1, 0, 9], [-1, 0.3, 0, 0.3]),
        ([1, -np.inf, -np.inf, 0], [np.inf, np.inf, 4, 1], [1, 0.3, 0.3, 0.3]),
        ([1, 1, 0, 0], [1, np.inf, np.inf, 0], [1, 1, 0.3, 0]),
    ],
)
def test_a_bound_may_be_on_one_side(method, low, high, optimum):
    objectives = 2 if method == "nsga2" else 0
    evolver = Evolver(method, 4, low=low, high=high, objectives=objectives)
    points = descend(
        evolver, lambda x: np.c_[sphere(x), sphere(x)] if objectives else sphere(x), 200
    )
    assert np.isfinite(points).all() and (np.clip(points, low, high) == points).all()
    assert evolver.best == pytest.approx(optimum, abs=0.05)


def test_cmaes_restarts_within_a_bound_on_one_side():
    points = descend(Evolver("cmaes", 2, low=[0, -5], high=[np.inf, 5]), rastrigin, 600)
    assert len(points) > 600 * 6 and (points[:, 0] >= 0).all() and (abs(points) < 100).all()


def stepped_ellipsoid(x):
    return (np.round(x - 1) ** 2 * np.logspace(0, 2, x.shape[1])).sum(axis=1)


@pytest.mark.parametrize("problem", ["steps", "jitter"])
@pytest.mark.parametrize(
    ("settings", "restarts"),
    [
        ({}, True),
        ({"stagnation_restarts": False}, False),
        ({"restarts": False}, False),
    ],
)
def test_cmaes_restarts_when_it_stagnates(problem, settings, restarts):
    jitter = np.random.default_rng(1)
    loss = {
        "steps": stepped_ellipsoid,
        "jitter": lambda x: sphere(x) + 1e-9 * jitter.random(len(x)),
    }
    evolver = Evolver({"name": "cmaes"} | settings, 10)
    descend(evolver, loss[problem], 500)
    assert (len(evolver.ask()) > 10) == restarts


def test_noise_sets_off_no_restart():
    def search(on):
        noise = np.random.default_rng(1)
        evolver = Evolver({"name": "cmaes", "stagnation_restarts": on, "bipop": on}, 4, noisy=True)
        return descend(evolver, lambda x: sphere(x) + noise.normal(size=len(x)), 400)

    assert (search(True) == search(False)).all()


def test_a_lucky_start_sets_off_no_restart():
    evolver = Evolver("cmaes", 10)
    evolver.tell(np.r_[1e9, -sphere(evolver.ask())[1:]])
    assert len(descend(evolver, sphere, 150)) == 1500


@pytest.mark.parametrize("seed", range(1, 8))
def test_cmaes_solves_rastrigin_despite_jitter(seed):
    jitter, evolver = np.random.default_rng(seed), Evolver("cmaes", 5, low=-5, high=5, seed=seed)
    assert (
        evaluations(evolver, lambda x: rastrigin(x) + 1e-12 * jitter.random(len(x)), 100_000)
        < math.inf
    )


def katsuura(x):
    """Rugged at every scale, without a trend."""
    powers = 2.0 ** np.arange(1, 21)
    scaled = x[..., None] * powers
    ripples = (abs(scaled - scaled.round()) / powers).sum(axis=2)
    return np.log1p(np.arange(1, 1 + x.shape[1]) * ripples).sum(axis=1)


def test_small_searches_solve_what_has_no_trend():
    def least(seed, **settings):
        evolver, spent = Evolver({"name": "cmaes"} | settings, 10, low=-5, high=5, seed=seed), 0
        while spent < 40_000:
            spent += len(descend(evolver, katsuura, 1))
        return -evolver.best_fitness

    both, large = ([least(seed, **x) for seed in range(1, 6)] for x in ({}, {"bipop": False}))
    assert np.median(both) < np.median(large) / 4


def test_a_copy_at_any_point_of_the_restarts_changes_nothing():
    straight, copied = (Evolver("cmaes", 2, low=-5, high=[5, 9]) for _ in range(2))
    sizes = []
    for _ in range(60):
        copied = pickle.loads(pickle.dumps(copied))
        points = [descend(x, lambda x: rastrigin(x).round(1), 13) for x in (straight, copied)]
        assert np.array_equal(*points)
        sizes.append(len(straight.ask()))
    assert min(np.diff(sizes)) < 0 < max(np.diff(sizes))
    assert (copied.best == straight.best).all() and copied.best_fitness == straight.best_fitness


def test_a_copy_between_ask_and_tell_can_be_told():
    high = np.ones(3)
    evolver = Evolver("ga", 3, low=0, high=high)
    high += 1
    fitness = -sphere(evolver.ask())
    other = copy.deepcopy(evolver)
    for each in evolver, other:
        each.tell(fitness)
    assert (evolver.ask() == other.ask()).all()


def test_the_best_is_the_best_of_all_finite_ones():
    evolver = Evolver({"name": "es", "population": 4}, 3, low=0, high=8)
    evolver.ask()
    evolver.tell([np.nan, np.inf, -np.inf, np.nan])
    assert math.isnan(evolver.best_fitness)
    with pytest.raises(evocade.BadInput, match="no best"):
        _ = evolver.best
    points = evolver.ask()
    evolver.tell([-7, np.inf, -5, -5])
    evolver.ask()
    evolver.tell([-6, -5, -9, -9])
    assert (evolver.best == points[2]).all() and evolver.best_fitness == -5


@pytest.mark.parametrize("name", ["neat", "ga", "cmaes", "es"])
def test_networks_evolve_and_go_on_from_a_file(name, tmp_path):
    def error(agent):
        return sum((agent(seen)[0] - due) ** 2 for seen, due in XOR.items())

    def evolve(evolver, generations):
        for _ in range(generations):
            evolver.tell([-error(agent) for agent in evolver.ask()])

    method = {"name": name, "population": 50}
    evolver, loaded = (Evolver(method, inputs=2, controls=[(0, 1)]) for _ in range(2))
    evolve(evolver, 60)
    assert -error(evolver.best) == evolver.best_fitness > -0.9  # a linear network's limit is -1
    evolver.save(tmp_path / "evolver.h5")
    loaded.load(tmp_path / "evolver.h5")
    assert loaded.best.to_json() == evolver.best.to_json()
    for each in evolver, loaded:
        evolve(each, 2)
    assert [x.to_json() for x in loaded.ask()] == [x.to_json() for x in evolver.ask()]
    if name in ("cmaes", "es"):
        assert error(evolver.mean) < 0.9
    else:
        with pytest.raises(evocade.BadInput, match="have a mean"):
            _ = evolver.mean


def test_networks_with_choices_and_a_mask_are_pickled():
    evolver = Evolver("neat", inputs=6, options=[2, 3], masked=True)
    agents = pickle.loads(pickle.dumps(evolver)).ask()
    assert {tuple(agent([0.5, 0, 1, 0, 0, 1])) for agent in agents} == {(1, 2)}
    assert {agent([1]) for agent in Evolver("ga", inputs=1, actions=3).ask()} == {0, 1, 2}


@pytest.mark.parametrize(
    "other", [{"sigma": 0.5}, {"bipop": False}, {"stagnation_restarts": False}]
)
def test_a_file_with_other_settings_is_refused_and_changes_nothing(other, tmp_path):
    Evolver({"name": "cmaes"} | other, 2, low=0, high=9).save(tmp_path / "other.h5")
    evolver = Evolver("cmaes", 2, low=0, high=9)
    points = evolver.ask()
    with pytest.raises(evocade.BadInput, match="other settings"):
        evolver.load(tmp_path / "other.h5")
    assert (evolver.ask() == points).all()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({}, "give dimensions"),
        ({"inputs": 2, "actions": 2, "low": 0}, "no bounds"),
        ({"dimensions": 2, "inputs": 2}, "for networks"),
        ({"dimensions": 2, "low": [1, 2, 3]}, "each dimension"),
        ({"dimensions": 2, "low": np.inf}, "in order"),
        ({"dimensions": 2, "high": np.nan}, "in order"),
        ({"inputs": 2, "controls": [1, 2]}, "low, high"),
        ({"inputs": 2, "controls": 2, "options": [3]}, "options for 1"),
    ],
)
def test_what_makes_no_sense_is_refused(arguments, reason):
    with pytest.raises(evocade.BadInput, match=reason):
        Evolver("cmaes", **arguments)
