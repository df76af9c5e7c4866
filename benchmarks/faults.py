"""Breaks each part of a production set-up in turn during a stream of alerts, and counts what was lost.

Run with `python -m benchmarks.faults APACHE_FOLDER`. It starts its own PostgreSQL and Redis.
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import httpx
import psycopg

from benchmarks.rig.processes import Process, seconds_until
from benchmarks.rig.product import Json, Product, Services, production
from benchmarks.rig.report import SMALL_TICKET_COUNT, Report, argument_parser
from benchmarks.rig.traffic import SETTLING_SECONDS, Traffic

ALERTS, SMALL_ALERTS = 2000, 200
# Each kind is one message. They begin evenly through the stream, so that every fault meets some.
KINDS = 80
PAUSE_SECONDS = 0.03
OUTAGE_SECONDS = 3
MAX_SENDING_SECONDS = 900

# The database itself counts how often each alert is given an answer.
AUDIT = """
CREATE TABLE answers_given (alert_id bigint);
CREATE FUNCTION count_answer() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO answers_given VALUES (NEW.id); RETURN NEW; END';
CREATE TRIGGER count_answers AFTER UPDATE OF match_id ON alerts_alert
    FOR EACH ROW EXECUTE FUNCTION count_answer();
"""
UNSENT = """
SELECT 1 FROM alerts_alert WHERE news != '' UNION SELECT 1 FROM notifications_delivery WHERE state = 'pending'
"""
# An ingest leaves some tickets to be analysed again, and alerts would then rightly get a second answer.
FINISH_ANALYSIS = """
from incidents.models import Incident
from incidents.storage import reanalyse
while outdated := list(Incident.objects.filter(analyser_version=0)):
    reanalyse(outdated)
"""
ADD_DESTINATION = """
from incidents.notifications.forms import configure_destination
configure_destination(
    dict(name="counter", kind="webhook", url={url!r}, secret="key", lowest_verdict="new", message_limit=100)
)
"""


@contextmanager
def message_counter() -> Iterator[tuple[str, Counter[str]]]:
    """Yields its URL, and the number of messages about each alert name."""
    counts: Counter[str] = Counter()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            counts[payload["commonLabels"]["alertname"]] += 1
            self.send_response_only(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", counts
        finally:
            server.shutdown()


class Stream:
    """Sends like Alertmanager: one alert again and again until it is acknowledged."""

    def __init__(self, product: Product, traffic: Traffic, length: int) -> None:
        self.product, self.traffic, self.length = product, traffic, length
        self.allowed = 0
        self.acknowledged: list[str] = []
        self.statuses: list[int | None] = []
        self.abandoned = Event()

    def run(self) -> None:
        deadline = time.monotonic() + MAX_SENDING_SECONDS
        for number in range(self.length):
            alert = self.traffic.of_kind(number * KINDS // self.length)
            while not (number < self.allowed and self._is_acknowledged(alert)):
                if self.abandoned.wait(0.2) or time.monotonic() > deadline:
                    return
            self.acknowledged.append(str(alert["fingerprint"]))
            time.sleep(PAUSE_SECONDS)

    def _is_acknowledged(self, alert: Json) -> bool:
        status = None
        with suppress(httpx.TransportError):
            status = self.product.send([alert]).status_code
        self.statuses.append(status)
        return status == 200

    def reach(self, count: int) -> None:
        seconds_until(lambda: len(self.acknowledged) >= count, f"alert {count}", pause=0.01)

    def statuses_during_outage(self) -> set[int | None]:
        # The request that is under way may have begun before the outage.
        first = len(self.statuses) + 1
        time.sleep(OUTAGE_SECONDS)
        seconds_until(lambda: self.statuses[first:], "a reply")
        return set(self.statuses[first:])


def faults(
    product: Product, services: Services, parts: list[Process], stream: Stream, report: Report
) -> Iterator[Callable[[], None]]:
    def kill(process: Process) -> None:
        process.kill()
        process.start()

    def stop_redis() -> None:
        services.redis.kill()
        statuses = stream.statuses_during_outage()
        report.check("Redis down: the webhook answers", statuses, "200", statuses == {200})
        search = product.api.post("/match", json={"text": stream.traffic.log(0)}).status_code
        report.check("Redis down: search answers", search, "200", search == 200)
        services.redis.start()

    def restart_postgresql() -> None:
        services.postgresql.stop()
        statuses = stream.statuses_during_outage()
        report.check("PostgreSQL down: the webhook answers", statuses, "503", statuses == {503})
        services.postgresql.start()

    yield from (restart_postgresql, stop_redis)
    yield from (partial(kill, process) for process in parts)


def break_things(stream: Stream, steps: list[Callable[[], None]]) -> None:
    """Each fault strikes early in its own share of the stream."""
    share = stream.length // len(steps)
    with ThreadPoolExecutor(1) as thread, ExitStack() as stack:
        stack.callback(stream.abandoned.set)
        sender = thread.submit(stream.run)
        for number, step in enumerate(steps):
            stream.allowed = (number + 1) * share
            stream.reach(number * share + share // 3)
            step()
        stream.allowed = stream.length
        sender.result()


def count_losses(product: Product, stream: Stream, messages: Counter[str], report: Report) -> None:
    report.check(
        "Alerts acknowledged",
        len(stream.acknowledged),
        str(stream.length),
        len(stream.acknowledged) == stream.length,
    )
    report.check("Last verdict after the stream's end", f"{product.drain(180):.1f} s")
    with psycopg.connect(product.env["DATABASE_URL"], autocommit=True) as database:
        seconds_until(lambda: not database.execute(UNSENT).fetchone(), "the last message", 180)
        rows = database.execute("SELECT fingerprint FROM alerts_alert JOIN answers_given ON alert_id = id")
        answers = Counter(fingerprint for (fingerprint,) in rows)
    report.none("Acknowledged, but never matched", sum(not answers[each] for each in stream.acknowledged))
    report.none("Matched more than once", sum(count > 1 for count in answers.values()))
    report.none(f"Messages missing, of {KINDS}", KINDS - len(messages))
    repeats = messages.total() - len(messages)
    report.check("Messages sent twice", repeats, "1 at most: the killed sender's", repeats <= 1)


def main() -> int:
    options = argument_parser(__doc__).parse_args()
    traffic = Traffic(options.apache, SMALL_TICKET_COUNT if options.small else None)
    with Report("Faults") as report, ExitStack() as stack:
        product, services = stack.enter_context(production())
        url, messages = stack.enter_context(message_counter())
        traffic.ingest(product)
        product.run("shell", "-c", FINISH_ANALYSIS)
        time.sleep(SETTLING_SECONDS)
        product.run("shell", "-c", ADD_DESTINATION.format(url=url))
        with psycopg.connect(product.env["DATABASE_URL"]) as database:
            database.execute(AUDIT)
        workers = [product.worker("matcher", "alerts,bulk"), product.worker("sender", "notify,sync")]
        parts = [stack.enter_context(part) for part in (*workers, product.beat(), product.web())]
        stream = Stream(product, traffic, SMALL_ALERTS if options.small else ALERTS)
        break_things(stream, list(faults(product, services, parts, stream, report)))
        count_losses(product, stream, messages, report)
    return int(report.failures > 0)


if __name__ == "__main__":
    sys.exit(main())
