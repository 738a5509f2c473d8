"""How well the dictionary's lemmas and the function-word lists agree with a treebank.

    python benchmarks/lemmas.py --corpus it_pud.conllu.gz --corpus cs_pud.conllu.gz

Each surface form is analysed as it would be in plain text, without context, and compared with what the
treebank says of it. Punctuation is left out, and lemmas are compared without case. Contractions such as
della count once, with the annotation that `load` keeps for them.
"""

import argparse
from collections import Counter
from functools import cache
from pathlib import Path

from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats.conllu import conllu_rows
from lexhouse.etl.text import languages
from lexhouse.etl.text.lemmas import Token, analyse
from lexhouse.etl.text.tokenizer import normalised

CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}


def measure(path: Path, lang: str | None) -> None:
    tokens = [token for row in conllu_rows(InputFile(path)) for token in row.tagged.tokens]
    lang = lang or languages.identify([token.form for token in tokens[:5000]], None)
    plain = cache(lambda form: analyse(Token(form), lang))
    golds = [analyse(token, lang) for token in tokens if token.lemma and token.pos not in (None, "PUNCT")]
    words = [(gold, plain(gold.form)) for gold in golds if not gold.is_punctuation]
    same_lemma = [normalised(gold.lemma, lang) == normalised(ours.lemma, lang) for gold, ours in words]
    nouns = [ours for gold, ours in words if gold.pos == "NOUN"]
    figures = {
        "lemma accuracy, all words": same_lemma,
        "lemma accuracy, content words": [
            same for same, (gold, _) in zip(same_lemma, words, strict=True) if gold.pos in CONTENT
        ],
        "open-class accuracy": [gold.is_open_class == ours.is_open_class for gold, ours in words],
        "nouns lost as function words": [not noun.is_open_class for noun in nouns],
    }
    print(f"{path.name} ({lang})")
    for name, hits in figures.items():
        print(f"  {name:<32}{sum(hits) / max(1, len(hits)):8.2%}  ({sum(hits):,} of {len(hits):,})")
    lost = Counter(noun.word for noun in nouns if not noun.is_open_class)
    print("  lost:", ", ".join(f"{word} {count}" for word, count in lost.most_common(10)) or "none")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--corpus", type=Path, nargs="+", action="extend", required=True, help="CoNLL-U files"
    )
    parser.add_argument("--lang", help="default: detected for each file")
    arguments = parser.parse_args()
    for corpus in arguments.corpus:
        measure(corpus, arguments.lang)
