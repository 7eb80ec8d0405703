import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test
from support import COHABIT, TOKEN, output_of, read_json, serving

from cohabit import CohabitError
from cohabit.envs import SeatEnv, SeatVectorEnv, TeamBatch, TeamEnv

SMALL = "transport-small"

# The checkers only warn of much that is wrong. Features have no bounds.
pytestmark = [pytest.mark.filterwarnings("error::UserWarning"), pytest.mark.filterwarnings("ignore:.*infinity")]


def pick(chance, observation):
    return chance.choice(np.flatnonzero(observation["action_mask"]))


def test_pettingzoo_accepts_it():
    parallel_api_test(TeamEnv(SMALL, text=True), num_cycles=1000)
    parallel_seed_test(lambda: TeamEnv("household"), num_cycles=10)


@pytest.mark.parametrize("settings", [{}, {"text": True, "features": False, "seat": 1}])
def test_gymnasium_accepts_it(settings):
    check_env(gymnasium.make("Cohabit-v0", scenario=SMALL, **settings).unwrapped)


def test_only_cooperative_tasks_have_the_features_about_cooperation():
    plain, cooperative = SeatEnv("household").features, SeatEnv("coop").features
    assert len(plain) == 84
    assert {"skill=Give", "skill=Carry", "skill=Press"} <= set(cooperative) - set(plain)
    with pytest.raises(CohabitError, match="no scenario named"):
        SeatEnv("nowhere")


def test_the_low_level_moves_add_their_features():
    moving = SeatEnv(SMALL, conditions={"moves": True}).features
    assert set(moving) - set(SeatEnv(SMALL).features) == {"skill=MoveForward", "skill=TurnLeft", "skill=TurnRight"}


def test_every_seat_of_a_cooperative_task_is_filled():
    assert len(TeamEnv("household").possible_agents) == 2
    ((observations, infos),) = TeamBatch(1, "coop-relay", text=True).reset(seed=0)
    assert [info["name"] for info in infos.values()] == ["robot", "human", "guest", "neighbour"]
    assert any(option.startswith("Talk[We need") for option in infos["agent_0"]["options"])
    assert "Talk[What else does the task need?]" in infos["agent_2"]["options"]
    assert "may enter" in observations["agent_0"]["text"]


def test_a_task_with_secrets_is_paid_for_at_the_end():
    envs = SeatVectorEnv(1, "coop-secret", features=False)
    _, infos = envs.reset(seed=0)
    tell = next(option for option in infos["options"][0] if option.startswith("Talk[We need"))
    steps = [envs.step([tell])]
    while not steps[-1][2][0]:
        steps.append(envs.step([0]))
    *earlier, last = (step[1][0] for step in steps)
    assert last == steps[-1][4]["result"]["progress"][0] > 0
    assert not any(earlier)


def team_episode(env, seed):
    chance = random.Random(0)
    steps = [env.reset(seed=seed)]
    while env.agents:
        observations = steps[-1][0]
        assert all(env.observation_space(agent).contains(observations[agent]) for agent in env.agents)
        steps.append(env.step({agent: pick(chance, observations[agent]) for agent in env.agents}))
    return steps


def test_whole_episodes_follow_from_the_seed():
    first, second = (TeamEnv(SMALL, text=True) for _ in range(2))
    series = [[team_episode(env, seed) for seed in (3, None)] for env in (first, second)]
    assert data_equivalence(*series, exact=True)
    results = [steps[-1][4]["agent_0"]["result"] for steps in series[0]]
    assert results[0]["hash"] != results[1]["hash"]
    assert series[0][0][-1][2:4] == ({"agent_0": True, "agent_1": True}, {"agent_0": False, "agent_1": False})
    with pytest.raises(CohabitError, match="Call reset"):
        first.step({})


