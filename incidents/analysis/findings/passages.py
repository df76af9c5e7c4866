"""Grow a telling sentence into a passage that makes sense alone."""

import re
from itertools import pairwise

from incidents.analysis.findings.features import Features
from incidents.analysis.findings.headings import Role
from incidents.analysis.findings.model import LONGEST_QUOTE, Span
from incidents.analysis.findings.sentences import Form, Sentence
from incidents.documents import DocumentEntry

# The share of its leading sentence's weight for which a passage starts a sentence earlier, and for which it
# reaches into a later paragraph.
LEAST_SHARE_BEFORE = 0.3
LEAST_SHARE_AFTER = 0.15
LONGEST_COMMAND = 300
SHORTEST_REPEAT = 24  # characters; anything shorter may be said twice by chance
STEPS = (Form.ITEM, Form.TICKED)
PLACEHOLDER = re.compile(
    r"(?:```\w*\n)?\W*(?:todo|tbd|fixme|to be (?:written|done)|(?:n/?a|none|unknown)\W*$)"
    r"|<[^>]+>$",
    re.IGNORECASE,
)


class Passages:
    """Hands out runs of a problem's sentences, and none of them twice."""

    def __init__(self, sentences: list[Sentence], features: Features) -> None:
        self.sentences = sentences
        self.leans_back: list[bool] = features.has("says:leans_back").tolist()
        self.is_chatter: list[bool] = features.has("question", "says:courtesy").tolist()
        self.continues = [False] + [a.paragraph == b.paragraph for a, b in pairwise(sentences)]
        self.free = [is_quotable(sentence) for sentence in sentences]
        self._spellings = ["".join(sentence.text[:LONGEST_QUOTE].split()) for sentence in sentences]
        self._repeats: dict[str, list[int]] = {}
        for row, spelling in enumerate(self._spellings):
            if len(spelling) >= SHORTEST_REPEAT:
                self._repeats.setdefault(spelling, []).append(row)
        for row, sentence in enumerate(sentences[:-1]):
            # "Widen the pool:" is nothing without its command.
            if sentence.text[-1] == ":" and PLACEHOLDER.match(sentences[row + 1].text[:80]):
                self.free[row] = False

    def around(self, leader: int, weights: list[float], barred: list[bool]) -> range:
        """A sentence, the rest of its paragraph, and neighbours that weigh nearly as much."""
        first = last = row = leader
        while self._fits(first - 1, last) and not barred[first - 1]:
            if weights[first - 1] < weights[leader] * LEAST_SHARE_BEFORE:
                break
            first -= 1
        while self._fits(first, row + 1) and not barred[row + 1]:
            row += 1
            continues = row == last + 1 and self.continues[row] and not self.is_chatter[row]
            if continues or weights[row] >= weights[leader] * LEAST_SHARE_AFTER:
                last = row
        while self._fits(first, last + 1) and self._is_introduced(last + 1):
            last += 1
        while self._fits(first - 1, last) and not barred[first - 1] and self._needs_previous(first):
            first -= 1
        return range(first, last + 1)

    def whole(self, first: int, belongs: list[bool]) -> range:
        """As much as fits of the neighbouring sentences that belong together."""
        last = first
        while self._fits(first, last + 1) and belongs[last + 1]:
            last += 1
        while last > first and self.sentences[last].text[-1] == ":":
            last -= 1
        return range(first, last + 1)

    def take(self, run: range) -> tuple[Span, str]:
        """Where the run stands, and its words. Wherever they are repeated, they are taken too."""
        for row in run:
            for repeat in self._repeats.get(self._spellings[row], [row]):
                self.free[repeat] = False
        first = self.sentences[run[0]]
        span = span_of(first, self.sentences[run[-1]])
        return span, text_of(first.entry, span)

    def _fits(self, first: int, last: int) -> bool:
        """Only the ends are looked at: a run grows by one sentence at a time."""
        if first < 0 or last >= len(self.sentences) or not (self.free[first] and self.free[last]):
            return False
        start, end = self.sentences[first], self.sentences[last]
        return start.adjoins(end) and end.end - start.start <= LONGEST_QUOTE

    def _is_introduced(self, row: int) -> bool:
        sentence, previous = self.sentences[row], self.sentences[row - 1]
        is_command = sentence.form is Form.LOG and len(sentence.text) <= LONGEST_COMMAND
        is_next_step = sentence.form in STEPS and sentence.text[0].isdigit() and sentence.text[0] != "1"
        # An item belongs to the sentence before its list.
        opening = row - 1
        while opening and sentence.form in STEPS and self.sentences[opening].form in STEPS:
            opening -= 1
        return is_command or is_next_step or ":" in (previous.text[-1], self.sentences[opening].text[-1])

    def _needs_previous(self, row: int) -> bool:
        previous = self.sentences[row - 1]
        if self.sentences[row].form in STEPS and previous.form in STEPS and previous.text[0].isdigit():
            return True
        if previous.form is Form.LOG or previous.text[-1] == "," or " " not in previous.text:
            return False
        return (self.leans_back[row] and not self.is_chatter[row - 1]) or previous.text[-1] == ":"


def span_of(first: Sentence, last: Sentence) -> Span:
    return Span(first.entry.native_id, first.start, _cut(first.entry.text, first.start, last.end))


def text_of(entry: DocumentEntry, span: Span) -> str:
    text = entry.text[span.start : span.end]
    # Git indents the message that a bot relays.
    return text.replace("\n    ", "\n") if entry.is_bot else text


def is_quotable(sentence: Sentence) -> bool:
    """A quote may end a long sentence early, but it never cuts a log or leaves a fence open."""
    text = sentence.text
    if sentence.form is Form.LOG and len(text) > LONGEST_QUOTE:
        return False
    # "TODO: raise the limit" is a proposal, except under a heading for which nothing was written yet.
    is_remark = sentence.role in (None, Role.PLAN) and sentence.form is not Form.LOG and text.count(" ") > 2
    return text.count("```") % 2 == 0 and (is_remark or not PLACEHOLDER.match(text[:LONGEST_QUOTE]))


def _cut(text: str, start: int, end: int) -> int:
    """End an overlong sentence between words, and outside inline code."""
    if end - start <= LONGEST_QUOTE:
        return end
    words = text[start : start + LONGEST_QUOTE + 1].rsplit(maxsplit=1)[0][:LONGEST_QUOTE]
    if words.count("`") % 2:
        words = words.rpartition("`")[0].rstrip() or words
    return start + len(words)
