"""Trains networks, with PyTorch."""
