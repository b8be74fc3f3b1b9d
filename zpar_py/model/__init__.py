"""Trained stages, the run through them, and model files."""
