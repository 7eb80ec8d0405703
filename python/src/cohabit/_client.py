"""A socket.io connection that reconnects by itself, and routes each event to the inbox of its ticket."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import aiohttp
import socketio

from cohabit._address import Address
from cohabit._errors import CohabitError

PROTOCOL = 1
RECONNECT_SECONDS = 30.0
_HANDSHAKE_SECONDS = 10
_CLOSE_SECONDS = 1
_PAUSE_SECONDS = 0.1
_MAX_PAUSE_SECONDS = 2

Inbox = asyncio.Queue[tuple[str, Any]]
"""The server's events for one ticket, with `connected` for each connection and `stopped` when the server stops."""


def _settle(future: "asyncio.Future[Any]", value: object = None) -> None:
    if not future.done():
        future.set_result(value)


class _Socket:
    """One connection attempt. socket.io's own reconnection has no deadline, and draws from the user's `random`."""

    def __init__(self) -> None:
        loop = asyncio.get_running_loop()
        self.handshake: asyncio.Future[Any] = loop.create_future()
        self.dropped: asyncio.Future[str] = loop.create_future()
        self.session = aiohttp.ClientSession()
        self.client: Any = socketio.AsyncClient(
            reconnection=False,
            handle_sigint=False,
            http_session=self.session,
            websocket_extra_options={"max_msg_size": 0},
        )
        self.client.on("connect", partial(_settle, self.handshake))
        self.client.on("connect_error", partial(_settle, self.handshake))
        self.client.on("disconnect", partial(_settle, self.dropped))

    async def open(self, address: Address) -> None:
        auth = {"protocol": PROTOCOL, "token": address.token}
        opening = self.client.connect(address.url, auth=auth, transports=["websocket"], wait=False)
        try:
            await asyncio.wait_for(opening, _HANDSHAKE_SECONDS)
            refusal = await asyncio.wait_for(self.handshake, _HANDSHAKE_SECONDS)
        except (socketio.exceptions.ConnectionError, aiohttp.ClientError, asyncio.TimeoutError, ValueError):
            raise address.unreachable() from None
        if refusal:
            raise CohabitError(refusal["message"], refusal.get("data", {}).get("code"))

    async def close(self) -> None:
        _settle(self.dropped, "closed")
        with contextlib.suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self.client.disconnect(), _CLOSE_SECONDS)
        await self.session.close()


class Client:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._socket: _Socket | None = None
        self._inboxes: dict[str, Inbox] = {}
        self._has_stopped = False

    async def open(self) -> None:
        socket = _Socket()
        for event in ("seat", "turn", "end", "lost"):
            socket.client.on(event, partial(self._deliver, event))
        try:
            await socket.open(self._address)
        except BaseException:
            await socket.close()
            raise
        self._socket = socket
        self._broadcast("connected")

    async def close(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()

    async def keep_open(self) -> None:
        """Returns when the server stops, and raises if a lost connection does not come back."""
        while self._socket:
            reason = await asyncio.shield(self._socket.dropped)
            if reason == "server disconnect":
                self._has_stopped = True
                self._broadcast("stopped")
                return
            await self.close()
            await self._reopen()

    @contextlib.contextmanager
    def inbox(self, ticket: str) -> Iterator[Inbox]:
        inbox = self._inboxes[ticket] = Inbox()
        if self._socket:
            inbox.put_nowait(("stopped" if self._has_stopped else "connected", None))
        try:
            yield inbox
        finally:
            del self._inboxes[ticket]

    async def ask(self, name: str, request: dict[str, Any]) -> None:
        """Sends a request, and raises if refused. Returns on a lost connection: `connected` or `stopped` follows."""
        socket = self._socket
        while socket and not socket.dropped.done():
            answered: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
            await socket.client.emit(name, request, callback=partial(_settle, answered))
            await asyncio.wait([answered, socket.dropped], return_when=asyncio.FIRST_COMPLETED)
            if not answered.done():
                return
            reply = answered.result()
            if reply["ok"] or reply["code"] == "closing":
                return
            if reply["code"] != "rate":
                raise CohabitError(reply["message"], reply["code"])
            await asyncio.sleep(_PAUSE_SECONDS)

    async def _reopen(self) -> None:
        deadline, pause = time.monotonic() + RECONNECT_SECONDS, _PAUSE_SECONDS
        while time.monotonic() < deadline:
            await asyncio.sleep(pause)
            pause = min(2 * pause, _MAX_PAUSE_SECONDS)
            try:
                return await self.open()
            except CohabitError as error:
                if error.code not in (None, "full"):
                    raise
        raise CohabitError(f"The connection to {self._address.url} was lost for {RECONNECT_SECONDS:g} seconds.")

    def _deliver(self, event: str, data: dict[str, Any]) -> None:
        if inbox := self._inboxes.get(data["ticket"]):
            inbox.put_nowait((event, data))

    def _broadcast(self, event: str) -> None:
        for inbox in self._inboxes.values():
            inbox.put_nowait((event, None))
