"""The server, under OpenEnv's own client and validator."""

import pytest
from openenv.cli._validation import validate_running_environment
from openenv.core.generic_client import GenericEnvClient
from support import TOKEN, examples_in, serving


def test_the_validator_passes_it(url):
    report = validate_running_environment(url, timeout_s=60)
    assert report["passed"] and len(report["criteria"]) >= 5, report


def test_seat_and_joint_modes_play_the_same_episode(url):
    with GenericEnvClient(base_url=url).sync() as env:
        step, steps, total = env.reset(seed=2, agents=1, episode_id="mine", features=["wanted"]), 0, 0
        assert step.reward is None and "Alice" in step.observation["text"]
        commands = []
        while not step.done:
            view = step.observation
            wanted = [option for option, row in zip(view["options"], view["features"], strict=True) if row == [1]]
            useful = [option for option in view["options"] + wanted if option.startswith(("Continue", "Deliver"))]
            commands.append([*useful, *(option for option in wanted if option.startswith("Grasp")), "Wander[]"][0])
            step, steps = env.step({"command": commands[-1]}), steps + 1
            total += step.reward
        result = step.observation["result"]
        assert total == pytest.approx(result["progress"])
        assert env.state() == {"episode_id": "mine", "step_count": steps, "tick": result["ticks"]}

        step = env.reset(seed=2, agents=1, mode="joint", text=False)
        for command in commands:
            assert list(step.observation["due"]) == step.observation["team"] == ["Alice"]
            step = env.step({"commands": {"Alice": command}})
        assert (step.done, step.observation["result"]) == (True, result)


def test_a_bad_command_is_an_observation_and_a_bad_request_an_error(url):
    with GenericEnvClient(base_url=url).sync() as env:
        env.reset(seed=0)
        assert "Juggle" in env.step({"command": "Juggle[apple]"}).observation["text"]
        with pytest.raises(RuntimeError, match="VALIDATION_ERROR"):
            env.reset(scenario="nowhere")
        assert not env.step({"command": "Wait[]"}).done


def test_a_token_goes_in_the_url():
    with (
        serving("--no-save", COHABIT_TOKEN=TOKEN) as server,
        GenericEnvClient(base_url=server.url.replace("//", f"//cohabit:{TOKEN}@")).sync() as env,
    ):
        assert env.state()["step_count"] == 0


def test_the_manuals_example_runs(url, monkeypatch, capsys):
    (example,) = examples_in("docs/openenv.md")
    monkeypatch.setenv("COHABIT_URL", url)
    exec(example, {})
    assert 0 < float(capsys.readouterr().out) <= 1
