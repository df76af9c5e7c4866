import csv
import io
import json

import pytest

from incidents.documents import Status
from tests.support.exports import read, read_one, texts

DATE = "2025-03-14T13:30:00+00:00"
# By its name in JSON: the column's heading and an open task's value.
COLUMNS = {
    "id": ("ID", 12),
    "phid": ("PHID", "PHID-TASK-a"),
    "monogram": ("Monogram", "T12"),
    "authorPHID": ("Author PHID", "PHID-USER-a"),
    "author": ("Author", "user-1"),
    "ownerPHID": ("Owner PHID", None),
    "owner": ("Owner", None),
    "status": ("Status", "open"),
    "statusName": ("Status Name", "Open"),
    "dateClosed": ("Date Closed", None),
    "closerPHID": ("Closer PHID", None),
    "closer": ("Closer", None),
    "uri": ("URI", "https://tasks.example.org/T12"),
    "title": ("Title", '"Café" stalls'),
    "description": ("Description", "- **full** disk\n\tat C:\\new"),
    "dateCreated": ("Created", DATE),
    "dateModified": ("Modified", DATE),
    "tagPHIDs": ("Tag PHIDs", ["PHID-PROJ-a", "PHID-PROJ-b", "PHID-PROJ-c"]),
    "tags": ("Project Tags", ["Broker", "Disks, tapes", "Restricted Project"]),
    "spacePHID": ("Space PHID", "PHID-SPCE-a"),
    "space": ("Space", "Public"),
}


def exported(form, **changes):
    task = {name: value for name, (_, value) in COLUMNS.items()} | changes
    if form == "json":
        return json.dumps([task])
    header = [heading for heading, _ in COLUMNS.values()]
    cells = ["\n".join(value) if isinstance(value, list) else str(value or "") for value in task.values()]
    if form == "txt":
        escaped = (
            cell.encode("unicode_escape").decode().replace(r"\xe9", r"\303\251") for cell in cells if cell
        )
        return "\t".join(header) + "\n" + "\t".join(escaped) + "\n"
    table = io.StringIO()
    csv.writer(table).writerows([header, [f"(!) {cell}" if cell[:1] == "-" else cell for cell in cells]])
    return table.getvalue()


@pytest.fixture(params=["csv", "json", "txt"])
def task(request):
    return lambda **changes: read_one(f"tasks.{request.param}", exported(request.param, **changes))


def test_every_form_gives_the_same_partial_task(task):
    found = task()
    assert (found.origin, found.native_id, found.title) == (
        "https://tasks.example.org",
        "12",
        '"Café" stalls',
    )
    assert (texts(found), found.tags) == (["- full disk\n\tat C:\\new"], ("Broker", "Disks, tapes"))
    assert (found.reporter, found.created.hour, found.partial, found.restricted) == (
        "user-1",
        13,
        True,
        False,
    )


def test_a_task_may_lack_whatever_is_optional(task):
    found = task(description="", tagPHIDs=[], tags=[], spacePHID=None, space=None)
    assert (found.entries, found.tags, found.updated.hour) == ((), (), 13)


@pytest.mark.parametrize(
    ("status", "name", "closed", "expected"),
    [
        ("norepro", "Could Not Reproduce", DATE, Status.WONTFIX),
        ("mitigated", "Mitigated", DATE, Status.FIXED),
        ("donewait", "Done, awaiting deploy", None, Status.OPEN),
    ],
)
def test_only_a_task_with_a_closing_date_is_closed(task, status, name, closed, expected):
    assert task(status=status, statusName=name, dateClosed=closed).status is expected


def test_a_task_outside_the_default_space_is_restricted(task):
    assert task(space="Procurement").restricted


def test_a_line_whose_cells_cannot_be_placed_is_refused():
    _, [refusal] = read("tasks.txt", exported("txt").replace("\tURI", "\tPoints\tURI"))
    assert (refusal.line, refusal.cause.endswith("export as CSV")) == (2, True)
