"""What an agent is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar


@dataclass(frozen=True, kw_only=True)
class Seat:
    """One place in one episode."""

    agent: str
    """The name that partners know it by."""
    number: int
    seed: int
    """For the agent's own random numbers. It is the same whenever this seat of this episode is played."""
    briefing: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Turn:
    """All that the seat knows when it has to decide."""

    number: int
    observation: dict[str, Any]
    options: list[str]
    facts: list[dict[str, Any]]
    """Those of each option. Empty unless the agent includes `facts`."""
    system: str
    text: str
    """With `system`, the messages that a model in this seat would be sent. Empty unless the agent includes `text`."""
    team: list[dict[str, Any]]
    """What the other seats know. Empty unless control is centralised."""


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
    """Of the prompt, and of the reply."""
    probabilities: Sequence[float] | None = None
    """One for each option."""
    policy_version: str | None = None


class Agent(ABC):
    """Subclass it. An instance plays one seat for one episode."""

    include: ClassVar[Sequence[str]] = ()
    """Any of `text` and `facts`, to be added to each turn."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat

    @abstractmethod
    def act(self, turn: Turn) -> str | Answer | Awaitable[str | Answer]:
        """Gives a command. A plain method has a thread to itself, and an `async` one shares the event loop."""
