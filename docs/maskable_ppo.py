"""Trains sb3-contrib's MaskablePPO to play transport-small alone, and scores it on validation tasks."""

import argparse
from statistics import mean

import torch
from cohabit.envs import SeatEnv
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.env_util import make_vec_env
from torch import nn

SETTINGS = {"scenario": "transport-small", "agents": 1, "max_options": 32}
ENVS, STEPS_PER_UPDATE, WIDTH = 8, 1024, 64


class OptionScorer(nn.Module):
    """Scores every option with the same small network, since an option's place in the list means nothing."""

    def __init__(self, options: int, features: int) -> None:
        super().__init__()
        self.shape, self.latent_dim_pi, self.latent_dim_vf = (
            (options, features),
            options,
            WIDTH,
        )
        self.actor = nn.Sequential(
            nn.Linear(features, WIDTH), nn.Tanh(), nn.Linear(WIDTH, 1)
        )
        self.critic = nn.Sequential(nn.Linear(features, WIDTH), nn.Tanh())

    def rows(self, flat: torch.Tensor) -> torch.Tensor:
        # The mask comes first and is not needed. asinh brings metres and seconds near the scale of the flags.
        return flat[:, self.shape[0] :].unflatten(1, self.shape).asinh()

    def forward_actor(self, flat: torch.Tensor) -> torch.Tensor:
        return self.actor(self.rows(flat)).squeeze(2)

    def forward_critic(self, flat: torch.Tensor) -> torch.Tensor:
        return self.critic(self.rows(flat).amax(1))

    def forward(self, flat: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.forward_actor(flat), self.forward_critic(flat)


class OptionPolicy(MaskableMultiInputActorCriticPolicy):
    def __init__(self, *args, **kwargs) -> None:
        super().__init__(*args, **kwargs)
        self.action_net = nn.Identity()  # The scores are already the logits.

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = OptionScorer(*self.observation_space["observation"].shape)


def play(model: MaskablePPO, env: SeatEnv, index: int) -> float:
    observation, info = env.reset(seed=0, options={"index": index})
    while "result" not in info:
        action, _ = model.predict(observation, action_masks=env.action_masks())
        observation, *_, info = env.step(action)
    return info["result"]["progress"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=80)
    parser.add_argument("--episodes", type=int, default=100)
    arguments = parser.parse_args()
    torch.set_num_threads(1)

    envs = make_vec_env(SeatEnv, ENVS, seed=0, env_kwargs=SETTINGS)
    model = MaskablePPO(
        OptionPolicy,
        envs,
        learning_rate=3e-3,
        n_steps=STEPS_PER_UPDATE // ENVS,
        batch_size=256,
        n_epochs=4,
        seed=0,
    )
    print("steps,progress")
    for update in range(arguments.updates):
        model.learn(STEPS_PER_UPDATE, reset_num_timesteps=update == 0)
        recent = [episode["r"] for episode in model.ep_info_buffer]
        print(f"{model.num_timesteps},{mean(recent or [0]):.3f}", flush=True)

    validation = SeatEnv(**SETTINGS, split="val")
    print(
        f"validation,{mean(play(model, validation, index) for index in range(arguments.episodes)):.3f}"
    )
