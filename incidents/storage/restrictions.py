"""Whether a ticket or comment is restricted. Every way in passes here, and readers only report marks.

Any copy can restrict, and that is remembered without the text. Most copies cannot show a restriction,
so their silence lifts nothing.
"""

from dataclasses import dataclass, replace
from hashlib import blake2b

from incidents.analysis.redaction import redact
from incidents.documents import Document, DocumentEntry
from incidents.models import Incident, Source
from incidents.storage.rows import load_documents


@dataclass(frozen=True, slots=True)
class Restrictions:
    """What all the copies of one ticket have shown so far."""

    restricted: bool = False
    private_marks: frozenset[str] = frozenset()  # hashes by which its private entries are recognised

    @classmethod
    def of(cls, incident: Incident | None) -> "Restrictions":
        if incident is None:
            return cls()
        marks = frozenset(incident.private_marks)
        if incident.has_private_entries and not marks:  # stored by a release that kept no marks
            marks = _marks_in(load_documents([incident])[0], private=True)
        return cls(incident.restricted, marks)

    def after(self, copy: Document, *, lifts: bool) -> "Restrictions":
        """An entry that the copy lacks stays private, as its reader may just not see it."""
        marks = self.private_marks
        if lifts and marks:
            marks -= _marks_in(copy, private=False)
        restricted = copy.restricted or (self.restricted and not lifts)
        return Restrictions(restricted, marks | _marks_in(copy, private=True))

    def mark(self, document: Document) -> Document:
        """The document as it would be if it showed all of this itself."""
        if self.private_marks:
            entries = tuple(
                replace(entry, private=True) if self.private_marks & _marks(entry, document) else entry
                for entry in document.entries
            )
            document = replace(document, entries=entries)
        return replace(document, restricted=True) if self.restricted else document


def can_lift(copy: Document, incident: Incident) -> bool:
    """Whether an imported copy may make public what was not, or bring back what was withdrawn.

    It must be whole and newer. Where a sync can ask the tracker itself, that is left to the sync.
    """
    known_at = incident.updated or incident.withdrawn or incident.stored
    is_newer = copy.updated is not None and copy.updated > known_at
    return is_newer and not copy.partial and incident.source.last_synced is None


def admitted(document: Document, source: Source) -> Document:
    """Without its private entries, unless the source opts in."""
    if source.include_restricted or not any(entry.private for entry in document.entries):
        return document
    return replace(document, entries=tuple(entry for entry in document.entries if not entry.private))


def _marks_in(document: Document, *, private: bool) -> frozenset[str]:
    marks: set[str] = set()
    for entry in document.entries:
        if entry.private == private:
            marks |= _marks(entry, document)
    return frozenset(marks)


def _marks(entry: DocumentEntry, document: Document) -> set[str]:
    """Mail and saved pages have ids of their own and wrap lines anew, but keep the link or the letters."""
    letters = "".join(filter(str.isalnum, redact(entry.text)))
    link = "" if entry.url == document.url else entry.url
    traits = {"id": entry.native_id, "link": link, "letters": letters}
    return {
        blake2b(f"{name} {value}".encode(errors="replace"), digest_size=8).hexdigest()
        for name, value in traits.items()
        if value
    }
