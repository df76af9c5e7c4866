"""The problems that hold every word and phrase of a search, and the other ways to spell a word."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from string import ascii_lowercase

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Lower
from django.db.models.lookups import Regex

from incidents.analysis.profile import TermProfile
from incidents.analysis.statistics import TermStatistics
from incidents.analysis.terms import STOP_WORDS, TOKEN, as_terms, positions, stem, term, token_terms
from incidents.models import Entry, Incident, Problem, ProblemTerms

MAX_PHRASE_HITS = 5000
# A word that some tickets have is still taken for a typo if it is long, rare, and one slip from a common one.
TYPO_LENGTH = 6
TYPO_SHARE = 0.005
TYPO_RATIO = 20
MAX_COMPLETIONS = 6
TITLES_READ = 100
INCIDENTS_READ = 500
ENTRIES_READ = 20

# A shorter word is one edit away from too many others.
_CORRECTABLE = re.compile(r"[A-Za-z]{4,30}")
_ACRONYM = re.compile(r"([a-z]{2,3}u)s?", re.IGNORECASE)
_ONE_NAME = re.compile(r"[\w.:/-]+", re.ASCII)
_PHRASE_PIECE = re.compile(r"\w+|.")
# What a page shows as a space, a new line or the border of a cell.
_GAP = "[\\s\xa0`>#|]+"
_TYPED_GAP = re.compile(r"[>#|]*\s[\s>#|]*")
_APOSTROPHES = "'’"

# A problem meets it by having all the terms of any one of its members.
Requirement = list[tuple[int, ...]]


def requirements_of(word: str, *other_spellings: str) -> list[Requirement]:
    if other_spellings:
        return [[terms for spelling in (word, *other_spellings) for terms in _requirement(spelling)]]
    return [requirement for token in TOKEN.findall(word) if (requirement := _requirement(token))]


def _requirement(token: str) -> Requirement:
    """`DiskPressure` is met by "disk pressure" and by "diskpressure"; `db7` is not met by "db"."""
    words, wholes = token_terms(token)
    if words and _ACRONYM.fullmatch(token):
        return [(term(stem(singular(token) + ending)),) for ending in ("", "s")]
    has_digits = any(map(str.isdigit, token))
    return [terms for terms in (() if wholes and has_digits else words, wholes[-1:]) if terms]


def singular(word: str) -> str:
    """The stemmer keeps the s of "GPUs", as it does that of "status"."""
    return acronym[1] if (acronym := _ACRONYM.fullmatch(word)) else word


def problems_holding(requirements: Sequence[Requirement], phrases: Sequence[str] = ()) -> QuerySet[Problem]:
    """A document with several problems may hold the words between them, and then gives them all."""
    requirements = [*requirements, *(need for phrase in phrases for need in _phrase_requirements(phrase))]
    problems = Problem.objects.all()
    if requirements:
        holds_all = Q(pk__in=_index_lookup(requirements))
        problems = problems.filter(holds_all | Q(pk__in=_holding_together(requirements)))
    if not phrases:
        return problems
    for phrase in phrases:
        entries = Entry.objects.filter(_shows("text", phrase) | _shows("title", phrase))
        problems = problems.filter(
            _shows("incident__title", phrase) | Exists(entries.filter(incident=OuterRef("incident")))
        )
    # Reading the text is slow, so it is done once and not by every query that follows.
    ids = list(problems.order_by("-pk").values_list("pk", flat=True)[:MAX_PHRASE_HITS])
    return Problem.objects.filter(pk__in=ids)


def _holding_together(requirements: Sequence[Requirement]) -> list[int]:
    if len(requirements) < 2:
        return []
    parts = Problem.objects.filter(incident__in=Problem.objects.exclude(anchor="").values("incident"))
    incidents = dict(parts.values_list("pk", "incident"))
    holders = set(incidents.values())
    for requirement in requirements:
        if holders:
            holders &= {incidents.get(pk) for pk in _index_ids(requirement)}
    return [pk for pk, incident_id in incidents.items() if incident_id in holders]


def words_lacking(words: Sequence[str], incident_ids: Collection[int]) -> dict[int, list[str]]:
    """By incident, those that neither it nor a duplicate has."""
    needs = {word: requirements_of(word) for word in words}
    wanted = as_terms(chain(*(terms for word in words for need in needs[word] for terms in need)))
    family = Incident.objects.filter(Q(pk__in=incident_ids) | Q(original__in=incident_ids))
    rows = ProblemTerms.objects.filter(problem__incident__in=family).values_list(
        "problem__incident", "problem__incident__original", "packed"
    )
    held: dict[int, set[int]] = defaultdict(set)
    for incident_id, original_id, packed in rows:
        _, is_there = positions(TermProfile.unpack(packed).terms, wanted)
        held[original_id or incident_id].update(wanted[is_there].tolist())

    def has(incident_id: int, word: str) -> bool:
        return all(any(map(held[incident_id].issuperset, need)) for need in needs[word])

    return {pk: [word for word in words if not has(pk, word)] for pk in incident_ids}


def _index_lookup(requirements: Sequence[Requirement]) -> RawSQL:
    if connection.vendor == "postgresql":
        any_of = (" OR ".join(["terms @> %s::integer[]"] * len(requirement)) for requirement in requirements)
        arrays = [list(terms) for requirement in requirements for terms in requirement]
        return RawSQL(f"SELECT problem_id FROM incidents_termindex WHERE ({') AND ('.join(any_of)})", arrays)
    any_of = (
        " OR ".join(" AND ".join(f"{term & 0xFFFFFFFF:08x}" for term in terms) for terms in requirement)
        for requirement in requirements
    )
    sql = "SELECT rowid FROM incidents_termindex WHERE incidents_termindex MATCH %s"
    return RawSQL(sql, [f"({') AND ('.join(any_of)})"])


def _index_ids(requirement: Requirement) -> list[int]:
    lookup = _index_lookup([requirement])
    with connection.cursor() as cursor:
        cursor.execute(lookup.sql, lookup.params)
        return [pk for (pk,) in cursor.fetchall()]


def phrase_pattern(phrase: str) -> str:
    """It finds the phrase as a page shows it, whatever the markup. Python and PostgreSQL both read it."""
    # Two gaps in a row, or one at the start, would make the pattern backtrack on a table or a banner.
    chunks = [chunk for chunk in _TYPED_GAP.split(phrase.replace("`", "")) if chunk]
    patterns = ["`?".join(map(_piece_pattern, _PHRASE_PIECE.findall(chunk))) for chunk in chunks]
    return _GAP.join(patterns) or re.escape(phrase)


def _piece_pattern(piece: str) -> str:
    return f"[{_APOSTROPHES}]" if piece in _APOSTROPHES else re.escape(piece)


def _shows(field: str, phrase: str) -> Q:
    """The pattern is slow, so it sees only texts with the longest words. SQLite folds only ASCII."""
    if _ONE_NAME.fullmatch(phrase):
        return Q((f"{field}__icontains", phrase))
    longest = sorted(re.findall(r"[A-Za-z0-9]+", phrase), key=len, reverse=True)[:3]
    has_words = Q(*((f"{field}__icontains", word) for word in longest))
    if phrase.isascii():
        # A pattern that ignores case cannot skip ahead to its first word, and takes several times as long.
        return has_words & Q(Regex(Lower(field), phrase_pattern(phrase.lower())))
    return has_words & Q((f"{field}__iregex", phrase_pattern(phrase)))


def _phrase_requirements(phrase: str) -> Iterable[Requirement]:
    """They spare reading most tickets. The index has no URLs, and nothing of names with many digits."""
    tokens = [] if "://" in phrase else TOKEN.findall(phrase)
    return requirements_of(" ".join(token for token in tokens if not any(map(str.isdigit, token))))


def is_known(word: str, statistics: TermStatistics) -> bool:
    return bool(statistics.frequencies(as_terms([term(stem(word))]))[0])


def common_spelling(word: str, statistics: TermStatistics) -> str:
    """The commonest known word within one edit, if this one looks like a slip."""
    if not _CORRECTABLE.fullmatch(word) or word.lower() in STOP_WORDS:
        return word
    typed = word.lower()
    own = int(statistics.frequencies(as_terms([term(stem(typed))]))[0])
    if own and (len(typed) < TYPO_LENGTH or own > max(2, TYPO_SHARE * statistics.problems)):
        return word
    if own:
        # Another letter, or another beginning or ending, too often makes another word: threat, lister.
        spellings = [slip for slip in _slips(typed) if slip[0] == typed[0] and slip[-2:] == typed[-2:]]
    else:
        spellings = [*_slips(typed), *_wrong_letters(typed)]
    frequencies = statistics.frequencies(as_terms(term(stem(spelling)) for spelling in spellings))
    return spellings[frequencies.argmax()] if frequencies.max() >= max(1, TYPO_RATIO * own) else word


def _slips(word: str) -> Iterator[str]:
    """Two letters swapped, one missed, one too many: likelier first, since spellings with one stem tie."""
    splits = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    yield from (head + tail[1] + tail[0] + tail[2:] for head, tail in splits[:-2])
    yield from (head + letter + tail for head, tail in splits for letter in ascii_lowercase)
    yield from (head + tail[1:] for head, tail in splits[:-1])


def _wrong_letters(word: str) -> Iterator[str]:
    for place in range(len(word)):
        yield from (word[:place] + letter + word[place + 1 :] for letter in ascii_lowercase)


def completions(prefix: str, among: QuerySet[Problem]) -> list[str]:
    """Commonest first. Terms are hashes, so the words are read from titles, or failing that from entries."""
    # A capital within a name begins another word: "expire" is not the start of "ExpiredException".
    ending = r"(?:[^\W_A-Z]{1,60}|(?<=[A-Z])[A-Z\d]{1,60}(?![a-z]))"
    pattern = re.compile(rf"(?:(?<![^\W_])|(?<=[a-z])(?=[A-Z]))(?i:{re.escape(prefix)}){ending}")
    titled = Incident.objects.filter(problems__in=among, title__icontains=prefix)
    latest = among.order_by("-pk").values("incident")[:INCIDENTS_READ]
    entries = Entry.objects.filter(incident__in=latest, text__icontains=prefix, is_bot=False).order_by()
    for texts in (
        titled.values_list("title", flat=True)[:TITLES_READ],
        entries.values_list("text", flat=True)[:ENTRIES_READ],
    ):
        words = Counter(word for text in texts for word in pattern.findall(text))
        if found := [word for word, _ in words.most_common() if requirements_of(word)]:
            return found[:MAX_COMPLETIONS]
    return []
