"""Ties to other frameworks. Each module needs the extra with its name."""
