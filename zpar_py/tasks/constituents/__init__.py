"""From tagged words to a phrase-structure tree."""
