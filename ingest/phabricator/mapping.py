"""A Maniphest task and what it refers to as a Document."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from incidents.documents import Change, ChangeKind, Document, DocumentEntry, EntryKind, Status, Tracker
from ingest.bots import is_bot
from ingest.exports import entries
from ingest.markup import remarkup
from ingest.origins import ticket_url
from ingest.records import Record
from ingest.remote.replies import number
from ingest.vocabulary import status_of, ticket_type

OPEN_POLICIES = {"public", "users"}
# A task's page draws one person's actions of two minutes as one box, with the anchor of the strongest.
BOX_SECONDS = 120
STRENGTHS = {"core:create": 140, "title": 140, "status": 130, "reassign": 120, "priority": 110}
STRENGTHS |= {"core:subscribers": 75, "core:comment": 50}
USUAL_STRENGTH = 100
HIDDEN_EDGES = {"52", "62", "63"}  # mentions, and both ends of a merge


@dataclass(frozen=True, slots=True)
class Task:
    row: Record
    transactions: list[Record]  # oldest first
    edges: list[Record]

    @property
    def fields(self) -> Record:
        return self.row.child("fields")

    @property
    def comments(self) -> list[Record]:
        """A comment can ride on any type of transaction. A removed one has no text."""
        return [transaction for transaction in self.transactions if transaction.text("comments").strip()]

    @property
    def texts(self) -> list[str]:
        return [
            self.fields.child("description").text("raw"),
            *(row.text("comments") for row in self.comments),
        ]

    @property
    def people(self) -> set[str]:
        authors = (record.word("authorPHID") for record in (self.fields, *self.comments))
        return {*authors, self.fields.word("ownerPHID")} - {""}

    @property
    def projects(self) -> tuple[str, ...]:
        return self.row.child("attachments").child("projects").words("projectPHIDs")

    @property
    def survivor(self) -> str:
        """Old merges may have left a transaction and no edge."""
        merges = (row for row in reversed(self.transactions) if row.get("transactionType") == "mergedinto")
        return next(iter([*self.linked("task.duplicate"), *(row.word("newValue") for row in merges)]), "")

    @property
    def attached_files(self) -> set[str]:
        """Whoever sees the task sees these, whatever their own policy says."""
        attached: set[str] = set()
        for row in self.transactions:
            if row.get("transactionType") == "core:file":
                old, new = _map(row, "oldValue"), _map(row, "newValue")
                attached -= old.fields.keys()
                attached |= {phid for phid, mode in new.fields.items() if mode == "attach"}
        return attached

    def linked(self, edge_type: str) -> list[str]:
        return [edge.word("destinationPHID") for edge in self.edges if edge.get("edgeType") == edge_type]


@dataclass(frozen=True, slots=True)
class Directory:
    """What the PHIDs and status values in a batch of tasks stand for."""

    origin: str
    statuses: Mapping[str, Record]
    handles: Record
    objects: Mapping[str, Record]  # commits, revisions and projects, and what they are in

    def name(self, phid: str) -> str:
        return self.handles.child(phid).word("name")

    def is_restricted(self, fields: Record) -> bool:
        """Conduit does not give a space's policy. The first one is the default for everybody."""
        space = fields.word("spacePHID")
        in_other_space = bool(space) and not self.handles.child(space).word("uri").endswith("/S1")
        return in_other_space or fields.child("policy").word("view") not in OPEN_POLICIES

    def is_open(self, phid: str) -> bool:
        """Whether everybody may see a commit, revision or project, and all that it is in."""
        row = self.objects.get(phid)
        if row is None or self.is_restricted(row.child("fields")):
            return False
        return not container_of(row) or self.is_open(container_of(row))


def container_of(row: Record) -> str:
    fields = row.child("fields")
    return fields.word("repositoryPHID") or fields.child("parent").word("phid")


