"""Semantic spaces: counted, trained and imported, and measures of change between two."""
