"""The server that the package starts for itself."""

import os
import sys

import pytest
from support import COHABIT, PATIENCE, ROOT, output_of, started

from cohabit import CohabitError, _command, _local
from cohabit.envs import SeatEnv


def test_one_server_is_shared_and_started_again_if_it_dies():
    env = SeatEnv("transport-small")
    _, expected = env.reset(seed=1)
    process = _local._server.process
    SeatEnv("transport-small").reset()
    assert _local._server.process is process
    with pytest.raises(CohabitError, match="needs its token"):
        SeatEnv(url=_local._server.address.url)
    process.kill()
    process.wait()
    with pytest.raises(CohabitError, match="episode is lost"):
        env.step(0)
    assert env.reset(seed=1)[1] == expected


def test_the_server_ends_with_a_killed_process_though_its_fork_lives():
    script = """
import os, sys
from cohabit._local import address_of
address_of(None, None)
if os.fork() == 0:
    os.close(2)
    print("forked", flush=True)
sys.stdin.read()
"""
    with started(sys.executable, "-c", script) as process:
        assert process.stdout.readline() == "forked\n"
        process.kill()
        process.wait(PATIENCE)
        # The server shares this pipe, so it closes only once the server has gone too.
        assert process.stderr.read() == ""


def test_the_command_is_looked_for_in_order(tmp_path, monkeypatch):
    def program(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o755)
        return [str(path)]

    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.delenv("COHABIT_COMMAND")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    with pytest.raises(CohabitError, match="needs Node"):
        _command.find_command()
    node = program(tmp_path / "bin/node")
    assert _command.find_command() == [*node, COHABIT[1]]
    with monkeypatch.context() as patch:
        patch.setattr(_command, "__file__", str(tmp_path / "lib/site-packages/cohabit/_command.py"))
        assert _command._checkout() == ROOT
        patch.setattr(_command, "_checkout", lambda: tmp_path)
        with pytest.raises(CohabitError, match="not built"):
            _command.find_command()
        patch.setattr(_command, "_checkout", lambda: None)
        with pytest.raises(CohabitError, match="set COHABIT_COMMAND"):
            _command.find_command()
    for path in ("node_modules/.bin/cohabit", "bin/cohabit"):
        expected = program(tmp_path / path)
        assert _command.find_command() == expected
    monkeypatch.setenv("COHABIT_COMMAND", 'node "my folder/main.js"')
    assert _command.find_command() == ["node", "my folder/main.js"]
    spaced = program(tmp_path / "my folder/cohabit")
    monkeypatch.setenv("COHABIT_COMMAND", spaced[0])
    assert _command.find_command() == spaced


@pytest.mark.parametrize(("command", "message"), [(os.devnull + "/absent", "cannot be started"), ("echo", "did not")])
def test_a_wrong_command_is_named(monkeypatch, command, message):
    monkeypatch.setattr(_local, "_server", None)
    monkeypatch.setenv("COHABIT_COMMAND", command)
    with pytest.raises(CohabitError, match=f"{command} {message}.*COHABIT_COMMAND"):
        SeatEnv()


def test_agents_need_nothing_of_the_environments():
    script = """
import sys
sys.modules.update(numpy=None, gymnasium=None, pettingzoo=None, websocket=None)
import cohabit.agent, cohabit._player_session
try:
    import cohabit.envs
except ImportError as error:
    print(error)
"""
    assert 'need gymnasium. In a checkout of Cohabit, run: pip install "./python[envs]"' in output_of(
        sys.executable, "-c", script
    )
