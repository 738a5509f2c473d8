"""Telling page furniture from real text within a source. docs/boilerplate.md states the rules in words.

Speech, verse, lists and posts have formulas and lines without full stops too. So what recurs is cut when its
wording speaks of the page, and on shape and place alone only in a source that has shown itself to be web pages.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexhouse.etl.boilerplate.cues import CREDIT, PAGE, SPEECH, TURN
from lexhouse.etl.boilerplate.layout import (
    BAR,
    BULLET,
    CLOSER,
    EQUALS,
    HAS_LOWER,
    LINK,
    NUMBER,
    SEPARATOR,
    STARTS_LOWER,
    Flags,
    Ints,
    Layout,
)
from lexhouse.etl.boilerplate.recurrence import MIN_STORIES, Recurrence, Repeats
from lexhouse.runtime.arrays import offsets, ranges

HABIT = 0.05  # share of a source's articles that shows what kind of source it is
LINE_SHARE, SENTENCE_SHARE, TAG_SHARE = 0.01, 0.1, 0.01  # of a source's articles, for text without a cue
LONG = 8  # words; shorter sentences recur by themselves
LONGEST_FRAGMENT, LONGEST_CAPTION, EDGE, SHOWN = 60, 80, 8, 12  # tokens
VERSE_LINE = 12  # words; lines that are shorter on average are verse, a list or a chat
FIXED = 0.3  # share of a sign-off without a cue that must recur
PAGE_LINES = 20  # a shorter text has no page numbers or running heads
CAPITALS, MARKUP = "(all capitals)", "(markup signs)"
_WORD, _BRACKETED, _DASHED = "(^| )[a-zà-῿@]", r"\)( [-–—]+)?$", "[-–—]$"


@dataclass
class Marks:
    """Stretches of tokens to leave out, each in one line, and the tokens that show its pattern, or a label."""

    rule: str
    first: Ints
    end: Ints
    pattern: tuple[Ints, Ints] | str


def find(layout: Layout) -> Iterator[Marks]:
    """The marks of each rule, the most telling first. A sentence may be marked by several."""
    rules = _Rules(layout)
    yield rules.repeated_lines()
    yield from rules.templates()
    yield rules.sign_offs()
    yield rules.repeated_sentences()
    yield rules.capitals()
    yield rules.credits_after_signs()
    yield rules.attributes()
    yield rules.datelines()
    yield rules.openings()
    yield rules.title_tags()


class _Rules:
    """What the rules share. Flags are per sentence."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.recurrence = layout, Recurrence(layout)
        # Verse, lists and text wrapped at a margin lack closing punctuation nearly everywhere.
        self.in_prose = layout.is_body & (layout.share_of_lines(layout.is_closed, layout.article) >= 0.25)
        self.in_prose &= layout.share_of_lines(layout.is_closed, layout.part) >= 0.5
        self.is_item = layout.starts_with(BULLET | NUMBER)[layout.line_first] & (layout.n_words > 0)
        runs_on = np.append(layout.starts_with(STARTS_LOWER)[1:], False)
        self.is_open = self.in_prose & ~layout.is_closed & ~runs_on
        self.in_open_line = self.is_open[layout.line_last]

        self.separators = np.flatnonzero(layout.bits & SEPARATOR > 0)  # tokens
        self.lines, self.sentences = self.recurrence.lines(), self.recurrence.sentences()
        self.in_fragments = self._loyal_to(self.in_open_line, self._rarity_of_open_lines())
        self.at_ending, rarity = self._endings()
        self.in_endings = self._loyal_to(self.at_ending, rarity)
        self.is_web = self._is_habit(PAGE, self.sentences, self.in_fragments, self.in_endings)
        self.is_spoken = self._is_habit(TURN, self.sentences) & ~self.is_web
        words = np.bincount(layout.article, layout.n_words)[layout.article]
        self.in_verse = (words < VERSE_LINE * layout.body_lines) & ~self.is_web

    def _rarity_of_open_lines(self) -> NDArray[np.float64]:
        layout = self.layout
        tokens = np.bincount(layout.part, layout.length)
        in_open = np.bincount(layout.part, layout.length * self.in_open_line)
        return np.minimum(np.log(tokens / np.maximum(in_open, 1)), 3)[layout.part]

    def _endings(self) -> tuple[Flags, NDArray[np.float64]]:
        """What follows an article's third last line of plain prose, and −ln of the share of its lines that is."""
        layout = self.layout
        is_plain = layout.opens_line & layout.is_body & ~self.in_open_line
        is_plain[self.lines.sentence] = False
        total = np.bincount(layout.article, is_plain).astype(np.int64)
        from_end = offsets(total)[layout.article + 1] - np.cumsum(is_plain)
        total = total[layout.article]
        return layout.is_body & (from_end < 2) & (total >= 4), np.log(np.maximum(total / 2, 1))

    def _loyal_to(self, is_chosen: Flags, evidence: NDArray[np.float64]) -> Repeats:
        layout = self.layout
        # A sentence's last token says how it ends, which is how it may have been chosen.
        places = ranges(layout.first[is_chosen], layout.length[is_chosen] - 1)
        return self.recurrence.loyal_trigrams(places, evidence)

    def _is_habit(self, cue: str, *found: Repeats) -> Flags:
        """Whether many articles of the sentence's source hold a recurring stretch with this cue."""
        layout = self.layout
        sentences = np.concatenate([repeats.sentence[repeats.has(cue)] for repeats in found])
        one_each = sentences[np.unique(layout.article[sentences], return_index=True)[1]]
        articles = np.bincount(layout.part[one_each], minlength=layout.part[-1] + 1)
        return articles[layout.part] >= HABIT * layout.part_size

    def _whole(self, repeats: Repeats, is_cut: Flags) -> Marks:
        first, end = repeats.first[is_cut], repeats.end[is_cut]
        return Marks("repeated line", first, end, (first, np.minimum(end, first + SHOWN)))

    def _may_go_without_cue(self, repeats: Repeats) -> Flags:
        at = repeats.sentence
        is_spared = self.is_item[at] | self.is_spoken[at] | self.in_verse[at] | repeats.has(SPEECH)
        return self.in_prose[at] & ~is_spared

    def repeated_lines(self) -> Marks:
        """Lines that stand, numbers aside, in many stories."""
        layout, lines, at = self.layout, self.lines, self.lines.sentence
        words = np.bincount(layout.line, layout.n_words)[layout.line[at]]
        share = lines.stories / layout.part_size[at]
        is_cut = (words >= LONG) & (share >= LINE_SHARE)
        is_cut |= self.is_web[at] & (self.in_open_line[at] | (share >= HABIT))
        is_cut &= self._may_go_without_cue(lines) & ~layout.starts_with(STARTS_LOWER)[at]
        is_page_number = (layout.any_bits[at] & NUMBER > 0) & ~layout.is_closed[layout.line_last[at]]
        is_page_number &= (layout.body_lines[at] >= PAGE_LINES) & (
            ~self.is_item | layout.starts_with(NUMBER)
        )[at]
        return self._whole(lines, is_cut | is_page_number | lines.has(PAGE))

    def repeated_sentences(self) -> Marks:
        """The same within lines, where real sentences recur more readily: quotations, "He declined to comment."."""
        layout, sentences, at = self.layout, self.sentences, self.sentences.sentence
        is_cut = (layout.n_words[at] >= LONG) & (sentences.stories >= SENTENCE_SHARE * layout.part_size[at])
        return self._whole(sentences, is_cut & self._may_go_without_cue(sentences) | sentences.has(PAGE))

    def _holding(self, rule: str, trigrams: Repeats, is_cut: Flags, with_caption: bool = False) -> Marks:
        """The sentences that hold the chosen trigrams, named for the commonest of their line.

        In one line, a short gap between two of them goes too, as does the caption before a credit.
        """
        layout, chosen = self.layout, np.flatnonzero(is_cut)
        at = trigrams.sentence[chosen]
        first, end, line_start = layout.first[at], layout.end[at], layout.first[layout.line_first[at]]
        is_new = np.diff(line_start, prepend=-1) > 0
        is_new[1:] |= first[1:] - end[:-1] > LONGEST_CAPTION
        opening = np.flatnonzero(is_new)
        if with_caption:
            first = np.where(first - line_start <= LONGEST_CAPTION, line_start, first)
        best = chosen[np.lexsort((-trigrams.stories[chosen], np.cumsum(is_new)))[opening]]
        pattern = trigrams.first[best], trigrams.end[best]
        return Marks(rule, first[opening], np.maximum.reduceat(end, opening), pattern)

    def templates(self) -> Iterator[Marks]:
        """Captions, credits and teasers: fixed words and changing ones, in lines without closing punctuation."""
        layout, trigrams, at = self.layout, self.in_fragments, self.in_fragments.sentence
        is_short = layout.is_body[at] & (layout.length[at] <= LONGEST_FRAGMENT)
        is_credit = (is_short | self.in_open_line[at]) & trigrams.has(CREDIT)
        yield self._holding("template", trigrams, is_credit, with_caption=True)
        is_cut = self.is_web[at] & self.is_open[at] & self._may_go_without_cue(trigrams) & trigrams.has(_WORD)
        yield self._holding("template", trigrams, is_short & (is_cut | trigrams.has(PAGE)))

    def sign_offs(self) -> Marks:
        """Contributors, biographies and appeals: sentences with a trigram that keeps to the ends of articles."""
        trigrams, at = self.in_endings, self.in_endings.sentence
        is_cut = self.is_web[at] & self._may_go_without_cue(trigrams) & trigrams.has(_WORD)
        is_cut &= np.bincount(at)[at] >= FIXED * self.layout.length[at]
        is_cut = (is_cut | trigrams.has(PAGE)) & (self.layout.length[at] <= LONGEST_FRAGMENT)
        return self._holding("sign-off", trigrams, is_cut & self.at_ending[at])

    def capitals(self) -> Marks:
        """Headlines of other stories, set in capitals between the paragraphs of a web page."""
        layout = self.layout
        is_loud = np.bincount(layout.line, layout.any_bits & HAS_LOWER)[layout.line] == 0
        is_cut = (
            is_loud
            & layout.opens_line
            & (layout.body_lines > 1)
            & self.is_web
            & self.in_prose
            & ~self.is_item
        )
        is_cut &= np.bincount(layout.line, layout.n_words)[layout.line] >= 4
        is_cut &= layout.share_of_lines(is_loud, layout.article) < 0.5
        return Marks("shape", layout.first[is_cut], layout.end[layout.line_last[is_cut]], CAPITALS)

    def credits_after_signs(self) -> Marks:
        """A short line in which a bar or © follows a full stop: a caption and its credit."""
        layout = self.layout
        first, end = layout.first[layout.line_first], layout.end[layout.line_last]
        is_cut = (
            layout.starts_with(BAR) & ~layout.opens_line & self.in_prose & (end - first <= LONGEST_CAPTION)
        )
        is_cut &= np.bincount(layout.part, is_cut)[layout.part] >= MIN_STORIES
        return Marks("shape", first[is_cut], end[is_cut], MARKUP)

    def attributes(self) -> Marks:
        """What is left of an HTML tag: poster="https://..."."""
        layout, has_sign = self.layout, self.layout.any_bits & EQUALS > 0
        at = ranges(layout.first[has_sign] + 1, np.maximum(layout.length[has_sign] - 4, 0))
        for step, bit in enumerate((EQUALS, CLOSER, LINK, CLOSER)):
            at = at[layout.bits[at + step] & bit > 0]
        return Marks("shape", at - 1, at + 4, MARKUP)

    def _beside_separators(self, first: Ints, reach: Ints, step: int) -> Repeats:
        """The loyal trigrams that have a separator of these stretches at one end, and reach `step` from it."""
        layout, places = self.layout, ranges(first, reach)
        places = places[layout.bits[places] & SEPARATOR > 0]
        every = (self.separators + step).clip(0, len(layout.bits) - 1)
        places = (places + step).clip(0, len(layout.bits) - 1)
        return self.recurrence.loyal_trigrams(places, np.full(len(layout.first), 3.0), every)

    def datelines(self) -> Marks:
        """A recurring start of one of the first lines, that a bracket or dash sets off: "Washington (CNN)"."""
        layout = self.layout
        in_body = np.cumsum(layout.opens_line & layout.is_body & ~self.in_open_line)
        is_chosen = layout.opens_line & self.in_prose & ~self.in_open_line
        is_chosen &= in_body - np.append(0, in_body)[np.searchsorted(layout.article, layout.article)] == 1
        reach = np.minimum(EDGE, layout.length // 2)
        tags = self._beside_separators(layout.first[is_chosen] + 1, reach[is_chosen], -1)
        at = tags.sentence
        is_cut = is_chosen[at] & (tags.end <= layout.first[at] + reach[at] + 1) & ~self.is_spoken[at]
        is_cut &= tags.has(_BRACKETED) | tags.has(_DASHED) & self.is_web[at]
        chosen = np.flatnonzero(is_cut)[::-1]  # the longest first
        return Marks(
            "dateline", layout.first[at[chosen]], tags.end[chosen], (tags.first[chosen], tags.end[chosen])
        )

    def openings(self) -> Marks:
        """Furniture that has run into the next sentence: "ADVERTISEMENT In 1992, ..."."""
        found = self.recurrence.openings(LINE_SHARE)
        chosen = np.flatnonzero(found.has(PAGE))
        chosen = chosen[
            np.lexsort((-found.end[chosen], -found.stories[chosen]))
        ]  # the commonest, then the longest
        first, end = found.first[chosen], found.end[chosen]
        return Marks("template", first, end, (first, end))

    def title_tags(self) -> Marks:
        """A recurring end of the title that a separator sets off: "| Il Giornale"."""
        layout = self.layout
        last = np.flatnonzero(~layout.is_body & layout.opens_line)
        start, end = layout.first[last], layout.end[layout.line_last[last]]
        reach = np.minimum(EDGE, (end - start) // 2) * (end - start > EDGE // 2)
        tags = self._beside_separators(end - reach, reach, 1)
        at = tags.sentence
        start, end = layout.first[layout.line_first[at]], layout.end[layout.line_last[at]]
        is_cut = ~layout.is_body[at] & (tags.stories >= TAG_SHARE * layout.part_size[at])
        is_cut &= (end - tags.first <= np.minimum(EDGE, (end - start) // 2)) & (
            layout.bits[tags.first] & SEPARATOR > 0
        )
        return Marks("title tag", tags.first[is_cut], end[is_cut], (tags.first[is_cut], tags.end[is_cut]))
