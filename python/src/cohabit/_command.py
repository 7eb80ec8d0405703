"""Finds the `cohabit` command on this machine. Nothing is ever downloaded."""

import json
import os
import shlex
import shutil
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from cohabit._errors import CohabitError

COMMAND_VARIABLE = "COHABIT_COMMAND"


def _words_of(line: str) -> list[str]:
    if os.path.isfile(line):
        return [line]
    try:
        return [word.strip('"') for word in shlex.split(line, posix=os.name != "nt")]
    except ValueError as error:
        raise CohabitError(f"{COMMAND_VARIABLE} cannot be read: {error}.") from None


def _checkout() -> Path | None:
    """The Cohabit checkout that this package lies in, or was installed from."""
    candidates = list(Path(__file__).resolve().parents[3:4])
    for distribution in metadata.distributions(name="cohabit"):
        source = urlsplit(json.loads(distribution.read_text("direct_url.json") or "{}").get("url", ""))
        if source.scheme == "file":
            candidates.append(Path(url2pathname(source.path)).parent)
    return next((folder for folder in candidates if (folder / "python/src/cohabit/agent.py").is_file()), None)


def find_command() -> list[str]:
    if line := os.environ.get(COMMAND_VARIABLE, "").strip():
        return _words_of(line)
    here = Path.cwd()
    for path in [None, *(folder / "node_modules" / ".bin" for folder in [here, *here.parents])]:
        if program := shutil.which("cohabit", path=path):
            return [program]
    checkout = _checkout()
    if checkout is None:
        raise CohabitError(
            "The cohabit command is not on PATH or in node_modules/.bin. Run npm ci in a checkout of Cohabit and set "
            f"{COMMAND_VARIABLE} to 'node CHECKOUT/dist/cli/main.js', or give the url of a cohabit serve."
        )
    main = checkout / "dist" / "cli" / "main.js"
    if not main.is_file():
        raise CohabitError(f"The simulator is not built. Run npm ci in {checkout}, or give the url of a cohabit serve.")
    if node := shutil.which("node"):
        return [node, str(main)]
    raise CohabitError(
        "The simulator needs Node, which is not on PATH. Install it, or give the url of a cohabit serve."
    )
