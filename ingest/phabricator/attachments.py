"""The pastes and files that a task's text refers to."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from incidents.documents import DocumentEntry, EntryKind
from ingest.phabricator.conduit import Conduit
from ingest.phabricator.mapping import Directory, Task
from ingest.records import Record
from ingest.remote.attachments import MAX_PER_TICKET, Attachment, as_text, attachment_entries, from_base64
from ingest.remote.errors import Declined, Unusable
from ingest.remote.replies import number

MAX_REFERENCES = 50
BARE_PASTE = re.compile(r"(?<![\w/{-])P([1-9]\d{0,8})(?![\w-])")
# Below this, a bare P1 or P99 is more often a priority or a percentile.
UNMISTAKABLE_PASTE = 1000


def attached_entries(
    conduit: Conduit, task: Task, directory: Directory, downloaded: Mapping[str, str]
) -> Iterator[DocumentEntry]:
    text = "\n".join(task.texts)
    yield from islice(_pastes(conduit, text, task.people, directory), MAX_PER_TICKET)
    # A bare F1225 is how a fatal log line begins, so files count only when embedded or linked.
    files = _look_up(conduit, "file.search", _named("F", text, directory.origin))
    yield from attachment_entries((_file(conduit, row, task, directory) for row in files), downloaded)


def _named(letter: str, text: str, origin: str) -> list[int]:
    pattern = rf"(?:\{{|{re.escape(origin)}/){letter}([1-9]\d{{0,8}})\b"
    return [int(digits) for digits in re.findall(pattern, text)]


def _look_up(conduit: Conduit, method: str, ids: list[int], **params: object) -> list[Record]:
    if not (wanted := list(dict.fromkeys(ids))[:MAX_REFERENCES]):
        return []
    try:
        found = list(conduit.search(method, constraints={"ids": wanted}, **params))
    except (Declined, Unusable):  # The application is closed to the account, or the pastes are huge.
        return []
    return sorted(found, key=lambda row: number(row, "id"))


def _pastes(conduit: Conduit, text: str, people: set[str], directory: Directory) -> Iterator[DocumentEntry]:
    named = _named("P", text, directory.origin)
    bare = [int(digits) for digits in BARE_PASTE.findall(text)]
    for paste in _look_up(conduit, "paste.search", named + bare, attachments={"content": True}):
        paste_id, author = number(paste, "id"), paste.child("fields").word("authorPHID")
        if paste_id in named or paste_id >= UNMISTAKABLE_PASTE or author in people:
            content = paste.child("attachments").child("content").text("content")
            yield replace(_entry("P", paste, directory), text=as_text(content.encode()))


def _file(conduit: Conduit, row: Record, task: Task, directory: Directory) -> Attachment:
    # Through the API, since `dataURI` may be on another host.
    def download() -> bytes:
        return from_base64(conduit.call("file.download", phid=row.word("phid")))

    entry = _entry("F", row, directory)
    if row.word("phid") in task.attached_files:
        entry = replace(entry, private=False)
    return Attachment(entry, "", number(row.child("fields"), "size"), download)


def _entry(letter: str, row: Record, directory: Directory) -> DocumentEntry:
    fields, monogram = row.child("fields"), f"{letter}{number(row, 'id')}"
    return DocumentEntry(
        native_id=monogram,
        kind=EntryKind.ATTACHMENT,
        text="",
        title=fields.word("title") or fields.word("name") or monogram,
        author=directory.name(fields.word("authorPHID")),
        created=fields.moment("dateCreated"),
        url=f"{directory.origin}/{monogram}",
        private=directory.is_restricted(fields),
    )
