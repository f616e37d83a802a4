"""Lands Gymnasium's LunarLander-v3 with deep Q-learning. It needs gymnasium[box2d].

Start it with `python`, `mpirun -np 8 python`, `evocade run` or a job script. Started again, it goes
on where it stopped.
"""

import gymnasium

import evocade

ENV = "LunarLander-v3"
CONFIG = {
    "method": {
        "name": "dqn",
        "hidden": [64, 64],
        "double": True,
        "dueling": True,
        "n_step": 3,
        "gamma": 0.99,
        "batch": 64,
        "updates_per_generation": 4000,
        "target_every": 250,
        "epsilon_steps": 20000,
        "epsilon_end": 0.03,
    },
    "evaluation": {"episodes": 12, "validation_episodes": 12},
    "stop": {"score": 250, "generations": 300},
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
