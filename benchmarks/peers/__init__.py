"""The other tools that we race."""

SMALL_SPACY_BATCH_SIZE = 32  # paragraphs; its default of 256 is slower on one core
