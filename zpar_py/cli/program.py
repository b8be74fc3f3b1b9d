"""The ``zpar-py`` command."""

from __future__ import annotations

import gc
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence

from zpar_py.errors import ZparError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, 1 for bad input or a bad model, or 2 for bad usage."""
    options = _start(arguments)
    # Unwinding, unlike dying, removes a half-written output file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        options.command(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it at exit
        return 141
    except KeyboardInterrupt:
        return 130
    except (ZparError, OSError, MemoryError) as error:
        print(f"zpar-py: {str(error) or 'out of memory'}", file=sys.stderr)
        return 1
    return 0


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
