"""What reinforcement-learning libraries ask of an environment: masks, flat observations, state, frames and copies."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import state_test
from pettingzoo.utils import parallel_to_aec

from cohabit import CohabitError
from cohabit.envs import SeatEnv, SeatVectorEnv, TeamEnv
from cohabit.envs._render import draw_map

SMALL = "transport-small"
FURNITURE, FLOOR, OBJECT = (185, 178, 164), (241, 237, 228), (224, 138, 0)

pytestmark = [pytest.mark.filterwarnings("error::UserWarning"), pytest.mark.filterwarnings("ignore:.*infinity")]


def test_a_flat_observation_is_the_mask_and_then_the_rows():
    env = SeatEnv(SMALL)
    parts, _ = env.reset(seed=1)
    assert np.array_equal(env.action_masks(), parts["action_mask"])
    flat, _ = SeatEnv(SMALL, flat=True).reset(seed=1)
    assert np.array_equal(flat, [*parts["action_mask"], *parts["observation"].ravel()])
    vector = SeatVectorEnv(2, SMALL, flat=True)
    batch, _ = vector.reset(seed=0)
    assert vector.observation_space.contains(batch) and np.array_equal(batch[1], flat)
    check_env(gymnasium.make("Cohabit-v0", scenario=SMALL, flat=True, render_mode="rgb_array").unwrapped)
    with pytest.raises(ValueError, match="only numbers"):
        SeatEnv(SMALL, flat=True, text=True)


def test_the_state_keeps_what_a_busy_agent_chose():
    env = TeamEnv(SMALL, features=["skill=Explore", "skill=Wait"])
    with pytest.raises(CohabitError, match="Call reset"):
        env.state()
    _, infos = env.reset(seed=1)
    assert list(env.state()) == [1, 1, 1, 0, 0] * 2 + [0]
    explore = next(option for option in infos["agent_0"]["options"] if option.startswith("Explore"))
    *_, infos = env.step({"agent_0": explore, "agent_1": "Juggle[]"})
    assert list(env.state()) == [0, 1, 1, 1, 0, 1, 1, 1, 0, 0, 0]
    state_test(parallel_to_aec(TeamEnv(SMALL, features=env.features)), env)


def test_a_frame_shows_what_the_players_agents_have_seen():
    seat, team = SeatEnv(SMALL, render_mode="rgb_array"), TeamEnv(SMALL, render_mode="rgb_array")
    vector = SeatVectorEnv(2, SMALL, render_mode="rgb_array")
    with pytest.raises(CohabitError, match="Call reset"):
        seat.render()
    seat.reset(seed=1)
    team.reset(seed=1), vector.reset(seed=0)
    first = seat.render()
    assert (first.shape, first.dtype) == ((512, 512, 3), np.uint8)
    assert [np.array_equal(frame, first) for frame in vector.render()] == [False, True]
    # In this task, only the second agent starts in sight of an object.
    assert [(frame == OBJECT).all(axis=2).any() for frame in (first, team.render())] == [False, True]
    seat.step("Wander[]")
    assert not np.array_equal(seat.render(), first)
    assert SeatEnv(SMALL).render() is None
    with pytest.raises(ValueError, match="rgb_array"):
        TeamEnv(SMALL, render_mode="human")


def test_furniture_is_turned_as_in_the_simulator():
    # The piece is long from back to front, and a yaw of 45 degrees turns its front from +z towards +x.
    piece = {"position": [5, 0, 5], "size": [1, 1, 8], "yaw": 45}
    rooms = [{"name": "", "areas": [[0, 0, 10, 10]]}]
    frame = draw_map({"rooms": rooms, "furniture": [piece], "doorways": [], "objects": [], "agents": []})
    assert (tuple(frame[356, 356]), tuple(frame[356, 156])) == (FURNITURE, FLOOR)


@pytest.mark.parametrize("make", [SeatEnv, TeamEnv, lambda name: SeatVectorEnv(2, name)])
def test_a_copy_plays_the_next_episode_and_leaves_this_one_alone(make):
    env = make(SMALL)
    action = {SeatEnv: 0, TeamEnv: {}, SeatVectorEnv: [0, 0]}[type(env)]
    env.reset(seed=3)
    copy = pickle.loads(pickle.dumps(env))
    with pytest.raises(CohabitError, match="reset first"):
        copy.step(action)
    following = copy.reset()
    env.step(action)
    assert data_equivalence(env.reset(), following, exact=True)
