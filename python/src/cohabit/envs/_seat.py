"""A Gymnasium environment that plays one agent. Its partners run inside the server."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from cohabit.envs._coding import Action, Info, Observation, command_of, info_of
from cohabit.envs._render import METADATA, Frame, checked_mode
from cohabit.envs._session import EnvSession

_Step = tuple[Observation, float, bool, bool, Info]


class SeatEnv(gymnasium.Env[Observation, Action]):
    """An action is an option's number, or any command as text. Other keywords are those of OpenEnv's reset."""

    metadata = METADATA

    def __init__(
        self,
        scenario: str | None = None,
        *,
        url: str | None = None,
        token: str | None = None,
        split: str = "train",
        features: bool | Sequence[str] = True,
        text: bool = False,
        max_options: int = 128,
        flat: bool = False,
        render_mode: str | None = None,
        **terms: Any,
    ) -> None:
        self.render_mode = checked_mode(render_mode)
        terms |= {"scenario": scenario, "split": split, "mode": "seat"}
        self._session = EnvSession(url, token, features, text, max_options, flat, terms)
        self.features = list(self._session.coding.features)
        """The names of the columns of an observation."""
        self.observation_space = self._session.coding.observation_space()
        self.action_space = self._session.coding.action_space()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        super().reset(seed=None if seed is None else int(seed))
        self._session.send_reset(seed, self.np_random, options)
        observation, *_, info = self._receive()
        return observation, info

    def step(self, action: Action) -> _Step:
        self._session.send_step({"command": command_of(action, self._session.view)})
        return self._receive()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, under the name that sb3-contrib looks for."""
        mask: NDArray[np.bool_] = self._session.coding.masks([self._session.view])[0]
        return mask

    def render(self) -> Frame | None:
        return self._session.render() if self.render_mode else None

    def close(self) -> None:
        self._session.close()

    def _receive(self) -> _Step:
        outcome = self._session.receive()
        observation = self._session.coding.observation(outcome.view)
        return observation, outcome.reward, outcome.terminated, outcome.truncated, info_of(outcome.view)
