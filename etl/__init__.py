"""From files to tables: readers, tokens, lemmas, boilerplate and alignment."""
