"""Why a comparison has no test of a word: it is too rare, it was left out, or it does not occur."""

from collections.abc import Sequence
from functools import cache

from lexhouse.report import sentences
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session

NOT_FOLLOWED = "The trend has nothing on it: it is too rare in these articles, or does not occur."


def absent(comparison: Comparison) -> str:
    return f"It does not occur in {comparison.a} or in {comparison.b}."


def from_counts(comparison: Comparison, n_a: int, n_b: int) -> str | None:
    """The reason for a word that the comparison has, without reading the tokens. None if it left much text out."""
    if comparison.is_aligned or comparison.subcorpus or comparison.settings.get("voice", "all") != "all":
        return None
    return _reason(comparison, n_a, n_b, n_a, n_b, 0)


def reasons(session: Session, comparison: Comparison, words: Sequence[str] | None = None) -> dict[str, str]:
    """The reason, with counts, for each untested word that either side has: of these words, or of all."""
    rows = session.rows(
        """with spelled as (
               select form_id, word from form_words($5, $6)
               where not is_punctuation and ($7::varchar[] is null or list_contains($7, word))
           ),
           sides as (
               select s.*, d.article_id is not null as is_used
               from (select 'a' as side, * from members($3) union all select 'b', * from members($4)) s
               left join (from designs where run_id = $2) d using (article_id)
           ),
           by_form as (
               select form_id, side, is_used, count(*) as n
               from tokens semi join spelled using (form_id) join sides using (article_id) group by all
           ),
           loaded as (
               select word, sum(n) filter (side = 'a') as all_a, sum(n) filter (side = 'b') as all_b,
                      sum(n) filter (not is_used) as in_unused
               from by_form join spelled using (form_id) group by all
           ),
           kept as (
               from comparison_counts where comparison = $1 and ($7::varchar[] is null or list_contains($7, word))
           )
           select word, coalesce(columns('^(n_a|n_b|all_a|all_b|in_unused)$'), 0)::bigint
           from kept full join loaded using (word)
           anti join (from differences where comparison = $1) d using (word)""",
        comparison.name,
        comparison.run_id,
        comparison.a,
        comparison.b,
        comparison.unit,
        comparison.keep_case,
        None if words is None else list(words),
    )
    reason = cache(lambda *counts: _reason(comparison, *counts))
    return {word: reason(*counts) for word, *counts in rows}


def _reason(comparison: Comparison, n_a: int, n_b: int, all_a: int, all_b: int, in_unused: int) -> str:
    """`n` counts what the comparison used, `all` the sides' whole text, and `in_unused` the articles left out."""
    articles, passages = _left_out(comparison)
    in_passages = all_a + all_b - in_unused - n_a - n_b
    parts = [f"{n:,} in {where}" for n, where in ((in_unused, articles), (in_passages, passages)) if n > 0]
    occurs = f"{counted(all_a, 'time')} in A and {all_b:,} in B"
    if not n_a + n_b:
        return f"It was left out. It occurs {occurs}: {sentences.joined(parts)}."
    said = [f"The comparison has it {counted(n_a, 'time')} in A and {n_b:,} in B."]
    if parts:
        said.append(f"In all it occurs {occurs}, with {sentences.joined(parts)}.")
    return " ".join([*said, *sentences.about_test(comparison, {"q": None})])


def _left_out(comparison: Comparison) -> tuple[str, str]:
    """Names for the articles, and for the parts of other articles, that the comparison did not use."""
    settings = comparison.settings
    articles = {
        "articles dropped by alignment": comparison.is_aligned,
        f"articles outside {comparison.subcorpus}": comparison.subcorpus,
    }
    passages = {
        "boilerplate": not settings["keep_boilerplate"],
        f"text outside the {settings.get('voice')} voice": settings.get("voice") in ("own", "quoted"),
        "joined phrases": settings.get("phrases"),
        "use as a function word": settings["open_class"],
    }
    causes = (" or ".join(name for name, applies in each.items() if applies) for each in (articles, passages))
    return next(causes) or "articles that were not used", next(causes) or "text that was not used"
