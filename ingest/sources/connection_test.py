"""The connection test: who we are to the tracker, and a few of the tickets that would come."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from django.template.defaultfilters import pluralize
from django.utils import timezone

from incidents.analysis.sanitising import sanitise
from incidents.documents import Document
from ingest.files.reader import read_export
from ingest.kinds import TRACKERS
from ingest.models import Connection
from ingest.remote.protocol import TrackerClient
from ingest.sync.changes import windows_of
from ingest.sync.client import open_client
from ingest.sync.folders import document_names, folder_files

PREVIEW_SIZE = 3
MAX_PAGES = 20


@dataclass(frozen=True, slots=True)
class ConnectionTest:
    summary: str
    preview: list[Document]


def try_connection(connection: Connection) -> ConnectionTest:
    """Stores nothing. Raises `SourceError`."""
    items: list[object]
    if connection.kind not in TRACKERS:
        with TemporaryDirectory() as scratch:
            files = folder_files(connection, clone_in=Path(scratch))
            names = document_names(files)
            items = [item for name in names[:PREVIEW_SIZE] for item in read_export(files[name])]
        summary = f"It holds {len(names):,} document{pluralize(len(names))}."
    else:
        # Someone is waiting, and these few requests need no cap.
        with open_client(connection, pace=lambda _: None) as client:
            account = client.sign_in().name
            summary = f"Connected as {account}." if account else "Connected anonymously."
            native_ids = _some_tickets(client, connection)
            items = list(client.read(native_ids, {})) if native_ids else []
    documents = (item for item in items if isinstance(item, Document))
    shown = (item for item in documents if connection.source.include_restricted or not item.restricted)
    return ConnectionTest(summary, [sanitise(document) for document in islice(shown, PREVIEW_SIZE)])


def _some_tickets(client: TrackerClient, connection: Connection) -> list[str]:
    windows, cursor = windows_of(connection, timezone.now()), ""
    for _ in range(MAX_PAGES):
        listing = client.list_changed(windows[0], cursor)
        if not (cursor := listing.cursor):
            del windows[0]
        if listing.updated or not windows:
            break
    return list(reversed(list(listing.updated)))[:PREVIEW_SIZE]
