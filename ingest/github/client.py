"""The issues of one repository on GitHub, GitHub Enterprise, Gitea or Forgejo."""

import html
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from urllib.parse import urlencode, urlsplit

from incidents.documents import Change, ChangeKind, Document, Tracker
from ingest.github.mapping import Closure, label_names, merged_request, to_document
from ingest.origins import normalise_origin
from ingest.records import Record
from ingest.remote.errors import Declined, RateLimited, Unavailable, UnknownScope
from ingest.remote.http import Http
from ingest.remote.protocol import Account, Gone, Listing, Location, Site, TrackerKind, Window
from ingest.remote.replies import account_name, as_record, as_rows, number
from ingest.remote.rest import RestApi

ISSUE_PAGE = re.compile(r"(https?://[^/]+/.+/[^/]+)/issues(?:/\d+)?")
CLOSURE = """
fragment Closure on Issue {
  timelineItems(last: 10, itemTypes: [CLOSED_EVENT, MARKED_AS_DUPLICATE_EVENT, UNMARKED_AS_DUPLICATE_EVENT]) {
    nodes {
      __typename
      ... on ClosedEvent {
        closer {
          ... on PullRequest { number title url merged repository { nameWithOwner isPrivate } }
          ... on Commit { oid messageHeadline url repository { nameWithOwner isPrivate } }
        }
      }
      ... on MarkedAsDuplicateEvent { canonical { ... on Issue { number repository { nameWithOwner } } } }
    }
  }
}"""


class RepositoryClient(ABC):
    """What the two APIs share."""

    def __init__(self, api: RestApi, site: Site) -> None:
        self._api, self._site = api, site
        self._repository = "/".join(site.origin.split("/")[-2:])

    @property
    def _issues(self) -> str:
        return f"/repos/{self._repository}/issues"

    def sign_in(self) -> Account:
        name = self._account_name() if self._site.token else ""
        try:
            now = self._find_repository()
        except Declined as error:
            raise UnknownScope("repository", self._repository) if error.code == 404 else error from None
        for label in self._site.labels:
            # Gitea drops a name that it does not know, and lists every issue.
            rows = self._api.rows(self._issues, {"state": "all", "labels": label, "per_page": 1, "limit": 1})
            if not (rows and has_any(label_names(rows[0]), [label])):
                raise UnknownScope("issue with the label", label)
        return Account(name, now)

    def read(self, native_ids: Sequence[str], downloaded: Mapping[str, str]) -> Iterator[Document | Gone]:
        for native_id in native_ids:
            try:
                issue = self._api.record(f"{self._issues}/{native_id}")
                if self._was_transferred(issue):
                    yield Gone(native_id)
                    continue
                comments = self._comments(native_id) if number(issue, "comments") else []
                closure = self._closure(native_id) if issue.get("state") == "closed" else Closure()
            except Declined as error:
                if error.code not in {404, 410}:
                    raise
                self._find_repository()  # Lost access looks the same.
                yield Gone(native_id)
            else:
                yield to_document(issue, comments, closure, self._site.origin)

    def _account_name(self) -> str:
        try:
            return account_name(self._api.call("/user").json(), "login")
        except Declined as error:
            if error.code != 403:
                raise
            return "the token's owner"  # The token is good, but may read only issues.

    def _listing(self, rows: list[Record], cursor: str) -> Listing:
        """Several labels in a query would mean "all of them", so they are compared here."""
        updated = {}
        for row in rows:
            # Pull requests are listed too. Gitea gives every issue that field, as null.
            if not row.get("pull_request") and has_any(label_names(row), self._site.labels):
                updated[row.required("number")] = row.moment("updated_at")
        return Listing(updated, cursor)

    def _was_transferred(self, issue: Record) -> bool:
        return False

    @abstractmethod
    def _find_repository(self) -> datetime:
        """Returns the server's time."""

    @abstractmethod
    def _comments(self, native_id: str) -> list[Record]: ...

    @abstractmethod
    def _closure(self, native_id: str) -> Closure: ...


def has_any(labels: Sequence[str], wanted: Sequence[str]) -> bool:
    return not wanted or bool(set(map(str.casefold, labels)) & set(map(str.casefold, wanted)))


