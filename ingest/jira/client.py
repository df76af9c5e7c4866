"""Jira Cloud and Data Center."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from urllib.parse import quote

from incidents.documents import Change, Document, DocumentEntry, EntryKind, Status, Tracker
from ingest.jira.api import JiraApi
from ingest.jira.mapping import TELLING_FIELD, to_document
from ingest.jira.search import cloud_page, data_center_page, jql
from ingest.records import Record
from ingest.remote.attachments import MAX_BYTES, Attachment, attachment_entries
from ingest.remote.changes import change_at
from ingest.remote.errors import Declined, Unavailable, UnknownScope
from ingest.remote.http import Http
from ingest.remote.protocol import Account, Gone, Listing, Site, TrackerKind, Window
from ingest.remote.replies import as_rows, number, rows

FIELDS = (
    "summary description environment status resolution resolutiondate created updated project issuetype "
    "labels components fixVersions issuelinks attachment comment security reporter assignee"
).split()
TEXT_FIELD_TYPES = (":textarea", ":textfield")


class JiraClient:
    def __init__(self, http: Http, site: Site) -> None:
        self._api, self._site = JiraApi(http, site), site

    def sign_in(self) -> Account:
        account = self._api.sign_in()
        for project in self._site.projects:
            self._require_project(project)
        return account

    def _require_project(self, project: str) -> None:
        try:
            self._api.call(f"/project/{quote(project, safe='')}")
        except Declined:  # A query takes a project's name as well as its key.
            if project.casefold() not in {row.word("name").casefold() for row in self._list("/project")}:
                raise UnknownScope("project", project) from None

    def list_changed(self, window: Window, cursor: str) -> Listing:
        page = cloud_page if self._api.is_cloud else data_center_page
        issues, cursor = page(self._api, jql(self._site, window), cursor)
        if not cursor:
            self._api.whoami()
        return Listing({row.required("id"): row.child("fields").moment("updated") for row in issues}, cursor)

    def read(self, native_ids: Sequence[str], downloaded: Mapping[str, str]) -> Iterator[Document | Gone]:
        issues, failing = self._fetch_together(native_ids)
        for native_id in native_ids:
            if native_id in failing:
                continue
            try:
                issue = issues.get(native_id) or self._api.record(f"/issue/{native_id}", {"fields": "*all"})
                yield self._document(issue, downloaded)
            except Declined as error:
                if error.code != 404:
                    raise
                self._api.whoami()
                yield Gone(native_id)
        if failing:
            raise Unavailable("Jira could not load an issue just now.")

    def _fetch_together(self, native_ids: Sequence[str]) -> tuple[dict[str, Record], set[str]]:
        """What is missing here is asked for by itself."""
        fields = [*FIELDS, *self._text_fields]
        if self._api.is_cloud:
            request = {"issueIdsOrKeys": list(native_ids), "fields": fields}
            reply = self._api.record("/issue/bulkfetch", json=request)
        else:
            search = {"jql": f"id in ({', '.join(native_ids)})", "maxResults": len(native_ids)}
            try:
                reply = self._api.record("/search", json=search | {"fields": fields})
            except Declined:
                # One deleted issue makes the whole query invalid.
                return {}, set()
        failing = {error.word("id") for error in reply.children("issueErrors")}
        return {issue.word("id"): issue for issue in rows(reply, "issues")}, failing

    @cached_property
    def _text_fields(self) -> dict[str, str]:
        """The names of the custom fields that are read, by id."""
        names = {}
        for field in self._list("/field"):
            kind, name = field.child("schema").word("custom"), field.word("name")
            if kind.endswith(TEXT_FIELD_TYPES) or (kind and TELLING_FIELD.search(name)):
                names[field.word("id")] = name
        return names

    def _list(self, path: str) -> list[Record]:
        """Empty if it is switched off or closed to the account."""
        try:
            return as_rows(self._api.call(path).json())
        except Declined:
            return []

    def _document(self, issue: Record, downloaded: Mapping[str, str]) -> Document:
        native_id, fields = issue.required("id"), issue.child("fields")
        whole = {name: fields.get(name) for name in (*FIELDS, *self._text_fields)}
        whole["comment"] = {"comments": self._comments(native_id, fields)}
        document = to_document(
            {**issue.fields, "fields": whole}, self._site.origin, self._text_fields, all_text=True
        )
        attachments = (self._attachment(item, document.url) for item in fields.children("attachment"))
        return replace(
            document,
            entries=(*document.entries, *attachment_entries(attachments, downloaded)),
            # It costs a request for each issue, and only a fixed one has a fix to link to.
            changes=self._changes(native_id) if document.status is Status.FIXED else (),
        )

    def _comments(self, native_id: str, fields: Record) -> list[object]:
        """The list inside an issue may lack its oldest comments, and on Data Center which are internal."""
        embedded = fields.child("comment")
        comments = embedded.children("comments")
        may_be_desk = fields.child("project").word("projectTypeKey") not in {"software", "business"}
        hides_notes = bool(comments) and may_be_desk and not self._api.is_cloud
        if embedded and len(comments) >= number(embedded, "total") and not hides_notes:
            return [comment.fields for comment in comments]
        by_id: dict[str, object] = {}
        while True:
            before = len(by_id)
            query = {
                "startAt": str(before),
                "maxResults": "100",
                "orderBy": "created",
                "expand": "properties",
            }
            page = self._api.record(f"/issue/{native_id}/comment", query)
            by_id |= {comment.required("id"): comment.fields for comment in rows(page, "comments")}
            if len(by_id) == before or len(by_id) >= number(page, "total"):
                return list(by_id.values())

    def _attachment(self, item: Record, issue_url: str) -> Attachment:
        attachment_id, name = number(item, "id"), item.word("filename")

        def download() -> bytes:
            # Not the URL in the reply, which could name any host.
            if self._api.is_cloud:
                path, query = f"/rest/api/3/attachment/content/{attachment_id}", {"redirect": "false"}
            else:
                path, query = f"/secure/attachment/{attachment_id}/{quote(name, safe='')}", None
            reply = self._api.fetch(path, query, limit=MAX_BYTES)
            is_login_page = "html" in reply.headers.get("Content-Type", "")
            return b"" if is_login_page else reply.body

        entry = DocumentEntry(
            native_id=f"attachment-{attachment_id}",
            kind=EntryKind.ATTACHMENT,
            text="",
            title=name,
            author=item.child("author").word("displayName"),
            created=item.moment("created"),
            url=issue_url,
        )
        return Attachment(entry, item.word("mimeType"), number(item, "size"), download)

    def _changes(self, native_id: str) -> tuple[Change, ...]:
        targets = (link.child("object") for link in self._list(f"/issue/{native_id}/remotelink"))
        changes = (
            change_at(to.word("url"), to.word("title"), merged=to.child("status").get("resolved") is True)
            for to in targets
        )
        return tuple(filter(None, changes))


JIRA = TrackerKind(
    name="jira",
    label="Jira",
    tracker=Tracker.JIRA,
    client=JiraClient,
    overlap=timedelta(minutes=10),
    requests_per_minute=300,
    first_rate_limit_wait=timedelta(seconds=30),
    token_help="Cloud: an API token from id.atlassian.com. Data Center: a personal access token from "
    "your profile. A public Jira needs none.",
    projects_label="Projects",
    projects_help="Keys separated by commas, such as OPS, NET. Leave empty for all.",
    extra_fields=("username", "query"),
)
