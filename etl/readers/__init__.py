"""Readers: from files as people save them to rows of named fields."""
