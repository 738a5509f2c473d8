"""Whether two sides use a word in different contexts, and the checks on that test."""
