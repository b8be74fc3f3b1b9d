"""From strings to the integer columns that systems and templates read, a batch at a time."""