@pytest.mark.parametrize("scenario", [SMALL, "household"])
def test_the_commands_of_a_run_give_its_hash(scenario, tmp_path):
    output_of(*COHABIT, "run", scenario, "--episodes", "1", "--seed", "7", "--out", str(tmp_path))
    (file,) = tmp_path.glob("*/*.json")
    replay = read_json(file)
    task = {"seed": 7, "options": {"index": 0, "split": "val"}}

    def commands_of(name):
        return (decision["command"] for decision in replay["decisions"] if decision["agent"] == name)

    team, total = TeamEnv(scenario), 0
    _, infos = team.reset(**task)
    commands = {agent: commands_of(info["name"]) for agent, info in infos.items()}
    while team.agents:
        _, rewards, *_, infos = team.step({agent: next(commands[agent]) for agent in infos if infos[agent]["due"]})
        total += rewards["agent_1"]
    assert infos["agent_0"]["result"] == replay["result"]
    assert team.state()[-1] == pytest.approx(replay["result"]["progress"])
    assert total == pytest.approx(replay["result"]["progress"]) and total > 0

    seat = SeatEnv(scenario, seat=1)
    _, info = seat.reset(**task)
    for command in commands_of(infos["agent_1"]["name"]):
        *_, info = seat.step(info["options"].index(command) if command in info["options"] else command)
    assert info["result"] == replay["result"]


def test_action_zero_waits_or_carries_on_and_stands_for_a_masked_action():
    env = TeamEnv(SMALL, text=True, raw=True, features=["skill=Wait", "skill=Continue"])
    observations, infos = env.reset(seed=0)
    assert infos["agent_0"]["options"][0] == "Wait[]"
    assert observations["agent_0"]["observation"][0].tolist() == [1, 0]
    assert observations["agent_0"]["action_mask"].dtype == np.int8
    assert observations["agent_0"]["action_mask"].sum() == len(infos["agent_0"]["options"])

    observations, *_, infos = env.step({"agent_0": "Wander[]", "agent_1": "Thought: hm.\nAction: Talk[Grüße 😀]"})
    while "Grüße 😀" not in observations["agent_0"]["text"]:
        observations, *_, infos = env.step({})
    assert infos["agent_0"]["options"][0] == "Continue[]"
    assert observations["agent_0"]["observation"][0].tolist() == [0, 1]

    def after(action):
        env.reset(seed=0)
        return env.step({"agent_0": action})

    assert after(0)[4]["agent_0"]["raw"]["result"]["command"] == "Wait[]"
    assert all(data_equivalence(after(action), after(0)) for action in (127, -1, 500, np.array(0)))
    assert after("x" * 3_000_000)[4]["agent_0"]["raw"]["result"]["status"] == "refused"


def test_options_that_do_not_fit_are_counted_and_leave_every_skill():
    _, whole = SeatEnv("household").reset(seed=0)
    skills = {option.partition("[")[0] for option in whole["options"]}
    env = SeatEnv("household", max_options=10, raw=True)
    observation, cut = env.reset(seed=0)
    assert observation["action_mask"].all()
    assert {option.partition("[")[0] for option in cut["options"]} == skills
    assert (whole["omitted"], cut["omitted"]) == (0, len(whole["options"]) - len(cut["options"]))
    left_out = next(option for option in whole["options"] if option not in cut["options"])
    raw = env.step(left_out)[4]["raw"]
    assert left_out == raw["doing"] or (raw["result"]["command"], raw["result"]["status"]) == (left_out, "done")


