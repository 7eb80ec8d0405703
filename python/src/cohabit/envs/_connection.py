"""A client for OpenEnv's /ws and /metadata. Send and receive are separate, so environments can step in parallel."""

import contextlib
import http.client
import json
import urllib.parse
from dataclasses import dataclass
from typing import Any

import numpy as np
import websocket

from cohabit._address import Address
from cohabit._errors import CohabitError

_CONNECT_SECONDS = 30
_CLOSE_SECONDS = 1
_REFUSALS = (http.HTTPStatus.UNAUTHORIZED, http.HTTPStatus.FORBIDDEN)


def _headers(address: Address) -> dict[str, str]:
    return {"Authorization": f"Bearer {address.token}"} if address.token else {}


def _refusal(address: Address, status: int, body: bytes | None) -> CohabitError:
    if status in _REFUSALS and body:
        return CohabitError(body[:300].decode(errors="replace"), "forbidden")
    return CohabitError(f"{address.url} has no environments. Give the url of a cohabit serve.")


def _plain(value: object) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"{value!r:.80} cannot be sent to Cohabit. Give text, numbers, lists and dicts.")


@dataclass(frozen=True)
class Metadata:
    features: list[str]
    seats_needed: int | None
    """The number of agents, if the scenario's tasks need cooperation and so need them all."""
    camera: dict[str, Any] | None
    """The camera's settings that were asked about, with their defaults."""


def metadata_of(
    address: Address, scenario: str | None, moves: bool = False, camera: dict[str, Any] | None = None
) -> Metadata:
    fields = ({} if scenario is None else {"scenario": scenario}) | ({"moves": "true"} if moves else {})
    if camera is not None:
        fields["camera"] = json.dumps(camera, default=_plain)
    query = f"?{urllib.parse.urlencode(fields)}" if fields else ""
    kind = http.client.HTTPSConnection if address.is_secure else http.client.HTTPConnection
    try:
        with contextlib.closing(kind(address.host, timeout=_CONNECT_SECONDS)) as connection:
            connection.request("GET", f"/metadata{query}", headers=_headers(address))
            response = connection.getresponse()
            body = response.read()
    except (OSError, http.client.HTTPException):
        raise address.unreachable() from None
    if response.status == http.HTTPStatus.BAD_REQUEST and query:
        raise CohabitError(body[:1000].decode(errors="replace"), "VALIDATION_ERROR")
    try:
        metadata = json.loads(body)
        return Metadata(list(metadata["features"]), metadata.get("seatsNeeded"), metadata.get("camera"))
    except (ValueError, KeyError, TypeError):
        raise _refusal(address, response.status, body) from None


class Connection:
    def __init__(self, address: Address) -> None:
        self._url = address.url
        self.is_ready = True
        """Whether a request may be sent. False while a reply is awaited, and permanently once a reply is lost."""
        self._socket = websocket.WebSocket(skip_utf8_validation=True)
        try:
            self._socket.connect(
                f"ws{address.url.removeprefix('http')}/ws",
                header=_headers(address),
                timeout=_CONNECT_SECONDS,
                suppress_origin=True,
                http_no_proxy=["*"],
                redirect_limit=0,
            )
        except websocket.WebSocketBadStatusException as error:
            raise _refusal(address, error.status_code, error.resp_body) from None
        except (OSError, websocket.WebSocketException):
            raise address.unreachable() from None
        # No timeout on replies, since a partner may think for any length of time.
        self._socket.settimeout(None)

    def send(self, kind: str, data: dict[str, Any]) -> None:
        message = json.dumps({"type": kind, "data": data}, default=_plain)
        self.is_ready = False
        # Ignore a failed send: `receive` reports it, with the server's own error message if there was one.
        with contextlib.suppress(OSError, websocket.WebSocketException):
            self._socket.send(message)

    def receive(self) -> Any:
        """The data of the next reply: a dict, or the bytes of a binary frame."""
        try:
            reply = self._socket.recv()
        except (OSError, websocket.WebSocketException):
            reply = ""
        if not reply:
            raise CohabitError(f"The connection to {self._url} was closed, and the episode is lost.")
        message: dict[str, Any] = json.loads(reply) if isinstance(reply, str) else {"type": "frame", "data": reply}
        if message["type"] == "error":
            raise CohabitError(message["data"]["message"], message["data"]["code"])
        self.is_ready = True
        return message["data"]

    def request(self, kind: str, data: dict[str, Any]) -> Any:
        self.send(kind, data)
        return self.receive()

    def close(self) -> None:
        """Closes the socket and waits for the server's answer, so that the server has freed the episode by then."""
        self.is_ready = False
        self._socket.close(timeout=_CLOSE_SECONDS)
        self._socket.shutdown()
