"""Beam search and the perceptron, for any transition system."""
