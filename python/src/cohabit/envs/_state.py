"""The team's state for a centralised critic: what every agent could do and chose to do, and the reward so far."""

from collections.abc import Mapping

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cohabit.envs._coding import View


def state_space(agents: int, features: int) -> spaces.Box:
    return spaces.Box(-np.inf, np.inf, (agents * (1 + 2 * features) + 1,), np.float32)


class TeamState:
    """One episode's state. An agent that is busy has no view of its own, so its latest view is kept."""

    def __init__(self, team: list[str], features: int) -> None:
        self._team = team
        self._zeros = [0.0] * features
        self._due: Mapping[str, View] = {}
        self._views: dict[str, View] = {}
        self._chosen: dict[str, list[float]] = {}
        self._reward = 0.0

    def observe(self, due: Mapping[str, View], reward: float) -> None:
        self._due = due
        self._views |= due
        self._reward += reward

    def choose(self, commands: Mapping[str, str]) -> None:
        for name, view in self._due.items():
            rows = dict(zip(view["options"], view.get("features", ()), strict=False))
            self._chosen[name] = rows.get(commands.get(name, view["options"][0]), self._zeros)

    def vector(self) -> NDArray[np.float32]:
        values: list[float] = []
        for name in self._team:
            rows = self._views.get(name, {}).get("features", [self._zeros])
            values += [name in self._due, *np.max(rows, axis=0), *self._chosen.get(name, self._zeros)]
        return np.array([*values, self._reward], np.float32)
