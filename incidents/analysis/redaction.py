"""Masks secrets in text that is about to be stored.

Secrets are looked for in the text as a reader sees it, without its markup and colour codes. They are
masked in the text as it was written.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from incidents.analysis.lines.cues import Cues
from incidents.analysis.secret_patterns import Span, find_secrets

MASK = "[redacted]"
# Raise it, and ANALYSER_VERSION, when more is masked: stored text is then masked again in the background.
MASKING_VERSION = 2

_UNSTORABLE = re.compile("[\ud800-\udfff]")
# Each is replaced by one character, so offsets stay as they are.
_LOOK_ALIKES = {" ": "\xa0\u2007\u2009\u202f\u3000", '"': "“”„", "'": "‘’", ":": "：", "=": "＝"}
_ESCAPES = (r"\x1b", "␛", r"\^\[", "#033", r"\\(?:x1[bB]|u001[bB]|033|e)")
# Spelled out, as `re` skips ahead quickly only when every choice begins with a plain character.
_COLOUR = "|".join(rf"{escape}\[[\d;]*[mK]" for escape in _ESCAPES)
_TAG = r"</?(?:b|i|u|em|strong|code|tt|pre|kbd|span|font)(?: [^<>\n]{0,200})?>"
_JIRA_MACRO = r"\{(?:code|noformat|color|quote)(?::[^{}\n]{0,80})?\}"
_INVISIBLE = "\u200b|\u200c|\u200d|\u2060|\ufeff|\xad"
_MARKERS = r"\*\*?|__?|##|!!|~~"
# What matches is unseen, but for the group `words`.
_WRAPPERS = (
    (
        rf"`|{_COLOUR}|{_TAG}|{_JIRA_MACRO}|{_INVISIBLE}",
        rf"```++\w*+(?=\n)|`|{_COLOUR}|{_TAG}|{_JIRA_MACRO}|{_INVISIBLE}",
    ),
    (
        rf"(?:^|[\s=:(\"'])(?:{_MARKERS})\w[^\n]*[*_#!~](?:\W|$)",
        rf"({_MARKERS})(?<![^\s=:(\"'*_#!~].)(?P<words>\w[^\n]{{0,200}}?)(?<=\S)\1(?![\w*])",
    ),
    # Jira's monospace. Without a digit, it is more likely a template's variable.
    (r"\{\{\w", r"\{\{(?P<words>(?=[^\s{}]{0,200}\d)\w[^\s{}]{0,200}+)\}\}"),
)
_SHORT = 1000
_WRAPPER_CUES = Cues(*(cue for cue, _ in _WRAPPERS))
_WRAPPER_PATTERNS = [re.compile(pattern) for _, pattern in _WRAPPERS]


def has_nothing_to_mask(texts: Iterable[str]) -> bool:
    """One pass for many texts. Each pass lets go of the interpreter, which is slow to get back under load."""
    whole = "\n".join(texts)
    return redact(whole) == whole


def redact(text: str) -> str:
    """The text with its secrets masked, and without the characters that databases refuse."""
    if not (text := text.replace("\0", "")):
        return text
    if not text.isascii():
        text = _UNSTORABLE.sub("\ufffd", text)
    # A mask can bring a name and a value together, and masking stored text again must change nothing.
    for _ in range(3):
        if not (spans := _secrets(text)):
            break
        text = _masked(text, spans)
    return text


def _secrets(text: str) -> list[Span]:
    seen = text.replace("\t", " ")
    if not seen.isascii():
        for plain, alikes in _LOOK_ALIKES.items():
            for alike in alikes:
                seen = seen.replace(alike, plain)
    layers = []
    # On a short text `re` is as quick, and does not let go of the interpreter, which is slow to get back.
    if len(seen) < _SHORT:
        present = [number for number, wrapper in enumerate(_WRAPPER_PATTERNS) if wrapper.search(seen)]
    else:
        present = _WRAPPER_CUES.found_in(seen)
    for number in present:
        layers.append(_Unwrapped(seen, _WRAPPER_PATTERNS[number]))
        seen = layers[-1].text
    spans = list(find_secrets(seen))
    for layer in reversed(layers):
        spans = [(layer.original(start), layer.original(end - 1) + 1) for start, end in spans]
    return spans


class _Unwrapped:
    """A text without one kind of wrapper, and the way back to the offsets that it had."""

    def __init__(self, text: str, wrapper: re.Pattern[str]) -> None:
        kept: list[Span] = []
        position = 0
        for hit in wrapper.finditer(text):
            kept.append((position, hit.start()))
            if "words" in hit.re.groupindex:
                kept.append(hit.span("words"))
            position = hit.end()
        kept.append((position, len(text)))
        self.text = "".join(text[start:end] for start, end in kept)
        self._old_starts = [start for start, _ in kept]
        self._new_starts = list(accumulate((end - start for start, end in kept[:-1]), initial=0))

    def original(self, offset: int) -> int:
        piece = bisect_right(self._new_starts, offset) - 1
        return self._old_starts[piece] + offset - self._new_starts[piece]


def _masked(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, text[position:]])
