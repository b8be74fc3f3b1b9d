"""A user's own transition system."""
