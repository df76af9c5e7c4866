"""Knowing a machine's text by how it behaves: the same sentence is quoted from ticket after ticket.

Only quoted sentences are counted, so it costs one indexed query for each batch of tickets.
"""

from collections.abc import Set

from django.db.models import Count

from incidents.documents import TicketType
from incidents.models import Finding, Incident
from incidents.models.derived import Boilerplate

# Fewer could be one person's answer to a recurring fault, pasted each time.
LEAST_TICKETS = 10


def known_boilerplate() -> frozenset[int]:
    return frozenset(Boilerplate.objects.values_list("template", flat=True))


def learn_boilerplate(templates: Set[int]) -> None:
    """Call it with the templates of findings that were just written."""
    # Runbooks are made from a pattern on purpose.
    quoted = Finding.objects.filter(template__in=templates).exclude(
        problem__incident__type=TicketType.RUNBOOK
    )
    counts = quoted.values("template").annotate(tickets=Count("problem__incident", distinct=True)).order_by()
    common = set(counts.filter(tickets__gte=LEAST_TICKETS).values_list("template", flat=True))
    Boilerplate.objects.bulk_create(map(Boilerplate, common), ignore_conflicts=True)
    # Tickets that were analysed before a template was known lose the quote now, and get a better one later.
    barred = quoted.filter(template__in=Boilerplate.objects.filter(pk__in=templates).values("pk"))
    if found := dict(barred.values_list("pk", "problem__incident_id")):
        Incident.objects.filter(pk__in=found.values()).update(analyser_version=0)
        Finding.objects.filter(pk__in=found).delete()
