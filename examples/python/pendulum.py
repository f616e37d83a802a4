"""Swings up Gymnasium's Pendulum-v1, and exports the champion. It needs the onnx package."""

import evocade

ENV = "Pendulum-v1"
CONFIG = {
    "method": {"name": "cmaes", "hidden": [8], "activation": "relu", "population": 32},
    "evaluation": {"episodes": 2, "validation_candidates": 1, "validation_episodes": 30},
    "stop": {"score": -160, "generations": 200},
}

if __name__ == "__main__":
    folder = evocade.run(CONFIG, env=ENV)["folder"]
    if evocade.rank() == 0:
        evocade.load(folder).export_onnx(f"{folder}/champion.onnx")
