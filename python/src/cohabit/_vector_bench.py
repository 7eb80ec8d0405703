"""Times `SeatVectorEnv` with random actions, for `cohabit bench`. It prints the decisions a second."""

import sys
import time

import numpy as np

from cohabit.envs import SeatVectorEnv


def main() -> int:
    """The arguments are a server's URL, the number of environments, and how many decisions to make."""
    url, count, wanted = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    envs, random = SeatVectorEnv(count, url=url, split="val", agents=1), np.random.default_rng(0)
    start = time.perf_counter()
    observations, _ = envs.reset(seed=0)
    decisions, has_ended = 0, np.zeros(count, np.bool_)
    while decisions < wanted:
        # The step of an environment that has ended only resets it, so it is no decision.
        decisions += count - int(has_ended.sum())
        observations, _, terminated, truncated, _ = envs.step(random.integers(observations["action_mask"].sum(axis=1)))
        has_ended = terminated | truncated
    print(decisions / (time.perf_counter() - start))
    envs.close()
    return 0
