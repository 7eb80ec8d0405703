"""Notices when standard input closes, which is how a parent process tells its child to stop."""

import contextlib
import os
import threading
from collections.abc import Callable


def on_stdin_closed(callback: Callable[[], object]) -> None:
    """Calls `callback` in another thread once standard input closes. Other readers find standard input empty.

    Windows makes every operation on a pipe wait behind a read that is blocked on it, and the Fortran runtime in NumPy's
    and SciPy's DLLs inspects standard input while it loads (https://github.com/numpy/numpy/issues/24290). A thread that
    read descriptor 0 would therefore hang `import numpy`. So the pipe is moved to a private descriptor first.
    """
    pipe = os.dup(0)
    with open(os.devnull, "rb") as null:
        # On Windows, the C runtime also points the process's standard input handle at the new descriptor 0.
        os.dup2(null.fileno(), 0)

    def watch() -> None:
        with contextlib.suppress(OSError):
            while os.read(pipe, 4096):
                pass
        callback()

    threading.Thread(target=watch, daemon=True).start()