class GitHubClient(RepositoryClient):
    def __init__(self, http: Http, site: Site) -> None:
        root = site.origin.rsplit("/", 2)[0]
        host = urlsplit(root).netloc.removeprefix("www.")
        if host == "github.com" or host.endswith(".ghe.com"):
            rest = graphql = f"https://api.{host}"
        else:
            rest, graphql = f"{root}/api/v3", f"{root}/api"
        headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
        if site.token:
            headers["Authorization"] = f"Bearer {site.token}"
        super().__init__(RestApi(http, "GitHub", rest, headers), site)
        self._graphql = RestApi(http, "GitHub", graphql, headers)

    def list_changed(self, window: Window, cursor: str) -> Listing:
        """By the cursor in the Link header, as page numbers end at 10,000 rows."""
        query = {"state": "all", "sort": "created", "direction": "desc", "per_page": "100"}
        query |= _times(since=window.start)
        return self._listing(*self._api.page(self._issues, cursor or urlencode(query)))

    def _find_repository(self) -> datetime:
        """A renamed one redirects to its new name, which tells its issues from transferred ones."""
        reply = self._api.call(f"/repos/{self._repository}")
        self._repository = as_record(reply.json()).required("full_name")
        return reply.sent

    def _was_transferred(self, issue: Record) -> bool:
        return not issue.required("repository_url").endswith(f"/{self._repository}")

    def _comments(self, native_id: str) -> list[Record]:
        return list(self._api.all_rows(f"{self._issues}/{native_id}/comments", "per_page=100"))

    def _closure(self, native_id: str) -> Closure:
        """Only GraphQL tells, and it needs a token."""
        change, original = None, ""
        for event in self._timeline(native_id) if self._site.token else ():
            if event.get("__typename") == "ClosedEvent":
                change = self._change(event.child("closer"))
            else:
                canonical = event.child("canonical")
                is_here = canonical.child("repository").word("nameWithOwner") == self._repository
                original = canonical.word("number") if is_here else ""
        return Closure(change, original)

    def _timeline(self, native_id: str) -> list[Record]:
        owner, name = self._repository.split("/")
        request = {
            "query": "query($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, "
            f"name: $name) {{ issue(number: $number) {{ ...Closure }} }} }} {CLOSURE}",
            "variables": {"owner": owner, "name": name, "number": int(native_id)},
        }
        reply = as_record(self._graphql.call("/graphql", json=request).json())
        # Errors come with HTTP 200. What the token may not see is null beside the rest.
        for error in reply.children("errors"):
            if error.word("type").startswith("RATE_LIMIT"):
                raise RateLimited("GitHub asked for a pause.", None)
            if error.word("type") not in {"FORBIDDEN", "NOT_FOUND", "INSUFFICIENT_SCOPES"}:
                raise Unavailable(f"GitHub's GraphQL failed: {self._api.http.quote(error.text('message'))}")
        return reply.child("data").child("repository").child("issue").child("timelineItems").children("nodes")

    def _change(self, closer: Record) -> Change | None:
        place = closer.child("repository").word("nameWithOwner")
        is_here = place == self._repository
        if not is_here and closer.child("repository").get("isPrivate") is not False:
            return None
        if commit := closer.word("oid"):
            title = closer.word("messageHeadline")
            return Change(kind=ChangeKind.COMMIT, name=commit, title=title, url=closer.word("url"))
        name = f"{'' if is_here else place}#{closer.word('number')}"
        return (
            merged_request(name, closer.word("title"), closer.word("url")) if closer.get("merged") else None
        )


