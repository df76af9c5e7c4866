"""Which alerts may share one answer: those between which `match()` can tell no difference."""

import json
import re
from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b

from incidents.analysis.query import Query
from incidents.analysis.statistics import TermStatistics
from incidents.analysis.terms import TOKEN, TermClass, class_of, text_terms
from incidents.lessons.likeness import ports_in
from incidents.lessons.rules import Pins
from incidents.storage.index import term_index
from incidents.storage.statistics import current_statistics

_WORD = re.compile(r"[\w.-]+")
_NUMBER = re.compile(r"\d[\d.,]*(?:e[+-]?\d+)?")
# Likeness leaves them out, but they can tell two services apart.
_OWNER_LABELS = ("job", "owner", "team")


class SharingKeys:
    """Use one for many alerts, and those that differ only in names are analysed once."""

    def __init__(self) -> None:
        self._pins = Pins.load()
        self._likenesses: dict[str, str] = {}
        self._mentioned: dict[str, list[int]] = {}

    def of(self, query: Query) -> str:
        """Likeness, narrowed to the same wording, but for names and numbers that no ticket mentions."""
        owners = {name: query.labels[name] for name in _OWNER_LABELS if name in query.labels}
        kept = query.scope | owners
        names = _names_in(value for name, value in query.labels.items() if name not in kept)
        nameless = _WORD.sub(lambda word: "_" if word[0].rstrip(".") in names else word[0], query.text)
        if (said := json.dumps([query.scope, nameless])) not in self._likenesses:
            self._likenesses[said] = query.likeness
        tokens = TOKEN.findall(query.text)
        unmasked = set(TOKEN.findall(nameless))
        identity = [
            self._likenesses[said],
            owners,
            _NUMBER.sub("0", nameless),
            sum(token.isdigit() for token in tokens),
            self._in_tickets(" ".join(t for t in tokens if t not in unmasked or _NUMBER.search(t))),
            # An answer points at lines of its log, which another alert must have word for word.
            query.output,
            query.runbook_url,
            # Lessons tell these apart, whatever the tickets say.
            ports_in(query.text),
            self._pins.key(query),
        ]
        return blake2b(json.dumps(identity).encode(), digest_size=16).hexdigest()

    def _in_tickets(self, masked: str) -> list[int]:
        """Those of its terms that can move a match, such as port 5432 or the host db1007."""
        if masked not in self._mentioned:
            terms = text_terms(masked)
            terms = terms[class_of(terms) != TermClass.PAIR]
            is_counted = self._statistics.frequencies(terms) > 0
            # The statistics are a snapshot, and only the index knows the tickets that came since.
            others = dict.fromkeys(terms[~is_counted].tolist(), 1)
            is_mentioned = bool(others and term_index().search(others, 1))
            self._mentioned[masked] = (terms if is_mentioned else terms[is_counted]).tolist()
        return self._mentioned[masked]

    @cached_property
    def _statistics(self) -> TermStatistics:
        return current_statistics()


def _names_in(values: Iterable[str]) -> set[str]:
    names = {word for value in values for word in _WORD.findall(value)}
    names |= {name.partition(".")[0] for name in names}
    # A bare number may be evidence too, as in "Xid 79".
    return {name for name in names if not name.isdigit()}
