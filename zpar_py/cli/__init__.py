"""The ``zpar-py`` command."""

from zpar_py.cli.program import main

__all__ = ["main"]
