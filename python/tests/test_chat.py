"""What the Inspect task and the verifiers environment share: a client's model is asked as an `llm:` seat is."""

import asyncio
import random
import time

import pytest
from stand_in import standing_in
from support import serving

from cohabit import CohabitError
from cohabit._chat import Terms, play_chat


def erratic(messages):
    chance = random.Random(str(messages))
    return chance.choices(["Wander[]", "Talk[Where are you?]", "Wait[]", "No idea.", "Done[]"], [16, 4, 8, 8, 1])[0]


def play(reply, url=None, partner="scripted", **terms):
    async def ask(messages):
        return reply(messages)

    return asyncio.run(play_chat(Terms("coop", "val", 0, 0, partner, **terms), url, ask))


@pytest.mark.parametrize(
    ("harness", "partner", "choose"),
    [
        ("lean", "scripted", erratic),
        ("roco", "self", erratic),
        ("heavy", "scripted", erratic),
        ("lean", "self", lambda _: "I never give a command."),
    ],
)
def test_retries_wakings_plans_thinkers_and_giving_up_are_those_of_a_run(harness, partner, choose, tmp_path):
    with standing_in(choose) as model:
        team = f"llm:stand-in,{'llm:stand-in' if partner == 'self' else partner}"
        (replay,) = model.run(team, harness, tmp_path, "--ticks", "600", episodes=1)
    assert play(model.reply, partner=partner, harness=harness, conditions={"ticks": 600}) == replay["result"]
    assert replay["scenario"]["secrets"]
    assert not any(replay["scenario"]["id"] in request or "coop/" in request for request in model.replies)


def test_a_harness_with_tool_calls_is_refused():
    with pytest.raises(CohabitError, match="without native tool calls"):
        play(erratic, harness="tool-calls")


def test_an_interrupted_episode_has_no_score():
    with serving("--no-save", "--turn-timeout", "0.001") as server, pytest.raises(CohabitError, match="has no score"):
        play(lambda _: time.sleep(0.05) or "Wait[]", server.url)
