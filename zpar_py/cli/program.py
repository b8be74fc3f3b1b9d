"""The ``zpar-py`` command."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Sequence

from zpar_py.cli.arguments import parse
from zpar_py.errors import ZparError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, 1 for bad input or a bad model, or 2 for bad usage."""
    options = parse(arguments)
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
