"""`python -m cohabit.learner MODEL` holds a Hugging Face model for a trainer, and prints its URL as a line of JSON."""

import argparse
import asyncio
import contextlib
import importlib.util
import json
import os
import signal
import sys
import threading

from cohabit._errors import CohabitError

_NEEDS = ("torch", "transformers", "peft", "llguidance", "pydantic")
_SHORTEST_TOKEN = 16
_MISTAKEN = 2


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m cohabit.learner", description="Holds a model for cohabit train.")
    parser.add_argument("model", help="a name on the Hugging Face Hub, or a folder")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=0, help="default: any free one")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto", help="auto takes a GPU if any")
    parser.add_argument("--precision", choices=("auto", "float32", "bfloat16"), default="auto", help="of the model")
    parser.add_argument(
        "--checkpointing",
        action=argparse.BooleanOptionalAction,
        help="compute activations twice, to save memory (default: from 500M weights)",
    )
    parser.add_argument("--until-stdin-closes", action="store_true", help="stop then, and not at Ctrl-C")
    return parser.parse_args()


def _follow_stdin() -> None:
    """Whoever started it keeps all that is worth saving, so it need not finish what it is computing."""

    def watch() -> None:
        with contextlib.suppress(OSError):
            while os.read(0, 4096):
                pass
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _serve(arguments: argparse.Namespace) -> None:
    missing = [name for name in _NEEDS if not importlib.util.find_spec(name)]
    if missing:
        raise CohabitError(
            f"A language model needs the lm extra, and {sys.executable} lacks {', '.join(missing)}.", "not_installed"
        )
    token = os.environ.get("COHABIT_TOKEN", "").strip()
    if len(token) < _SHORTEST_TOKEN:
        advice = f"Put {_SHORTEST_TOKEN} or more random letters and digits in COHABIT_TOKEN, here and for the trainer."
        raise CohabitError(f"The learner needs a token. {advice}", "no_token")

    from cohabit.learner._backbone import Backbone
    from cohabit.learner._server import serve

    backbone = Backbone.load(arguments.model, arguments.device, arguments.precision, arguments.checkpointing)
    asyncio.run(serve(backbone, arguments.host, arguments.port, token))


def main() -> int:
    arguments = _arguments()
    if arguments.until_stdin_closes:
        _follow_stdin()
    try:
        _serve(arguments)
    except KeyboardInterrupt:
        pass
    except CohabitError as error:
        if arguments.until_stdin_closes:
            print(json.dumps({"code": error.code, "message": str(error)}))
        else:
            print(f"error: {error}", file=sys.stderr)
        return _MISTAKEN
    return 0


if __name__ == "__main__":
    sys.exit(main())
