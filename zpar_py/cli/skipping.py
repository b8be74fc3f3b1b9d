"""The option ``--on-error skip``."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from zpar_py.errors import InputError, OnError


@contextmanager
def skipping(options: Namespace) -> Iterator[OnError | None]:
    """Gives what names each bad record, if they are to be skipped, and counts them at the end."""
    skipped = bytearray()  # a byte for each, which threads can add without a lock

    def skip(error: InputError) -> None:
        skipped.append(0)
        sys.stderr.write(f"zpar-py: {error} (skipped)\n")

    yield skip if options.on_error == "skip" else None
    if skipped:
        plural = "s" if len(skipped) > 1 else ""
        print(f"zpar-py: skipped {len(skipped)} bad record{plural}", file=sys.stderr)
