"""What the parsers know of the heads of phrases, and of categorial grammar."""
