"""From text to tokens: the tokenising rule, lemmas, languages and dates."""
