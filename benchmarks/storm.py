"""Measures idle latency, a storm during a backfill, a steady flood, and what a second worker adds.

Run with `python -m benchmarks.storm APACHE_FOLDER`. It starts its own PostgreSQL and Redis.
A collector serves the alerts of the storm and the floods, from a stand-in for Loki.
"""

import json
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from statistics import median
from threading import Event

import httpx

from benchmarks.rig.logs import LogServer, log_server
from benchmarks.rig.processes import seconds_until
from benchmarks.rig.product import Json, Product, embedded, production
from benchmarks.rig.report import SMALL_TICKET_COUNT, Report, argument_parser
from benchmarks.rig.traffic import Traffic

WEBHOOKS_PER_SECOND = 100
FLOOD_KINDS = 20
WORKER_START_SECONDS = 6
BUDGET = 120


@dataclass(frozen=True)
class Size:
    tickets: int | None = None
    idle_alerts: int = 20
    storm_alerts: int = 5000
    flood_seconds: int = 60
    distinct_alerts: int = 400


SMALL = Size(SMALL_TICKET_COUNT, idle_alerts=5, storm_alerts=500, flood_seconds=2, distinct_alerts=100)


@dataclass
class Benchmark:
    product: Product
    traffic: Traffic
    size: Size
    report: Report

    def run(self) -> None:
        with log_server() as logs:
            settings = ["--kind", "loki", "--query", '{pod="${pod}"}', "--budget", BUDGET, "--no-test"]
            self.product.run("collector", "add", logs.url, *settings)
            self.warm_up()
            self.idle()
            self.flood("Flood")
            with self.backfill():
                self.storm()
                self.flood("Flood beside the backfill")
            self.collector(logs)

    def collector(self, logs: LogServer) -> None:
        self.report.check("Collector: alerts read for", len(logs.first_asked), "some", bool(logs.first_asked))
        most = logs.most_alerts_within(60)
        self.report.check("Collector: most alerts in a minute", most, str(BUDGET), most <= BUDGET)

    def warm_up(self) -> None:
        time.sleep(WORKER_START_SECONDS)
        self.product.send([self.traffic.distinct() for _ in range(30)])
        self.product.seconds_to_verdict(self.traffic.distinct())
        self.product.drain()
        self.search(0)

    def idle(self) -> None:
        times = [
            self.product.seconds_to_verdict(self.traffic.distinct()) for _ in range(self.size.idle_alerts)
        ]
        self.report.within("Idle: verdict, median", median(times), 0.5)
        self.report.within("Idle: verdict, slowest", max(times), 0.5)

    def storm(self) -> None:
        product, report = self.product, self.report
        alerts = [self.traffic.of_kind(FLOOD_KINDS) for _ in range(self.size.storm_alerts)]
        tickets, started = self.ticket_count(), time.monotonic()
        reply = product.send(alerts).raise_for_status()
        megabytes = len(reply.request.content) / 1e6
        report.within(
            f"Storm: {len(alerts):,} alerts ({megabytes:.1f} MB) acknowledged",
            reply.elapsed.total_seconds(),
            2,
        )
        verdicts: list[float] = []
        searches: list[float] = []

        def is_over() -> bool:
            verdicts.append(product.seconds_to_verdict(self.traffic.distinct()))
            searches.append(self.search(len(searches)))
            return not product.count(pending=True)

        seconds_until(is_over, "the storm to be matched", 600, pause=1)
        report.within("Storm: all matched", time.monotonic() - started, 30)
        report.within(f"Storm: another alert's verdict, slowest of {len(verdicts)}", max(verdicts), 2)
        report.within("Storm: search, slowest", max(searches), 2)
        stored = self.ticket_count() - tickets
        report.check("Storm: tickets backfilled meanwhile", stored, "some", stored > 0)

    def flood(self, name: str) -> None:
        product, report = self.product, self.report
        count = WEBHOOKS_PER_SECOND * self.size.flood_seconds
        before, started = product.count(), time.monotonic()
        with ThreadPoolExecutor(32) as threads:
            sends = []
            for number in range(count):
                time.sleep(max(started + number / WEBHOOKS_PER_SECOND - time.monotonic(), 0))
                sends.append(threads.submit(self.is_accepted, self.traffic.of_kind(number % FLOOD_KINDS)))
        rate = count / (time.monotonic() - started)
        keeps_up = rate >= 0.95 * WEBHOOKS_PER_SECOND
        report.check(
            f"{name}: {count:,} webhooks taken", f"{rate:.0f}/s", f"{WEBHOOKS_PER_SECOND}/s", keeps_up
        )
        report.none(f"{name}: refused", sum(not send.result() for send in sends))
        report.check(f"{name}: last verdict after its end", f"{product.drain():.1f} s")
        ended = seconds_until(lambda: not product.count(collecting=True), "the collector", pause=1)
        report.check(f"{name}: the collector's end after that", f"{ended:.1f} s")
        report.none(f"{name}: lost", before + count - product.count(pending=False))

    def scaling(self) -> None:
        """No schedule runs, so that only these alerts are matched."""
        rates = []
        with ExitStack() as workers:
            for name in ("first", "second"):
                workers.enter_context(self.product.worker(name, "alerts,bulk"))
                self.warm_up()
                # The same logs for both runs, so that they cost the same.
                alerts = [self.traffic.distinct(log) for log in range(self.size.distinct_alerts)]
                self.product.send(alerts).raise_for_status()
                rates.append(len(alerts) / self.product.drain())
        one, two = rates
        self.report.check("Unlike alerts: one worker, two workers", f"{one:.0f}/s, {two:.0f}/s")
        self.report.check(
            "Unlike alerts: gain from the second", f"{two / one:.2f}×", "1.5×", two / one >= 1.5
        )

    @contextmanager
    def backfill(self) -> Iterator[None]:
        """Where a sync would run: beside the web server with Redis, inside it without."""
        before, done = self.ticket_count(), Event()
        with ExitStack() as stack:
            if self.product.env["REDIS_URL"]:
                path = self.product.folder / "backfill.jsonl"
                with path.open("w") as file:
                    file.writelines(f"{json.dumps(ticket)}\n" for ticket in self.traffic.backfill())
                stack.enter_context(self.product.command("backfill", "ingest", path))
            else:
                stack.enter_context(ThreadPoolExecutor(1)).submit(self.post_tickets, done)
                stack.callback(done.set)
            seconds_until(lambda: self.ticket_count() > before, "the backfill")
            yield

    def post_tickets(self, done: Event) -> None:
        tickets = self.traffic.backfill()
        while not done.is_set() and (batch := list(islice(tickets, 100))):
            self.product.api.post("/incidents", json=batch)

    def is_accepted(self, alert: Json) -> bool:
        try:
            return self.product.send([alert]).is_success
        except httpx.TransportError:
            return False

    def search(self, number: int) -> float:
        reply = self.product.api.post("/match", json={"text": self.traffic.log(number)}).raise_for_status()
        return reply.elapsed.total_seconds()

    def ticket_count(self) -> int:
        return int(self.product.api.get("/incidents", params={"page_size": 1}).json()["count"])


def on_embedded(traffic: Traffic, size: Size) -> int:
    with Report("SQLite, one process") as report, embedded() as product:
        traffic.load(product)
        with product.web():
            Benchmark(product, traffic, size, report).run()
    return report.failures


def on_production(traffic: Traffic, size: Size) -> int:
    with Report("PostgreSQL and Redis") as report, production() as (product, _), ExitStack() as running:
        traffic.load(product)
        running.enter_context(product.web())
        running.enter_context(product.worker("others", "notify,sync"))
        running.enter_context(product.worker("collect", "collect"))
        benchmark = Benchmark(product, traffic, size, report)
        benchmark.scaling()
        for process in (product.worker("alerts", "alerts"), product.worker("bulk", "bulk"), product.beat()):
            running.enter_context(process)
        benchmark.run()
    return report.failures


def main() -> int:
    setups = {"embedded": on_embedded, "production": on_production}
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=setups, help="run one set-up")
    options = parser.parse_args()
    size = SMALL if options.small else Size()
    traffic = Traffic(options.apache, size.tickets)
    failures = [run(traffic, size) for name, run in setups.items() if options.only in (None, name)]
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(main())
