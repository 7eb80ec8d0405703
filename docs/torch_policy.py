"""Trains a recurrent transformer to play transport-small alone, and exports it for `--team onnx:FILE`."""

import argparse
import json
from statistics import mean

import numpy as np
import torch
from cohabit.envs import SeatVectorEnv
from torch import Tensor, nn

SETTINGS = {"scenario": "transport-small", "agents": 1, "max_options": 32}
ENVS, STEPS_PER_UPDATE, HEADS = 32, 8, 4
DISCOUNT, REWARD_SCALE, ENTROPY_WEIGHT = 0.95, 5.0, 0.01


class Policy(nn.Module):
    """Options attend to each other, and a GRU remembers a summary of every decision."""

    def __init__(self, features: int, width: int, layers: int) -> None:
        super().__init__()
        self.read = nn.Linear(features, width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, HEADS, 4 * width, dropout=0, batch_first=True, norm_first=True)
            for _ in range(layers)
        )
        self.memory = nn.GRUCell(width, width)
        self.recall = nn.Linear(width, width)
        self.score = nn.Sequential(nn.LayerNorm(width), nn.ReLU(), nn.Linear(width, 1))
        self.value = nn.Linear(width, 1)

    def forward(self, features: Tensor, mask: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        # x / (1 + |x| / 4) brings metres and seconds near the scale of the flags.
        options = self.read(features / (1 + features.abs() / 4))
        for layer in self.layers:
            options = layer(options, src_key_padding_mask=~mask)
        weights = mask.unsqueeze(2).float()
        next_state = self.memory((options * weights).sum(1) / weights.sum(1), state)
        logits = self.score(options + self.recall(next_state).unsqueeze(1)).squeeze(2)
        return logits.masked_fill(~mask, -1e9), next_state


def export(policy: Policy, features: list[str], path: str) -> None:
    """Writes the policy as one ONNX file, with the inputs, outputs and metadata that Cohabit expects."""
    # An example axis of size 1 would be exported as fixed, so both are larger.
    example = (
        torch.zeros(2, 3, len(features)),
        torch.ones(2, 3, dtype=torch.bool),
        torch.zeros(2, policy.memory.hidden_size),
    )
    free = torch.export.Dim.DYNAMIC
    program = torch.onnx.export(
        policy.eval(),
        example,
        input_names=["features", "mask", "state"],
        output_names=["logits", "next_state"],
        dynamic_shapes=({0: free, 1: free}, {0: free, 1: free}, {0: free}),
        dynamo=True,
        verbose=False,
    )
    about = {"format": "cohabit-policy", "version": 1, "features": features}
    program.model.metadata_props["cohabit"] = json.dumps(about)
    program.save(path, external_data=False)


def inputs_of(observations: dict[str, np.ndarray]) -> tuple[Tensor, Tensor]:
    return torch.from_numpy(observations["observation"]), torch.from_numpy(observations["action_mask"]).bool()


def train(policy: Policy, envs: SeatVectorEnv, updates: int) -> None:
    """Advantage actor-critic, with gradients through the state within each update's steps."""
    optimiser = torch.optim.Adam(policy.parameters(), lr=2e-3)
    observations, _ = envs.reset(seed=0)
    state = torch.zeros(ENVS, policy.memory.hidden_size)
    is_over = torch.zeros(ENVS, dtype=torch.bool)
    progress: list[float] = []
    for update in range(1, updates + 1):
        steps = []
        for _ in range(STEPS_PER_UPDATE):
            logits, state = policy(*inputs_of(observations), state)
            choices = torch.distributions.Categorical(logits=logits)
            actions, values = choices.sample(), policy.value(state).squeeze(1)
            # The step after an episode's end only resets its environment. It is not trained on, and clears the state.
            is_real = ~is_over
            state = state * is_real.unsqueeze(1)
            observations, rewards, terminated, truncated, infos = envs.step(actions.numpy())
            is_over = torch.from_numpy(terminated | truncated)
            steps.append((choices, actions, values, torch.from_numpy(rewards).float(), is_real, is_over))
            progress += [infos["result"]["progress"][env] for env in np.flatnonzero(is_over)]
        with torch.no_grad():
            returns = policy.value(policy(*inputs_of(observations), state)[1]).squeeze(1)
        loss = torch.zeros(())
        for choices, actions, values, rewards, is_real, has_ended in reversed(steps):
            returns = REWARD_SCALE * rewards + DISCOUNT * returns * ~has_ended
            advantages = returns - values
            gain = choices.log_prob(actions) * advantages.detach() + ENTROPY_WEIGHT * choices.entropy()
            loss = loss + ((advantages.square() / 2 - gain) * is_real).mean()
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(policy.parameters(), 1.0)
        optimiser.step()
        state = state.detach()
        if update % 50 == 0:
            print(f"update {update}: progress {mean(progress[-100:] or [0]):.3f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", default="torch-policy.onnx")
    parser.add_argument("--updates", type=int, default=300)
    parser.add_argument("--width", type=int, default=32, help=f"a multiple of {HEADS}")
    parser.add_argument("--layers", type=int, default=1)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)

    envs = SeatVectorEnv(ENVS, **SETTINGS)
    policy = Policy(len(envs.features), arguments.width, arguments.layers)
    train(policy, envs, arguments.updates)
    envs.close()
    export(policy, envs.features, arguments.out)
    print(f"{arguments.out}: {sum(each.numel() for each in policy.parameters()):,} weights")
