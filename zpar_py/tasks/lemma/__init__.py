"""The task `lemma`."""
