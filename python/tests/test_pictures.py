import asyncio

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test
from support import PATIENCE

import cohabit
from cohabit import CohabitError
from cohabit.envs import SeatEnv, SeatVectorEnv, TeamEnv

SMALL = "transport-small"
# The odd number of pixels leaves the arrays of a batch unaligned.
CAMERA = {"width": 33, "height": 21}
IMAGES = ("colour", "depth", "segments")

pytestmark = [pytest.mark.filterwarnings("error::UserWarning"), pytest.mark.filterwarnings("ignore:.*infinity")]


def test_the_checkers_accept_pictures():
    check_env(gymnasium.make("Cohabit-v0", scenario=SMALL, camera=CAMERA).unwrapped)
    parallel_api_test(TeamEnv(SMALL, camera=CAMERA), num_cycles=30)


def test_every_kind_of_client_gets_the_same_arrays(url):
    pictures = []

    class Looking(cohabit.Agent):
        camera = CAMERA

        def act(self, turn):
            pictures.append(turn.picture)
            return "Done[]"

    asyncio.run(asyncio.wait_for(cohabit.play(Looking, url, episodes=1, split="train", index=1, seed=1), PATIENCE))
    single, info = SeatEnv(SMALL, url=url, camera=CAMERA).reset(seed=1)
    team, _ = TeamEnv(SMALL, url=url, camera=CAMERA).reset(seed=1)
    envs = SeatVectorEnv(2, SMALL, url=url, camera=CAMERA)
    batch, infos = envs.reset(seed=0)
    assert envs.observation_space.contains(batch)
    assert single["colour"].shape == (21, 33, 3)
    assert single["segments"].max() == len(info["picture"]["things"])
    assert infos["picture"][1] == info["picture"]
    for image in IMAGES:
        for other in (batch[image][1], team["agent_0"][image], getattr(pictures[0], image)):
            np.testing.assert_array_equal(other, single[image])
        assert not np.array_equal(team["agent_1"][image], single[image])


def test_only_the_images_asked_for_are_in_the_space(url):
    envs = SeatVectorEnv(2, SMALL, url=url, features=False, camera={"images": ["depth"]})
    observations, _ = envs.reset(seed=0)
    assert set(observations) == set(envs.single_observation_space) == {"action_mask", "depth"}
    assert observations["depth"].shape == (2, 256, 256)


def test_a_size_past_the_limit_is_refused_before_any_space_is_made(url):
    with pytest.raises(CohabitError, match=r"camera\.width"):
        SeatEnv(SMALL, url=url, camera={"width": 100_000, "height": 100_000})
    with pytest.raises(ValueError, match="flat or camera"):
        SeatEnv(SMALL, url=url, camera=True, flat=True)
