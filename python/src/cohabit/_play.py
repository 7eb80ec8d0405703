"""Keeps many seats filled with one kind of agent."""

import asyncio
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from cohabit._agent_runner import check_agent
from cohabit._errors import CohabitError
from cohabit._local import address_of
from cohabit._types import Agent


async def play(
    agent: type[Agent],
    url: str | None = None,
    *,
    episodes: int | None = None,
    concurrency: int = 1,
    seats: Sequence[int | str] = (),
    token: str | None = None,
    **terms: Any,
) -> list[dict[str, Any]]:
    """Plays up to `concurrency` episodes at once in each of the `seats`, or in any one, and returns their endings.

    With `episodes`, it opens that many tasks on the `terms`, from `index` or the first, and the endings are in that
    order. Without, it takes free seats until the server stops. Without a `url`, it uses a local server.
    """
    check_agent(agent)
    if concurrency < 1 or (episodes or 0) < 0:
        raise ValueError("concurrency must be at least 1, and episodes at least 0.")
    if episodes is None and (url is None or terms):
        raise ValueError("Give episodes, to open that many, or only the url of a server that has free seats.")
    if episodes is not None and len(seats) > 1:
        raise ValueError("With episodes, give at most one seat.")
    # Imported late: these load socket.io, which is slow to load and which the environments do not need.
    from cohabit._client import Client
    from cohabit._player_session import PlayerSession

    client = Client(await asyncio.to_thread(address_of, url, token))
    terms = {key: value for key, value in terms.items() if value is not None}
    first = terms.get("index", 0)
    indices: Iterator[int] = itertools.count() if episodes is None else iter(range(first, first + episodes))
    endings: dict[int, dict[str, Any]] = {}

    async def keep_playing(seat: int | str | None) -> None:
        for index in indices:
            ending = await PlayerSession(
                client, agent, seat, None if episodes is None else terms | {"index": index}
            ).play()
            if ending is None:
                return
            endings[index] = ending

    await client.open()
    places: Sequence[int | str | None] = list(dict.fromkeys(seats)) or [None]
    loops = [asyncio.create_task(keep_playing(seat)) for seat in places for _ in range(concurrency)]
    reconnector = asyncio.create_task(client.keep_open())
    try:
        waiting = {reconnector, *loops}
        while waiting - {reconnector}:
            finished, waiting = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
            for task in finished:
                task.result()
    finally:
        for task in [reconnector, *loops]:
            task.cancel()
        await asyncio.gather(reconnector, *loops, return_exceptions=True)
        await client.close()
    if episodes is not None and len(endings) < episodes:
        raise CohabitError(f"The server stopped after {len(endings)} of {episodes} episodes.", "closing")
    return [endings[index] for index in sorted(endings)]
