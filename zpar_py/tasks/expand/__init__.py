"""The stage `expand` of a pipeline, which finds the words of multi-word tokens."""
