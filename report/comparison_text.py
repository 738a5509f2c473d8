"""What `align`, `compare`, `explain`, `calibrate` and `classify` print."""

from __future__ import annotations

import textwrap
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from lexhouse.report import wording
from lexhouse.report.table import cell, layout, screen_width
from lexhouse.runtime.messages import counted, number_text
from lexhouse.warehouse.lookup import describe_comparison
from lexhouse.warehouse.runs import choose
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

TOP = 15


def paragraphs(*texts: str) -> list[str]:
    width = screen_width() or 10**6
    return [line for text in texts for line in textwrap.wrap(text, width, subsequent_indent="  ") or [""]]


def table(session: Session, query: str, *values: Any) -> list[str]:
    rows = session.rows(query, *values)
    return layout([column[0] for column in session.connection.description], rows)


def alignment(session: Session, name: str) -> list[str]:
    threshold = choose(session, "alignment", name)["settings"]["threshold"]
    own = "where comparison = ?"
    lines = table(session, f"select * exclude (comparison) from alignment_sides {own} order by side", name)
    lines += ["", "What each threshold keeps:"]
    lines += table(
        session,
        f"""select threshold::varchar as threshold, pairs, kept_a, kept_b, if(threshold = ?, '← chosen', '') as " "
            from alignment_thresholds t {own} order by t.threshold""",
        threshold,
        name,
    )
    weakest = session.rows(
        f"""select similarity, coalesce(title_a, left(a.text, 100)), coalesce(title_b, left(b.text, 100))
            from (from aligned_titles {own} order by similarity, article_a, article_b limit 5)
            join articles a on a.article_id = article_a join articles b on b.article_id = article_b order by 1""",
        name,
    )
    if weakest:
        lines += ["", "Pairs just above it. If these are not the same story, raise --threshold:"]
    for similarity, title_a, title_b in weakest:
        lines += [f"{similarity:.3f}  A: {cell(title_a)}", f"       B: {cell(title_b)}"]
    return lines


def summary(session: Session, name: str) -> list[str]:
    about = describe_comparison(session, name)
    lines = [f"Comparison {name}"] + [
        f"  {side['side'].upper()}: {side['name']}, {counted(side['articles'], 'article')}, "
        f"{counted(side['words'], 'word')}"
        for side in wording.sides(session, about)
    ]
    lines += paragraphs(*wording.what_was_used(session, about), "", wording.verdict(session, about))
    top = session.records("from findings where comparison = ? and rank <= ? order by rank", name, TOP)
    if top:
        marked = [row | {"word": row["word"] + "†" * bool(row["rests_on"])} for row in top]
        rows = map(itemgetter("rank", "word", "effect", "q", "collocates_a", "collocates_b"), marked)
        header = ["rank", "word", "effect", "q", f"near it in {about['a']}", f"near it in {about['b']}"]
        lines += ["", *layout(header, rows)]
    if more := session.value("select count(*) from differences where comparison = ? and rank > ?", name, TOP):
        lines.append(f"… and {more:,} more in `findings`.")
    if lone := [f"{row['word']} ({row['rests_on']})" for row in top if row["rests_on"]]:
        lines += paragraphs(
            "† Rests on one source: " + ", ".join(lone) + ". `--group-by source` weighs sources alike."
        )
    names = """select word from differences where comparison = ? and kind = 'name' and q < 0.05
               order by z * own_effect / effect desc limit 12"""
    if found := session.column(names, name):
        lines += paragraphs("Names: " + ", ".join(found))
    lines += paragraphs(*[wording.CAVEAT] * bool(top or found), "", *_paper_figures(session, name))
    if session.value("select count(*) from measures where comparison = ?", name):
        agreement = "select * exclude (comparison) from measure_agreement where comparison = ? order by 1, 2"
        lines += ["", "How the rankings agree:", *table(session, agreement, name)]
    return lines + paragraphs(
        "", "Next: lexhouse explain WORD, lexhouse report, lexhouse export findings -o findings.csv"
    )


def _paper_figures(session: Session, name: str) -> list[str]:
    mean, largest, hotspots = session.rows(
        """select avg(shift), max(shift), list(word order by shift desc) filter (is_hotspot)
           from shifts where comparison = ?""",
        name,
    )[0]
    if mean is None:
        return ["The paper's shift: the sides share no word that has a vector."]
    correlations = [
        f"r with {other} {r:.3f} (p {'< 1e-300' if p < 1e-300 else '= ' + number_text(p)})"
        for other, r, p in session.rows(
            "select y, r, p from correlations where comparison = ? and x = 'shift' and p is not null", name
        )
    ]
    hotspots = hotspots or []
    return [
        "The paper's shift: " + "; ".join([f"mean {mean:.2f}, largest {largest:.2f}", *correlations]) + ".",
        counted(len(hotspots), "hotspot") + (": " + ", ".join(hotspots[:10]) if hotspots else "") + ".",
        wording.CANDIDATES,
    ]


def study(session: Session, name: str) -> list[str]:
    query = """select a, b, distance, findings, comparison from source_distances
               where study = ? and a < b order by distance"""
    words = session.value("select max(words) from source_distances where study = ?", name)
    return table(session, query, name) + paragraphs(
        "",
        f"Distance is the mean effect over the {counted(words, 'content word')} that every pair could test. "
        "When nothing differs it is near 0, on either side. Under --align each pair keeps other articles, so "
        "distances compare only without it.",
        wording.CAVEAT,
        "Next: lexhouse plot sources -o sources.png, lexhouse report --comparison NAME",
    )


