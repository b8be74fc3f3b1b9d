"""Zhang and Clark's beam-search models for segmenting, tagging and parsing text on a CPU.

The names below are the public interface. Every submodule is private and may change.
"""

from zpar_py.errors import BackendError, InputError, ModelError, ZparError
from zpar_py.formats import read, write
from zpar_py.metrics import evaluate
from zpar_py.model import Model, load
from zpar_py.sentence import Sentence
from zpar_py.training import train

__version__ = "0.1.0"
__all__ = [
    "BackendError",
    "InputError",
    "Model",
    "ModelError",
    "Sentence",
    "ZparError",
    "evaluate",
    "load",
    "read",
    "train",
    "write",
]
