"""A workload that has crashed for two reasons, and its alerts."""

from datetime import timedelta

from django.utils import timezone

from incidents.alerts.episodes import receive
from incidents.alerts.incoming import IncomingAlert
from incidents.alerts.models import Alert
from incidents.alerts.pipeline import match_pending
from incidents.analysis.routine import Line
from incidents.collectors.excerpts import collect_now, record
from incidents.collectors.kinds.base import Collected
from incidents.collectors.models import Collector
from tests.support.tickets import add, ticket

HEAP_LOG = (
    "java.lang.OutOfMemoryError: Java heap space\n"
    "\tat org.example.cart.PriceCache.load(PriceCache.java:41)\n"
    "\tat org.example.cart.Warmup.run(Warmup.java:17)"
)


def heap_ticket():
    return add(
        ticket(
            "OPS-1",
            "Cart runs out of heap while loading prices",
            f"The cart pods die at start:\n```\n{HEAP_LOG}\n```",
            "The root cause is that the price cache loads every currency at once.",
            "Fixed by loading prices on demand.",
        )
    )


def import_ticket(*comments):
    comments = comments or (
        "The root cause is a supplier feed with doubled rows.",
        "Fixed by dropping doubled rows.",
    )
    return add(
        ticket("OPS-2", "Supplier import doubles the catalogue", "Every article is listed twice.", *comments)
    )


def fire(name="CartDown", log="", minutes_ago=1, firing=True, collected="", **labels):
    """Returns the stored alert, matched. `log` stands in its own description."""
    started = timezone.now() - timedelta(minutes=minutes_ago)
    labels = {"alertname": name, "namespace": "shop", "pod": "cart-59c6b8d7f4-t6q2z"} | labels
    receive("tests", [IncomingAlert(labels, {"summary": "It is down.", "description": log}, firing, started)])
    Alert.objects.filter(pk=Alert.objects.latest("pk").pk).update(collected=collected)
    match_pending()
    return Alert.objects.latest("pk")


def ask_collector(alert):
    """Returns the excerpt that waits. No worker reads it: `deliver` plays that part."""
    Collector.objects.get_or_create(name="Shop logs", kind="loki", query='{pod="${pod}"}')
    collect_now(alert)
    return alert.excerpts.get()


def deliver(alert, new="", routine="", failure="", **caveats):
    """Returns the alert, matched with these lines."""
    now = timezone.now()
    collected = Collected('{pod="cart-0"}', now - timedelta(minutes=15), now, lines_read=120, **caveats)
    collected.new = [Line(text, now, "cart") for text in new.splitlines()]
    collected.routine = [Line(text, now, "cart", count=40) for text in routine.splitlines()]
    record(ask_collector(alert), failure or collected)
    match_pending()
    return Alert.objects.get(pk=alert.pk)


def leader(alert):
    """Its verdict and the key of its incident, once the workers have caught up."""
    match_pending()
    alert = Alert.objects.get(pk=alert.pk)
    return alert.verdict, alert.match.problem and alert.match.problem.incident.key
