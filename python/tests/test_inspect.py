"""The Inspect task, under Inspect's own command."""

import sys
from pathlib import Path
from statistics import mean

import pytest
from stand_in import EPISODES, HARNESS, like_scripted, scores_of, standing_in
from support import output_of, read_json


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inspect")
    with standing_in(like_scripted(folder / "scripted")) as model:
        yield model, model.run("llm:stand-in,scripted", HARNESS, folder / "run")


def evaluate(model, folder, *flags):
    output_of(
        *(
            str(Path(sys.executable).with_name("inspect")),
            "eval",
            "cohabit/play",
            "--model",
            "openai-api/local/stand-in",
        ),
        *(
            "-T",
            f"episodes={EPISODES}",
            "-T",
            f"harness={HARNESS}",
            "--log-format",
            "json",
            "--display",
            "none",
            *flags,
        ),
        cwd=folder,
        LOCAL_BASE_URL=model.url,
        LOCAL_API_KEY="none",
        XDG_DATA_HOME=str(folder),
    )
    (log,) = map(read_json, folder.glob("logs/*.json"))
    assert log["status"] == "success", log.get("error")
    return log


def test_it_sends_the_requests_of_a_run_and_gets_its_scores(played, tmp_path):
    model, replays = played
    log = evaluate(model, tmp_path)
    expected = scores_of(replay["result"] for replay in replays)
    assert scores_of(sample["scores"]["outcome"]["metadata"] for sample in log["samples"]) == expected
    means = {score["name"]: score["metrics"]["mean"]["value"] for score in log["results"]["scores"]}
    assert means == pytest.approx({key: mean(score[key] for score in expected) for key in ("progress", "success")})
    assert means["progress"] > 0


def test_an_episode_that_a_limit_stops_scores_nothing(played, tmp_path):
    (sample,) = evaluate(played[0], tmp_path, "--token-limit", "200", "--limit", "1")["samples"]
    assert sample["limit"]["type"] == "token"
    assert sample["scores"]["outcome"]["value"] == {"progress": 0, "success": 0}
