"""From raw text to tagged words, in one search."""
