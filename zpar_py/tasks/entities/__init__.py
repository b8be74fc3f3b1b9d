"""From words to labelled spans: named entities, or chunks."""
