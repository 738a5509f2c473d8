"""Page furniture: finding it, and keeping its spans current."""
