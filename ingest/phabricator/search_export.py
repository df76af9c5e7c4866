"""What Maniphest's search page exports: CSV, JSON, a workbook or tab-separated text. None has comments."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from incidents.documents import Document, Status, Tracker
from ingest.exports import entries
from ingest.exports.export import Export
from ingest.exports.refusals import MAX_RECORD, Refusal
from ingest.exports.tables import Layout, Row, Table
from ingest.markup import remarkup
from ingest.origins import origin_of_ticket, ticket_url
from ingest.records import InvalidRecord, Record
from ingest.vocabulary import status_of, ticket_type
from seenbefore.base.text import decode

LAYOUT = Layout(
    headings={
        "monogram": ("Monogram",),
        "title": ("Title", "Name"),
        "description": ("Description",),
        "status": ("Status",),
        "statusName": ("Status Name",),
        "space": ("Space",),
        "subtype": ("Subtype",),
        "uri": ("URI",),
        "author": ("Author",),
        "owner": ("Owner",),
        "tags": ("Tags", "Project Tags", "Projects"),
        "created": ("Created", "Date Created"),
        "updated": ("Modified", "Date Modified"),
        "resolved": ("Date Closed",),
    },
    required=({"monogram"}, {"title"}),
)
JSON_NAMES = {"title": "name", "created": "dateCreated", "updated": "dateModified", "resolved": "dateClosed"}
FORMULA_GUARD = "(!) "  # put before cells that a spreadsheet would run
# An export names a task's Space, but not who may see it. Only the default one is open to all.
DEFAULT_SPACE = re.compile(r"(?:S1\b.*|(?:public|default|everyone|all|global)\b.*)?", re.IGNORECASE)
HIDDEN_PROJECT = "Restricted Project"

TEXT_ROW = re.compile(r"\d+\tPHID-TASK-(?!.*\t\t)")
ISO_DATE = r"\d{4}-\d\d-\d\dT\S+$"
# The text form leaves out empty cells. These may be missing, and are known by how they begin.
OPTIONAL_CELLS = {
    "Author PHID": "PHID-",
    "Owner PHID": "PHID-",
    "Date Closed": ISO_DATE,
    "Closer PHID": "PHID-",
    "Description": f"(?!{ISO_DATE})",
    "Tag PHIDs": "PHID-PROJ",
    "Space PHID": "PHID-SPCE",
    "Subscriber PHIDs": "PHID-",
}


def from_row(row: Row) -> Document:
    fields: dict[str, object] = {name: row.text(name).removeprefix(FORMULA_GUARD) for name in LAYOUT.headings}
    fields["tags"] = row.text("tags").split("\n")
    fields |= {name: row.moment(name) for name in ("created", "updated", "resolved")}
    return _document(Record(fields), row.table.export.options.origin, "resolved" in row.table.columns)


def from_json(task: Record, origin: str) -> Document:
    renamed = {name: task.get(exported) for name, exported in JSON_NAMES.items()}
    return _document(Record(renamed | dict(task.fields)), origin, "dateClosed" in task.fields)


def is_text_export(head: str) -> bool:
    """A CSV that a spreadsheet saved with tabs has empty cells, and quotes in place of escapes."""
    header, *rows = head.splitlines()[:20]
    return "\tMonogram\t" in header and bool(rows) and all(map(TEXT_ROW.match, rows[:-1] or rows))


def read_text_export(export: Export) -> Iterator[Document | Refusal]:
    with export.text() as stream:
        header = stream.readline().rstrip().split("\t")
        table = Table(export, "\t", header, 1, LAYOUT.columns(header))
        for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD), ""), 2):
            if line.strip():
                yield export.attempt(number, partial(_from_line, table), line)


def _from_line(table: Table, line: str) -> Document:
    given = line.rstrip("\n").split("\t")
    cells, present = [], True
    for previous, heading in pairwise(["", *table.header]):
        if not previous.endswith(("PHID", "PHIDs")) or previous == "PHID":  # A name goes with its PHID.
            present = bool(given and re.match(OPTIONAL_CELLS.get(heading, ""), given[0]))
        cells.append(_unescaped(given.pop(0)) if present and given else "")
    row = Row(table, cells)
    if given or not (
        row.word("uri").endswith(row.word("monogram")) and re.match(ISO_DATE, row.word("updated"))
    ):
        raise InvalidRecord("the text form leaves out empty cells, and these cannot be placed; export as CSV")
    return from_row(row)


def _unescaped(cell: str) -> str:
    """As in C, with each byte of UTF-8 in octal."""
    return decode(cell.encode().decode("unicode_escape").encode("latin-1"), "utf-8")


def _document(task: Record, origin: str, dates_closing: bool) -> Document:
    """With `dates_closing`, the export gives every closed task a date, whatever its status is called."""
    key = task.required("monogram")
    origin = origin or origin_of_ticket(task.word("uri"), key)
    url = ticket_url(Tracker.PHABRICATOR, origin, key)
    author, created, resolved = task.word("author"), task.moment("created"), task.moment("resolved")
    text = remarkup.to_entry_text(task.text("description"))
    state = f"{task.word('status')} {task.word('statusName')}"
    status = status_of(state, closed=bool(resolved) if dates_closing else None)
    return Document(
        key=key,
        title=task.required("title"),
        origin=origin,
        native_id=key.removeprefix("T"),
        tracker=Tracker.PHABRICATOR,
        type=ticket_type(task.word("subtype")),
        status=status,
        resolution="" if status is Status.OPEN else task.word("statusName"),
        url=url,
        tags=tuple(tag for tag in task.words("tags") if tag != HIDDEN_PROJECT),
        reporter=author,
        assignee=task.word("owner"),
        created=created,
        updated=task.moment("updated"),
        resolved=resolved,
        restricted=not DEFAULT_SPACE.fullmatch(task.word("space")),
        partial=True,
        entries=entries.distinct([entries.description(text, author, created, url)]),
    )
