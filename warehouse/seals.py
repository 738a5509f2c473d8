"""Noticing that a user's own SQL has changed the corpus.

Each write ends by storing a hash of the corpus's small columns, and of each new article's title and text.
"""

from lexhouse.warehouse.session import Session

# Hashing the text takes 5 ms for a million tokens, so a quick look leaves out a corpus larger than this.
QUICK_TOKENS = 5_000_000
# Another DuckDB may hash otherwise. The seal starts with the hash of a constant, which tells.
_HASHING = "hash('A text of more than twelve bytes', 1)::varchar"
# One union of the parts is planned in a seventh of the time that a subquery for each would take.
_SEAL = f"""(
    with parts(place, n) as (
        select 1, sum(hash(article_id, source, published, published_precision, title, lang, meta, n_tokens))
        from articles
        union all select 2, count(*) from tokens
        union all select 3, count(*) from forms
        union all select 4, count(*) from lemmas
        union all select 5, sum(hash(t)) from boilerplate_spans t
        union all select 6, sum(hash(t)) from lemma_overrides t
        union all select 7, sum(hash(t)) from class_overrides t
        union all select 8, sum(hash(t)) from subcorpora t
        union all select 9, count(*) from subcorpus_members
    )
    select concat_ws(' ', {_HASHING}, hash(
        n[1], n[2]::bigint, n[3]::bigint, n[4]::bigint, n[5], n[6], n[7], n[8], n[9]::bigint))
    from (select list(n order by place) as n from parts))"""
TITLE_HASH, TEXT_HASH = "(hash(title) >> 1)::bigint", "(hash(text, lang) >> 1)::bigint"


def is_sealed(session: Session) -> bool:
    """Whether all but the texts is as the last write left it."""
    return bool(session.value(f"select seal = {_SEAL} from corpus_seal"))


def is_small(session: Session) -> bool:
    return bool(session.value(f"select count(*) <= {QUICK_TOKENS} from tokens"))


def has_changed_text(session: Session) -> bool:
    query = (
        f"select sum({TEXT_HASH}) is distinct from (select sum(text_hash) from article_seals) from articles"
    )
    return bool(session.value(query))


def is_comparable(session: Session) -> bool:
    """Whether there are hashes, and this DuckDB's."""
    return bool(session.value(f"select split_part(seal, ' ', 1) = {_HASHING} from corpus_seal"))


def seal(session: Session, anew: bool = False) -> None:
    """Record the corpus as it now stands. Only new articles are hashed, unless `anew`."""
    if anew:
        session.execute("delete from article_seals")
    elif is_sealed(session):
        return
    session.execute(
        """update article_seals s set source = a.source from articles a
           where a.article_id = s.article_id and a.source != s.source"""
    )
    session.execute(
        f"""insert into article_seals select article_id, source, published, {TITLE_HASH}, {TEXT_HASH}
            from articles anti join article_seals using (article_id)"""
    )
    session.execute(f"delete from corpus_seal; insert into corpus_seal select {_SEAL}")
