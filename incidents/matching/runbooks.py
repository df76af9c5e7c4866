"""The document that an alert's `runbook_url` or name points to."""

from pathlib import PurePosixPath
from urllib.parse import unquote

from django.db.models import Q
from django.db.models.functions import Lower

from incidents.analysis.query import Query
from incidents.documents import TicketType
from incidents.models import Incident


def runbook_for(query: Query) -> Incident | None:
    """Sites publish `NodeDown.md` as `/nodedown/`, so names are compared without case or extension."""
    page, _, fragment = query.runbook_url.partition("#")
    last_part = PurePosixPath(unquote(page.partition("?")[0])).stem
    names = [name.lower() for name in (last_part, fragment, query.alert_name) if name]
    if not names:
        return None
    runbooks = Incident.objects.filter(type=TicketType.RUNBOOK).annotate(name=Lower("key"))
    found = runbooks.filter(Q(name__in=names) | Q(url=page) if page else Q(name__in=names)).select_related(
        "source"
    )
    return min(found, key=lambda r: -1 if page and r.url == page else names.index(r.name), default=None)
