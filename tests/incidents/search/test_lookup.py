import pytest

from incidents.search.lookup import BadName, incident_named, incidents_named
from tests.support.tickets import ORIGIN, add, ticket

BUGZILLA = "https://bugs.example.org"
FORGE = "https://forge.example.org"

SPELLINGS = {
    "OPS-7": [
        *("OPS-7", " ops-7 ", "[OPS-7]", "(OPS-7),", "OPS 7", "ops7", "OPS–7", "OPS#7", "#OPS-7", "`OPS-7`"),
        *("issue OPS-7", "OPS-7:", f"<{ORIGIN}/browse/OPS-7>", "tracker.example.org/browse/OPS-7?filter=1"),
        *(f"[the ticket]({ORIGIN}/browse/OPS-7)", f"<{ORIGIN}/browse/OPS-7|the ticket>"),
        *("http://TRACKER.example.org/projects/OPS/issues/OPS-7/", f"{ORIGIN}/board?selectedIssue=OPS-7"),
    ],
    "10089": [
        *("10089", "#10089", "bug#10089", "Bug #10089", "bug 10089", "bz10089", "LP#10089", "[Bug 10089]"),
        *("bugs.example.org/show_bug.cgi?id=10089#c4", f"{BUGZILLA}/show_bug.cgi?format=multiple&id=10089"),
    ],
    "T335": ["t335", "T 335", "{T335}", "https://phabricator.example.org/T335#12"],
    "12": [f"{FORGE}/team/app/issues/12#issuecomment-3", "forge.example.org/Team/App/issues/12"],
    "disk full": ["disk full", "Disk full"],
}
NO_NAMES = [
    *("", "7", "exit 10089", "OPS-70", "/var/log/T335", "var/T335", f"{FORGE}/team/other/issues/12"),
    *("https://other.example.org/browse/OPS-7", "https://other.example.org/%00", "/incidents/" + "9" * 30),
]


@pytest.fixture
def first(db):
    return add(
        ticket("OPS-7"),
        ticket("10089", origin=BUGZILLA, url=f"{BUGZILLA}/show_bug.cgi?id=10089"),
        ticket("T335", origin="phabricator", url=""),
        ticket("12", origin=f"{FORGE}/team/app", url=f"{FORGE}/team/app/issues/12"),
        ticket("disk full", origin="runbooks", url=""),
    )


def test_every_usual_spelling_names_its_ticket(first):
    expected = {name: [key] for key, names in SPELLINGS.items() for name in names} | {
        name: [] for name in NO_NAMES
    }

    assert {name: [incident.key for incident in incidents_named(name)] for name in expected} == expected


def test_our_own_address_names_an_incident_but_another_products_does_not(first):
    path = first.get_absolute_url()

    for name in (path, f"http://localhost:8000{path}#entry-3", f"127.0.0.1:8000/api/v1{path}"):
        assert incident_named(name) == first
    assert incidents_named(f"https://pager.example.org{path}") == []


def test_a_form_is_told_of_an_unknown_or_shared_key(first):
    namesake = add(ticket("10089"))

    with pytest.raises(BadName, match="No incident"):
        incident_named("OPS-8")
    with pytest.raises(BadName, match="Several"):
        incident_named("#10089")
    assert incident_named(f"{ORIGIN}/browse/10089") == namesake
