"""An issue of GitHub or Gitea as a Document, from the REST API or from `gh issue list --json`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from incidents.documents import Change, ChangeKind, Document, DocumentEntry, Status, Tracker
from ingest.exports import entries
from ingest.markup import markdown
from ingest.origins import normalise_origin
from ingest.records import InvalidRecord, Record
from ingest.vocabulary import ticket_type

ISSUE_URL = re.compile(r"(?P<repository>https?://[^/\s]+/\S+/[^/\s]+)/(?P<kind>issues|pulls?)/\d+")
# GitHub takes these words as a command, and Gitea's users have no other way to say it.
DUPLICATE_OF = re.compile(r"^Duplicate of #(\d+)\b", re.IGNORECASE | re.MULTILINE)
REASONS = {"completed": Status.FIXED, "not_planned": Status.WONTFIX, "duplicate": Status.DUPLICATE}
# A whole label, or its last part, as in "Reviewed/Won't Fix".
OUTCOME_LABEL = re.compile(
    r"(?:^|[/:] ?)(?:(?P<duplicate>duplicate)|won.?t.?(?:fix|do)|invalid|not.?a.?bug|can.?t.?reproduce)$",
    re.I,
)
GH_COMMENT_LIMIT = 100
GH_FIELDS = "number,title,body,url,state,stateReason,labels,author,createdAt,updatedAt,closedAt,comments"
GH_NAMES = {
    "author": "user",
    "stateReason": "state_reason",
    "createdAt": "created_at",
    "updatedAt": "updated_at",
    "closedAt": "closed_at",
}


@dataclass(frozen=True, slots=True)
class Closure:
    """What an issue's timeline says of its end."""

    change: Change | None = None
    duplicate_of: str = ""


def to_document(issue: Record, comments: Sequence[Record], closure: Closure, origin: str) -> Document:
    key = issue.required("number")
    # Not `html_url`, which Gitea builds from a setting that is often wrong.
    url = f"{origin}/issues/{key}" if origin else ""
    reporter, created, labels = _login(issue, "user"), issue.moment("created_at"), label_names(issue)
    opening = entries.description(markdown.to_entry_text(issue.text("body")), reporter, created, url)
    document = Document(
        key=key,
        title=issue.required("title"),
        origin=origin,
        native_id=key,
        tracker=Tracker.GITHUB,
        type=ticket_type(issue.child("type").word("name"), *labels),
        url=url,
        project="/".join(origin.split("/")[-2:]),
        tags=labels,
        reporter=reporter,
        assignee=next((user.word("login") for user in issue.children("assignees")), ""),
        created=created,
        updated=issue.moment("updated_at"),
        entries=entries.distinct([opening, *(_comment(comment, url) for comment in comments)]),
    )
    return (
        _closed(document, issue, comments, closure) if issue.word("state").lower() == "closed" else document
    )


def _closed(document: Document, issue: Record, comments: Sequence[Record], closure: Closure) -> Document:
    reason = issue.word("state_reason").lower()
    status = REASONS.get(reason, Status.FIXED)
    said = [number for comment in comments for number in DUPLICATE_OF.findall(comment.text("body"))]
    original = closure.duplicate_of or "".join(said[-1:])
    # "Completed" is only the button's default, so what people added counts more, unless a change closed it.
    if status is not Status.DUPLICATE and not closure.change:
        if original:
            status, reason = Status.DUPLICATE, "duplicate"
        elif outcome := labelled_outcome(document.tags):
            status, reason = outcome
    milestone = issue.child("milestone").word("title")
    return replace(
        document,
        status=status,
        resolution=reason.replace("_", " "),
        duplicate_of=original if status is Status.DUPLICATE else "",
        fix_versions=fix_versions(milestone, status),
        changes=(closure.change,) if closure.change else (),
        resolved=issue.moment("closed_at"),
    )


def labelled_outcome(labels: Iterable[str]) -> tuple[Status, str] | None:
    for label in labels:
        if hit := OUTCOME_LABEL.search(label):
            return Status.DUPLICATE if hit["duplicate"] else Status.WONTFIX, label
    return None


def fix_versions(milestone: str, status: Status) -> tuple[str, ...]:
    """A milestone may as well be a sprint or "Backlog"."""
    return (milestone,) if status is Status.FIXED and re.search(r"\d\.\d", milestone) else ()


def label_names(issue: Record) -> tuple[str, ...]:
    return tuple(label.word("name") for label in issue.children("labels"))


def merged_request(name: str, title: str, url: str) -> Change:
    return Change(kind=ChangeKind.PATCH, name=name, title=title, url=url)


def _comment(comment: Record, issue_url: str) -> DocumentEntry:
    native_id = comment.word("id")
    entry = entries.comment(
        markdown.to_entry_text(comment.text("body")),
        _login(comment, "user"),
        comment.moment("created_at"),
        f"{issue_url}#issuecomment-{native_id}" if issue_url and native_id else issue_url,
        native_id,
    )
    return replace(entry, is_bot=True) if comment.child("user").get("type") == "Bot" else entry


def _login(record: Record, name: str) -> str:
    return record.child(name).word("login")


def is_exported_issue(record: Record) -> bool:
    """Whether it is a record of `gh issue list --json`, or of the REST API."""
    return "number" in record.fields and "key" not in record.fields


def from_json(issue: Record, origin: str) -> Document:
    """Raises `InvalidRecord`. `gh` gives only the fields that were asked for, and at most 100 comments."""
    link = ISSUE_URL.fullmatch(issue.word("html_url") or issue.word("url"))
    if issue.get("pull_request") or (link and link["kind"] != "issues"):
        raise InvalidRecord("it is a pull request, not an issue")
    if "body" not in issue.fields:
        raise InvalidRecord(f"“body” is missing; export with --json {GH_FIELDS}")
    listed = issue.children("comments") if isinstance(issue.get("comments"), list) else None
    comments = [_as_rest(comment) for comment in listed or () if not _is_noise(comment)]
    origin = normalise_origin(link["repository"]) if link else origin
    document = to_document(_as_rest(issue), comments, Closure(), origin)
    is_whole = listed is not None and len(listed) < GH_COMMENT_LIMIT and "state" in issue.fields
    return replace(document, partial=not is_whole)


def _as_rest(record: Record) -> Record:
    fields = {GH_NAMES.get(name, name): value for name, value in record.fields.items()}
    # Its `id` is GraphQL's. The one that a sync knows is in the link.
    fields["id"] = record.word("url").partition("#issuecomment-")[2]
    if str(fields.get("closed_at")).startswith("0001-"):  # Go's empty time
        fields["closed_at"] = None
    return Record(fields, record.path)


def _is_noise(comment: Record) -> bool:
    return comment.word("minimizedReason").lower() in {"spam", "abuse", "off-topic", "off_topic"}
