"""Scores: a module for each kind of annotation."""
