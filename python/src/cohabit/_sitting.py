"""One seat in one episode, from joining to the end, across any lost connections."""

import asyncio
import contextlib
import secrets
from typing import Any

from cohabit._errors import CohabitError
from cohabit._link import Inbox, Link
from cohabit._performer import Performer
from cohabit._types import Agent

# These only mean that the episode has moved on, and a `turn` or an `end` follows.
_PASSING = ("stale", "no_episode", "not_your_seat")
_LONGEST_NAME = 200
_FAREWELL_SECONDS = 1


class Sitting:
    def __init__(self, link: Link, agent: type[Agent], seat: int | str | None, terms: dict[str, Any] | None) -> None:
        self._link = link
        self._agent = agent
        self._ticket = secrets.token_hex(16)
        self._is_host = terms is not None
        join = {"ticket": self._ticket, "seat": seat, "open": terms, "include": sorted(set(agent.include))}
        self._join = {key: value for key, value in join.items() if value is not None}
        self._join["player"] = {"name": agent.__name__[:_LONGEST_NAME]}
        self._performer: Performer | None = None
        self._turn: int | None = None
        self._decision: asyncio.Task[dict[str, Any]] | None = None

    async def play(self) -> dict[str, Any] | None:
        """Gives the ending, or None if the server stops first."""
        try:
            with self._link.inbox(self._ticket) as inbox:
                return await self._follow(inbox)
        except BaseException:
            # In a run, leaving would only have the episode started again.
            if self._is_host:
                with contextlib.suppress(asyncio.TimeoutError, CohabitError):
                    await asyncio.wait_for(self._link.ask("leave", {"ticket": self._ticket}), _FAREWELL_SECONDS)
            raise
        finally:
            if self._decision:
                self._decision.cancel()
            if self._performer:
                self._performer.stop()

    async def _follow(self, inbox: Inbox) -> dict[str, Any] | None:
        while True:
            event, data = await inbox.get()
            match event:
                case "connected":
                    await self._link.ask("join", self._join)
                case "seat":
                    self._sit(data)
                case "turn" if data["turn"] != self._turn:
                    self._decide(data, inbox)
                # A turn that is sent again is not decided again.
                case "turn" | "decided":
                    await self._act()
                case "end":
                    return {key: value for key, value in data.items() if key != "ticket"}
                case "lost":
                    raise CohabitError(data["message"], data["code"])
                case "stopped":
                    return None

    def _sit(self, seating: dict[str, Any]) -> None:
        self._performer = self._performer or Performer(self._agent, seating)
        # So that a server that has forgotten the ticket does not give it another episode.
        self._join.pop("open", None)
        self._join["episode"] = seating["episode"]

    def _decide(self, turn: dict[str, Any], inbox: Inbox) -> None:
        """It is a task of its own, so that a seat is resumed even while its agent thinks."""
        assert self._performer
        self._turn = turn["turn"]
        self._decision = asyncio.create_task(self._performer.answer(turn))
        self._decision.add_done_callback(lambda _: inbox.put_nowait(("decided", None)))

    async def _act(self) -> None:
        if not (self._decision and self._decision.done()):
            return
        request = self._decision.result()
        try:
            await self._link.ask("act", request)
        except CohabitError as error:
            if error.code not in _PASSING:
                raise
