"""From tagged words to a dependency tree."""
