"""From tagged words with candidate categories to a CCG derivation."""
