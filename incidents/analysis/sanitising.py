"""Making a document safe to store: secrets masked, names within their columns, links only to the web."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b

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
    return replace(
        sanitise_identity(document),
        url=redact(web_link(document.url)),
        resolution=redact(document.resolution),
        duplicate_of=_name(document.duplicate_of),
        project=_name(document.project),
        tags=tuple(map(redact, document.tags)),
        fix_versions=tuple(map(redact, document.fix_versions)),
        changes=tuple(
            replace(
                change,
                name=redact(change.name),
                title=redact(change.title),
                url=redact(web_link(change.url)),
            )
            for change in document.changes
        ),
        reporter=redact(document.reporter),
        assignee=redact(document.assignee),
        entries=tuple(_entries(document.entries)),
    )


def _entries(entries: tuple[DocumentEntry, ...]) -> Iterator[DocumentEntry]:
    taken: set[str] = set()
    # Nearly always true, and one pass is much quicker than three for each entry.
    has_clean_headers = has_nothing_to_mask(f"{e.title}\n{e.author}\n{e.url}" for e in entries)
    header = str if has_clean_headers else redact
    for position, entry in enumerate(entries):
        native_id = _name(entry.native_id)
        if not native_id or native_id in taken:
            native_id = _name(f"{native_id}~{position}")
        taken.add(native_id)
        yield replace(
            entry,
            native_id=native_id,
            title=header(entry.title),
            text=redact(entry.text),
            author=header(entry.author),
            url=header(web_link(entry.url)),
        )


def _name(name: str) -> str:
    """An overlong name is cut, and stays distinct through a hash of the whole."""
    name = name.replace("\0", "").encode(errors="replace").decode()
    if len(name) <= MAX_NAME_LENGTH:
        return name
    digest = blake2b(name.encode(), digest_size=8).hexdigest()
    return f"{name[: MAX_NAME_LENGTH - len(digest) - 1]}~{digest}"


def web_link(url: str) -> str:
    return url if url.lower().startswith(("https://", "http://")) else ""
