"""Italian accents typed as apostrophes, as in citta' and perche'."""

import unicodedata


def with_accent(word: str) -> str:
    """A lower-case word that ends in a vowel and an apostrophe, as it is spelled with an accent."""
    if not word.endswith(("a'", "e'", "i'", "o'", "u'")):
        return word
    is_acute = word.endswith(("che'", "tre'")) or word in ("ne'", "se'")
    return unicodedata.normalize("NFC", word[:-1] + ("\u0301" if is_acute else "\u0300"))
