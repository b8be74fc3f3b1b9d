"""Zhang and Clark's beam-search models for segmenting, tagging and parsing text on a CPU.

The names below are the public interface. Submodules are private and may change, but for
`zpar_py.integrations.spark`.
"""

from zpar_py.data.layers import Layer
from zpar_py.data.phrases import Node
from zpar_py.data.sentence import Sentence
from zpar_py.engine.layout import Layout
from zpar_py.engine.system import System
from zpar_py.errors import BackendError, InputError, ModelError, ZparError
from zpar_py.explain.search import explain
from zpar_py.formats.registry import read, write
from zpar_py.metrics.comparison import compare
from zpar_py.metrics.evaluation import evaluate
from zpar_py.model.loading import load
from zpar_py.model.model import Model
from zpar_py.training.conformance import check_system
from zpar_py.training.train import train

__version__ = "0.1.0"
__all__ = [
    "BackendError",
    "InputError",
    "Layer",
    "Layout",
    "Model",
    "ModelError",
    "Node",
    "Sentence",
    "System",
    "ZparError",
    "check_system",
    "compare",
    "evaluate",
    "explain",
    "load",
    "read",
    "train",
    "write",
]
