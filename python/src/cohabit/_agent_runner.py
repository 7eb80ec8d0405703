"""Runs a user's agent for one seat, converting between the protocol's data and the classes of `_types`."""

import asyncio
import contextlib
import inspect
import json
import queue
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from cohabit._pictures import picture_of, settings_of
from cohabit._types import Agent, Answer, Seat, Turn

# A message over 1 MB closes the connection. A command cut to this length is still too long, and so is refused.
_MAX_COMMAND_LENGTH = 20_000
_MAX_NOTE_BYTES = 750_000


def check_agent(agent: object) -> None:
    """Raises a TypeError that says what to change, unless `agent` is a usable subclass of Agent."""
    if not (isinstance(agent, type) and issubclass(agent, Agent)):
        raise TypeError(f"{getattr(agent, '__name__', 'The agent')} must be a subclass of cohabit.Agent.")
    if inspect.isabstract(agent):
        raise TypeError(f"{agent.__name__} must define {', '.join(sorted(agent.__abstractmethods__))}.")
    if not set(agent.include) <= {"text", "facts"}:
        raise TypeError(f'{agent.__name__}.include must be a tuple of "text" and "facts", as in ("text",).')
    settings_of(agent.camera)


def _notes_of(answer: Answer) -> dict[str, Any]:
    tokens, probabilities = answer.tokens, answer.probabilities
    notes = {
        "reasoning": answer.reasoning,
        "system": answer.system,
        "prompt": answer.prompt,
        "reply": answer.reply,
        "tokens": None if tokens is None else dict(zip(("prompt", "reply"), map(int, tokens), strict=True)),
        "probabilities": None if probabilities is None else [float(each) for each in probabilities],
        "policyVersion": answer.policy_version,
    }
    return {key: value for key, value in notes.items() if value is not None}


def _request_of(given: object, name: str) -> dict[str, Any]:
    answer = Answer(given) if isinstance(given, str) else given
    if not (isinstance(answer, Answer) and isinstance(answer.command, str)):
        raise TypeError(f"{name}.act must return a command as text, or an Answer with one, and not {given!r:.80}.")
    notes = _notes_of(answer)
    try:
        fits = len(json.dumps(notes, allow_nan=False)) <= _MAX_NOTE_BYTES
    except ValueError:
        raise ValueError(f"{name}.act gave probabilities that are not finite.") from None
    return {"command": answer.command[:_MAX_COMMAND_LENGTH]} | ({"notes": notes} if notes and fits else {})


class _Thread:
    """A daemon thread that runs jobs. Unlike an executor's thread, it lets the process exit if an agent is stuck."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: queue.SimpleQueue[Callable[[], Any] | None] = queue.SimpleQueue()
        self._outcomes: asyncio.Queue[tuple[Any, BaseException | None]] = asyncio.Queue()
        threading.Thread(target=self._work, daemon=True).start()

    async def call(self, job: Callable[[], Any]) -> Any:
        self._jobs.put(job)
        value, error = await self._outcomes.get()
        if error is not None:
            raise error
        return value

    def stop(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            outcome: tuple[Any, BaseException | None]
            try:
                outcome = job(), None
            except BaseException as error:
                outcome = None, error
            # The loop may have closed meanwhile.
            with contextlib.suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._outcomes.put_nowait, outcome)


class AgentRunner:
    def __init__(self, kind: type[Agent], seating: dict[str, Any]) -> None:
        self._kind = kind
        self._seat = Seat(
            agent=seating["agent"], number=seating["seat"], seed=seating["seed"], briefing=seating["briefing"]
        )
        self._agent: Agent | None = None
        self._thread = None if inspect.iscoroutinefunction(kind.act) else _Thread()

    async def answer(self, sent: dict[str, Any]) -> dict[str, Any]:
        """Has the agent decide on a `turn` event, and returns the `act` request to send."""
        turn = Turn(
            number=sent["turn"],
            observation=sent["observation"],
            options=sent["options"],
            facts=sent.get("facts", []),
            system=sent.get("system", ""),
            text=sent.get("text", ""),
            team=sent.get("team", []),
            picture=picture_of(sent["picture"]) if "picture" in sent else None,
            image=sent.get("image"),
        )
        given = await self._thread.call(partial(self._act, turn)) if self._thread else self._act(turn)
        if inspect.isawaitable(given):
            given = await given
        return {key: sent[key] for key in ("episode", "agent", "turn")} | _request_of(given, self._kind.__name__)

    def stop(self) -> None:
        if self._thread:
            self._thread.stop()

    def _act(self, turn: Turn) -> object:
        if self._agent is None:
            self._agent = self._kind(self._seat)
        return self._agent.act(turn)
