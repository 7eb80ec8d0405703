"""The verifiers environment, under verifiers' own command."""

import json
import sys
from pathlib import Path

import pytest
from stand_in import EPISODES, HARNESS, like_scripted, scores_of, standing_in
from support import output_of


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verifiers")
    with standing_in(like_scripted(folder / "scripted")) as model:
        yield model, model.run("llm:stand-in,llm:stand-in", HARNESS, folder / "run")


def evaluate(model, folder, *flags):
    output_of(
        *(str(Path(sys.executable).with_name("vf-eval")), "cohabit-verifiers", "--no-push", "--no-rich"),
        *("--model", "stand-in", "--client.base-url", model.url, "--client.api-key-var", "STAND_IN_KEY"),
        *("--env.taskset.episodes", str(EPISODES), "--env.taskset.harness", HARNESS, "--env.taskset.partner", "self"),
        *flags,
        cwd=folder,
        HOME=str(folder),
    )
    (file,) = folder.glob("outputs/*/traces.jsonl")
    episodes = [json.loads(line) for line in file.read_text(encoding="utf8").splitlines()]
    assert all(episode["ok"] for episode in episodes), [
        part.get("errors") for episode in episodes for part in [episode, *episode["traces"]]
    ]
    return [episode["traces"][0] for episode in sorted(episodes, key=lambda episode: episode["task"]["data"]["idx"])]


def test_it_sends_the_requests_of_a_run_and_gets_its_scores(played, tmp_path):
    model, replays = played
    traces = evaluate(model, tmp_path)
    expected = scores_of(replay["result"] for replay in replays)
    assert scores_of(trace["info"]["result"] for trace in traces) == expected
    rewards = [trace["rewards"]["progress"]["score"] for trace in traces]
    assert rewards == [score["progress"] for score in expected]
    assert [trace["metrics"]["success"] for trace in traces] == [score["success"] for score in expected]
    assert max(rewards) > 0


def test_an_episode_that_a_limit_stops_scores_nothing(played, tmp_path):
    (trace,) = evaluate(played[0], tmp_path, "--env.agent.max-turns", "2", "-n", "1")
    assert (trace["stop_condition"], trace["rewards"]["progress"]["score"]) == ("max_turns", 0)
