"""The environments under sb3-contrib, with no wrapper."""

import runpy
import sys

from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from support import ROOT

from cohabit.envs import SeatEnv


def test_the_manuals_script_runs(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["maskable_ppo.py", "--updates", "1", "--episodes", "1"])
    runpy.run_path(str(ROOT / "docs/maskable_ppo.py"), run_name="__main__")
    rows = dict(line.split(",") for line in capsys.readouterr().out.split())
    assert list(rows) == ["steps", "1024", "validation"]
    assert all(0 <= float(rows[key]) <= 1 for key in ("1024", "validation"))


def test_the_stock_policy_takes_only_legal_actions():
    settings = {"scenario": "transport-small", "features": ["wanted"], "flat": True}
    envs = make_vec_env("Cohabit-v0", 2, seed=0, env_kwargs=settings)
    assert isinstance(envs.envs[0].unwrapped, SeatEnv)
    buffer = MaskablePPO("MlpPolicy", envs, n_steps=16, batch_size=32, n_epochs=1).learn(32).rollout_buffer
    masks = buffer.observations[:, : envs.action_space.n]
    assert masks[range(32), buffer.actions.astype(int).ravel()].all() and not masks.all()
    assert envs.render().ndim == 3
