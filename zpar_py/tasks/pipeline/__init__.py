"""From raw text to dependency trees: the stages of other tasks, in a row."""
