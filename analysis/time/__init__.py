"""Words and sides through time, and groups on a comparison's scale. docs/time.md has the methods."""
