"""From a parsed sentence to the words that a compression keeps."""
