"""The tables. What each table and column means is in `comments.toml`.

There are no keys: they make loading tokens eight times slower, and block renames and deletes.
"""

from typing import Any

from sqlalchemy import ARRAY, JSON, Column, Date, DateTime, Double, MetaData, Table, Text
from sqlalchemy import REAL as Single
from sqlalchemy import BigInteger as Long
from sqlalchemy import Boolean as Bool
from sqlalchemy import Integer as Int
from sqlalchemy import SmallInteger as Short
from sqlalchemy.dialects.postgresql.base import PGDialect
from sqlalchemy.schema import CreateTable

metadata = MetaData()


def table(name: str, /, **columns: Any) -> None:
    Table(name, metadata, *(Column(column, kind) for column, kind in columns.items()))


def create_statements() -> list[str]:
    dialect = PGDialect(paramstyle="qmark")
    return [str(CreateTable(each).compile(dialect=dialect)) for each in metadata.tables.values()]


# fmt: off
table("lexhouse_format", version=Int)
table("runs", run_id=Int, command=Text, settings=JSON, versions=JSON, started=DateTime, seconds=Double,
      is_stale=Bool, kind=Text, name=Text, is_dropped=Bool, inputs=JSON, fingerprint=Text)

# The corpus
table("articles", article_id=Int, source=Text, external_id=Text, published=Date, published_precision=Text,
      title=Text, text=Text, title_tokens=Int, lang=Text, meta=JSON, n_tokens=Int, n_words=Int, digest=Long,
      run_id=Int)
table("tokens", article_id=Int, position=Int, word_position=Int, form_id=Int, spacing=Short)
table("forms", form_id=Int, form=Text, word=Text, lang=Text, lemma_id=Int, pos=Text, tag=Text,
      is_punctuation=Bool, is_open_class=Bool, is_tagged=Bool)
table("lemmas", lemma_id=Int, lemma=Text, word=Text, lang=Text)
table("lemma_overrides", lang=Text, form=Text, lemma=Text, word=Text)
table("class_overrides", lang=Text, word=Text, is_open_class=Bool)
table("source_aliases", alias=Text, source=Text)
table("rejected_rows", run_id=Int, file=Text, row_number=Long, cause=Text, content=Text)
table("subcorpora", subcorpus=Text, condition=Text, run_id=Int)
table("subcorpus_members", subcorpus=Text, article_id=Int)
table("boilerplate_spans", article_id=Int, first_position=Int, last_position=Int, rule=Text, pattern=Text)
table("boilerplate_patterns", pattern=Text, is_exempt=Bool)

# Spaces
table("spaces", space=Text, method=Text, subcorpus=Text, unit=Text, open_class=Bool, min_count=Int,
      window_size=Int, dimensions=Int, settings=JSON, run_id=Int, keep_case=Bool, words=Int, is_sparse=Bool,
      has_vectors=Bool)
table("vectors", space=Text, word=Text, vector=ARRAY(Single), columns=ARRAY(Int), n=Long, norm=Double)
table("output_vectors", space=Text, word=Text, vector=ARRAY(Single))
table("grid_cosines", space=Text, word_1=Text, word_2=Text, n_1=Long, n_2=Long, cosine=Double)
table("pair_scores", run_id=Int, space=Text, test=Text, word_1=Text, word_2=Text, n_1=Long, n_2=Long,
      human=Double, cosine=Double)
table("evaluations", run_id=Int, space=Text, test=Text, omitted=Int, pairs=Int, pearson=Double,
      spearman=Double, ci_low=Double, ci_high=Double, spearman_low=Double, spearman_high=Double,
      is_best=Bool, is_tied=Bool)

# Alignments
table("alignments", comparison=Text, article_a=Int, article_b=Int, similarity=Double)
table("alignment_sides", comparison=Text, side=Text, subcorpus=Text, articles=Int, kept=Int, unpaired=Int,
      undated=Int)
table("alignment_thresholds", comparison=Text, threshold=Double, pairs=Long, kept_a=Int, kept_b=Int)

# Comparisons
table("comparisons", comparison=Text, a=Text, b=Text, is_aligned=Bool, space_before=Text, space_after=Text,
      run_id=Int, unit=Text, keep_case=Bool, group_by=Text, alignment_note=Text, repeated_share=Double)
table("comparison_articles", comparison=Text, side=Text, article_id=Int, n_words=Int)
table("comparison_counts", comparison=Text, word=Text, n_a=Long, n_b=Long, is_content=Bool)
table("word_shifts", comparison=Text, word=Text, status=Text, shift=Double, cosine_shift=Double)
table("correlations", comparison=Text, x=Text, y=Text, r=Double, p=Double, words=Int)
table("differences", comparison=Text, word=Text, kind=Text, rank=Int, effect=Double, z=Double, p=Double,
      q=Double, phrase=Text, articles_a=Int, articles_b=Int, phrase_side=Text, rests_on=Text,
      own_effect=Double)
table("distinctive_collocates", comparison=Text, word=Text, side=Text, rank=Int, collocate=Text,
      articles_a=Int, articles_b=Int)
table("typical_places", comparison=Text, word=Text, side=Text, rank=Int, article_id=Int, position=Int)
table("measures", comparison=Text, measure=Text, word=Text, value=Double)
table("calibrations", comparison=Text, method=Text, change=Text, size=Double, band=Text, band_from=Long,
      words=Long, reported=Long, rate=Double, share_p_under_05=Double, average_precision=Double, rounds=Int,
      rounds_with_reports=Int)
table("classifications", comparison=Text, fold=Int, articles=Int, accuracy=Double, macro_precision=Double,
      macro_recall=Double, baseline=Double)
table("predictive_features", comparison=Text, side=Text, rank=Int, feature=Text, weight=Double)
table("source_distances", study=Text, a=Text, b=Text, comparison=Text, distance=Double, words=Int,
      findings=Int)
# fmt: on
