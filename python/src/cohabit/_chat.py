"""Plays one episode for an evaluation tool that makes the model's calls itself. The server runs the harness."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from typing import Any

from cohabit._errors import CohabitError
from cohabit._local import address_of
from cohabit.envs._coding import MAX_REPLY_LENGTH
from cohabit.envs._connection import Connection

Messages = list[dict[str, Any]]

SELF = "self"
"""The partner that puts the model in every seat."""


@dataclass(frozen=True)
class Terms:
    """The settings of an episode, as in OpenEnv's reset. The server has a default for any that is None."""

    scenario: str
    split: str
    index: int
    seed: int
    partner: str
    seat: int | None = None
    harness: str | None = None
    track: str | None = None
    conditions: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        return f"{self.scenario}/{self.split}/{self.index}"


async def play_chat(terms: Terms, url: str | None, ask: Callable[[Messages], Awaitable[str]]) -> dict[str, Any]:
    """Calls `ask` for each request that an `llm:` seat would send, and returns the episode's result."""
    is_joint = terms.partner == SELF
    reset = asdict(terms) | {"chat": True} | ({"mode": "joint", "partner": None} if is_joint else {})
    connection = await asyncio.to_thread(lambda: Connection(address_of(url, None)))

    async def exchange(kind: str, data: dict[str, Any]) -> dict[str, Any]:
        return dict((await asyncio.to_thread(connection.request, kind, data))["observation"])

    async def reply_to(view: dict[str, Any]) -> str:
        return (await ask(view["messages"]))[-MAX_REPLY_LENGTH:]

    try:
        view = await exchange("reset", reset)
        while "result" not in view:
            action: dict[str, Any]
            if is_joint:
                action = {"commands": {name: await reply_to(own) for name, own in view["due"].items()}}
            else:
                action = {"command": await reply_to(view)}
            view = await exchange("step", action)
    finally:
        await asyncio.to_thread(connection.close)
    if "interrupted" in view:
        raise CohabitError(f"{terms.name} has no score. {view['text']}")
    return dict(view["result"])
