"""The manual's PyTorch policy, trained, exported, seated and served."""

import json
import runpy
import struct
import sys

import numpy as np
import torch
from support import COHABIT, ROOT, output_of, started
from websockets.sync.client import connect

from cohabit.envs import SeatVectorEnv

SCRIPT = str(ROOT / "docs/torch_policy.py")


def ask(socket, header, body=b""):
    text = json.dumps(header).encode()
    socket.send(struct.pack("<I", len(text)) + text + body)
    frame = socket.recv()
    end = 4 + struct.unpack_from("<I", frame)[0]
    return json.loads(frame[4:end]), np.frombuffer(frame[end:], "<f4")


def test_the_manuals_policy_trains_and_plays(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", [SCRIPT, "--updates", "1", "--out", str(tmp_path / "net.onnx")])
    runpy.run_path(SCRIPT, run_name="__main__")
    flags = ["--team", "onnx:net.onnx", "--episodes", "1", "--json"]
    (episode,) = json.loads(output_of(*COHABIT, "run", "transport-small", *flags, cwd=tmp_path))["episodes"]
    assert episode["decisions"] > 0


def test_five_million_weights_give_pytorchs_logits_through_the_server(tmp_path):
    script = runpy.run_path(SCRIPT)
    envs = SeatVectorEnv(6, **script["SETTINGS"])
    torch.manual_seed(0)
    policy = script["Policy"](len(envs.features), 512, 1)
    assert sum(each.numel() for each in policy.parameters()) > 5_000_000
    script["export"](policy, envs.features, str(tmp_path / "big.onnx"))

    command = [*COHABIT, "policy-server", "big.onnx", "--device", "cpu", "--json", "--until-stdin-closes"]
    with started(*command, cwd=tmp_path) as server:
        line = server.stdout.readline()
        assert line, server.stderr.read()
        with connect(json.loads(line)["url"].replace("http", "ws", 1) + "/policy", proxy=None) as socket:
            observations, _ = envs.reset(seed=0)
            state, served_state = torch.zeros(6, 512), np.zeros((6, 512), np.float32)
            sizes = set()
            for _ in range(4):
                features, mask = script["inputs_of"](observations)
                with torch.no_grad():
                    logits, state = policy(features, mask, state)
                decisions = [np.append(features[env][mask[env]].numpy(), served_state[env]) for env in range(6)]
                header = {"type": "score", "model": "big", "ids": [*range(6)], "lengths": [*map(len, decisions)]}
                reply, numbers = ask(socket, header, np.concatenate(decisions).tobytes())
                assert reply["ids"] == header["ids"], reply
                for env, result in enumerate(np.split(numbers, np.cumsum(reply["lengths"])[:-1])):
                    np.testing.assert_allclose(result[:-512], logits[env][mask[env]], atol=1e-4)
                    np.testing.assert_allclose(result[-512:], state[env], atol=1e-4)
                    served_state[env] = result[-512:]
                sizes |= set(reply["lengths"])
                observations, *_ = envs.step(logits.argmax(1).numpy())
    envs.close()
    assert len(sizes) > 1
