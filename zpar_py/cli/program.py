"""The ``zpar-py`` command."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence

from zpar_py.errors import ZparError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, 1 for bad input or a bad model, or 2 for bad usage."""
    sys.stderr = sys.stderr or io.StringIO()  # None if it is closed
    options = _start(arguments)
    # Unwinding, unlike dying, removes a half-written output file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        options.command(options)
    except BrokenPipeError:
        _drop_unwritten()
        return 141
    except KeyboardInterrupt:
        return 130
    except (ZparError, OSError, MemoryError) as error:
        print(f"zpar-py: {_describe(error)}", file=sys.stderr)
        _drop_unwritten()
        return 1
    return 0


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error) or "out of memory"


def _drop_unwritten() -> None:
    """Python flushes standard output at exit, and would report the same failure again."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _start(arguments: Sequence[str] | None) -> Namespace:
    """Import what the command needs, without the waits that NumPy and the collector would add."""
    is_own_process = "numpy" not in sys.modules
    if is_own_process:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy multiplies no matrices here
        gc.disable()
    from zpar_py.cli.arguments import parse

    options = parse(arguments)
    if is_own_process:
        gc.freeze()
        gc.enable()
    return options
