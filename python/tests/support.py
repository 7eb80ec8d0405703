import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COHABIT = [shutil.which("node"), str(ROOT / "dist/cli/main.js")]
TOKEN = "a-token-for-the-tests"
PATIENCE = 200
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def run(*command, cwd=None, **variables):
    env = {**os.environ, "COHABIT_PYTHON": sys.executable, **variables}
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=PATIENCE)


def output_of(*command, **settings):
    outcome = run(*command, **settings)
    assert outcome.returncode == 0, outcome.stderr
    return outcome.stdout


@contextlib.contextmanager
def started(*command, cwd=None, **variables):
    env = {**os.environ, "COHABIT_PYTHON": sys.executable, **variables}
    with subprocess.Popen(command, cwd=cwd, env=env, **PIPES) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def serving(*flags, **variables):
    with started(*COHABIT, "serve", "--json", "--quiet", "--until-stdin-closes", *flags, **variables) as process:
        line = process.stdout.readline()
        assert line, process.stderr.read()
        process.url = json.loads(line)["url"]
        yield process


def examples_in(page):
    return re.findall(r"^```python\n(.*?)^```$", (ROOT / page).read_text(encoding="utf8"), re.DOTALL | re.MULTILINE)


def read_json(file):
    return json.loads(file.read_text(encoding="utf8"))
