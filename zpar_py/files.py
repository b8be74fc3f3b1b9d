"""Writing a file so that it is either complete or not there."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, Literal

from zpar_py.errors import InputError

StrPath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Open a binary file that takes the name `path` only if the block ends without an error.

    Parameters
    ----------
    path : str or path-like
        A symbolic link is followed, and a file that is replaced keeps its permissions. A device
        or a FIFO is written directly, since renaming would put a plain file in its place.

    Raises
    ------
    InputError
        If the file cannot be created.
    """
    if os.path.exists(path) and not os.path.isfile(path):
        with _open(path, "wb", path) as file:
            yield file
        return

    target = os.path.realpath(path)
    # Beside the target, because a rename is atomic only within one file system.
    temporary = os.path.join(os.path.dirname(target), f".zpar-{os.urandom(8).hex()}.tmp")
    try:
        with _open(temporary, "xb", path) as file:
            with suppress(OSError):  # a new target, or a file system without permissions
                os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
            yield file
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.remove(temporary)
        raise


def _open(path: StrPath, mode: Literal["wb", "xb"], shown: StrPath) -> BinaryIO:
    try:
        return open(path, mode)
    except OSError as error:
        raise InputError(f"{os.fspath(shown)}: cannot write: {error.strerror}") from None
