"""The user's own tables, in which one column has the text and we add one for each layer."""
