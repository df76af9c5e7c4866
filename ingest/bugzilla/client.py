"""Bugzilla 5.0 and later, with Mozilla's and Red Hat's variants."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, timedelta
from functools import partial

from incidents.documents import Document, Tracker
from ingest.bugzilla.api import ACCESS_DENIED, NO_SUCH_BUG, BugzillaApi
from ingest.bugzilla.mapping import FIELDS, attachment_entry, is_patch, to_document
from ingest.records import Record
from ingest.remote.attachments import Attachment, attachment_entries, from_base64
from ingest.remote.errors import Declined, SourceError, UnknownScope
from ingest.remote.http import Http
from ingest.remote.protocol import Account, Gone, Listing, Site, TrackerKind, Window
from ingest.remote.replies import number, rows

PAGE_SIZE = 1000
# The server reads a date in a custom condition in its own zone, whichever that is.
ZONE_MARGIN = timedelta(days=1)


class BugzillaClient:
    def __init__(self, http: Http, site: Site) -> None:
        self._api, self._site = BugzillaApi(http, site), site

    def sign_in(self) -> Account:
        account = self._api.sign_in()
        if wanted := self._site.projects:
            products = rows(
                self._api.get("/product", {"names": wanted, "include_fields": "name"}), "products"
            )
            known = {product.word("name").casefold() for product in products}
            for name in wanted:
                if name.casefold() not in known:
                    raise UnknownScope("product", name)
        return account

    def list_changed(self, window: Window, cursor: str) -> Listing:
        """Paged by id. The server caps pages silently, so only an empty one is the end."""
        last_id = int(cursor or 0)
        query: dict[str, str | int | Sequence[str]] = {
            "product": self._site.projects,
            "include_fields": "id,last_change_time",
            "order": "bug_id",
            "limit": PAGE_SIZE,
        }
        query |= {"f1": "bug_id", "o1": "greaterthan", "v1": last_id}
        if window.start:
            query["last_change_time"] = f"{window.start.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        if window.end:
            query |= {"f2": "delta_ts", "o2": "lessthan", "v2": f"{window.end + ZONE_MARGIN:%Y-%m-%d %H:%M}"}
        bugs = rows(self._api.get("/bug", query), "bugs")
        ids = [number(bug, "id") for bug in bugs]
        if ids and (ids != sorted(ids) or ids[0] <= last_id):
            raise SourceError(
                "Bugzilla does not list bugs in the order of their ids, so some would be missed."
            )
        updated = {bug.required("id"): bug.moment("last_change_time") for bug in bugs}
        return Listing(updated, str(ids[-1]) if ids else "")

    def read(self, native_ids: Sequence[str], downloaded: Mapping[str, str]) -> Iterator[Document | Gone]:
        query = {"id": ",".join(native_ids), "include_fields": FIELDS, "limit": str(len(native_ids))}
        found = [bug for bug in rows(self._api.get("/bug", query), "bugs") if bug.word("id") in native_ids]
        left = dict.fromkeys(native_ids)
        try:
            for document in self._documents(found, downloaded):
                del left[document.native_id]
                yield document
        except Declined as error:
            # One bug that was hidden just now fails the whole batch.
            _raise_unless_gone(error)
        for native_id in left:
            try:
                bugs = rows(self._api.get(f"/bug/{native_id}", {"include_fields": FIELDS}), "bugs")
                yield from self._documents(bugs, downloaded)
            except Declined as error:
                _raise_unless_gone(error)
                yield Gone(native_id)

    def _documents(self, bugs: list[Record], downloaded: Mapping[str, str]) -> Iterator[Document]:
        if not bugs:
            return
        first, *others = ids = [bug.required("id") for bug in bugs]
        comments = self._api.get(f"/bug/{first}/comment", {"ids": others}).child("bugs")
        attachments = self._api.get(f"/bug/{first}/attachment", {"ids": others, "exclude_fields": "data"})
        for native_id, bug in zip(ids, bugs, strict=True):
            current = [a for a in attachments.child("bugs").children(native_id) if not a.get("is_obsolete")]
            logs = attachment_entries((self._attachment(a) for a in current if not is_patch(a)), downloaded)
            yield to_document(
                bug, rows(comments.child(native_id), "comments"), current, logs, self._site.origin
            )

    def _attachment(self, attachment: Record) -> Attachment:
        return Attachment(
            attachment_entry(attachment, self._site.origin),
            attachment.word("content_type"),
            number(attachment, "size"),
            partial(self._download, number(attachment, "id")),
        )

    def _download(self, attachment_id: int) -> bytes:
        attachments = self._api.get(f"/bug/attachment/{attachment_id}").child("attachments")
        return from_base64(attachments.child(str(attachment_id)).get("data"))


def _raise_unless_gone(error: Declined) -> None:
    if error.code not in {NO_SUCH_BUG, ACCESS_DENIED}:
        raise error


BUGZILLA = TrackerKind(
    name="bugzilla",
    label="Bugzilla",
    tracker=Tracker.BUGZILLA,
    client=BugzillaClient,
    # Servers compare in local time, where an hour repeats when daylight saving ends.
    overlap=timedelta(minutes=65),
    # Mozilla's blocks an address for an hour beyond 75, and each further request restarts the hour.
    requests_per_minute=60,
    first_rate_limit_wait=timedelta(minutes=65),
    token_help="An API key from Preferences, API Keys. A public Bugzilla needs none.",
    projects_label="Products",
    projects_help="Names separated by commas. Leave empty for all.",
)
