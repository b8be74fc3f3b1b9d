"""Sentences, their layers, and batches of them as columns."""
