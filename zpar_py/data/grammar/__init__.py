"""What the parsers know of phrase structure and of categorial grammar."""
