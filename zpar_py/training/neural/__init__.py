"""Trains networks with PyTorch. It is imported only for a training that needs it."""

from zpar_py.model.neural import torch_settings  # which says so if PyTorch is missing

__all__ = ["torch_settings"]