def to_document(task: Task, directory: Directory, attached: Iterable[DocumentEntry]) -> Document:
    fields, native_id = task.fields, task.row.required("id")
    url = ticket_url(Tracker.PHABRICATOR, directory.origin, f"T{native_id}")
    status = _status(fields.child("status"), directory)
    reporter, created = directory.name(fields.word("authorPHID")), fields.moment("dateCreated")
    text = remarkup.to_entry_text(fields.child("description").text("raw"))
    anchors = _anchors(task.transactions)
    comments = (
        _comment(row, directory, f"{url}#{anchors[row.word('transactionID')]}") for row in task.comments
    )
    return Document(
        key=f"T{native_id}",
        title=fields.word("name"),
        origin=directory.origin,
        native_id=native_id,
        tracker=Tracker.PHABRICATOR,
        type=ticket_type(fields.word("subtype")),
        status=status,
        resolution="" if status is Status.OPEN else fields.child("status").word("name"),
        duplicate_of=directory.name(task.survivor) if status is Status.DUPLICATE else "",
        url=url,
        tags=tuple(directory.name(phid) for phid in task.projects if directory.is_open(phid)),
        changes=tuple(_changes(task, directory)),
        reporter=reporter,
        assignee=directory.name(fields.word("ownerPHID")),
        created=created,
        updated=fields.moment("dateModified"),
        resolved=fields.moment("dateClosed"),
        restricted=directory.is_restricted(fields),
        entries=entries.distinct([entries.description(text, reporter, created, url), *comments, *attached]),
    )


def _status(status: Record, directory: Directory) -> Status:
    definition = directory.statuses.get(status.word("value"), Record(None))
    if definition.get("special") == "duplicate":
        return Status.DUPLICATE
    closed = bool(definition.get("closed")) if definition else None
    return status_of(f"{status.word('value')} {status.word('name')}", closed=closed)


def _comment(transaction: Record, directory: Directory, url: str) -> DocumentEntry:
    phid, text = transaction.word("authorPHID"), remarkup.to_entry_text(transaction.text("comments"))
    author = directory.name(phid)
    return DocumentEntry(
        native_id=transaction.required("transactionID"),
        kind=EntryKind.COMMENT,
        text=text,
        author=author,
        is_bot=phid.startswith("PHID-APPS-") or is_bot(author, text),
        created=transaction.moment("dateCreated"),
        url=url,
    )


def _anchors(transactions: list[Record]) -> dict[str, str]:
    """For each comment's transaction, the anchor that the task's page has for it."""
    anchors = {}
    box: list[Record] = []
    for row in transactions:
        has_comment = row.get("transactionType") == "core:comment" or bool(row.get("comments"))
        if _is_hidden(row) and not has_comment:
            continue
        if box and (
            row.get("authorPHID") != box[0].get("authorPHID")
            or number(row, "dateCreated") - number(box[0], "dateCreated") > BOX_SECONDS
        ):
            box = []
        box.append(row)
        if has_comment:
            anchors[row.word("transactionID")] = max(box, key=_strength).word("transactionID")
            box = []
    return anchors


def _is_hidden(transaction: Record) -> bool:
    meta = _map(transaction, "meta")
    if meta.get("core.create"):
        return transaction.get("transactionType") != "core:create"
    return bool(meta.get("attach.implicit")) or meta.word("edge:type") in HIDDEN_EDGES


def _strength(transaction: Record) -> int:
    kind = transaction.word("transactionType")
    if kind == "core:subscribers":
        old, new = (set(map(str, _values(transaction.get(name)))) for name in ("oldValue", "newValue"))
        if old ^ new == {transaction.word("authorPHID")}:
            return 0  # Commenting subscribes the author.
    return STRENGTHS.get(kind, USUAL_STRENGTH)


def _values(value: object) -> Iterable[object]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _map(record: Record, name: str) -> Record:
    """PHP writes an empty map as a list."""
    return Record(record.get(name) or None)


def _changes(task: Task, directory: Directory) -> Iterator[Change]:
    for phid in task.linked("task.commit"):
        if directory.is_open(phid):
            commit = directory.objects[phid]
            yield Change(
                kind=ChangeKind.COMMIT,
                name=commit.child("fields").word("identifier"),
                title=commit.child("fields").text("message").partition("\n")[0],
                url=directory.handles.child(phid).word("uri"),
            )
    for phid in task.linked("task.revision"):
        if directory.is_open(phid):
            revision = directory.objects[phid]
            fields = revision.child("fields")
            yield Change(
                kind=ChangeKind.PATCH,
                name=f"D{revision.word('id')}",
                title=fields.word("title"),
                url=fields.word("uri"),
                # An abandoned revision is closed too.
                merged=fields.child("status").get("value") == "published",
            )
