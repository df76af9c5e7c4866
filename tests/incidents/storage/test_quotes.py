import io

import pytest
from django.core.management import call_command
from django.template.loader import render_to_string

from incidents.analysis.findings import FindingKind
from incidents.documents import Status
from incidents.lessons import teaching
from incidents.storage.quotes import best_quotes
from tests.support.tickets import add, ticket

pytestmark = pytest.mark.django_db

ERROR = "java.io.IOException: spool segment checksum mismatch in SpoolReader"
THEORY = "Maybe the token is stale, since it is never reloaded."
OFFER = "We should enable the renewal timer on both gateways."


def quotes_of(incident):
    [quotes] = best_quotes(incident.problems.values_list("pk", flat=True)).values()
    return quotes


def shown_everywhere(incident, api):
    terminal = io.StringIO()
    call_command("match", ERROR, stdout=terminal)
    page = render_to_string("components/quotes.html", {"quotes": quotes_of(incident), "incident": incident})
    reply = api.post("/api/v1/match", {"text": ERROR}).json()["matches"][0]
    return " ".join(terminal.getvalue().split()), " ".join(page.split()), reply


def test_key_passages_claim_nothing_and_a_proposal_is_called_one(api):
    incident = add(ticket("OPS-1", "Spool is corrupt", ERROR, THEORY, OFFER, status=Status.OPEN))
    terminal, page, reply = shown_everywhere(incident, api)

    assert (reply["cause"], reply["fix"]) == (None, None)
    assert [(p["text"], p["proposed"]) for p in reply["passages"]] == [(THEORY, False), (OFFER, True)]
    assert "Cause None is stated outright." in terminal
    assert f"Passage {THEORY}" in terminal
    assert f"Proposed {OFFER}" in terminal
    assert page.index("Key passages") < page.index(THEORY) < page.index(OFFER) < page.index("Proposed")


def test_the_release_of_a_fix_that_nobody_described_is_shown(api):
    terminal, page, reply = shown_everywhere(
        add(ticket("OPS-1", "Corrupt", ERROR, fix_versions=("2.1",))), api
    )

    assert (reply["fix"], [change["name"] for change in reply["shipped"]]) == (None, ["2.1"])
    assert "Fix Version 2.1" in terminal
    assert "2.1" in page
    assert "No fix is recorded" not in page


def test_a_marked_passage_becomes_the_cause_and_is_not_shown_twice():
    incident = add(ticket("OPS-1", "Spool is corrupt", ERROR, THEORY, OFFER, status=Status.OPEN))
    teaching.mark(incident.entries.get(native_id="1"), THEORY, FindingKind.CAUSE, "user-3")
    quotes = quotes_of(incident)

    assert (quotes.cause.text, quotes.cause.picked_by) == (THEORY, "Taught by user-3")
    assert [passage.text for passage in quotes.passages] == [OFFER]
