"""Word lists: a user's dictionary, a model's lexicon, and their matches in text."""
