"""Parallel efficiency of Asteroids NEAT on a cluster that SimGrid simulates.

It times one whole generation, breeding included, straight after a resume.
The real program plays every episode on one core of this machine. SimGrid charges each rank for the
processor time that it used, and models the network. Needs libsimgrid-dev. At full size, each rank
count takes a minute or two.
"""

import argparse
import csv
import json
import shutil
from pathlib import Path

from common.programs import ROOT, execute, scratch

PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="node" suffix="" radical="0-{last}" speed="1Gf" bw="10Gbps" lat="10us"/>
</platform>
"""
MODEL = {
    "smpi/host-speed": "1Gf",  # a simulated core is as fast as the real one
    "network/model": "CM02",
    "smpi/async-small-thresh": "65536",
    # Seconds for a look at the messages. The default, 100 microseconds, is far above a real MPI's.
    "smpi/iprobe": "1e-6",
    "smpi/test": "1e-6",
    "smpi/grow-injected-times": "no",
}


def build(folder: Path) -> Path:
    configure = ["cmake", "-S", str(ROOT), "-B", str(folder), "-DCMAKE_C_COMPILER=smpicc"]
    execute("env", "SMPI_PRETEND_CC=1", *configure)
    execute("cmake", "--build", folder, "--target", "evocade")
    return folder / "evocade"


def simulate(program: Path, work: Path, ranks: int, *arguments: str) -> str:
    """Runs a command that trains, without checkpoints, and returns the state hash."""
    (work / "platform.xml").write_text(PLATFORM.format(last=ranks - 1))
    (work / "hosts").write_text("".join(f"node{rank}\n" for rank in range(ranks)))
    command = ["smpirun", "-np", str(ranks), "-platform", "platform.xml", "-hostfile", "hosts"]
    command += [f"--cfg={key}:{value}" for key, value in MODEL.items()]
    command += [str(program), *arguments, "--set=checkpoint.every=0", "--json"]
    return str(execute(*command, folder=work).answer["state_hash"])


def found_population(program: Path, work: Path, population: int, episodes: int) -> None:
    """Leaves in `founders` one generation that has spread out from a trained pilot."""
    pilot = [str(ROOT / "configs/asteroids-neat.json"), "--set=method.recurrent=false"]
    simulate(program, work, 1, "run", *pilot, "--set=stop.generations=60", "--out=pilot")
    config = {
        "game": {"name": "asteroids"},
        "method": {"name": "neat", "population": population, "sigma": 0.1, "start_from": "pilot"},
        "evaluation": {"episodes": episodes},
        "stop": {"generations": 1},
    }
    (work / "config.json").write_text(json.dumps(config))
    simulate(program, work, 1, "run", "config.json", "--out=founders")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranks", nargs="*", type=int, default=[64, 256, 1024])
    parser.add_argument("--population", type=int, default=10_000)
    parser.add_argument("--episodes", type=int, default=256)
    parser.add_argument("--build", type=Path, default=ROOT / "build-simgrid")
    options = parser.parse_args()
    program = build(options.build.resolve())

    with scratch() as work:
        found_population(program, work, options.population, options.episodes)
        print("ranks  mean ticks  seconds  speed-up  efficiency  state hash")
        alone = 0.0
        for ranks in [1, *options.ranks]:
            run = shutil.copytree(work / "founders", work / f"run{ranks}")
            state_hash = simulate(
                program, work, ranks, "resume", str(run), "--set=stop.generations=2"
            )
            with open(run / "history.csv", newline="") as file:
                first, second = csv.DictReader(file)
            seconds = float(second["seconds"]) - float(first["seconds"])
            alone = alone or seconds
            print(
                f"{ranks:5}  {float(second['mean']):10.0f}  {seconds:7.4f}  {alone / seconds:8.1f}"
                f"  {alone / seconds / ranks:10.1%}  {state_hash}",
                flush=True,
            )


if __name__ == "__main__":
    main()
