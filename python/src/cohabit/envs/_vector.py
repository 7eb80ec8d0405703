"""A Gymnasium vector environment that plays one agent in each of many episodes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array
from numpy.typing import NDArray

from cohabit.envs._coding import Info, Observation
from cohabit.envs._seat import SeatEnv
from cohabit.envs._session import one_each, seeds_for


class SeatVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """A vector of `SeatEnv`, with the same keywords. An environment that has ended is reset by its next step."""

    def __init__(self, num_envs: int, scenario: str | None = None, **settings: Any) -> None:
        if num_envs < 1:
            raise ValueError("num_envs must be at least 1.")
        first = SeatEnv(scenario, **settings)
        settings["features"] = self.features = first.features
        self._envs = [first, *(SeatEnv(scenario, **settings) for _ in range(1, num_envs))]
        self._observations: dict[int, Observation] = {}
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.single_observation_space = first.observation_space
        self.single_action_space = first.action_space
        self.observation_space = batch_space(first.observation_space, num_envs)
        self.action_space = batch_space(first.action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        seeds = seeds_for(seed, self.num_envs)
        super().reset(seed=seed if isinstance(seed, int) else None)
        mask = one_each((options or {}).get("reset_mask", [True] * self.num_envs), self.num_envs, "flags in reset_mask")
        chosen = [index for index in range(self.num_envs) if mask[index] or index not in self._observations]
        for index in chosen:
            self._envs[index]._send_reset(seeds[index], options)
        observations, *_, infos = self._receive(chosen)
        return observations, infos

    def step(self, actions: Any) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        pairs = zip(self._envs, one_each(actions, self.num_envs, "actions"), strict=True)
        # Check every action before sending any, so that a bad one leaves all the environments unchanged.
        requests = [None if env._session.is_over else env._request(action) for env, action in pairs]
        for env, request in zip(self._envs, requests, strict=True):
            if request is None:
                env._send_reset(None, None)
            else:
                env._session.send_step(request)
        return self._receive(range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        for env in self._envs:
            env.close()

    def _receive(self, indices: Sequence[int]) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        count, space = self.num_envs, self.single_observation_space
        rewards, terminated, truncated = np.zeros(count), np.zeros(count, np.bool_), np.zeros(count, np.bool_)
        infos: Info = {}
        for i in indices:
            self._observations[i], rewards[i], terminated[i], truncated[i], info = self._envs[i]._receive()
            # Add `raw` by hand: Gymnasium would make an array of each of its fields, typed by the first value.
            infos = self._add_info(infos, info | ({"raw": None} if "raw" in info else {}), i)
            if "raw" in info:
                infos["raw"][i] = info["raw"]
        batch: Any = create_empty_array(space, count)
        batch = concatenate(space, [self._observations[i] for i in range(count)], batch)
        return batch, rewards, terminated, truncated, infos
