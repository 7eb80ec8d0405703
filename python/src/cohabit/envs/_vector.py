"""A Gymnasium vector environment that plays one agent in each of many episodes, with one request for them all."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from cohabit._errors import CohabitError
from cohabit.envs._coding import Info, Observation, command_of, info_of
from cohabit.envs._seat import SeatEnv
from cohabit.envs._session import NO_EPISODE, Outcome, draw_seed, one_each, seeds_for

_Step = tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]

# These stay one dict for each environment, since their fields vary in type.
_KEPT_WHOLE = ("raw", "picture")


def _stacked(infos: dict[int, Info], count: int) -> Info:
    """An array for each key, and a mask named `_key`, as Gymnasium's slower `_add_info` gives them one at a time."""
    stacked: Info = {}
    for key in dict.fromkeys(key for info in infos.values() for key in info):
        values = {env: info[key] for env, info in infos.items() if key in info}
        first = next(iter(values.values()))
        if isinstance(first, dict) and key not in _KEPT_WHOLE:
            stacked[key] = _stacked(values, count)
        else:
            is_number = type(first) in (int, float, bool)
            column = stacked[key] = np.zeros(count, type(first)) if is_number else np.full(count, None, object)
            for env, value in values.items():
                column[env] = value
        stacked[f"_{key}"] = np.zeros(count, np.bool_)
        stacked[f"_{key}"][list(values)] = True
    return stacked


class SeatVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """A vector of `SeatEnv`, with the same keywords. An environment that has ended is reset by its next step."""

    def __init__(self, num_envs: int, scenario: str | None = None, **settings: Any) -> None:
        if num_envs < 1:
            raise ValueError("num_envs must be at least 1.")
        single = SeatEnv(scenario, **settings)
        self._session = single._session
        self._randoms = [seeding.np_random()[0] for _ in range(num_envs)]
        self._outcomes: dict[int, Outcome] = {}
        """Each environment's latest outcome. Empty before the first reset, and after a request has failed."""
        self.features = single.features
        self.num_envs = num_envs
        self.metadata = single.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = single.render_mode
        self.single_observation_space = single.observation_space
        self.single_action_space = single.action_space
        self.observation_space = batch_space(single.observation_space, num_envs)
        self.action_space = batch_space(single.action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        seeds = seeds_for(seed, self.num_envs)
        super().reset(seed=seed if isinstance(seed, int) else None)
        mask = one_each((options or {}).get("reset_mask", [True] * self.num_envs), self.num_envs, "flags in reset_mask")
        chosen = [env for env in range(self.num_envs) if mask[env] or env not in self._outcomes]
        observations, *_, infos = self._exchange([self._reset_request(env, seeds[env]) for env in chosen], options)
        return observations, infos

    def step(self, actions: Any) -> _Step:
        one_each(actions, self.num_envs, "actions")
        if not self._outcomes:
            raise CohabitError(NO_EPISODE)
        # Check every action before drawing any seed, so that a bad one leaves all the environments unchanged.
        commands = [
            None if self._outcomes[env].is_over else command_of(action, self._outcomes[env].view)
            for env, action in enumerate(actions)
        ]
        return self._exchange(
            [
                self._reset_request(env, None) if command is None else {"env": env, "command": command}
                for env, command in enumerate(commands)
            ]
        )

    def render(self) -> tuple[Any, ...] | None:
        return tuple(map(self._session.render, range(self.num_envs))) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._outcomes = {}
        self._session.close()

    def _reset_request(self, env: int, seed: int | None) -> dict[str, Any]:
        if seed is not None:
            self._randoms[env] = seeding.np_random(int(seed))[0]
        return {"env": env, "seed": draw_seed(seed, self._randoms[env])}

    def _exchange(self, requests: list[dict[str, Any]], options: dict[str, Any] | None = None) -> _Step:
        earlier, self._outcomes = self._outcomes, {}
        answered = self._session.exchange_batch(requests, options)
        fresh = {request["env"]: outcome for request, outcome in zip(requests, answered, strict=True)}
        self._outcomes = earlier | fresh

        count = self.num_envs
        rewards, terminated, truncated = np.zeros(count), np.zeros(count, np.bool_), np.zeros(count, np.bool_)
        envs = list(fresh)
        rewards[envs] = [outcome.reward for outcome in answered]
        terminated[envs] = [outcome.terminated for outcome in answered]
        truncated[envs] = [outcome.truncated for outcome in answered]
        infos = _stacked({env: info_of(outcome.view) for env, outcome in fresh.items()}, count)
        observations = self._session.coding.observations([self._outcomes[env].view for env in range(count)])
        return observations, rewards, terminated, truncated, infos