def test_the_vector_is_as_gymnasiums_own():
    def steps_of(envs):
        chance = random.Random(0)
        steps = [envs.reset(seed=5)]
        for number in range(14):
            assert envs.observation_space.contains(steps[-1][0])
            masks = steps[-1][0]["action_mask"]
            actions = np.array([chance.choice(np.flatnonzero(mask)) for mask in masks], object)
            actions[number % 3] = "Done[]" if number % 4 == 3 else actions[number % 3]
            steps.append(envs.step(actions))
        steps.append(envs.reset(options={"reset_mask": np.array([False, True, False])}))
        envs.close()
        return steps

    ours = gymnasium.make_vec("Cohabit-v0", 3, scenario=SMALL, text=True)
    assert isinstance(ours, SeatVectorEnv)
    steps = steps_of(ours)
    assert sum(step[2].sum() for step in steps[1:-1]) >= 3
    theirs = gymnasium.vector.SyncVectorEnv([lambda: SeatEnv(SMALL, text=True)] * 3)
    assert data_equivalence(steps, steps_of(theirs), exact=True)


def test_a_vector_sends_long_replies_in_several_requests():
    envs = SeatVectorEnv(6, SMALL, agents=1, features=False, raw=True)
    envs.reset(seed=0)
    replies = [f"{'😀' * 20_000}\nAction: {'Done' if env % 2 else 'Wait'}[]" for env in range(6)]
    assert envs.step(replies)[2].tolist() == [False, True] * 3


def test_a_batch_is_as_its_teams_alone():
    batch, alone = TeamBatch(2, SMALL), TeamEnv(SMALL)
    done, wander = ({"agent_0": command, "agent_1": command} for command in ("Done[]", "Wander[]"))
    assert data_equivalence(batch.reset(seed=4)[1], alone.reset(seed=5))
    with pytest.raises(ValueError, match="no agent 'Alice'"):
        batch.step([wander, {"Alice": 0}])
    going, ended = batch.step([wander, done])
    assert data_equivalence(ended, alone.step(done))
    assert (going[2]["agent_0"], ended[2]["agent_0"]) == (False, True)
    observations, rewards, terminations, _, infos = batch.step([{}, {}])[1]
    assert data_equivalence((observations, infos), alone.reset())
    assert (rewards["agent_0"], terminations["agent_0"]) == (0, False)


def test_mistakes_are_named_and_a_reset_recovers():
    with pytest.raises(CohabitError, match="partnr"):
        SeatEnv(SMALL, partnr="silent").reset()
    with pytest.raises(CohabitError, match='none named "distnace"'):
        SeatEnv(SMALL, features=["distnace"]).reset()
    envs = SeatVectorEnv(2, SMALL)
    expected = envs.reset(seed=1)
    with pytest.raises(TypeError, match="whole number or a command"):
        envs.step([0, 0.5])
    with pytest.raises(ValueError, match="list of 2 actions"):
        envs.step([0])
    with pytest.raises(CohabitError, match="no scenario named"):
        envs.reset(options={"scenario": "nowhere"})
    with pytest.raises(CohabitError, match="Call reset"):
        envs.step([0, 0])
    assert data_equivalence(envs.reset(seed=1), expected)


def test_tokens_limits_and_truncation():
    flags = ["--no-save", "--max-episodes", "1", "--seat-timeout", "1"]
    with serving(SMALL, *flags, COHABIT_TOKEN=TOKEN) as server:
        for features in (True, False):
            with pytest.raises(CohabitError, match="COHABIT_TOKEN"):
                SeatEnv(url=server.url, features=features).reset()
        env = SeatEnv(url=server.url.replace("//", f"//cohabit:{TOKEN}@"), partner="remote")
        env.reset(seed=0)
        *_, terminated, truncated, info = env.step(0)
        assert (terminated, truncated, info["interrupted"]["reason"]) == (False, True, "no_player")

        env.reset(options={"partner": "scripted"})
        with pytest.raises(CohabitError, match="at most 1 episodes") as caught:
            SeatEnv(url=server.url, token=TOKEN).reset()
        assert caught.value.code == "CAPACITY_REACHED"
        server.kill()
        server.wait()
        with pytest.raises(CohabitError, match="episode is lost"):
            env.step(0)
        with pytest.raises(CohabitError, match="No Cohabit server answers") as caught:
            env.reset()
        assert TOKEN not in str(caught.value)
