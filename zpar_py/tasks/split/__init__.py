"""From the words of a paragraph to sentences and multi-word tokens."""