def explanation(session: Session, parts: dict[str, DataFrame]) -> list[str]:
    overview, collocates, neighbors, examples, stories = (
        frame.astype(object).where(frame.notna(), None).to_dict("records") for frame in parts.values()
    )
    word = overview[0]
    about = session.records("from comparisons where comparison = ?", word["comparison"])[0]
    lines = [f"{word['word']}, in {about['a']} (A) and {about['b']} (B)", ""]
    lines += paragraphs(
        f"Used: {word['n_a']:,} times in A ({word['per_million_a']:.1f} per million) and {word['n_b']:,} in B "
        f"({word['per_million_b']:.1f}); log ratio {word['log_ratio']:+.2f}, G² {word['log_likelihood']:.1f}.",
        *_test_result(word),
    )
    for side in "ab":
        listed = [
            f"{r['collocate']} ({r['articles_a']}:{r['articles_b']})" for r in collocates if r["side"] == side
        ]
        if listed:
            lines += paragraphs(f"Near it more in {side.upper()} (articles, A:B): " + ", ".join(listed))
    for stage, label in (("before", "in A"), ("after", "after the update on B")):
        if listed := [f"{row['word']} {row['similarity']:.2f}" for row in neighbors if row["stage"] == stage]:
            lines += paragraphs(f"Neighbours {label}: " + ", ".join(listed))
    if examples:
        columns = ["side", "source", "left_context", "keyword", "right_context"]
        lines += ["", "Some lines:" if word["q"] is None else "Most typical lines:"]
        lines += layout(
            columns, [[row["side"].upper(), *(row[name] for name in columns[1:])] for row in examples]
        )[2:]
    if stories:
        lines += ["", "In both versions of one story:"]
    for story in stories:
        lines += paragraphs(
            *(f"{side.upper()} [{cell(story[f'title_{side}'])}] {story[f'line_{side}']}" for side in "ab"), ""
        )
    return lines


def _test_result(word: dict[Any, Any]) -> list[str]:
    if word["q"] is None:
        return [
            "Not tested: that takes a word of two or more letters, in 10 articles on each side, reprints "
            "aside; with --group-by, in 5 groups too."
        ]
    place = (
        f", rank {word['rank']}"
        if word["rank"]
        else f", outside the main list ({'small effect' if word['kind'] == 'word' else word['kind']})"
    )
    verdict = f"Its contexts differ{place}" if word["q"] < 0.05 else "No difference in context was found"
    lines = [
        f"{verdict}: effect {number_text(word['effect'])}, z {word['z']:.1f}, q {number_text(word['q'])}, "
        f"from {word['articles_a']:,} and {word['articles_b']:,} articles."
    ]
    if word["q"] >= 0.05:
        return [*lines, "The collocates below are plain counts, not tested one by one."]
    if word["phrase"]:
        lines.append(
            f'The phrase that differs most: "{word["phrase"]}", more in {word["phrase_side"].upper()}.'
        )
    if word["rests_on"]:
        lines.append(f"It rests on one source: without {word['rests_on']}, most of the finding goes.")
    return lines


def calibration(session: Session, name: str) -> list[str]:
    own, order = "from calibrations where comparison = ?", "band_from nulls last"
    alarms = f"""
        select method, band as occurrences, words as tests, reported,
               rounds_with_reports || ' of ' || rounds as "in rounds", share_p_under_05 as "share of p < 0.05"
        {own} and change = 'none' order by method, {order}"""
    power = f"""
        select if(change = 'decoy', 'decoy (only rarer)', format('planted {{:.0f}}%', 100 * size)) as change_made,
               band as occurrences, max(words) as words,
               max(rate) filter (method != 'shift') as "test finds",
               max(rate) filter (method = 'shift') as "hotspots find",
               max(average_precision) filter (method != 'shift') as "test's AP",
               max(average_precision) filter (method = 'shift') as "shift's AP"
        {own} and change != 'none' group by change, size, band, band_from order by change desc, size, {order}"""
    return [
        "False alarms, with the sides shuffled so that nothing differs (the shift reports its hotspots):",
        *table(session, alarms, name),
        "",
        "Power: the share of changed words that is reported, and the average precision of each ranking:",
        *table(session, power, name),
    ]


def classification(session: Session, name: str) -> list[str]:
    about = describe_comparison(session, name)
    folds, accuracy, spread, precision, recall, baseline = session.rows(
        """select count(*), weighted_avg(accuracy, articles), stddev(accuracy), weighted_avg(macro_precision, articles),
                  weighted_avg(macro_recall, articles), weighted_avg(baseline, articles)
           from classifications where comparison = ?""",
        name,
    )[0]
    top = "select feature from predictive_features where comparison = ? and side = ? and rank <= 20 order by rank"
    return paragraphs(
        f"Accuracy {accuracy:.3f} over {folds} folds (sd {spread:.3f}); "
        f"always answering the larger side gives {baseline:.3f}.",
        f"Macro precision {precision:.3f}, macro recall {recall:.3f}.",
        "",
        *(
            f"Most predictive of {about[side]}: " + ", ".join(session.column(top, name, side))
            for side in "ab"
        ),
    )
