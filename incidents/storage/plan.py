"""Deciding what a batch of documents changes, before any costly analysis."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from hashlib import blake2b
from typing import Any

from incidents.analysis.sanitising import sanitise, sanitise_identity
from incidents.documents import Document, DocumentEntry, EntryKind, Status
from incidents.models import Incident, Source
from incidents.models.tickets import UNPLACED
from incidents.storage.identity import KnownIncidents, source_for
from incidents.storage.restrictions import Restrictions, admitted, can_lift
from incidents.storage.rows import load_documents
from incidents.storage.writer import Write

# What a partial copy can fill in or bring up to date.
_FACTS = (
    "native_id title url resolution duplicate_of project tags fix_versions changes reporter assignee "
    "created updated resolved"
).split()
# What a copied page does not show: fences, the marks of headings, quotes, lists and tables, and emphasis.
_MARKUP = re.compile(r"^[ \t]*(?:```\S*$|\|[-|]+$|(?:(?:[#>*•-]+|\d+\.) +)+)|[`*|\s]", re.MULTILINE)
_LINK_TARGET = re.compile(r" (?:\(https?://\S+\)|<https?://\S+>)")


class Outcome(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    WITHHELD = "withheld"  # restricted, and its source does not opt in; or withdrawn
    FAILED = "failed"  # a fault of our own, which the log has


@dataclass
class Plan:
    outcomes: list[Outcome] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    withheld: list[Write] = field(default_factory=list)


def plan_batch(documents: Sequence[Document], *, live: bool, upload_id: int | None = None) -> Plan:
    documents = [sanitise_identity(document) for document in documents]
    one_of_each = {(document.origin, document.tracker): document for document in documents}
    sources = {place: source_for(document) for place, document in one_of_each.items()}
    known = KnownIncidents(documents)
    plan = Plan()
    for document in documents:
        source = sources[document.origin, document.tracker]
        incident = known.find(document, source)
        if incident and source.origin.startswith(UNPLACED):
            source = incident.source
        plan.outcomes.append(_decide(plan, document, source, incident, live))
    if live or upload_id is not None:
        plan.writes = [replace(write, live=live, upload_id=upload_id) for write in plan.writes]
    return plan


def _decide(plan: Plan, copy: Document, source: Source, incident: Incident | None, live: bool) -> Outcome:
    lifts = live or incident is None or can_lift(copy, incident)
    before = Restrictions.of(incident)
    after = before.after(copy, lifts=lifts)
    stays_withdrawn = incident is not None and incident.withdrawn and not (lifts or incident.restricted)
    if stays_withdrawn or (after.restricted and not source.include_restricted):
        if after != before or (copy.restricted and incident and _is_newer(copy, incident)):
            plan.withheld.append(Write(copy, source, incident, restrictions=after))
        return Outcome.WITHHELD

    document = admitted(copy if lifts else after.mark(copy), source)
    if incident is None or incident.withdrawn:
        plan.writes.append(Write(document, source, incident, _checksum(document), after))
        return Outcome.NEW
    write = _update(document, source, incident, live)
    if after != before:
        # The stored text is affected too, and the last whole copy must not read as unchanged any more.
        text = write.document if write else load_documents([incident])[0]
        text = replace(text, restricted=after.restricted) if lifts else after.mark(text)
        write = Write(admitted(text, source), source, incident, _checksum(document) if lifts else "")
    if write is None:
        return Outcome.UNCHANGED
    plan.writes.append(replace(write, restrictions=after))
    return Outcome.CHANGED


def _update(document: Document, source: Source, incident: Incident, live: bool) -> Write | None:
    in_place = incident.source_id == source.pk
    is_stale = not live and _is_stale(document, incident)
    if document.partial or (is_stale and incident.partial):
        [stored] = load_documents([incident])
        merged = _merge(stored, sanitise(document))
        # The checksum stays, so that the last whole copy still reads as unchanged.
        return None if merged == stored and in_place else Write(merged, source, incident, incident.checksum)
    checksum = _checksum(document)
    # An export of the same moment knows less than the tracker did: no attachments, no linked commits.
    is_same_moment = (
        not live
        and not incident.partial
        and document.updated is not None
        and document.updated == incident.updated
    )
    if is_stale or (is_same_moment and in_place) or (checksum == incident.checksum and in_place):
        return None
    return Write(
        replace(document, native_id=document.native_id or incident.native_id), source, incident, checksum
    )


def _is_stale(document: Document, incident: Incident) -> bool:
    return bool(document.updated and incident.updated and document.updated < incident.updated)


def _is_newer(document: Document, incident: Incident) -> bool:
    return bool(document.updated and (incident.updated is None or document.updated > incident.updated))


def _checksum(document: Document) -> str:
    if document.partial:
        return ""
    return blake2b(repr(document).encode(errors="replace"), digest_size=16).hexdigest()


def _merge(stored: Document, copy: Document) -> Document:
    """Add a partial copy (mail, CSV, a saved page) to what is stored, without losing any of it."""
    newer = _outranks(copy, stored)
    first, second = (copy, stored) if newer else (stored, copy)
    facts: dict[str, Any] = {name: getattr(first, name) or getattr(second, name) for name in _FACTS}
    if copy.title == copy.key:  # A mail saved without its subject has no better title.
        facts["title"] = stored.title
    facts["created"] = stored.created or copy.created
    # Mail says nothing of the status, which then reads as open; a dated row that says "open" means it.
    if newer and (copy.status != Status.OPEN or (copy.created and copy.native_id)):
        facts |= {"status": copy.status, "resolution": copy.resolution}
    return replace(stored, **facts, entries=_merge_entries(stored, copy, newer))


def _outranks(copy: Document, stored: Document) -> bool:
    if copy.updated and stored.updated and copy.updated != stored.updated:
        return copy.updated > stored.updated
    return stored.partial


def _merge_entries(stored: Document, copy: Document, newer: bool) -> tuple[DocumentEntry, ...]:
    entries = {entry.native_id: entry for entry in stored.entries}
    known_texts = {_bare(entry.text) for entry in stored.entries}
    known_in_any_form = known_texts | {_as_shown(entry.text) for entry in stored.entries}
    for entry in copy.entries:
        # One side at a time, as two comments may differ in nothing but where their links lead.
        is_known = _bare(entry.text) in known_in_any_form or _as_shown(entry.text) in known_texts
        if not is_known and (newer or entry.native_id not in entries):
            entries[entry.native_id] = entry
    merged = list(entries.values())
    if merged == list(stored.entries):
        return stored.entries
    dated = all(entry.created for entry in merged if entry.kind != EntryKind.DESCRIPTION)
    merged.sort(
        key=lambda e: (e.kind != EntryKind.DESCRIPTION, e.created.timestamp() if dated and e.created else 0)
    )
    return tuple(merged)


def _bare(text: str) -> str:
    """CSV has no comment ids, mail wraps lines anew, and a copied page loses the markup."""
    return _MARKUP.sub("", text)


def _as_shown(text: str) -> str:
    """A copied page has only the label of a link."""
    return _bare(_LINK_TARGET.sub("", text))
