"""The SQL that turns each released format into the next. New tables, columns and views need none."""

_FORMAT_1 = """
    aligned_titles alignment_sides alignment_thresholds alignments article_fields articles boilerplate
    boilerplate_patterns boilerplate_spans boilerplate_tokens calibrations class_overrides classifications
    comparison_articles comparison_counts comparison_sizes comparisons cooccurrences corpus_stats
    correlations differences distinctive_collocates evaluations findings forms frequencies gaps grid_cosines
    keyness lemma_overrides lemmas lexhouse_format lexicon measure_agreement measures output_vectors
    pair_scores predictive_features rejected_rows runs shifts source_aliases source_distances spaces
    subcorpora subcorpus_articles subcorpus_members tokens top_words typical_places vectors word_distances
    word_shifts words
"""
# The tables and views of a file that does not list them itself.
NAMES_IN_FORMAT_1 = _FORMAT_1.split()

# MIGRATIONS[n - 1] turns format n into n + 1. It runs once the new tables and columns are there, before the views.
MIGRATIONS = [
    """
    insert into designs by name
    select run_id, article_id, side, n_words, 1 as weight, 'all' as voice
    from comparison_articles join comparisons using (comparison);
    drop table comparison_articles;
    update runs set owner = (inputs ->> '$.parents[0]')::integer
    where kind in ('calibration', 'classification') or (kind = 'space' and command = 'compare');
    """,
]
