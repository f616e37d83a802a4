"""Lands Gymnasium's LunarLander-v3 with a linear policy. It needs gymnasium[box2d].

Start it with `python`, `mpirun -np 8 python`, `evocade run` or a job script. Started again, it goes
on where it stopped.
"""

import gymnasium

import evocade

ENV = "LunarLander-v3"
CONFIG = {
    "method": {"name": "cmaes", "hidden": [], "population": 48, "covariance": "separable"},
    "evaluation": {"episodes": 2, "validation_candidates": 1, "validation_episodes": 16},
    "stop": {"score": 240, "generations": 300},
}

if __name__ == "__main__":
    summary = evocade.run(CONFIG, env=ENV, out="runs/lunar-lander", resume=True)
    if evocade.rank() == 0:
        agent, env = evocade.load(summary["folder"]), gymnasium.make(ENV)
        observation, _ = env.reset(seed=0)
        agent.reset()
        score, over = 0.0, False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(agent(observation))
            score, over = score + float(reward), terminated or truncated
        print(f"One more landing scores {score:.0f}")
