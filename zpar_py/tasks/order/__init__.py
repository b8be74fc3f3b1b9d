"""From a bag of words to a sentence."""
