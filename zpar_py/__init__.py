"""Zhang and Clark's beam-search models for segmenting, tagging and parsing text on a CPU."""
