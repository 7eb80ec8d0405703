"""PettingZoo environments, in which the caller plays every agent of the team."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from cohabit._errors import CohabitError
from cohabit._local import address_of
from cohabit.envs._coding import Action, Info, Observation, command_of, info_of
from cohabit.envs._connection import metadata_of
from cohabit.envs._render import METADATA, Frame, checked_mode
from cohabit.envs._session import NO_EPISODE, EnvSession, one_each, seeds_for
from cohabit.envs._state import TeamState, state_space

_DEFAULT_AGENTS = 2

_Step = tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]


class TeamEnv(ParallelEnv[str, Observation, Action]):
    """The agents are `agent_0` and so on. All get the team's reward, and all leave at the episode's end.

    An action is an option's number, or any command as text. Other keywords are those of OpenEnv's reset.
    """

    def __init__(
        self,
        scenario: str | None = None,
        *,
        agents: int | None = None,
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
        if agents is None:
            agents = metadata_of(address_of(url, token), scenario).seats_needed or _DEFAULT_AGENTS
        terms |= {"scenario": scenario, "split": split, "agents": agents, "mode": "joint"}
        self._session = EnvSession(url, token, features, text, max_options, flat, terms)
        self._random = np.random.default_rng()
        coding = self._session.coding
        self.features = list(coding.features)
        """The names of the columns of an observation."""
        self.metadata = METADATA | {"name": "cohabit_v0"}
        self.render_mode = checked_mode(render_mode)
        self.state_space = state_space(agents, len(self.features))
        self._state: TeamState | None = None
        self.possible_agents = [f"agent_{seat}" for seat in range(agents)]
        self.agents = []
        self.observation_spaces = {agent: coding.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: coding.action_space() for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        self._send_reset(seed, options)
        observations, *_, infos = self._receive()
        return observations, infos

    def step(self, actions: Mapping[str, Action]) -> _Step:
        """An agent that is left out takes action 0. The action of one that is not due is ignored."""
        self._send_step(self._request(actions))
        return self._receive()

    def state(self) -> NDArray[np.float32]:
        if self._state is None:
            raise CohabitError(NO_EPISODE)
        return self._state.vector()

    def render(self) -> Frame | None:
        return self._session.render() if self.render_mode else None

    def close(self) -> None:
        self._session.close()

    def _send_reset(self, seed: int | None, options: dict[str, Any] | None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._state = None
        self._session.send_reset(seed, self._random, options)

    def _send_step(self, request: dict[str, Any]) -> None:
        assert self._state
        self._state.choose(request["commands"])
        self._session.send_step(request)

    def _request(self, actions: Mapping[str, Action]) -> dict[str, Any]:
        view = self._session.view
        names, due = dict(zip(self.possible_agents, view["team"], strict=True)), view["due"]
        if odd := [agent for agent in actions if agent not in names]:
            raise ValueError(f"There is no agent {odd[0]!r}. The agents are {', '.join(names)}.")
        given = {names[agent]: action for agent, action in actions.items()}
        return {"commands": {name: command_of(given[name], due[name]) for name in due if name in given}}

    def _receive(self) -> _Step:
        outcome, agents = self._session.receive(), self.possible_agents
        due, is_over = outcome.view["due"], self._session.is_over
        self._state = self._state or TeamState(outcome.view["team"], len(self.features))
        self._state.observe(due, outcome.reward)
        self.agents = [] if is_over else list(agents)
        names = dict(zip(agents, outcome.view["team"], strict=True))
        views = {agent: outcome.view if is_over else due.get(name, {}) for agent, name in names.items()}
        return (
            {agent: self._session.coding.observation(view) for agent, view in views.items()},
            dict.fromkeys(agents, outcome.reward),
            dict.fromkeys(agents, outcome.terminated),
            dict.fromkeys(agents, outcome.truncated),
            {agent: {"name": name, "due": name in due} | info_of(views[agent]) for agent, name in names.items()},
        )


class TeamBatch:
    """A batch of `TeamEnv`, with the same keywords. An environment that has ended is reset by its next step.

    `reset` and `step` return a list, with the result of that method for each environment.
    """

    def __init__(self, num_envs: int, scenario: str | None = None, **settings: Any) -> None:
        if num_envs < 1:
            raise ValueError("num_envs must be at least 1.")
        first = TeamEnv(scenario, **settings)
        settings |= {"features": first.features, "agents": len(first.possible_agents)}
        self.envs = [first, *(TeamEnv(scenario, **settings) for _ in range(1, num_envs))]

    def reset(
        self, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> list[tuple[dict[str, Observation], dict[str, Info]]]:
        for env, own in zip(self.envs, seeds_for(seed, len(self.envs)), strict=True):
            env._send_reset(own, options)
        return [(observations, infos) for observations, *_, infos in map(TeamEnv._receive, self.envs)]

    def step(self, actions: Sequence[Mapping[str, Action]]) -> list[_Step]:
        pairs = zip(self.envs, one_each(actions, len(self.envs), "dicts of actions"), strict=True)
        # Check every action before sending any, so that a bad one leaves all the environments unchanged.
        requests = [None if env._session.is_over else env._request(own) for env, own in pairs]
        for env, request in zip(self.envs, requests, strict=True):
            if request is None:
                env._send_reset(None, None)
            else:
                env._send_step(request)
        return [env._receive() for env in self.envs]

    def close(self) -> None:
        for env in self.envs:
            env.close()
