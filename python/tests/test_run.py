"""`cohabit run --team py:…`, and the command that it starts."""

import hashlib
import json
import os
import signal
import sys

import pytest
from support import COHABIT, PATIENCE, ROOT, output_of, run, serving, started

from cohabit.agent import main

AGENT = [sys.executable, "-m", "cohabit.agent"]
MODULE = """\
import itertools, os, random, sys, threading
import cohabit

made = itertools.count()
together = threading.Barrier(int(os.environ.get("TOGETHER", 1)))

class Mine(cohabit.Agent):
    def __init__(self, seat):
        self.random, self.place = random.Random(seat.seed), next(made)
        together.wait()
        sys.stdout.write("seated\\n")

    def act(self, turn):
        if str(self.place) == os.environ.get("STUCK_AT"):
            print("stuck", flush=True)
            threading.Event().wait()
        if str(self.place) == os.environ.get("FAILS_AT"):
            raise KeyError("café")
        return self.random.choice(turn.options) if turn.number < 6 else "Done[]"
"""


def run_of(team, *flags):
    return [*COHABIT, "run", "transport-small", "--team", team, "--episodes", "3", "--json", *flags]


def hashes(stdout):
    return [row["hash"] for row in json.loads(stdout)["episodes"]]


def read_until(stream, word):
    assert any(word in line for line in stream), f"It never printed {word}."


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.py").write_text(MODULE, encoding="utf8")
    return tmp_path


@pytest.fixture
def error_of(folder, monkeypatch, capsys):
    """Runs the command in this process, and gives its one line."""
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["agent", *arguments])
        assert main() == 2
        sys.modules.pop("mine", None)
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return call


def test_a_run_is_the_same_at_once_and_when_resumed_after_a_kill_and_a_fault(folder):
    (folder / "cohabit").mkdir()
    (folder / "cohabit/__init__.py").write_text("raise SystemExit('The wrong package was imported.')")
    whole = output_of(*run_of("py:mine:Mine,scripted", "--concurrency", "3", "--out", "a"), cwd=folder, TOGETHER="3")
    assert len(set(hashes(whole))) == 3

    command = run_of("py:mine:Mine,scripted", "--concurrency", "1", "--out", "b", "--resume")
    with started(*command, cwd=folder, STUCK_AT="1") as killed:
        read_until(killed.stderr, "stuck")
        killed.kill()
        # The agent shares this pipe, so it closes only once the agent has gone too.
        assert "Traceback" not in killed.communicate(timeout=PATIENCE)[1]
    # A killed run's lock would otherwise have to go stale.
    for lock in (folder / "b").glob("*lock*"):
        os.utime(lock, (0, 0))

    failed = run(*command, cwd=folder, FAILS_AT="1")
    assert (failed.returncode, failed.stdout) == (2, "")
    assert "KeyError: 'café'" in failed.stderr and "py:mine:Mine stopped (exit 1)" in failed.stderr
    assert failed.stderr.partition("most recent call last):\n")[2].startswith(f'  File "{folder.resolve()}')

    resumed = run(*command, cwd=folder)
    assert hashes(resumed.stdout) == hashes(whole)
    assert resumed.stderr.count("seated") == 1


def test_one_class_fills_two_seats_from_a_team_file(folder):
    (folder / "team.yaml").write_text("seats:\n  - agent: py:mine:Mine\n  - agent: py:mine:Mine\n")
    (folder / "elsewhere").mkdir()
    outcome = run(*run_of("../team.yaml", "--concurrency", "3"), cwd=folder / "elsewhere", TOGETHER="6")
    assert len(set(hashes(outcome.stdout))) == 3, outcome.stderr


