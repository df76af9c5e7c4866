"""What is asked: a pasted text, or an alert."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b

from incidents.analysis.lines import LogLine, unwrap
from incidents.analysis.logs import Log, read_log
from incidents.analysis.redaction import has_nothing_to_mask, redact
from incidents.analysis.signatures import signatures_in
from incidents.analysis.signatures.model import Sighting
from incidents.analysis.subject import BOOKKEEPING_LABELS, Subject, subject_of
from incidents.plain_text import has_quoted_lines

MAX_TEXT_LENGTH = 2**20
LIKENESS_VERSION = 2
LONG_LOG = 300  # lines
OPENING = 2000  # characters

_QUOTE_MARKS = re.compile(r"^>[> ]*", re.MULTILINE)
_LINK_ONLY = re.compile(r"\s*https?://\S+\s*")
# The tail that many published rules append: it repeats every label.
_LABEL_DUMP = re.compile(r"\bVALUE = \S*\s+LABELS = map\[[^\n]*")


@dataclass(frozen=True)
class Query:
    """Build one with `from_text` or `from_alert`, which mask secrets."""

    text: str
    labels: Mapping[str, str] = field(default_factory=dict)
    runbook_url: str = ""
    output: str = ""  # the end of an alert's `text`: what was pasted or collected for it
    background: str = ""  # what came with `text`: it can count for a ticket, and never against one

    @classmethod
    def from_text(cls, text: str) -> "Query":
        return cls(redact(text[:MAX_TEXT_LENGTH]))

    @classmethod
    def from_alert(
        cls, labels: Mapping[str, str], annotations: Mapping[str, str], pasted: str = ""
    ) -> "Query":
        """`pasted` is output that a person or a collector added to help decide, oldest line first."""
        runbook_url = annotations.get("runbook_url") or annotations.get("runbook") or ""
        labels = dict(sorted(labels.items()))
        if not has_nothing_to_mask([*labels, *labels.values(), runbook_url]):
            labels = {redact(name): redact(value) for name, value in labels.items()}
            runbook_url = redact(runbook_url)
        notes = [
            _LABEL_DUMP.sub("", note)
            for name, note in sorted(annotations.items(), key=lambda item: (item[0] != "summary", item[0]))
            if not _LINK_ONLY.fullmatch(note) and not name.startswith("__")
        ]
        facts = [
            f"{name}={value}"
            for name, value in subject_of(labels).labels.items()
            if name not in BOOKKEEPING_LABELS
        ]
        own = redact("\n".join(filter(None, (*notes, *facts)))[:MAX_TEXT_LENGTH])
        output = redact(pasted[: max(MAX_TEXT_LENGTH - len(own), 0)])
        return cls("\n".join(filter(None, (own, output))), labels, runbook_url, output)

    @property
    def is_alert(self) -> bool:
        return bool(self.labels)

    @property
    def is_bare_alert(self) -> bool:
        return self.is_alert and not self.output

    def without_log(self) -> "Query":
        if not self.output:
            return self
        return replace(self, text=self.text.removesuffix(self.output).removesuffix("\n"), output="")

    @property
    def alert_name(self) -> str:
        return self.labels.get("alertname", "")

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.labels)

    @property
    def workload(self) -> str:
        return self.subject.workload

    @cached_property
    def unquoted(self) -> str:
        """`text` with spaces for the marks of a quotation: a log that is pasted as one still counts."""
        if not has_quoted_lines(self.text):
            return self.text
        return _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), self.text)

    @cached_property
    def log(self) -> Log:
        """An alert's output, or the whole of another query."""
        return read_log(
            self.unquoted[len(self.text) - len(self.output) :] if self.is_alert else self.unquoted
        )

    @cached_property
    def lines(self) -> list[LogLine]:
        """Of a long log, only the opening and each distinct error."""
        if self.text.count("\n") <= LONG_LOG or self.log.length <= LONG_LOG:
            return unwrap(self.unquoted)
        log, offset = self.log, len(self.text) - len(self.log.text)
        opening = offset or min([OPENING, *(error.start for error in log.errors[:1])])
        lines = unwrap(self.unquoted[:opening])
        for error in log.errors:
            start = offset + error.start
            found = unwrap(log.text[error.start : error.end])
            lines += (replace(line, start=start + line.start, end=start + line.end) for line in found)
        return lines

    @cached_property
    def sightings(self) -> list[Sighting]:
        """Their spans point into `text`."""
        return signatures_in(self.lines)

    @property
    def has_telling_evidence(self) -> bool:
        return any(sighting.signature.is_telling for sighting in self.sightings)

    @cached_property
    def scope(self) -> dict[str, str]:
        return self.subject.scope

    @cached_property
    def likeness(self) -> str:
        """Alerts with one likeness share a match, a message and what people taught."""
        fingerprints = sorted({sighting.signature.fingerprint for sighting in self.sightings})
        identity = json.dumps([self.scope, fingerprints], sort_keys=True)
        return f"{LIKENESS_VERSION}-{blake2b(identity.encode(), digest_size=12).hexdigest()}"
