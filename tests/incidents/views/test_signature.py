from incidents.analysis.query import Query
from incidents.documents import Status
from incidents.models import Occurrence
from tests.support.pages import CAUSE, HOSTILE, TRACE, Markup, fire, hung_task, query_count
from tests.support.tickets import add, ticket

URL = f"/signatures/{Query(TRACE).sightings[0].signature.fingerprint}"


def test_tickets_are_grouped_by_cause(viewer):
    add(
        hung_task("OPS-1"),
        ticket("OPS-2", "Same cause", TRACE, CAUSE.replace("full", "completely full")),
        ticket("OPS-3", "Duplicate", TRACE, status=Status.DUPLICATE, duplicate_of="OPS-1"),
        ticket("OPS-4", "Other cause", TRACE, "The root cause is a failing controller battery."),
    )

    groups = viewer.get(URL).context["groups"]

    assert [{incident.key for incident in incidents} for _, incidents in groups] == [
        {"OPS-1", "OPS-2", "OPS-3"},
        {"OPS-4"},
    ]


def test_a_signature_that_only_alerts_carry_has_a_page(viewer):
    fire(2)

    page = viewer.get(URL)

    assert "No ticket carries it" in page.text
    assert 'aria-label="Alerts a day: 2 from' in page.text


def test_an_unknown_signature_is_not_found(viewer):
    assert viewer.get(URL).status_code == 404


def test_markup_in_a_signature_stays_text(viewer):
    add(ticket(HOSTILE, HOSTILE, TRACE, f"The root cause is {HOSTILE}"))
    Occurrence.objects.update(kind="<b onclick=x>", symptom=HOSTILE, detail=HOSTILE)

    page = Markup(viewer.get(URL))

    assert page.is_inert
    assert HOSTILE in page.text


def test_more_tickets_and_alerts_take_no_more_queries(viewer):
    add(hung_task())
    fire(1)
    few = query_count(viewer, URL)
    add(*(ticket(f"OPS-{number}", "Hang", TRACE) for number in range(2, 12)))
    fire(8)

    assert query_count(viewer, URL) == few
