"""The engine in Cython. It gives exactly what `reference` gives."""
