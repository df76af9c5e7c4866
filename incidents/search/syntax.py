"""What is typed into the box: words, "phrases", -words and qualifiers such as is:fixed, or else a log."""

import re
from dataclasses import dataclass, replace

from incidents.analysis.query import Query
from incidents.plain_text import without_colours

QUALIFIER_NAMES = ("is", "has", "source", "project", "signature", "after", "before")
# The qualifier that a minus before a word or a phrase stands for.
TEXT = "text"
# Anything longer is a log or a description, and is matched as a whole.
MAX_TYPED_LENGTH = 400
MAX_WORDS = 12

_PIECE = re.compile(
    rf"""(?P<negated>-)?(?P<name>{"|".join(QUALIFIER_NAMES)}):(?:"(?P<quoted>(?:[^"]|"")+)"|(?P<bare>\S+))
    | -(?P<unwanted>[^\W\d_]{{3,}}|[a-z][a-z\d_-]{{2,}})[,;]?(?!\S)
    | -(?P<unwanted_phrase>["“][^"“”]+["”])
    | ["“](?P<phrase>[^"“”]*)["”]?
    | (?:host:)?(?P<word>\S+)""",
    re.VERBOSE,
)
# The index leaves out keys, versions, addresses and hashes, so these are looked for as they are written.
_UNINDEXED = re.compile(r"://|\d[\W_]*[^\W\d]|\d[./:-]\d|\d{5}|[^\W\d][-_/]\d")
_PUNCTUATION = ".,;:!?()[]{}<>'`"


@dataclass(frozen=True, slots=True)
class Qualifier:
    name: str
    value: str
    negated: bool = False

    def __str__(self) -> str:
        if self.name == TEXT:
            return f"-{self.value}"
        value = (
            '"{}"'.format(self.value.replace('"', '""')) if re.search(r'[\s"]', self.value) else self.value
        )
        return f"{'-' * self.negated}{self.name}:{value}"


@dataclass(frozen=True, slots=True)
class Search:
    """Either `text` with its words and phrases, or a `log`."""

    text: str = ""  # as typed, without the qualifiers
    words: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    qualifiers: tuple[Qualifier, ...] = ()
    log: Query | None = None

    def __str__(self) -> str:
        return " ".join([*map(str, self.qualifiers), self.text]).strip()

    def toggled(self, qualifier: Qualifier) -> "Search":
        others = tuple(other for other in self.qualifiers if other != qualifier)
        return replace(self, qualifiers=others if qualifier in self.qualifiers else (*others, qualifier))


def parse(typed: str) -> Search:
    """Secrets are masked, so the result may be put into a link."""
    query = Query.from_text(without_colours(typed).replace("\r\n", "\n").replace("\r", "\n").strip())
    if "\n" in query.text or len(query.text) > MAX_TYPED_LENGTH:
        return Search(log=query)
    pieces = list(_PIECE.finditer(query.text))
    search = _search_of(pieces)
    is_error_line = ": " in search.text and not search.text.startswith('"') and query.has_telling_evidence
    if is_error_line or len(search.words) + len(search.phrases) > MAX_WORDS:
        # In a log, -force is part of a command.
        line = " ".join(piece[0] for piece in pieces if not piece["name"])
        filters = tuple(qualifier for qualifier in search.qualifiers if qualifier.name != TEXT)
        return Search(qualifiers=filters, log=Query(line))
    return search


def _search_of(pieces: list[re.Match[str]]) -> Search:
    kept, words, phrases, qualifiers = [], [], [], []
    for piece in pieces:
        if piece["name"]:
            value = piece["bare"] or piece["quoted"].replace('""', '"')
            qualifiers.append(Qualifier(piece["name"], value, bool(piece["negated"])))
        elif unwanted := piece["unwanted"] or piece["unwanted_phrase"]:
            qualifiers.append(Qualifier(TEXT, unwanted, negated=True))
        else:
            kept.append(piece[0])
            word = (piece["word"] or "").strip(_PUNCTUATION)
            if phrase := word if _UNINDEXED.search(word) else (piece["phrase"] or "").strip():
                phrases.append(phrase)
            elif word:
                words.append(word)
    return Search(" ".join(kept), tuple(words), tuple(phrases), tuple(dict.fromkeys(qualifiers)))
