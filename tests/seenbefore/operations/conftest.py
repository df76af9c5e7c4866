from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile

from incidents.alerts.episodes import receive
from incidents.alerts.incoming import IncomingAlert
from incidents.alerts.models import Alert
from incidents.alerts.pipeline import match_pending
from incidents.analysis.findings.model import FindingKind
from incidents.analysis.query import Query
from incidents.collectors.forms import configure_collector
from incidents.collectors.models import RoutineMark
from incidents.digests.forms import configure_subscription
from incidents.lessons import teaching
from incidents.lessons.likeness import Example
from incidents.lessons.models import LessonKind
from incidents.models.derived import Boilerplate
from incidents.notifications.forms import configure_destination
from incidents.notifications.outbox import plan_deliveries
from incidents.reader.models import Reading
from incidents.search.models import Paste
from ingest.files.models import Upload
from ingest.files.uploads import keep
from seenbefore.accounts.models import ApiToken, User
from seenbefore.operations.tasks import record_heartbeat
from tests.support.connections import save_connection
from tests.support.services import free_port
from tests.support.tickets import CREATED, ORIGIN, add, ticket

ERROR = "java.io.IOException: Lease on segment ledger expired before the flush completed"
# A word that only the tickets of the main source hold.
TELLTALE = "quokka"


@pytest.fixture
def lived_in(db):
    """An installation with a row in every table."""
    connection = save_connection({"url": ORIGIN, "kind": "jira", "name": "Jira", "token": "tracker-secret"})
    connection.tickets.create(native_id="1", updated=CREATED, survey_number=1)
    thread = (
        f"Ledger flush fails on {TELLTALE}",
        f"```\n{ERROR}\n\tat org.{TELLTALE}.Ledger.flush(Ledger.java:41)\n```",
        f"The root cause is that the {TELLTALE} daemon renews its lease too late.",
        f"Fixed by restarting the {TELLTALE} daemon with a longer lease.",
    )
    add(ticket("OLD-1", *thread, native_id="1"))
    incident = add(
        ticket("OPS-1", *thread, native_id="1"),
        ticket("OPS-2", f"{TELLTALE} again", ERROR, status="duplicate", duplicate_of="OPS-1"),
        ticket("T1", "Ledger is slow", ERROR, "Not the lease.", origin="https://other.example.org"),
    )
    User.objects.create(username="user-1", email="user-1@example.org")
    ApiToken.issue("prometheus")
    destination = configure_destination(
        {
            "name": "On call",
            "kind": "email",
            "recipient": "oncall@example.org",
            "sources": [incident.source_id],
        }
    )
    subscription = configure_subscription(
        {"name": "Team", "addresses": ["team@example.org"], "quoted_sources": [incident.source_id]}
    )
    subscription.mailings.create(
        address="team@example.org", week=CREATED.date(), covers_until=CREATED, state="sent"
    )
    example = Example({"alertname": "LedgerErrors"}, {"description": ERROR})
    teaching.judge(LessonKind.CONFIRM, example, incident, "user-1")
    teaching.mark(incident.entries.all()[1], f"the {TELLTALE} daemon renews", FindingKind.CAUSE, "user-1")
    receive(
        "alertmanager", [IncomingAlert(example.labels, example.annotations, firing=True, starts_at=CREATED)]
    )
    match_pending()
    plan_deliveries()
    alert = Alert.objects.get()
    collector = configure_collector(
        {"name": "Loki", "kind": "loki", "url": f"http://127.0.0.1:{free_port()}", "secret": "loki-secret"}
    )
    alert.excerpts.create(collector=collector, name="Loki", state="failed", note="It did not answer.")
    RoutineMark.objects.create(place="ledger", template="lease renewed")
    Boilerplate.objects.create(template=-7)
    Reading.objects.create(incident=incident, asked=CREATED, error="It timed out.")
    Paste.keep(Query.from_text("a long paste ✓"))
    keep(Upload(name="tickets.jsonl", size=2), ContentFile(b"{}"))
    record_heartbeat("alerts")
    return SimpleNamespace(
        incident=incident,
        alert=alert,
        collector=collector,
        destination=destination,
        subscription=subscription,
        telltale=TELLTALE,
        error=ERROR,
    )
