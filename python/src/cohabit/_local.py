"""The server that this process starts for itself when it is given no URL."""

import atexit
import json
import os
import secrets
import shlex
import subprocess
import threading
from dataclasses import dataclass

from cohabit._address import TOKEN_VARIABLE, Address, parse_address
from cohabit._command import COMMAND_VARIABLE, find_command
from cohabit._errors import CohabitError

# The server stops when its standard input closes, which happens however this process ends.
_ARGUMENTS = "serve --json --quiet --no-save --until-stdin-closes --turn-timeout 0 --max-episodes 1024"
_GRACE_SECONDS = 5


@dataclass(frozen=True)
class _Server:
    process: "subprocess.Popen[bytes]"
    address: Address


_server: _Server | None = None
_lock = threading.Lock()


def _close_pipes(process: "subprocess.Popen[bytes]") -> None:
    for pipe in (process.stdin, process.stdout):
        if pipe:
            pipe.close()


def _stop(process: "subprocess.Popen[bytes]") -> None:
    _close_pipes(process)
    try:
        process.wait(_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _start() -> _Server:
    command, token = find_command(), secrets.token_hex(16)
    advice = f"Name the cohabit command in {COMMAND_VARIABLE}, or give the url of a cohabit serve."
    try:
        process = subprocess.Popen(
            [*command, *_ARGUMENTS.split()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, TOKEN_VARIABLE: token},
            # Keep Ctrl-C from reaching the server, since a notebook or a debugger carries on after it.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        raise CohabitError(f"{shlex.join(command)} cannot be started: {error.strerror}. {advice}") from None
    assert process.stdout
    try:
        return _Server(process, parse_address(json.loads(process.stdout.readline())["url"], token))
    except (ValueError, KeyError, TypeError):
        _stop(process)
        raise CohabitError(f"{shlex.join(command)} did not start a server. {advice}") from None
    except BaseException:
        _stop(process)
        raise


def address_of(url: str | None, token: str | None) -> Address:
    """The address at `url`, or else that of the local server, which is started if it is not running."""
    global _server
    if url is not None:
        return parse_address(url, token)
    with _lock:
        if _server is None or _server.process.poll() is not None:
            _stop_server()
            _server = _start()
        return _server.address


@atexit.register
def _stop_server() -> None:
    if _server:
        _stop(_server.process)


def _forget_server() -> None:
    """Runs after a fork: the child starts its own server, and must not keep the parent's alive."""
    global _server, _lock
    if _server:
        _close_pipes(_server.process)
        _server.process.returncode = 0
    _server, _lock = None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_server)
