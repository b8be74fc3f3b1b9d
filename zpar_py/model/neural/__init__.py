"""Runs networks with PyTorch. It is imported only for a model or a training that needs it."""

from zpar_py.model.neural.runtime import torch_settings

__all__ = ["torch_settings"]
