"""The pages of Confluence Cloud and Data Center."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from urllib.parse import parse_qs, unquote, urlsplit

from incidents.documents import Document, Tracker
from ingest.confluence.mapping import to_document
from ingest.origins import normalise_origin
from ingest.records import Record
from ingest.remote import atlassian
from ingest.remote.errors import CredentialsRefused, Declined, UnknownScope, Unusable
from ingest.remote.http import Http
from ingest.remote.protocol import Account, Gone, Listing, Location, Site, TrackerKind, Window
from ingest.remote.replies import NOT_THE_API, as_record, number, rows
from ingest.remote.rest import RestApi

PAGE_URL = re.compile(r"(.+?)/(?:(?:spaces|display)/([^/]+)(?:/|$)|pages/viewpage\.action)")
# Not the ancestors' restrictions: one that is a draft or in the trash would fail the whole batch.
EXPAND = (
    "body.storage,version,space,history,ancestors,metadata.labels,"
    "restrictions.read.restrictions.user,restrictions.read.restrictions.group"
)
PAGE_SIZE = 200
REPEATED_ROWS = 5
# A query's date is read in the account's or the server's zone, whichever that is.
ZONE_MARGIN = timedelta(days=1)


class ConfluenceClient:
    def __init__(self, http: Http, site: Site) -> None:
        self._site = site
        self._api = RestApi(
            http, "Confluence", f"{site.origin}/rest/api", atlassian.authorization(http, site)
        )
        self._restricted_ancestors: dict[str, bool] = {}

    def sign_in(self) -> Account:
        try:
            account = self._account()
        except CredentialsRefused:
            site_url = self._site.origin.removesuffix("/wiki")
            gateway = self._site.username and atlassian.gateway_for(self._api.http, site_url, "confluence")
            if not gateway:
                raise
            self._api.base = f"{gateway}/wiki/rest/api"
            account = self._account()
        for field, names in (("space", self._site.projects), ("label", self._site.labels)):
            for name in names:
                self._require_page(field, name)
        return account

    def _account(self) -> Account:
        """A token that has expired may read as anonymous, with no error."""
        refused = CredentialsRefused(
            "Confluence refused the token. It may have expired. Cloud needs the account's e-mail address too."
        )
        try:
            reply = self._api.call("/user/current")
        except Declined as error:
            raise refused if error.code == 403 else error from None
        user = as_record(reply.json())
        if not user.word("type"):
            raise Unusable(NOT_THE_API)
        if user.word("type") != "anonymous":
            return Account(user.word("displayName"), reply.sent)
        if self._site.token:
            raise refused
        return Account("", reply.sent)

    def _require_page(self, field: str, name: str) -> None:
        try:
            found = rows(self._search(f"type = page and {_among(field, [name])}", limit=1), "results")
        except Declined:
            found = []
        if not found:
            raise UnknownScope("page in the space" if field == "space" else "page with the label", name)

    def _search(self, cql: str, **params: str | int) -> Record:
        return self._api.record("/content/search", {"cql": cql, **params})

    def list_changed(self, window: Window, cursor: str) -> Listing:
        clauses = ["type = page", _among("space", self._site.projects), _among("label", self._site.labels)]
        if window.start:
            clauses.append(f'lastmodified >= "{window.start - ZONE_MARGIN:%Y-%m-%d %H:%M}"')
        cql = f"{' and '.join(filter(None, clauses))} order by created desc"
        position = Record(json.loads(cursor or "{}"))
        place = {name: position.word(name) for name in ("cursor", "start") if position.get(name)}
        reply = self._search(cql, limit=PAGE_SIZE, expand="version", **place)
        pages, following = rows(reply, "results"), _next_position(reply, position)
        updated = {page.required("id"): page.child("version").moment("when") for page in pages}
        return Listing(updated, json.dumps(following) if following else "")

    def read(self, native_ids: Sequence[str], downloaded: Mapping[str, str]) -> Iterator[Document | Gone]:
        try:
            reply = self._search(f"id in ({', '.join(native_ids)})", limit=len(native_ids), expand=EXPAND)
            found = {page.word("id"): page for page in rows(reply, "results")}
        except Declined:
            found = {}
        for native_id in native_ids:
            # A reply with bodies is capped silently, so a page that it lacks is asked for by itself.
            page = found.get(native_id) or self._page(native_id)
            if page and page.get("status") == "current":
                yield to_document(page, self._site, restricted=self._is_restricted(page))
            else:
                self._account()
                yield Gone(native_id)

    def _page(self, native_id: str) -> Record | None:
        try:
            return self._api.record(f"/content/{native_id}", {"expand": EXPAND})
        except Declined as error:
            if error.code not in {403, 404}:
                raise
            return None

    def _is_restricted(self, page: Record) -> bool:
        """Restrictions are inherited, but a page shows only its own."""
        if _limits_reading(page.child("restrictions")):
            return True
        return any(self._is_restricted_ancestor(row.required("id")) for row in page.children("ancestors"))

    def _is_restricted_ancestor(self, native_id: str) -> bool:
        if native_id not in self._restricted_ancestors:
            expand = {"expand": "restrictions.user,restrictions.group"}
            try:
                operations = self._api.record(f"/content/{native_id}/restriction/byOperation", expand)
            except Declined:
                operations = Record(None)
            self._restricted_ancestors[native_id] = _limits_reading(operations)
        return self._restricted_ancestors[native_id]


def _limits_reading(operations: Record) -> bool:
    """Restrictions that cannot be read count as such."""
    limits = operations.child("read").child("restrictions")
    return not limits or any(limits.child(name).children("results") for name in ("user", "group"))


def _among(field: str, names: Sequence[str]) -> str:
    return f"{field} in ({json.dumps(names, ensure_ascii=False)[1:-1]})" if names else ""


def _next_position(reply: Record, position: Record) -> dict[str, str | int]:
    """Cloud has a cursor. Data Center's link can miscount, so rows are counted here until none are new."""
    link, pages = reply.child("_links").word("next"), reply.children("results")
    if cursor := parse_qs(urlsplit(link).query).get("cursor"):
        if cursor[0] == position.get("cursor"):
            raise Unusable("Confluence keeps sending the same page.")
        return {"cursor": cursor[0]}
    # Cloud ignores `start`, and sends its only page again.
    if position.get("cursor") or not pages or pages[-1].word("id") == position.word("last_id"):
        return {}
    # Rows shift when a page leaves the result, so a few are read again.
    repeated = min(REPEATED_ROWS, len(pages) // 2) if link else 0
    return {"start": number(position, "start") + len(pages) - repeated, "last_id": pages[-1].word("id")}


def _locate(url: str) -> Location | None:
    if not (origin := normalise_origin(url)):
        return None
    root, path = origin.removesuffix(urlsplit(origin).path), urlsplit(origin).path
    page = PAGE_URL.match(origin)
    space = {"projects": [unquote(page[2])]} if page and page[2] else {}
    if root.endswith(".atlassian.net"):
        return Location(f"{root}/wiki", space, certain=path.startswith("/wiki"))
    return Location(page[1], space) if page else Location(origin, certain=False)


CONFLUENCE = TrackerKind(
    name="confluence",
    label="Confluence",
    noun="page",
    tracker=Tracker.CONFLUENCE,
    client=ConfluenceClient,
    locate=_locate,
    overlap=timedelta(minutes=10),
    reread_interval=timedelta(days=1),  # A new restriction does not change a page's version.
    lists_by_age=False,
    requests_per_minute=120,
    first_rate_limit_wait=timedelta(minutes=1),
    token_help="Cloud: an API token from id.atlassian.com. Data Center: a personal access token from "
    "your profile. A public wiki needs none.",
    projects_label="Spaces",
    projects_help="Keys separated by commas, such as OPS, SRE. Leave empty for all that the account sees.",
    labels_help="Separated by commas, such as runbook. A page needs one of them. Leave empty for all.",
    extra_fields=("username", "postmortems"),
)
