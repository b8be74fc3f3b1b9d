"""Reading and writing sentences: a module for each format."""
