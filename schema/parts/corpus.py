"""The articles, their tokens, and what users lay over them."""

from lexhouse.schema.definitions import BOOL, DATE, INT, JSON, LONG, SHORT, TEXT, table

table(
    "articles", [],
    "One row per article.",
    article_id=INT, source=TEXT, external_id=TEXT, published=DATE, published_precision=TEXT, title=TEXT,
    text=TEXT, title_tokens=INT, lang=TEXT, meta=JSON, n_tokens=INT, n_words=INT, digest=LONG, run_id=INT,
)  # fmt: skip
table(
    "tokens", [],
    "One row per token, punctuation included. The title's tokens come first.",
    article_id=INT, position=INT, word_position=INT, form_id=INT, spacing=SHORT,
)  # fmt: skip
table(
    "forms", [],
    "One row per distinct spelling, language, lemma and tag, before users' overrides.",
    form_id=INT, form=TEXT, word=TEXT, lang=TEXT, lemma_id=INT, pos=TEXT, tag=TEXT, is_punctuation=BOOL,
    is_open_class=BOOL, is_tagged=BOOL,
)  # fmt: skip
table(
    "lemmas", [],
    "One row per lemma and language.",
    lemma_id=INT, lemma=TEXT, word=TEXT, lang=TEXT,
)  # fmt: skip
table(
    "lemma_overrides", [],
    "One row per lemma that a user has set. A lower-case form matches every casing.",
    lang=TEXT, form=TEXT, lemma=TEXT, word=TEXT,
)  # fmt: skip
table(
    "class_overrides", [],
    "One row per word that a user has made a function word or a content word.",
    lang=TEXT, word=TEXT, is_open_class=BOOL,
)  # fmt: skip
table(
    "source_aliases", [],
    "One row per source name that `rename` replaced. Later loads follow it.",
    alias=TEXT, source=TEXT,
)  # fmt: skip
table(
    "rejected_rows", [],
    "One row per input row that `load --skip-bad-rows` could not read.",
    run_id=INT, file=TEXT, row_number=LONG, cause=TEXT, content=TEXT,
)  # fmt: skip
table(
    "subcorpora", [],
    "One row per saved subcorpus.",
    subcorpus=TEXT, condition=TEXT, run_id=INT,
)  # fmt: skip
table(
    "subcorpus_members", [],
    "One row per saved subcorpus and article.",
    subcorpus=TEXT, article_id=INT,
)  # fmt: skip
table(
    "article_seals", [],
    "One row per article, as it was when its tokens were made. By this, lexhouse notices a user's own changes.",
    article_id=INT, source=TEXT, published=DATE, title_hash=(LONG, "A hash of the title."),
    text_hash=(LONG, "A hash of the text and language."),
)  # fmt: skip
table(
    "corpus_seal", [],
    "One row: the corpus as lexhouse last left it.",
    seal=(TEXT, "A hash of all but the texts."),
)  # fmt: skip
