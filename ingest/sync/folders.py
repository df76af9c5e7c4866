"""Keeping a folder of documents in step, whether on a disk or in a git repository."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit
from urllib.request import url2pathname

from django.utils import timezone

from incidents.documents import Document
from incidents.storage import withdraw
from incidents.storage.batches import batched
from ingest.exports.export import Export, Options
from ingest.exports.refusals import Refusal, RefusalKind
from ingest.files.formats import is_document
from ingest.files.reader import find_exports, read_export
from ingest.kinds import GIT
from ingest.models import Connection, ListedTicket
from ingest.remote.errors import SourceError, UnknownScope
from ingest.sync import git
from ingest.sync.lease import Lease
from ingest.sync.tickets import store_synced

# A file that shows no change is still read this often, in case its file system keeps poor times.
REREAD_INTERVAL = timedelta(days=1)
SETTLING = timedelta(seconds=2)


def folder_path(origin: str) -> Path:
    return Path(url2pathname(urlsplit(origin).path))


def folder_files(
    connection: Connection, clone_in: Path | None = None, waiting: Callable[[], None] = lambda: None
) -> dict[str, Export]:
    """By native id, in its order. Raises rather than let a missing disk look like deleted files."""
    folder, link_base = folder_path(connection.source.origin), connection.link_base
    if connection.kind == GIT:
        clone = git.Clone(connection, clone_in or git.clone_folder(connection), waiting)
        folder, branch = clone.files, clone.update()
        link_base = link_base or git.web_view(connection.source.origin, branch)
    try:
        if not any(folder.iterdir()):
            raise SourceError(f"{folder} is empty. Is it mounted?")
    except OSError as error:
        raise SourceError(f"Cannot read {folder}: {error.strerror}.") from None
    files = {}
    for found in find_exports(folder, Options(link_base=link_base, postmortems=connection.postmortems)):
        if isinstance(found, Export):
            files[found.relative.as_posix()] = found
        elif found.kind is RefusalKind.INVALID:
            raise SourceError(f"Cannot read {found}.")
    return {name: files[name] for name in sorted(_within(list(files), connection.paths))}


def _within(names: list[str], paths: list[str]) -> set[str]:
    chosen = set() if paths else set(names)
    for path in paths:
        if not (inside := {name for name in names if PurePosixPath(name).is_relative_to(path)}):
            raise UnknownScope("file under the path", path)
        chosen |= inside
    return chosen


def document_names(files: dict[str, Export]) -> list[str]:
    return [name for name, file in files.items() if is_document(file)]


markdown_names = document_names  # its name when Markdown was the only format


def read_folder(lease: Lease, seconds: float) -> bool:
    """True if there is more to do. The cursor is the last file that was read."""
    connection = lease.connection
    files = folder_files(connection, waiting=lease.keep_alive)
    deadline = time.monotonic() + seconds
    known = {row.native_id: row for row in connection.tickets.all()}
    names = (name for name in document_names(files) if name > connection.follow_cursor)
    for batch in batched(name for name in names if _is_due(files[name], known.get(name), connection)):
        _store_files(lease, {name: files[name] for name in batch})
        if time.monotonic() > deadline:
            return True
    stored = connection.source.incidents.values_list("native_id", flat=True)
    for batch in batched(known.keys() - files.keys() | set(stored) - files.keys()):
        with lease.saving():
            withdraw(list(connection.source.incidents.filter(native_id__in=batch)))
            connection.tickets.filter(native_id__in=batch).delete()
    now = timezone.now()
    lease.save(
        follow_cursor="", follow_due=now + timedelta(minutes=connection.interval_minutes), surveyed=now
    )
    return False


def _is_due(file: Export, row: ListedTicket | None, connection: Connection) -> bool:
    if row is None or row.read is None or row.problem or row.updated != _changed(file):
        return True
    limits = [row.updated + SETTLING, timezone.now() - REREAD_INTERVAL, connection.reread_before]
    return row.read < max(filter(None, limits))


def _changed(file: Export) -> datetime:
    """The time of its inode, which a copy that keeps modification times still moves."""
    try:
        return datetime.fromtimestamp(file.path.stat().st_ctime, UTC)
    except OSError:
        return timezone.now()


def _store_files(lease: Lease, files: dict[str, Export]) -> None:
    connection, now = lease.connection, timezone.now()
    changed = {name: _changed(file) for name, file in files.items()}
    documents, problems = [], {}
    for name, file in files.items():
        lease.keep_alive()
        for item in read_export(file):
            if isinstance(item, Refusal) and item.kind is RefusalKind.INVALID:
                problems[name] = item.cause
            elif isinstance(item, Document) and item.origin == file.folder:
                documents.append(replace(item, origin=connection.source.origin))
    lease.save()
    problems |= store_synced(lease, documents)
    emptied = files.keys() - problems.keys() - {document.native_id for document in documents}
    withdraw(list(connection.source.incidents.filter(native_id__in=emptied)))
    with lease.saving(follow_cursor=max(files), run_read=connection.run_read + len(files), failures=0):
        connection.tickets.filter(native_id__in=files).delete()
        ListedTicket.objects.bulk_create(
            ListedTicket(
                connection=connection,
                native_id=name,
                updated=changed[name],
                survey_number=0,
                read=now,
                due=now if name in problems else None,
                problem=problems.get(name, ""),
            )
            for name in files
        )
