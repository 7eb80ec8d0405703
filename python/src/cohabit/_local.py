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

# Its standard input closes however this process ends, so it is never left behind.
_ARGUMENTS = "serve --json --quiet --no-save --until-stdin-closes --turn-timeout 0 --max-episodes 1024"
_GRACE_SECONDS = 5


@dataclass(frozen=True)
class _Server:
    process: "subprocess.Popen[bytes]"
    address: Address


_server: _Server | None = None
_lock = threading.Lock()


def _let_go(process: "subprocess.Popen[bytes]") -> None:
    for pipe in (process.stdin, process.stdout):
        if pipe:
            pipe.close()


def _stop(process: "subprocess.Popen[bytes]") -> None:
    _let_go(process)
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
            # A notebook or a debugger lives on after Ctrl-C, and so must its server.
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
    """Without a URL it is that of the local server, which is started if it is not running."""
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
    """A forked process starts its own, and must not keep its parent's alive."""
    global _server, _lock
    if _server:
        _let_go(_server.process)
        _server.process.returncode = 0
    _server, _lock = None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_server)
