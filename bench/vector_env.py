"""Prints how many steps a second the environments take, with random legal actions, resets included."""

import time

import numpy as np
from cohabit.envs import SeatVectorEnv

STEPS = 10_000

for count in (1, 16):
    envs, random = SeatVectorEnv(count, "transport"), np.random.default_rng(0)
    observations, _ = envs.reset(seed=0)
    start = time.perf_counter()
    for _ in range(STEPS // count):
        observations, *_ = envs.step(random.integers(observations["action_mask"].sum(axis=1)))
    print(f"SeatVectorEnv({count}): {STEPS / (time.perf_counter() - start):.0f} steps a second")
    envs.close()
