"""What an agent is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from cohabit._pictures import Camera, Picture


@dataclass(frozen=True, kw_only=True)
class Seat:
    """An agent's place in one episode."""

    agent: str
    """The agent's name in the episode, by which its partners know it."""
    number: int
    seed: int
    """A seed for the agent's own random numbers. It is the same whenever this seat of this episode is played."""
    briefing: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Turn:
    """All that the seat knows when it has to decide."""

    number: int
    observation: dict[str, Any]
    options: list[str]
    facts: list[dict[str, Any]]
    """The facts of each option. Empty unless the agent includes `facts`."""
    system: str
    text: str
    """With `system`, the messages that a model in this seat would be sent. Empty unless the agent includes `text`."""
    team: list[dict[str, Any]]
    """What the other seats know. Empty unless control is centralised."""
    picture: Picture | None = None
    """What the agent sees now, if it or its harness has a camera."""
    image: str | None = None
    """Under a harness with a camera: the picture that goes with `text`, as a PNG in a data URL."""


@dataclass(frozen=True)
class Answer:
    """A command, with notes for the inspector. They do not change the episode."""

    command: str
    _: KW_ONLY
    reasoning: str | None = None
    system: str | None = None
    prompt: str | None = None
    reply: str | None = None
    tokens: tuple[int, int] | None = None
    """The token counts of the prompt and of the reply."""
    probabilities: Sequence[float] | None = None
    """The agent's probability for each of the turn's options."""
    policy_version: str | None = None


class Agent(ABC):
    """The base class for your agent. An instance plays one seat for one episode."""

    include: ClassVar[Sequence[str]] = ()
    """Any of `text` and `facts`, to be added to each turn."""
    camera: ClassVar[Camera] = None
    """True or a camera's settings, to add a picture to each turn."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat

    @abstractmethod
    def act(self, turn: Turn) -> str | Answer | Awaitable[str | Answer]:
        """Gives a command. A plain method has a thread to itself, and an `async` one shares the event loop."""
