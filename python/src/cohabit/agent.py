"""`python -m cohabit.agent module:Class --url URL` seats an agent until the server stops."""

import argparse
import asyncio
import contextlib
import importlib
import os
import sys
import time
import traceback
from typing import Any

from cohabit._errors import CohabitError
from cohabit._modules import digest_of, load_agent
from cohabit._play import play
from cohabit._stdin import on_stdin_closed
from cohabit._types import Agent

__all__: list[str] = []

_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
_MAX_CONCURRENCY = 4096
_GRACE_SECONDS = 3


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m cohabit.agent", description="Seats a Python agent in Cohabit.")
    parser.add_argument("agent", metavar="module:Class", help="a subclass of cohabit.Agent")
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--url", help="of a cohabit serve, or of a run with a remote seat")
    job.add_argument("--digest", action="store_true", help="print a SHA-256 of the module's text, and stop")
    parser.add_argument("--concurrency", type=int, default=1, metavar="N", help="episodes at once, for each seat")
    parser.add_argument("--seat", type=int, action="append", default=[], metavar="N", help="from 0; repeatable")
    parser.add_argument("--until-stdin-closes", action="store_true", help="also stop when standard input closes")
    arguments = parser.parse_args()
    if not 1 <= arguments.concurrency <= _MAX_CONCURRENCY:
        parser.error(f"--concurrency must be from 1 to {_MAX_CONCURRENCY}.")
    return arguments


def _closing_of_stdin() -> "asyncio.Future[Any]":
    loop = asyncio.get_running_loop()
    closed = loop.create_future()

    def stop() -> None:
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(closed.set_result, None)
        # Force an exit, since an agent that blocks the event loop would outlive a run that was killed.
        time.sleep(_GRACE_SECONDS)
        os._exit(_FAILED)

    on_stdin_closed(stop)
    return closed


async def _play_until_stopped(agent: type[Agent], arguments: argparse.Namespace) -> None:
    playing = asyncio.create_task(play(agent, arguments.url, concurrency=arguments.concurrency, seats=arguments.seat))
    if arguments.until_stdin_closes:
        closed = _closing_of_stdin()
        await asyncio.wait([playing, closed], return_when=asyncio.FIRST_COMPLETED)
        if closed.done():
            playing.cancel()
            await asyncio.gather(playing, return_exceptions=True)
            return
    await playing


def _print_traceback(error: BaseException) -> None:
    """Prints the traceback from the user's code on, without the frames of Cohabit, asyncio and importlib."""
    plumbing = ("<", *(os.path.dirname(file) + os.sep for file in (__file__, asyncio.__file__, importlib.__file__)))
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(plumbing):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def main() -> int:
    arguments = _arguments()
    try:
        if arguments.digest:
            print(digest_of(arguments.agent))
        else:
            # Import socket.io before the working directory joins sys.path, so that no file there shadows its imports.
            importlib.import_module("cohabit._client")
            asyncio.run(_play_until_stopped(load_agent(arguments.agent), arguments))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except CohabitError as error:
        print(f"error: {error}", file=sys.stderr)
        return _BAD_INPUT
    except Exception as error:
        _print_traceback(error)
        return _FAILED
    return 0


if __name__ == "__main__":
    sys.exit(main())
