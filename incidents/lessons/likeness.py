"""Which alerts a confirmation or rejection holds for.

It holds for alerts of one likeness. If it was made on a log, it holds for those that log one of its errors.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b
from typing import Self

from django.db.models import Q

from incidents.analysis.logs import Log, LoggedError, line_template
from incidents.analysis.pipeline import ANALYSER_VERSION
from incidents.analysis.query import LIKENESS_VERSION, Query
from incidents.analysis.redaction import redact
from incidents.analysis.signatures import extract_signatures
from incidents.lessons.models import CONFIRMATIONS, ON_ALERTS, Lesson, LessonKind
from incidents.lessons.rules import Pins

# The last part counts changes to `Traits`. They hold signature fingerprints, hence the analyser's.
VERSION = f"{LIKENESS_VERSION}.{ANALYSER_VERSION}.1"
# A lesson outlives its alert, so of a log it keeps only this much of the errors.
MAX_KEPT_LOG = 20_000

_DERIVED = ("alert_name", "scope", "telling", "likeness", "bare_likeness", "faults", "likeness_version")
_MAX_NAME_LENGTH = 255
_WORD = re.compile(r"[\w.-]+")
_PORT = re.compile(r"(?:\bport[ =]|\d\.\d+:)([12]?\d{1,4})\b")


@dataclass(frozen=True, slots=True)
class Traits:
    """What tells like alerts apart."""

    wording: str  # a digest of the alert's own text
    faults: list[list[str]]  # digests of its log's errors, the leading fault first
    is_telling: bool
    texts: Mapping[str, str] = field(default_factory=dict)  # of the errors, by digest; not kept in a lesson

    @classmethod
    def of(cls, query: Query) -> Self:
        bare = query.without_log()
        faults, texts, is_telling = [], {}, bare.has_telling_evidence
        for fault in query.log.faults:
            digests = set()
            for error in fault.errors:
                text = query.log.text_of([error])
                signatures = [sighting.signature for sighting in extract_signatures(text)]
                is_telling |= any(signature.is_telling for signature in signatures)
                fingerprints = sorted({signature.fingerprint for signature in signatures})
                digest = _digest([line_template(error.line), ports_in(error.line), fingerprints])
                digests.add(digest)
                texts[digest] = text
            faults.append(sorted(digests))
        return cls(_wording(bare), faults, is_telling, texts)

    @classmethod
    def taught_on(cls, lesson: Lesson) -> Self:
        return cls(lesson.likeness, lesson.faults, lesson.telling)

    @property
    def errors(self) -> set[str]:
        return {error for fault in self.faults for error in fault}

    def bears_on(self, other: Self) -> bool:
        return not self.faults or bool(self.errors & other.errors)

    def recurs_in(self, other: Self) -> bool:
        """The same words and, if there was a log, its leading fault and no error that it lacked."""
        same_log = not self.faults or set(self.faults[0]) <= other.errors <= self.errors
        return self.wording == other.wording and same_log


@dataclass(frozen=True)
class Example:
    """The alert that a lesson is taught on. `pasted` is its log, pasted or collected."""

    labels: Mapping[str, str]
    annotations: Mapping[str, str]
    pasted: str = ""
    started: datetime | None = None

    def unsaved_lesson(self) -> Lesson:
        lesson = Lesson(
            labels=_masked(self.labels), annotations=_masked(self.annotations), alert_started=self.started
        )
        query = Query.from_alert(lesson.labels, lesson.annotations, self.pasted)
        lesson.pasted = errors_to_keep(query.log)
        _derive(lesson, query)
        return lesson


@dataclass(frozen=True)
class Taught:
    """The lessons in force for one query, newest first. On each incident the newest word counts."""

    considered: list[Lesson]  # the rules that fit, and all that was taught on like alerts
    deciding: list[Lesson]  # they make it Known
    recalled: list[Lesson] = field(default_factory=list)  # they make it Possible
    rejections: list[Lesson] = field(default_factory=list)
    traits: Traits | None = None  # of the query, if any lesson was taught on a like alert

    @classmethod
    def about(cls, query: Query) -> Self:
        pins = Pins.load().matching(query)
        if not (alike := taught_on_like_alerts(query)):
            return cls(pins, pins)
        traits = Traits.of(query)
        rejections = [lesson for lesson in alike if lesson.kind == LessonKind.REJECT]
        confirmations = [
            lesson
            for lesson in alike
            if lesson.kind in CONFIRMATIONS and _recalls(lesson, traits, rejections)
        ]
        rejections = [lesson for lesson in rejections if Traits.taught_on(lesson).bears_on(traits)]
        favouring = [lesson for lesson in pins + confirmations if not _is_overruled(lesson, rejections)]
        rejections = [lesson for lesson in rejections if not _is_overruled(lesson, favouring)]

        confirmations = [lesson for lesson in favouring if lesson.kind in CONFIRMATIONS]
        proofs = [c for c in confirmations if c.telling and Traits.taught_on(c).recurs_in(traits)]
        # Evidence that people traced to two incidents evidently does not decide between them.
        if len({proof.target_id for proof in proofs}) > 1:
            proofs = []
        deciding = [lesson for lesson in favouring if lesson.kind == LessonKind.PIN or lesson in proofs]
        recalled = [lesson for lesson in confirmations if lesson not in deciding]
        deciding.sort(key=lambda lesson: -lesson.pk)
        return cls(pins + alike, deciding, recalled, rejections, traits)

    @property
    def in_force(self) -> list[Lesson]:
        return [*self.deciding, *self.recalled, *self.rejections]

    def unseen_errors(self, lesson: Lesson) -> list[str]:
        """Those in the query's log that whoever taught the lesson did not have before them."""
        if lesson.kind == LessonKind.PIN or not self.traits:
            return []
        seen = Traits.taught_on(lesson).errors
        return [text for digest, text in self.traits.texts.items() if digest not in seen]


