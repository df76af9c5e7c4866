"""What an admin can ask of a source. Each request interrupts the running step, which loses nothing."""

from django.db.models import F
from django.utils import timezone

from incidents.models import Source
from ingest.models import Connection
from ingest.tasks import enqueue_due, remove_imported_source
from seenbefore.base.queueing import enqueue


def request_sync(connection: Connection, *, reconcile: bool = False, reread: bool = False) -> None:
    """`reconcile` lists everything anew, and `reread` also reads it all again."""
    now = timezone.now()
    change(connection, due=now, follow_due=now, failures=0, **_new_survey(reconcile, reread))


def _new_survey(reconcile: bool, reread: bool) -> dict[str, object]:
    now = timezone.now()
    survey = {"survey_due": now, "survey_started": None, "follow_started": None, "follow_cursor": ""}
    return {**(survey if reconcile or reread else {}), **({"reread_before": now} if reread else {})}


def set_paused(connection: Connection, paused: bool) -> None:
    change(connection, paused=paused, due=timezone.now(), run_started=None)


def request_removal(source: Source) -> None:
    """A connected source is removed by a step of its own, so that no other step brings it back."""
    if connection := Connection.objects.filter(source=source).first():
        change(connection, removing=True)
    else:
        enqueue(remove_imported_source, source.pk)


def change(connection: Connection, **fields: object) -> None:
    row = Connection.objects.filter(pk=connection.pk)
    row.update(**fields, turn=F("turn") + 1)
    enqueue_due(row)
