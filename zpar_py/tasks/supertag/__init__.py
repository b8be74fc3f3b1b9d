"""From tagged words to the CCG categories that each may have."""
