"""The compiled twins of the functions in `data/reference`, and what compiled code shares."""
