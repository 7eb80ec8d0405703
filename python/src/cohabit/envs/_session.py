"""What the environments share: one episode after another on one connection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cohabit._errors import CohabitError
from cohabit._local import address_of
from cohabit._pictures import settings_of
from cohabit.envs._coding import Coding, View
from cohabit.envs._connection import Connection, metadata_of
from cohabit.envs._render import Frame, draw_map

# The keys of reset's `options` that apply to one episode. Others are ignored, as PettingZoo requires.
_OPTIONS = ("scenario", "split", "index", "track", "conditions", "harness", "partner", "seat", "save")
_SEEDS = 2**31
# The server closes a connection that sends over 1 MB at once. JSON may take 12 bytes for a character.
_MAX_BATCH_BYTES, _BYTES_PER_CHARACTER, _BYTES_PER_REQUEST = 750_000, 12, 50

NO_EPISODE = "No episode is in play. Call reset first."


@dataclass(frozen=True)
class Outcome:
    view: View
    reward: float
    terminated: bool
    truncated: bool

    @staticmethod
    def of(result: dict[str, Any]) -> "Outcome":
        view = result["observation"]
        status = view["result"]["status"] if result["done"] else None
        return Outcome(view, float(result["reward"] or 0), status == "ended", status == "truncated")

    @property
    def is_over(self) -> bool:
        return self.terminated or self.truncated


class EnvSession:
    def __init__(
        self,
        url: str | None,
        token: str | None,
        features: bool | Sequence[str],
        text: bool,
        max_options: int,
        flat: bool,
        terms: dict[str, Any],
    ) -> None:
        if not 10 <= max_options <= 10_000:
            raise ValueError("max_options must be from 10 to 10,000.")
        if isinstance(features, str):
            raise TypeError("features is True, False or a list of names.")
        if flat and text:
            raise ValueError("A flat observation holds only numbers. Leave out flat or text.")
        camera = settings_of(terms.pop("camera", None))
        if flat and camera is not None:
            raise ValueError("A flat observation holds no pictures. Leave out flat or camera.")
        if "seed" in terms:
            raise TypeError("Give the seed to reset.")
        if features is True:
            moves = bool((terms.get("conditions") or {}).get("moves"))
            features = metadata_of(address_of(url, token), terms["scenario"], moves).features
        if camera is not None:
            camera = metadata_of(address_of(url, token), terms["scenario"], camera=camera).camera
            if camera is None:
                raise CohabitError("This server is too old to have cameras. Upgrade it.")
        self.coding = Coding(tuple(features or ()), text, max_options, flat, camera)
        self._url, self._token, self._terms = url, token, terms
        self._connection: Connection | None = None
        self._view: View | None = None
        self.is_over = False

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the settings but no episode, since the episode belongs to this connection."""
        return self.__dict__ | {"_connection": None, "_view": None, "is_over": False}

    @property
    def view(self) -> View:
        """The observation that awaits an answer."""
        if self._view is None:
            raise CohabitError(NO_EPISODE)
        return self._view

    def send_reset(self, seed: int | None, random: np.random.Generator, options: Mapping[str, Any] | None) -> None:
        self._view, self.is_over = None, False
        self._connected().send("reset", self._terms_with(options) | {"seed": draw_seed(seed, random)})

    def send_step(self, action: dict[str, Any]) -> None:
        assert self._connection
        self._view = None
        self._connection.send("step", action)

    def receive(self) -> Outcome:
        assert self._connection
        outcome = Outcome.of(self._connection.receive())
        self.is_over = outcome.is_over
        self._view = None if self.is_over else outcome.view
        return outcome

    def exchange_batch(self, requests: list[dict[str, Any]], options: Mapping[str, Any] | None) -> list[Outcome]:
        """Resets or steps many environments of this connection, with one request unless their commands are long."""
        terms = {key: value for key, value in self._terms_with(options).items() if key != "mode" and value is not None}
        longest = max((len(request.get("command", "")) for request in requests), default=0)
        size = _MAX_BATCH_BYTES // (_BYTES_PER_CHARACTER * longest + _BYTES_PER_REQUEST)
        connection, outcomes = self._connected(), list[Outcome]()
        for start in range(0, len(requests), size):
            connection.send("batch", {"terms": terms, "requests": requests[start : start + size]})
            outcomes += map(Outcome.of, self.coding.results_in(connection.receive()))
        return outcomes

    def render(self, env: int | None = None) -> Frame:
        """A picture of the latest episode, or of that of one environment of a batch."""
        state = self._connected().request("state", {"map": True, "env": env})
        if "map" not in state:
            raise CohabitError(NO_EPISODE)
        return draw_map(state["map"])

    def close(self) -> None:
        connection, self._connection, self._view = self._connection, None, None
        if connection:
            connection.close()

    def _connected(self) -> Connection:
        # Reconnect after an error or Ctrl-C, since an old reply may still be on its way.
        if self._connection is None or not self._connection.is_ready:
            self.close()
            self._connection = Connection(address_of(self._url, self._token))
        return self._connection

    def _terms_with(self, options: Mapping[str, Any] | None) -> dict[str, Any]:
        chosen = {key: value for key, value in (options or {}).items() if key in _OPTIONS}
        return self._terms | chosen | self.coding.terms()


def draw_seed(seed: int | None, random: np.random.Generator) -> int:
    """A reset's seed. Without one it draws one, so that a whole series of episodes follows from the first."""
    return int(random.integers(_SEEDS)) if seed is None else seed


def seeds_for(seed: int | Sequence[int | None] | None, count: int) -> Sequence[int | None]:
    """One seed for each environment of a vector, by Gymnasium's rule: seed, seed + 1, and so on."""
    if seed is None:
        return [None] * count
    if isinstance(seed, int | np.integer):
        return range(seed, seed + count)
    return one_each(seed, count, "seeds")


def one_each(items: Sequence[Any], count: int, name: str) -> Sequence[Any]:
    if isinstance(items, str | Mapping) or len(items) != count:
        raise ValueError(f"Give a list of {count} {name}, one for each environment.")
    return items
