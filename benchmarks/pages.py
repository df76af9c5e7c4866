"""The median time and the number of queries of every page.

    uv run python -m benchmarks.pages TICKETS... [--alerts 100000] [--repeats 9]

It fills the installation that SEENBEFORE_DATA_DIR and DATABASE_URL name, so give it one of its own.
What is already there is kept, and a second run starts measuring at once.
"""

# ruff: noqa: E402  # Django is set up before its models are imported.

import argparse
import os
import random
import time
from datetime import timedelta
from statistics import median
from typing import NamedTuple
from urllib.parse import urlencode

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "seenbefore.settings")
django.setup()

from django.core.cache import cache
from django.core.management import call_command
from django.db import connection
from django.db.models import Count
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from benchmarks.crawling import pages_of
from incidents.alerts.answers import match_now
from incidents.alerts.incoming import fingerprint_of
from incidents.alerts.models import Alert, AlertStatus
from incidents.models import Incident, Occurrence
from seenbefore.accounts.models import ApiToken, Role, User

SENDER = "benchmark"
ALERTS_PER_KIND = 250
FIRING_SHARE = 0.02
HISTORY = timedelta(days=90)


class Measurement(NamedTuple):
    wall_ms: float
    cpu_ms: float
    queries: int
    first_ms: float  # with nothing cached


def add_alerts(count: int) -> None:
    """Kinds of alert that quote a ticket's error, each matched once. A few kinds fire most of the time."""
    chance, now = random.Random(0), timezone.now()
    errors = list(Occurrence.objects.exclude(entry=None).order_by("pk").values_list("pk", flat=True))
    kinds = [_kind(n, chance.choice(errors)) for n in range(max(count // ALERTS_PER_KIND, 5))]
    alerts = []
    for number, kind in enumerate(
        chance.choices(kinds, [1 / n for n in range(1, len(kinds) + 1)], k=count - len(kinds))
    ):
        labels = kind.labels | {"instance": f"host-{number % 2000}.example.org"}
        firing = chance.random() < FIRING_SHARE
        start = now - chance.random() * (timedelta(hours=6) if firing else HISTORY)
        alerts.append(
            Alert(
                **{
                    name: getattr(kind, name)
                    for name in ("name", "annotations", "match", "verdict", "likeness")
                },
                **dict.fromkeys(("starts_at", "received", "matched_at", "last_seen"), start),
                sender=SENDER,
                fingerprint=fingerprint_of(labels),
                labels=labels,
                status=AlertStatus.FIRING if firing else AlertStatus.RESOLVED,
                ends_at=None if firing else start + timedelta(minutes=20),
                pending=False,
            )
        )
    Alert.objects.bulk_create(alerts, batch_size=2000)
    ApiToken.issue(SENDER)
    if connection.vendor == "postgresql":
        # Otherwise autovacuum does it in the middle of the run.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def _kind(number: int, occurrence_id: int) -> Alert:
    name = f"ServiceFailing{number % 120}"
    labels = {"alertname": name, "cluster": f"cluster-{number % 4}", "namespace": f"team-{number % 30}"}
    # Every third says nothing that a ticket could explain.
    description = _log_at(Occurrence.objects.get(pk=occurrence_id)) if number % 3 != 2 else "Over threshold."
    alert = Alert.objects.create(
        sender=SENDER,
        fingerprint=f"kind-{number}",
        starts_at=timezone.now(),
        name=name,
        labels=labels,
        annotations={"description": description},
        pending=False,
    )
    match_now(alert)
    return alert


def _log_at(occurrence: Occurrence) -> str:
    return occurrence.entry.text[occurrence.start :][:1500] if occurrence.entry else str(occurrence)


def hard_cases(client: Client) -> dict[str, str]:
    """Each kind of search, and the largest of each kind of page."""
    commonest = Occurrence.objects.values("fingerprint").annotate(n=Count("pk")).latest("n")["fingerprint"]
    occurrence = Occurrence.objects.filter(fingerprint=commonest).exclude(entry=None).earliest("pk")
    longest = Incident.objects.annotate(n=Count("entries")).latest("n")
    busiest = Incident.objects.annotate(n=Count("problems__led_matches__alerts")).latest("n")
    searches = ["error", "connection timeout", "conection timeo", '"connection refused"', "is:fixed has:fix"]
    return {f"search: {typed}": f"/?{urlencode({'q': typed})}" for typed in [*searches, longest.key]} | {
        "search: a pasted log": client.post("/", {"q": f"{_log_at(occurrence)}\n."})["Location"],
        "incident: longest thread": longest.get_absolute_url(),
        "incident: most alerts": busiest.get_absolute_url(),
        "signature: commonest": reverse("signature", args=[commonest]),
    }


def measure(client: Client, url: str, repeats: int) -> Measurement:
    client.get(url)
    with CaptureQueriesContext(connection) as captured:
        client.get(url)
    queries = len(captured)
    walls, cpus = [], []
    cache.clear()
    for _ in range(1 + repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        client.get(url)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return Measurement(1000 * median(walls[1:]), 1000 * median(cpus[1:]), queries, 1000 * walls[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tickets", nargs="+", help="files or folders, as for `ingest`")
    parser.add_argument("--alerts", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--only", default="", help="measure the pages whose name contains this")
    options = parser.parse_args()

    call_command("migrate", verbosity=0)
    if not Incident.objects.exists():
        call_command("ingest", *options.tickets)
    if (missing := options.alerts - Alert.objects.count()) > 0:
        add_alerts(missing)
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(username="benchmark", role=Role.ADMIN)[0])
    cases = hard_cases(client)

    print(f"{Incident.objects.count():,} incidents, {Alert.objects.count():,} alerts, {connection.vendor}")
    print(f"{'page':<44}{'median ms':>10}{'CPU ms':>8}{'queries':>9}{'uncached ms':>13}")
    for name, url in (pages_of(client, cases["incident: most alerts"], "/") | cases).items():
        if options.only in name:
            wall_ms, cpu_ms, queries, first_ms = measure(client, url, options.repeats)
            print(f"{name:<44}{wall_ms:>10.0f}{cpu_ms:>8.0f}{queries:>9}{first_ms:>13.0f}", flush=True)


if __name__ == "__main__":
    main()