def taught_on_like_alerts(query: Query) -> list[Lesson]:
    """The standing confirmations and rejections, whatever their logs; newest first.

    Those that an older version derived are brought up to date on the way.
    """
    if not query.is_alert:
        return []
    likeness = query.without_log().likeness
    outdated = Q(alert_name=query.alert_name[:_MAX_NAME_LENGTH]) & ~Q(likeness_version=VERSION)
    found = Lesson.objects.standing().filter(Q(bare_likeness=likeness) | outdated, kind__in=ON_ALERTS)
    lessons = list(found.filter(incident__withdrawn=None).defer("pasted").prefetch_related("incident"))
    for lesson in lessons:
        bring_up_to_date(lesson)
    return [lesson for lesson in lessons if lesson.bare_likeness == likeness]


def bring_up_to_date(lesson: Lesson) -> None:
    if lesson.likeness_version != VERSION:
        _derive(lesson, lesson.query())
        lesson.save(update_fields=_DERIVED)


def ports_in(text: str) -> list[str]:
    """Unlike other numbers, a port says which service failed. A client's own, above 30000, does not."""
    return _PORT.findall(text)


def _recalls(confirmation: Lesson, traits: Traits, rejections: list[Lesson]) -> bool:
    """What a log proved is worth recalling without one, unless it was since rejected on that very log."""
    taught_on = Traits.taught_on(confirmation)
    if traits.faults:
        return taught_on.bears_on(traits)
    against = [lesson for lesson in rejections if Traits.taught_on(lesson).bears_on(taught_on)]
    return not _is_overruled(confirmation, against)


def _is_overruled(lesson: Lesson, contrary: list[Lesson]) -> bool:
    return any(other.pk > lesson.pk and other.target_id == lesson.target_id for other in contrary)


def _derive(lesson: Lesson, query: Query) -> None:
    traits = Traits.of(query)
    lesson.alert_name = query.alert_name[:_MAX_NAME_LENGTH]
    lesson.scope = query.scope
    lesson.bare_likeness = query.without_log().likeness
    lesson.likeness, lesson.faults, lesson.telling = traits.wording, traits.faults, traits.is_telling
    lesson.likeness_version = VERSION


def _wording(bare: Query) -> str:
    """The same for texts that differ only in numbers, and in the names of pods and hosts."""
    facts = {f"{name}={value}" for name, value in bare.subject.labels.items()}
    varying = [value for name, value in bare.labels.items() if name not in bare.scope]
    names = {bare.subject.short_host, *(word for value in varying for word in _WORD.findall(value))}

    def blanked(word: re.Match[str]) -> str:
        return "_" if word[0].rstrip(".") in names or any(map(str.isdigit, word[0])) else word[0]

    lines = {
        (_WORD.sub(blanked, line), *ports_in(line)) for line in bare.text.splitlines() if line not in facts
    }
    return _digest(sorted(lines))


def errors_to_keep(log: Log) -> str:
    """In the log's order. If they are too long, the leading faults' are kept."""
    kept: list[LoggedError] = []
    room = MAX_KEPT_LOG
    for error in (error for fault in log.faults for error in reversed(fault.errors)):
        room -= error.end - error.start + 1
        if room < 0 and kept:
            break
        kept.append(error)
    return log.text_of(sorted(kept, key=lambda error: error.start))[:MAX_KEPT_LOG]


def _digest(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=8).hexdigest()


def _masked(pairs: Mapping[str, str]) -> dict[str, str]:
    return {redact(name): redact(value) for name, value in pairs.items()}
