"""Compiled twins of the modules of the same names, and the memory that compiled code uses."""
