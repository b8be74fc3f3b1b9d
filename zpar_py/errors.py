"""The errors that a user can cause, and so can mend."""

from collections.abc import Callable


class ZparError(Exception):
    """Base of every error that zpar_py raises on purpose."""


class InputError(ZparError, ValueError):
    """Text, annotation or a setting that cannot be used; names the file and line where known."""


class ModelError(ZparError, ValueError):
    """A model file that is missing, damaged, foreign or too new."""


class BackendError(ZparError, ImportError):
    """The compiled backend is not built, or an extra such as PyTorch is not installed."""


OnError = Callable[[InputError], object]  # is told of each record that is skipped


def warn(message: str) -> None:
    """Tell the user, through the logger ``zpar_py``."""
    import logging  # which most commands never need

    logging.getLogger("zpar_py").warning("%s", message)
