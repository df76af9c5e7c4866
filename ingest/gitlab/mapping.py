"""An issue or incident of GitLab as a Document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from incidents.documents import Change, ChangeKind, Document, DocumentEntry, Status, TicketType, Tracker
from ingest.exports import entries
from ingest.github.mapping import fix_versions, labelled_outcome, merged_request
from ingest.markup import markdown
from ingest.records import Record
from ingest.vocabulary import ticket_type

CLOSED_BY_COMMIT = re.compile(r"closed via commit ([0-9a-f]{7,40})")
# The accounts behind access tokens.
TOKEN_ACCOUNT = re.compile(r"(?:project|group)_\d+_bot|service_account_")


def native_id(issue: Record) -> str:
    """As lasting as `id`, since a move makes a new issue, and it is what the API's paths take."""
    return f"{issue.required('project_id')}/{issue.required('iid')}"


def key_within(scope: str, issue: Record) -> str:
    """12 in a project, and api#12 in a group. Empty for an issue outside of it."""
    project, _, iid = issue.child("references").required("full").partition("#")
    if project == scope:
        return iid
    return f"{project.removeprefix(f'{scope}/')}#{iid}" if project.startswith(f"{scope}/") else ""


def to_document(
    issue: Record, notes: Sequence[Record], closers: Sequence[Record], *, key: str, origin: str, root: str
) -> Document:
    """`closers` are the merge requests that say they close it."""
    project = issue.child("references").word("full").partition("#")[0]
    url = f"{root}/{project}/-/issues/{issue.word('iid')}"
    reporter, created, labels = _name(issue, "author"), issue.moment("created_at"), issue.words("labels")
    opening = entries.description(markdown.to_entry_text(issue.text("description")), reporter, created, url)
    comments = (_comment(note, url) for note in notes if not note.get("system"))
    changes = tuple(_changes(closers, notes, f"{root}/{project}"))
    status, resolution = _outcome(issue, has_fix=bool(changes))
    severity = issue.word("severity").lower().removeprefix("unknown")
    return Document(
        key=key,
        title=issue.required("title"),
        origin=origin,
        native_id=native_id(issue),
        tracker=Tracker.GITLAB,
        type=TicketType.INCIDENT if issue.get("issue_type") == "incident" else ticket_type(*labels),
        status=status,
        resolution=resolution,
        url=url,
        project=project,
        tags=(*labels, f"severity {severity}") if severity else labels,
        fix_versions=fix_versions(issue.child("milestone").word("title"), status),
        changes=changes if status is Status.FIXED else (),
        reporter=reporter,
        assignee=_name(issue, "assignee"),
        created=created,
        updated=issue.moment("updated_at"),
        resolved=issue.moment("closed_at"),
        restricted=bool(issue.get("confidential")),
        entries=entries.distinct([opening, *comments]),
    )


def _outcome(issue: Record, *, has_fix: bool) -> tuple[Status, str]:
    if issue.get("state") != "closed":
        return Status.OPEN, ""
    if issue.child("_links").get("closed_as_duplicate_of"):
        return Status.DUPLICATE, "duplicate"
    if issue.get("moved_to_id"):
        return Status.WONTFIX, "moved"
    return (None if has_fix else labelled_outcome(issue.words("labels"))) or (Status.FIXED, "")


def _changes(closers: Sequence[Record], notes: Sequence[Record], project_url: str) -> Iterator[Change]:
    for request in closers:
        if request.get("state") == "merged":
            iid = request.word("iid")
            yield merged_request(f"!{iid}", request.word("title"), f"{project_url}/-/merge_requests/{iid}")
    for note in notes:
        if note.get("system") and (commit := CLOSED_BY_COMMIT.fullmatch(note.word("body"))):
            yield Change(kind=ChangeKind.COMMIT, name=commit[1], url=f"{project_url}/-/commit/{commit[1]}")


def _comment(note: Record, issue_url: str) -> DocumentEntry:
    note_id, text = note.required("id"), markdown.to_entry_text(note.text("body"))
    entry = entries.comment(
        text, _name(note, "author"), note.moment("created_at"), f"{issue_url}#note_{note_id}", note_id
    )
    return replace(
        entry,
        is_bot=entry.is_bot or bool(TOKEN_ACCOUNT.match(entry.author)),
        private=bool(note.get("internal") or note.get("confidential")),  # its new name, and its old one
    )


def _name(record: Record, field: str) -> str:
    return record.child(field).word("username")
