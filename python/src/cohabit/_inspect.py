"""The Inspect AI task `cohabit/play`. Inspect finds it through the package's entry point."""

from dataclasses import asdict
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from cohabit._chat import Messages, Terms, play_chat

_MESSAGE_CLASSES = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}


def _content_of(content: str | list[dict[str, Any]]) -> Any:
    if isinstance(content, str):
        return content
    return [
        ContentText(text=part["text"]) if part["type"] == "text" else ContentImage(image=part["image_url"]["url"])
        for part in content
    ]


@solver
def episode(url: str | None) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        async def ask(messages: Messages) -> str:
            # Each request stands alone. This also drops the sample's input, which names the task.
            state.messages = [_MESSAGE_CLASSES[each["role"]](content=_content_of(each["content"])) for each in messages]
            return str((await generate(state)).output.completion)

        state.store.set("result", await play_chat(Terms(**state.metadata["terms"]), url, ask))
        return state

    return solve


@scorer(metrics={"progress": [mean()], "success": [mean()]})
def outcome() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        result = state.store.get("result")
        if result is None:
            return Score(value={"progress": 0, "success": 0}, explanation="A limit stopped the episode before its end.")
        return Score(value={"progress": result["progress"], "success": int(result["success"])}, metadata=result)

    return score


@task
def play(
    scenario: str = "coop",
    split: str = "val",
    episodes: int = 20,
    seed: int = 0,
    partner: str = "scripted",
    seat: int | None = None,
    harness: str | None = None,
    track: str | None = None,
    conditions: dict[str, Any] | None = None,
    url: str | None = None,
) -> Task:
    """The model plays the first `episodes` tasks of a Cohabit family."""
    every = [
        Terms(scenario, split, index, seed, partner, seat, harness, track, conditions) for index in range(episodes)
    ]
    samples = [Sample(input=terms.name, id=terms.name, metadata={"terms": asdict(terms)}) for terms in every]
    return Task(dataset=samples, solver=episode(url), scorer=outcome())