class GiteaClient(RepositoryClient):
    def __init__(self, http: Http, site: Site) -> None:
        headers = {"Authorization": f"token {site.token}"} if site.token else {}
        super().__init__(RestApi(http, "Gitea", f"{site.origin.rsplit('/', 2)[0]}/api/v1", headers), site)

    def list_changed(self, window: Window, cursor: str) -> Listing:
        """Pages are counted, so rows that leave the result pull others onto pages that were already read."""
        page, size, total_before = json.loads(cursor) if cursor else (1, 0, 0)
        query = {"type": "issues", "state": "all", "limit": "100", "page": str(page)}
        reply = self._api.call(self._issues, query | _times(since=window.start, before=window.end))
        rows, total = as_rows(reply.json()), number(Record(dict(reply.headers)), "x-total-count")
        size = max(size, len(rows))  # The server caps it silently.
        if total < total_before:
            page = max(1, page - 1 - (total_before - total - 1) // size)
        elif rows and not 0 < total <= page * size:
            page += 1
        else:
            return self._listing(rows, "")
        return self._listing(rows, json.dumps([page, size, total]))

    def _find_repository(self) -> datetime:
        """By its issues, which is all that the token may have to read."""
        reply = self._api.call(self._issues, {"limit": 1})
        as_rows(reply.json())
        return reply.sent

    def _comments(self, native_id: str) -> list[Record]:
        return self._api.rows(f"{self._issues}/{native_id}/comments")

    def _closure(self, native_id: str) -> Closure:
        events: list[Record] = []
        for page in count(1):
            reply = self._api.call(f"{self._issues}/{native_id}/timeline", {"page": page, "limit": 50})
            if not (rows := as_rows(reply.json() or [])):
                break
            events += rows
        change = None
        for event, following in zip(events, [*events[1:], Record(None)], strict=False):
            request, commit = event.child("ref_issue"), event.word("ref_commit_sha")
            is_here = request.child("repository").word("full_name").casefold() == self._repository.casefold()
            if (
                is_here
                and event.get("ref_action") == "closes"
                and request.child("pull_request").get("merged")
            ):
                url = f"{self._site.origin}/pulls/{request.word('number')}"
                return Closure(merged_request(f"#{request.word('number')}", request.word("title"), url))
            if commit and following.get("type") == "close" and _closes_with(event, following):
                change = self._commit(commit, event.text("body"))
        return Closure(change)

    def _commit(self, commit: str, link: str) -> Change | None:
        """The event has only a link, which may lead into a repository that others cannot see."""
        if f"/{self._repository}/commit/".casefold() not in link.casefold():
            return None
        title, url = html.unescape(re.sub(r"<[^<>]*>", "", link)), f"{self._site.origin}/commit/{commit}"
        return Change(kind=ChangeKind.COMMIT, name=commit, title=title, url=url)


def _closes_with(mention: Record, closing: Record) -> bool:
    """A push that closes an issue leaves two events at once, and nothing else joins them."""
    mentioned, closed = mention.moment("created_at"), closing.moment("created_at")
    return bool(mentioned and closed and closed - mentioned <= timedelta(seconds=2))


def _times(**moments: datetime | None) -> dict[str, str]:
    return {name: f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for name, at in moments.items() if at}


def _locate(url: str, hosts: tuple[str, ...]) -> Location | None:
    """Only the host tells the two apart."""
    origin = normalise_origin(url)
    page = ISSUE_PAGE.fullmatch(origin)
    if urlsplit(origin).path.count("/") < 2:  # an owner and a repository
        return None
    is_known = any(word in (urlsplit(origin).hostname or "") for word in hosts)
    return Location(page[1] if page else origin.removesuffix(".git"), certain=bool(page) and is_known)


LABELS_HELP = (
    "Separated by commas, such as incident, outage. An issue needs one of them. Leave empty for all."
)

GITHUB = TrackerKind(
    name="github",
    label="GitHub issues",
    tracker=Tracker.GITHUB,
    client=GitHubClient,
    locate=partial(_locate, hosts=("github", ".ghe.com")),
    overlap=timedelta(minutes=5),
    requests_per_minute=80,  # An account has 5,000 an hour.
    first_rate_limit_wait=timedelta(minutes=1),
    lists_by_age=False,
    token_help="A personal access token that may read the repository's issues and pull requests. Without "
    "one, a public repository is read slowly, and without the changes that closed its issues.",
    labels_help=LABELS_HELP,
)
GITEA = TrackerKind(
    name="gitea",
    label="Gitea or Forgejo issues",
    tracker=Tracker.GITHUB,
    client=GiteaClient,
    locate=partial(_locate, hosts=("gitea", "forgejo", "codeberg.org")),
    overlap=timedelta(minutes=5),
    requests_per_minute=300,
    first_rate_limit_wait=timedelta(minutes=1),
    token_help="From Settings, Applications, with the scope read:issue. A public repository needs none.",
    labels_help=LABELS_HELP,
)
