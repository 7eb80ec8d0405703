"""`python -m cohabit.learner MODEL` holds a Hugging Face model for a trainer, and prints its URL as a line of JSON."""

import argparse
import asyncio
import importlib.util
import json
import os
import signal
import sys

from cohabit._errors import CohabitError
from cohabit._stdin import on_stdin_closed

_NEEDS = ("torch", "transformers", "peft", "llguidance", "pydantic")
_MIN_TOKEN_LENGTH = 16
_EXIT_BAD_INPUT = 2


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m cohabit.learner", description="Holds a model for cohabit train.")
    parser.add_argument("model", help="a name on the Hugging Face Hub, or a folder")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=0, help="default: any free one")
    parser.add_argument(
        "--device", choices=("auto", "cpu", "cuda", "mps"), default="auto", help="auto takes CUDA, else MPS, else CPU"
    )
    parser.add_argument("--precision", choices=("auto", "float32", "bfloat16"), default="auto", help="of the model")
    parser.add_argument(
        "--checkpointing",
        action=argparse.BooleanOptionalAction,
        help="compute activations twice, to save memory (default: from 500M weights)",
    )
    parser.add_argument("--until-stdin-closes", action="store_true", help="stop then, and not at Ctrl-C")
    return parser.parse_args()


def _follow_stdin() -> None:
    """Exits at once when standard input closes: the parent process holds everything that is worth saving."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    on_stdin_closed(lambda: os._exit(0))


def _serve(arguments: argparse.Namespace) -> None:
    missing = [name for name in _NEEDS if not importlib.util.find_spec(name)]
    if missing:
        raise CohabitError(
            f"A language model needs the lm extra, and {sys.executable} lacks {', '.join(missing)}.", "not_installed"
        )
    token = os.environ.get("COHABIT_TOKEN", "").strip()
    if len(token) < _MIN_TOKEN_LENGTH:
        advice = f"Put {_MIN_TOKEN_LENGTH} or more random letters and digits in COHABIT_TOKEN, for the trainer too."
        raise CohabitError(f"The learner needs a token. {advice}", "no_token")

    # Lets an operator that Apple's MPS lacks run on the CPU. PyTorch reads this when it is imported.
    os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")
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
        return _EXIT_BAD_INPUT
    return 0


if __name__ == "__main__":
    sys.exit(main())
