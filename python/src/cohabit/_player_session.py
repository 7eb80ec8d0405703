"""Plays one seat of one episode, from joining to the end, across any lost connections."""

import asyncio
import contextlib
import secrets
from typing import Any

from cohabit._agent_runner import AgentRunner
from cohabit._client import Client, Inbox
from cohabit._errors import CohabitError
from cohabit._pictures import settings_of
from cohabit._types import Agent

# Refusals that are safe to ignore: the episode has moved on, and a `turn` or an `end` follows.
_IGNORED_REFUSALS = ("stale", "no_episode", "not_your_seat")
_MAX_NAME_LENGTH = 200
_LEAVE_SECONDS = 1


class PlayerSession:
    def __init__(
        self, client: Client, agent: type[Agent], seat: int | str | None, terms: dict[str, Any] | None
    ) -> None:
        self._client = client
        self._agent = agent
        self._ticket = secrets.token_hex(16)
        self._is_host = terms is not None
        include, camera = sorted(set(agent.include)), settings_of(agent.camera)
        join = {"ticket": self._ticket, "seat": seat, "open": terms, "include": include, "camera": camera}
        self._join = {key: value for key, value in join.items() if value is not None}
        self._join["player"] = {"name": agent.__name__[:_MAX_NAME_LENGTH]}
        self._runner: AgentRunner | None = None
        self._turn: int | None = None
        self._decision: asyncio.Task[dict[str, Any]] | None = None

    async def play(self) -> dict[str, Any] | None:
        """Plays the episode and returns its ending, or None if the server stops first."""
        try:
            with self._client.inbox(self._ticket) as inbox:
                return await self._follow(inbox)
        except BaseException:
            # Leave only an episode that we opened. In a run, leaving would just restart the episode.
            if self._is_host:
                with contextlib.suppress(asyncio.TimeoutError, CohabitError):
                    await asyncio.wait_for(self._client.ask("leave", {"ticket": self._ticket}), _LEAVE_SECONDS)
            raise
        finally:
            if self._decision:
                self._decision.cancel()
            if self._runner:
                self._runner.stop()

    async def _follow(self, inbox: Inbox) -> dict[str, Any] | None:
        while True:
            event, data = await inbox.get()
            match event:
                case "connected":
                    await self._client.ask("join", self._join)
                case "seat":
                    self._take_seat(data)
                case "turn" if data["turn"] != self._turn:
                    self._decide(data, inbox)
                # A turn that is resent after a reconnection gets the same answer, without asking the agent again.
                case "turn" | "decided":
                    await self._act()
                case "end":
                    return {key: value for key, value in data.items() if key != "ticket"}
                case "lost":
                    raise CohabitError(data["message"], data["code"])
                case "stopped":
                    return None

    def _take_seat(self, seating: dict[str, Any]) -> None:
        self._runner = self._runner or AgentRunner(self._agent, seating)
        # Rejoin by episode from now on, so that a server that has forgotten the ticket does not give another one.
        self._join.pop("open", None)
        self._join["episode"] = seating["episode"]

    def _decide(self, turn: dict[str, Any], inbox: Inbox) -> None:
        """Starts the agent's decision as a separate task, so that the seat can reconnect while the agent thinks."""
        assert self._runner
        self._turn = turn["turn"]
        self._decision = asyncio.create_task(self._runner.answer(turn))
        self._decision.add_done_callback(lambda _: inbox.put_nowait(("decided", None)))

    async def _act(self) -> None:
        if not (self._decision and self._decision.done()):
            return
        request = self._decision.result()
        try:
            await self._client.ask("act", request)
        except CohabitError as error:
            if error.code not in _IGNORED_REFUSALS:
                raise
