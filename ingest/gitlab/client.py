"""The issues and incidents of one project or group on GitLab."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from incidents.documents import Document, Status, Tracker
from ingest.github.client import has_any
from ingest.gitlab.mapping import key_within, native_id, to_document
from ingest.origins import normalise_origin
from ingest.records import Record
from ingest.remote.errors import Declined, UnknownScope, Unusable
from ingest.remote.http import Http
from ingest.remote.protocol import Account, Gone, Listing, Location, Site, TrackerKind, Window
from ingest.remote.replies import account_name
from ingest.remote.rest import RestApi

ISSUE_PATH = re.compile(r"/projects/\d+/issues/\d+$")
INCIDENT = "incident"  # as a label, it also stands for the type


class GitLabClient:
    def __init__(self, http: Http, site: Site) -> None:
        self._site = site
        self._api = RestApi(http, "GitLab", "", {"PRIVATE-TOKEN": site.token})
        # Signing in finds these: GitLab's own URL, the project's or group's path, and its issues in the API.
        self._root = self._scope = self._issues = ""

    def sign_in(self) -> Account:
        account = self._find_root()
        path = quote(self._site.origin.removeprefix(f"{self._root}/"), safe="")
        self._find_scope(path)
        for label in self._site.labels:
            query = {"labels": label, "per_page": "1", "non_archived": "false"}
            if label.casefold() != INCIDENT and not self._api.rows(self._issues, query):
                raise UnknownScope("issue with the label", label)
        return account

    def _find_root(self) -> Account:
        """GitLab may stand under a path of its own, which the address does not tell from a group."""
        scheme, _, host, first, *rest = self._site.origin.split("/")
        try:
            return self._account_at(f"{scheme}//{host}")
        except (Declined, Unusable):
            if rest:
                with suppress(Declined, Unusable):
                    return self._account_at(f"{scheme}//{host}/{first}")
            raise

    def _account_at(self, root: str) -> Account:
        self._root, self._api.base = root, f"{root}/api/v4"
        reply = self._api.call("/user")
        return Account(account_name(reply.json(), "username"), reply.sent)

    def _find_scope(self, path: str) -> None:
        for kind, name in (("projects", "path_with_namespace"), ("groups", "full_path")):
            try:
                found = self._api.record(f"/{kind}/{path}", {"with_projects": "false"})
            except Declined as error:
                if error.code != 404:
                    raise
            else:
                self._scope, self._issues = found.required(name), f"/{kind}/{found.required('id')}/issues"
                return
        raise UnknownScope("project or group", self._site.origin.removeprefix(f"{self._root}/"))

    def list_changed(self, window: Window, cursor: str) -> Listing:
        """Each page starts from the last issue's creation, as offsets shift and have a ceiling."""
        query = {"order_by": "created_at", "sort": "asc", "per_page": "100", "non_archived": "false"}
        for name, moment in (("updated_after", window.start), ("updated_before", window.end)):
            if moment:
                query[name] = moment.isoformat()
        rows, following = self._api.page(self._issues, cursor or urlencode(query))
        last = rows[-1].required("created_at") if rows else ""
        # An import can fill pages with one moment. Only those are walked by offset.
        if following and last and last != dict(parse_qsl(cursor)).get("created_after"):
            following = urlencode(query | {"created_after": last})
        wanted = (
            row for row in rows if has_any([*row.words("labels"), row.word("issue_type")], self._site.labels)
        )
        return Listing({native_id(row): row.moment("updated_at") for row in wanted}, following)

    def read(self, native_ids: Sequence[str], downloaded: Mapping[str, str]) -> Iterator[Document | Gone]:
        for issue_id in native_ids:
            project, _, iid = issue_id.partition("/")
            try:
                yield self._document(f"/projects/{project}/issues/{iid}") or Gone(issue_id)
            except Declined as error:
                if error.code != 404:
                    raise
                yield Gone(issue_id)

    def _document(self, path: str) -> Document | None:
        """None if its project has left the group."""
        issue = self._api.record(path)
        if not (key := key_within(self._scope, issue)):
            return None
        notes = list(self._api.all_rows(f"{path}/notes", "sort=asc&order_by=created_at&per_page=100"))
        closers = self._closers(path) if issue.get("state") == "closed" else []
        document = to_document(issue, notes, closers, key=key, origin=self._site.origin, root=self._root)
        if document.status is Status.DUPLICATE:
            return replace(document, duplicate_of=self._original(issue))
        return document

    def _closers(self, path: str) -> list[Record]:
        with suppress(Declined):  # Merge requests can be switched off, or closed to the account.
            return list(self._api.all_rows(f"{path}/closed_by", "per_page=100"))
        return []

    def _original(self, issue: Record) -> str:
        if path := ISSUE_PATH.search(issue.child("_links").word("closed_as_duplicate_of")):
            with suppress(Declined):
                return key_within(self._scope, self._api.record(path[0]))
        return ""


def _locate(url: str) -> Location | None:
    origin, _, page = normalise_origin(url).partition("/-/")
    if not urlsplit(origin).path:
        return None
    # A group's own pages are under /groups/, which is no part of its path.
    origin = origin.replace("/groups/", "/", 1).removesuffix(".git")
    return Location(origin, certain=page.startswith(("issues", "incidents", "work_items", "boards")))


GITLAB = TrackerKind(
    name="gitlab",
    label="GitLab issues",
    tracker=Tracker.GITLAB,
    client=GitLabClient,
    locate=_locate,
    overlap=timedelta(minutes=5),
    # A note that is added within a minute of the last update does not move the issue's time.
    settling=timedelta(minutes=2),
    requests_per_minute=600,
    first_rate_limit_wait=timedelta(minutes=1),
    needs_token=True,  # Notes need one even in a public project.
    token_help="A personal, project or group access token with the scope read_api.",
    labels_help="Separated by commas. An issue needs one of them; incident also takes issues of that type. "
    "Leave empty for all.",
)
