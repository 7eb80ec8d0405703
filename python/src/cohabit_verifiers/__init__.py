"""Cohabit as a verifiers environment. It is a top-level package, since verifiers imports an environment by its id."""

from collections.abc import Iterator
from typing import Any

import openai
import verifiers.v1 as vf

from cohabit._chat import Messages, Terms, play_chat

__all__ = ["CohabitEnv", "CohabitHarness", "CohabitTaskset"]


class CohabitConfig(vf.TasksetConfig):
    scenario: str = "coop"
    split: str = "val"
    episodes: int = 20
    """How many tasks there are, counted from the split's first."""
    seed: int = 0
    partner: str = "scripted"
    """The agent in the other seats, or `self` for the model in every seat."""
    seat: int | None = None
    harness: str | None = None
    """Cohabit's harness, which words the prompts."""
    track: str | None = None
    conditions: dict[str, Any] | None = None
    url: str | None = None
    """A running `cohabit serve`. Without it, a local server is started."""


class CohabitData(vf.TaskData):
    terms: Terms
    url: str | None


class CohabitTask(vf.Task[CohabitData]):
    # An episode has no result if one of verifiers' limits stopped it.
    @vf.reward
    async def progress(self, trace: vf.Trace) -> float:
        return float(trace.info.get("result", {}).get("progress", 0))

    @vf.metric
    async def success(self, trace: vf.Trace) -> float:
        return float(trace.info.get("result", {}).get("success", 0))


class CohabitTaskset(vf.Taskset[CohabitTask, CohabitConfig]):
    def load(self) -> Iterator[CohabitTask]:
        config = self.config
        shared = config.model_dump(include=set(Terms.__annotations__))
        for index in range(config.episodes):
            terms = Terms(index=index, **shared)
            # verifiers requires a prompt, but it is never sent: the server words every request.
            data = CohabitData(name=terms.name, prompt="Play one episode.", terms=terms, url=config.url)
            yield CohabitTask(data, config.task)


class CohabitHarness(vf.Harness[vf.HarnessConfig]):
    """Plays in this process. Every call goes through verifiers' endpoint, which records it in the trace."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: CohabitData,
    ) -> vf.ProgramResult:
        if data.system_prompt is not None:
            raise ValueError("Cohabit's harness words the system prompt. Choose one with --env.taskset.harness.")
        async with openai.AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:

            async def ask(messages: Messages) -> str:
                completion = await client.chat.completions.create(model=ctx.model, messages=messages)
                return completion.choices[0].message.content or ""

            try:
                trace.info["result"] = await play_chat(data.terms, data.url, ask)
            except openai.APIStatusError:
                # The endpoint refuses further calls once a limit has stopped the trace, and that is no failure.
                if trace.stop_condition is None:
                    raise
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class CohabitEnvConfig(vf.EnvConfig):
    # verifiers' default runtime is a remote sandbox, and the model runs no code here.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class CohabitEnv(vf.Env[CohabitEnvConfig]):
    async def run(self, task: vf.Task, agents: vf.Agents) -> None:
        if not isinstance(agents.agent.harness, CohabitHarness):
            raise ValueError("Leave out --env.agent.harness. Cohabit's harnesses go in --env.taskset.harness.")
        await agents.agent.run(task)
