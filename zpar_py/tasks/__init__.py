"""A folder for each task, and what tasks share."""
