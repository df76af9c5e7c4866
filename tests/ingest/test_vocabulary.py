import pytest

from incidents.documents import Status, TicketType
from ingest.origins import normalise_origin
from ingest.vocabulary import status_of, ticket_type


@pytest.mark.parametrize(
    ("state", "resolution", "closed", "expected"),
    [
        ("Closed", "Done", None, Status.FIXED),
        ("CLOSED", "ERRATA", None, Status.FIXED),
        ("Fertig", "Duplikat", True, Status.DUPLICATE),
        ("Resolved", "Won’t Do", True, Status.WONTFIX),
        ("RESOLVED", "WORKSFORME", None, Status.WONTFIX),
        ("declined", "", None, Status.WONTFIX),
        ("Reopened", "Fixed", None, Status.OPEN),
        ("In Review", "Fixed", False, Status.OPEN),
        ("Done, awaiting deploy", "", None, Status.OPEN),
        ("Could Not Reproduce", "", None, Status.WONTFIX),
        ("Fechado", "Não será corrigido", None, Status.WONTFIX),
        ("Open", "Unresolved", None, Status.OPEN),
    ],
)
def test_status(state, resolution, closed, expected):
    assert status_of(state, resolution, closed=closed) is expected


def test_only_types_that_ask_for_something_new_are_features():
    assert {ticket_type(name) for name in ("New Feature", "enhancement", "Story")} == {TicketType.FEATURE}
    assert {ticket_type(name) for name in ("Bug", "Task", "History gap", "")} == {TicketType.INCIDENT}


def test_an_origin_has_one_spelling():
    assert normalise_origin(" HTTPS://user:pw@Example.org:443/Jira/?a#b") == "https://example.org/Jira"
    assert normalise_origin("javascript:alert(1)") == normalise_origin("http://[") == ""
