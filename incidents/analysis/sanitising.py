"""Making a document safe to store: secrets masked, names within their columns, links only to the web."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import Any

from incidents.analysis.redaction import has_nothing_to_mask, redact
from incidents.documents import Document, DocumentEntry

MAX_NAME_LENGTH = 255


def sanitise_identity(document: Document) -> Document:
    """Just the fields that a document is looked up by."""
    return replace(
        document,
        origin=_name(document.origin),
        key=_name(document.key),
        native_id=_name(document.native_id),
        title=redact(document.title),
    )


def sanitise(document: Document) -> Document:
    # Nearly always true, and one pass is much quicker than one for each field.
    mask = str if has_nothing_to_mask(_short_fields(document)) else redact
    return replace(
        sanitise_identity(document),
        url=mask(web_link(document.url)),
        resolution=mask(document.resolution),
        duplicate_of=_name(document.duplicate_of),
        project=_name(document.project),
        tags=tuple(map(mask, document.tags)),
        fix_versions=tuple(map(mask, document.fix_versions)),
        changes=tuple(
            replace(change, name=mask(change.name), title=mask(change.title), url=mask(web_link(change.url)))
            for change in document.changes
        ),
        reporter=mask(document.reporter),
        assignee=mask(document.assignee),
        entries=tuple(_entries(document.entries, mask)),
    )


def _short_fields(document: Document) -> list[str]:
    texts = [document.url, document.resolution, document.reporter, document.assignee]
    texts += (*document.tags, *document.fix_versions)
    for change in document.changes:
        texts += (change.name, change.title, change.url)
    for entry in document.entries:
        texts += (entry.title, entry.author, entry.url)
    return list(dict.fromkeys(texts))


def _entries(entries: tuple[DocumentEntry, ...], header: Callable[[str], str]) -> Iterator[DocumentEntry]:
    taken: set[str] = set()
    for position, entry in enumerate(entries):
        native_id = _name(entry.native_id)
        if not native_id or native_id in taken:
            native_id = _name(f"{native_id}~{position}")
        taken.add(native_id)
        safe: dict[str, Any] = {
            "native_id": native_id,
            "title": header(entry.title),
            "text": redact(entry.text),
            "author": header(entry.author),
            "url": header(web_link(entry.url)),
        }
        yield entry if safe.items() <= vars(entry).items() else replace(entry, **safe)


def _name(name: str) -> str:
    """An overlong name is cut, and stays distinct through a hash of the whole."""
    name = name.replace("\0", "").encode(errors="replace").decode()
    if len(name) <= MAX_NAME_LENGTH:
        return name
    digest = blake2b(name.encode(), digest_size=8).hexdigest()
    return f"{name[: MAX_NAME_LENGTH - len(digest) - 1]}~{digest}"


def web_link(url: str) -> str:
    return url if url.lower().startswith(("https://", "http://")) else ""
