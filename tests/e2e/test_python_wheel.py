"""What pip installs, used from outside the checkout. The engine is compiled once for all of it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv

import pytest
from harness import ROOT, Evocade, sets
from processes import needs_root
from survival import newest_generation, running, wait_until
from test_slurm import TRAIN, cluster, slurm  # noqa: F401

BRIEF = {"stop.generations": 3, "evaluation.test_episodes": 50}
CLEAN = {"PYTHONPATH": "", "OMP_NUM_THREADS": "1"}
SCRIPT = """
import evocade
config = {"method": {"name": "neat", "population": 10}, "evaluation": {"test_episodes": 5}}
evocade.run(config, env="CartPole-v1", out="the script's own folder")
"""


@pytest.fixture(scope="module", autouse=True)
def no_library_of_the_build():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("EVOCADE_LIBRARY", raising=False)
        yield


def install(prefix, requirement, cache):
    """Into a new environment, which borrows the dependencies of this one."""
    venv.create(prefix, symlinks=True)
    (packages,) = prefix.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [sys.executable, "-m", "pip", "--python", prefix / "bin/python", "install", "--quiet"]
    offline = ["--no-index", "--no-build-isolation", "--ignore-installed", "--no-deps"]
    hasty = os.environ | {"SKBUILD_CMAKE_DEFINE": "CMAKE_C_FLAGS_RELEASE=-Og"}
    subprocess.run([*pip, *offline, "--cache-dir", cache, requirement], check=True, env=hasty)
    return prefix


@pytest.fixture(scope="module")
def prefixes(tmp_path_factory):
    home = tmp_path_factory.mktemp("pip")
    clone, cache = home / "clone", home / "cache"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "build", "build-*", "runs"))
    git = ["git", "-C", clone, "-c", "user.name=Evocade", "-c", "user.email="]
    for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "Evocade"]:
        subprocess.run([*git, *command], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    from_git = install(home / "git", f"git+file://{clone}@{commit}", cache)
    shutil.rmtree(clone)
    (wheel,) = cache.rglob("evocade-*.whl")  # pip keeps what it builds from a commit
    return {"git": from_git, "wheel": install(home / "wheel", wheel, cache)}


@pytest.mark.parametrize("origin", ["git", "wheel"])
def test_the_program_and_the_package_train_asteroids(prefixes, origin, tmp_path):
    prefix = prefixes[origin]
    config = prefix / "share/evocade/configs/asteroids-neat.json"
    summary = Evocade(tmp_path, prefix / "bin/evocade").json("run", config, *sets(BRIEF), env=CLEAN)
    assert summary["test_score"] > summary["baselines"]["idle"]["mean"]

    code = f"import evocade; print(evocade.__file__, evocade.run('{config}', settings={BRIEF}))"
    printed = Evocade(tmp_path, prefix / "bin/python")("-c", code, env=CLEAN).stdout
    assert printed.startswith(str(prefix)) and summary["state_hash"] in printed
    assert list(prefix.glob("lib/*/site-packages/evocade/py.typed"))


def test_the_program_checks_and_runs_a_script(prefixes, tmp_path):
    evocade = Evocade(tmp_path, prefixes["wheel"] / "bin/evocade")
    (tmp_path / "train.py").write_text(SCRIPT)
    evocade("check", "--no-trial", "train.py", env=CLEAN)
    words = evocade("check", "train.py", "--set", "stop.generation=3", env=CLEAN, status=2).stderr
    assert "generations" in words and "Traceback" not in words
    assert os.listdir(tmp_path) == ["train.py"]
    endless = ["--set", "stop.generations=1000000", "--time-limit", "0:01"]
    summary = evocade.json("run", "train.py", "--out", "run", *endless, env=CLEAN, status=75)
    assert (summary["folder"], summary["stop_reason"]) == ("run", "time-limit")


def test_the_program_trains_a_gymnasium_id(prefixes, tmp_path):
    prefix = prefixes["wheel"]
    config = prefix / "share/evocade/examples/python/acrobot.json"
    brief = sets({"stop.generations": 1, "evaluation.test_episodes": 2})
    summary = Evocade(tmp_path, prefix / "bin/evocade").json("run", config, *brief, env=CLEAN)
    assert summary["game"] == "Acrobot-v1"


def test_the_local_job_script_stops_and_resumes_a_script(prefixes, tmp_path):
    (tmp_path / "train.py").write_text(SCRIPT)
    path = f"{prefixes['wheel'] / 'bin'}:{os.environ['PATH']}"
    variables = CLEAN | {"EVOCADE_RANKS": "2"}
    job, out = ["train.py", "--out", "run", "--resume", "--set"], tmp_path / "run"
    ours = Evocade(tmp_path, ROOT / "jobs/local.sh")
    with running(ours, *job, "stop.generations=1000000", env=variables | {"PATH": path}) as process:
        wait_until(lambda: newest_generation(out) > 1 or process.poll() is not None)
        process.send_signal(signal.SIGINT)
        _, words = process.communicate(timeout=120)
    assert process.returncode == 75, words

    last = newest_generation(out) + 1
    installed = Evocade(tmp_path, prefixes["wheel"] / "share/evocade/jobs/local.sh")
    installed(*job, f"stop.generations={last}", env=variables)
    result = json.loads((out / "result.json").read_text())
    assert (result["generations"], result["ranks"]) == (last, 2)


@needs_root
def test_a_slurm_job_is_requeued_and_finishes_a_script(prefixes, slurm, tmp_path):  # noqa: F811
    script, out = tmp_path / "train.py", tmp_path / "run"
    script.write_text(SCRIPT.replace("out=", "settings={'stop.generations': 1000000}, out="))
    path = f"{prefixes['wheel'] / 'bin'}:{os.environ['PATH']}"
    variables = CLEAN | {"PATH": path, "EVOCADE_PROGRAM": "", "EVOCADE_SBATCH": "--ntasks=2"}
    job = slurm.submit("sbatch", "-n2", TRAIN, script, out, env=variables)
    wait_until(lambda: newest_generation(out) > 1)
    slurm("scancel", "--batch", "--signal=USR1", job)
    slurm.wait_until_pending(job)

    last = newest_generation(out) + 1
    script.write_text(script.read_text().replace("1000000", str(last)))
    slurm.restart_at_once(job, restarts=1)
    slurm.wait_until_empty()
    result = json.loads((out / "result.json").read_text())
    assert (result["generations"], result["ranks"]) == (last, 2)
