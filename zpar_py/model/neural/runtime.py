"""PyTorch, or the error that says how to get it."""

from collections.abc import Iterator
from contextlib import contextmanager

from zpar_py.errors import BackendError

try:
    import torch
except ImportError as error:
    raise BackendError(
        f"neural scorers and objectives need PyTorch ({error}). Install the extra `neural`."
    ) from error


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