def test_a_seat_is_kept_for_its_class_under_the_name_given(folder):
    (folder / "alias.py").write_text("from mine import Mine as Other\n")
    with started(*run_of("py:alias:Other,remote"), cwd=folder) as process:
        url = next(line for line in process.stderr if "--url" in line).split()[-1]
        mistaken = run(*AGENT, "mine:Mine", "--url", url, "--seat", "0", cwd=folder)
        assert "Seat 0 is py:alias:Other, 1 is remote" in mistaken.stderr
        output_of(*AGENT, "mine:Mine", "--url", url, cwd=folder)
        assert len(hashes(process.communicate(timeout=PATIENCE)[0])) == 3


@pytest.mark.parametrize(
    ("team", "python", "message"),
    [
        ("py:absent:Mine", "real", "py:absent:Mine: There is no module absent in"),
        ("py:mine:Mine", "bare", "cannot import cohabit. Install"),
        ("py:mine:Mine", "absent", "which cannot be started"),
    ],
)
def test_what_is_missing_is_named_before_a_run_starts(folder, team, python, message):
    if python == "bare":
        output_of(sys.executable, "-m", "venv", "--without-pip", "bare", cwd=folder)
    path = sys.executable if python == "real" else f"{python}/bin/python"
    outcome = run(*run_of(team), cwd=folder, COHABIT_PYTHON=path, PYTHONPATH="")
    assert (outcome.returncode, outcome.stderr.count("\n")) == (2, 1)
    assert message in outcome.stderr
    assert not (folder / "runs").exists()


def test_the_digest_is_of_the_text_and_imports_nothing(tmp_path):
    text = "raise SystemExit('It was imported, café.')\n\n"
    files = {
        "plain.py": text.encode(),
        "windows.py": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "pack/__init__.py": text.encode(),
        "pack/loose/inner.py": text.encode(),
        "cohabit/notes.txt": b"",
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    modules = ["plain", "windows", "pack.loose.inner"]
    digests = {output_of(*AGENT, "--digest", f"{module}:Any", cwd=tmp_path) for module in modules}
    assert digests == {hashlib.sha256(text.encode()).hexdigest() + "\n"}


@pytest.mark.parametrize("cwd", [ROOT, ROOT / "python"])
def test_it_works_in_the_checkout(cwd):
    assert len(output_of(*AGENT, "--digest", "json.tool:Any", cwd=cwd).strip()) == 64


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mine.py:Mine", "Leave out .py."),
        ("mine", "as module:Class"),
        ("wide:Mine", "is not UTF-8 text"),
        ("os:Mine", "Rename it."),
    ],
)
def test_a_module_that_cannot_be_used_is_one_line(folder, error_of, name, message):
    (folder / "wide.py").write_text(MODULE, encoding="utf16")
    (folder / "os.py").write_text(MODULE, encoding="utf8")
    assert message in error_of("--digest", name)


@pytest.mark.parametrize(("name", "message"), [("Other", "has no class Other"), ("made", "subclass of cohabit.Agent")])
def test_a_wrong_class_is_one_line(error_of, url, name, message):
    assert message in error_of(f"mine:{name}", "--url", url)


def test_the_command_stops_quietly_even_while_its_agent_is_stuck(folder):
    opener = (
        "import asyncio, cohabit, mine, sys;"
        "asyncio.run(cohabit.play(mine.Mine, sys.argv[1], episodes=3, concurrency=3, team=['remote', 'remote']))"
    )
    with (
        serving("transport-small", "--no-save") as server,
        started(sys.executable, "-c", opener, server.url, cwd=folder),
    ):
        for stop, code in [
            (lambda agent: agent.stdin.close(), 0),
            (lambda agent: agent.send_signal(signal.SIGINT), 130),
            (lambda _: server.terminate(), 0),
        ]:
            command = [*AGENT, "mine:Mine", "--url", server.url, "--until-stdin-closes"]
            with started(*command, cwd=folder, STUCK_AT="0") as agent:
                read_until(agent.stdout, "stuck")
                stop(agent)
                assert (agent.wait(PATIENCE), agent.stderr.read()) == (code, "")
