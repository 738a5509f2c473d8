"""Sampling words' uses evenly over a design's groups, and reading their lines."""

import re
import unicodedata
import zlib
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.senses.encodings import Line
from lexhouse.warehouse.session import Session

WIDTH = 18  # tokens on each side of a use
BACKGROUND = 400  # uses of any content words, which show what is usual for the encoder on this text


def sample_uses(
    prepared: Prepared, words: Mapping[str, Sequence[int]], cells: NDArray[np.int64], size: int, seed: int
) -> pd.DataFrame:
    """Up to `size` uses of each word in each cell, such as a side. `words` has the ids of each one's forms.

    Groups take turns to give a use, and so do the articles of a group. Reprints, and words near a source's own name,
    are left out. A word's sample does not depend on the other words. Gives `_located`'s columns, word and cell.
    """
    text, groups, kept = prepared.text, prepared.design.groups, prepared.contexts.words
    is_wanted = np.zeros(len(text.counts) + 1, bool)
    is_wanted[[each for ids in words.values() for each in ids]] = True
    everywhere = np.flatnonzero(is_wanted[kept])
    forms, samples = kept[everywhere], []
    for word, ids in words.items():
        random = np.random.default_rng([seed, zlib.crc32(word.encode())])
        places = random.permutation(everywhere[np.isin(forms, ids)])
        articles = np.searchsorted(text.starts, places, "right") - 1
        # The order of the groups is random, so that large ones are not favoured, and the same in every cell.
        codes = articles if groups is None else groups.codes[articles]
        group = random.permutation(len(text))[codes]
        uses = pd.DataFrame({"place": places, "article": articles, "cell": cells[articles], "group": group})
        uses = uses.assign(repeat=uses.groupby("article").cumcount()).sort_values("repeat", kind="stable")
        uses = uses.assign(turn=uses.groupby(["cell", "group"]).cumcount()).sort_values(["turn", "group"])
        samples.append(uses.groupby("cell").head(size)[["place", "cell"]].assign(word=word))
    return _located(prepared, pd.concat(samples, ignore_index=True))


def sample_background(prepared: Prepared, seed: int) -> pd.DataFrame:
    """Some uses of content words, whichever they are, with the columns of `sample_uses` but for the cell."""
    text = prepared.text
    places = np.random.default_rng(seed).choice(
        len(text.words), min(len(text.words), 20 * BACKGROUND), replace=False
    )
    places = places[np.argsort(~text.is_content[text.words[places]], kind="stable")][:BACKGROUND]
    words = [text.vocabulary[each] for each in text.words[places]]
    return _located(prepared, pd.DataFrame({"place": places, "word": words}))


def _located(prepared: Prepared, uses: pd.DataFrame) -> pd.DataFrame:
    """Add to each `place` among the text's words its article's index, and its article_id and position."""
    text, places = prepared.text, uses["place"].to_numpy()
    article_ids, positions = text.locate(places)
    articles = np.searchsorted(text.starts, places, "right") - 1
    return uses.assign(article=articles, article_id=article_ids, position=positions)


def with_lines(session: Session, uses: pd.DataFrame) -> pd.DataFrame:
    """Add each use's length in tokens, its left_context, keyword and right_context, its lemma, and its spacing."""
    session.connection.register(
        "sampled", pa.table({name: uses[name] for name in ("article_id", "position", "word")})
    )
    lines = session.frame(
        f"""with firsts as (
                select s.article_id, s.position, any_value(x.lemma) as lemma, any_value(t.spacing) as spacing,
                       max(case when contains(x.word, '_') then 1 else len(string_split(s.word, '_')) end)::integer
                           as length
                from sampled s join tokens t using (article_id, position) join lexicon x using (form_id) group by all
            )
            select c.*, f.lemma, f.spacing
            from concordance('firsts', {WIDTH}) c join firsts f using (article_id, position)"""
    )
    return uses.merge(lines, how="left", on=["article_id", "position"])


def as_fed(uses: pd.DataFrame, by_lemma: Collection[str], as_written: bool) -> list[Line]:
    """The lines for the encoder, which end with their paragraph.

    Unless they are wanted `as_written`, all uses of a word get its commonest spelling, or if it is in `by_lemma` its
    lemma. Otherwise they would be sorted by their endings and capitals (Laicher et al. 2021).
    """
    spelled = uses["keyword"]
    if not as_written:
        spelled = uses["lemma"].where(uses["word"].isin(by_lemma) & (uses["length"] == 1), spelled)
        spelled = spelled.groupby(uses["word"]).transform(lambda each: each.mode()[0])
    lines = []
    for left, word, right, spacing in zip(
        uses["left_context"], spelled, uses["right_context"], uses["spacing"], strict=True
    ):
        left = {0: left, 1: left + " "}.get(spacing, "").rpartition("¶")[2].lstrip()
        right = re.sub(r"^(?=[^.,;:!?)'’])", " ", right.partition("¶")[0].rstrip())
        lines.append((_plain(left), _plain(word), _plain(right)))
    return lines


def _plain(text: str) -> str:
    """Without ligatures and the long s, which encoders do not know."""
    return unicodedata.normalize("NFKC", text)
