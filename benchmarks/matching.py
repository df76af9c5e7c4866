"""Measures ingest, and matching over HTTP, on a case set and on copies of it, beside a baseline.

Run with `python -m benchmarks.matching CASES/cloud --baseline PROGRAM --logs CASES/logs`, and likewise
for `apache`. Memory is read from Linux's /proc.
"""

import json
import lzma
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

import psycopg

from benchmarks.rig.product import Product, embedded, production
from benchmarks.rig.report import SMALL_TICKET_COUNT, Report, argument_parser
from benchmarks.rig.traffic import Traffic

QUERIES = 400
LONG_LOGS = 60
LONG_LOG_LINES = 1500


@dataclass(frozen=True)
class Run:
    tickets: int
    per_second: float
    memory_mb: float
    stored_mb: float
    median_ms: float
    p95_ms: float
    long_log_ratio: float | None  # the time for an error amid a long log, to that for the error alone


def measure(
    product: Product, traffic: Traffic, copies: int, queries: Sequence[str], logs: Sequence[list[str]] = ()
) -> Run:
    path = product.folder / "tickets.jsonl"
    tickets = traffic.write_tickets(path, copies)
    started, peak = time.monotonic(), 0.0
    command = [*product.program, "ingest", str(path)]
    with subprocess.Popen(command, env=product.env, stdout=subprocess.DEVNULL) as ingest:
        while ingest.poll() is None:
            peak = max(peak, memory_mb(ingest.pid))
            with suppress(subprocess.TimeoutExpired):
                ingest.wait(1)
    if ingest.returncode:
        raise RuntimeError("ingest failed")
    rate = tickets / (time.monotonic() - started)
    with product.web():
        match_ms(product, queries[0])
        percentiles = quantiles([match_ms(product, text) for text in queries], n=20)
        ratio = long_log_ratio(product, traffic.logs[:LONG_LOGS], logs) if logs else None
    return Run(tickets, rate, peak, stored_mb(product), percentiles[9], percentiles[18], ratio)


def long_log_ratio(product: Product, errors: Sequence[str], logs: Sequence[list[str]]) -> float:
    short, long = [], []
    for error, lines in zip(errors, cycle(logs)):
        short.append(match_ms(product, error))
        long.append(match_ms(product, "\n".join([*lines[:-100], error, *lines[-100:]])))
    return median(long) / median(short)


def read_logs(folder: Path) -> list[list[str]]:
    texts = (lzma.decompress(path.read_bytes()).decode() for path in sorted(folder.glob("*.xz")))
    return [text.splitlines()[:LONG_LOG_LINES] for text in texts]


def match_ms(product: Product, text: str) -> float:
    reply = product.api.post("/match", json={"text": text, "limit": 10}).raise_for_status()
    return 1000 * reply.elapsed.total_seconds()


def memory_mb(pid: int) -> float:
    """Of the process and its descendants together, with shared pages counted once."""
    try:
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0]
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    except (OSError, IndexError):  # it has just ended
        return 0
    return int(own) / 1024 + sum(memory_mb(int(child)) for child in children.split())


def stored_mb(product: Product) -> float:
    if url := product.env["DATABASE_URL"]:
        with psycopg.connect(url) as database:
            [(size,)] = database.execute("SELECT pg_database_size(current_database())")
        return float(size) / 2**20
    return sum(path.stat().st_size for path in (product.folder / "data").rglob("*")) / 2**20


@contextmanager
def installation(postgresql: bool) -> Iterator[Product]:
    if postgresql:
        with production() as (product, _):
            yield product
    else:
        with embedded() as product:
            yield product


def report_ingest(report: Report, run: Run) -> None:
    name = f"{run.tickets:,} tickets"
    report.check(f"{name}: ingest", f"{run.per_second:.0f}/s")
    report.check(f"{name}: peak memory", f"{run.memory_mb:.0f} MB", "500 MB", run.memory_mb < 500)
    report.check(f"{name}: database", f"{run.stored_mb:,.0f} MB")
    report.check(f"{name}: match, median and p95", f"{run.median_ms:.0f} ms, {run.p95_ms:.0f} ms")


def report_ratio(report: Report, name: str, ratio: float, most: float) -> None:
    report.check(name, f"{ratio:.2f}×", f"{most:g}×", ratio <= most)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--baseline", type=Path, help="a Python program with the product's interface")
    parser.add_argument("--logs", type=Path, help="a folder of *.xz logs, to bury errors in")
    parser.add_argument("--copies", type=int, default=1, help="measure this many copies of the set as well")
    parser.add_argument("--postgresql", action="store_true", help="start and use PostgreSQL")
    options = parser.parse_args()
    traffic = Traffic(options.apache, SMALL_TICKET_COUNT if options.small else None)
    with (options.apache / "queries.jsonl").open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    queries = texts[:: max(len(texts) // QUERIES, 1)]

    with Report("PostgreSQL" if options.postgresql else "SQLite") as report:
        with installation(options.postgresql) as product:
            run = measure(product, traffic, 1, queries, read_logs(options.logs) if options.logs else ())
        report_ingest(report, run)
        if run.long_log_ratio:
            report_ratio(report, f"{LONG_LOG_LINES:,} lines, against a short log", run.long_log_ratio, 3)
        if options.baseline:
            with embedded(options.baseline.resolve()) as product:
                baseline = measure(product, traffic, 1, queries)
            report.check("Baseline: median and p95", f"{baseline.median_ms:.0f} ms, {baseline.p95_ms:.0f} ms")
            most = 0.3 if options.postgresql else 0.2
            report_ratio(report, "Median, against the baseline", run.median_ms / baseline.median_ms, most)
            report_ratio(report, "p95, against the baseline", run.p95_ms / baseline.p95_ms, most)
            report_ratio(
                report, "Ingest time, against the baseline", baseline.per_second / run.per_second, 13
            )
        if options.copies > 1:
            with installation(options.postgresql) as product:
                grown = measure(product, traffic, options.copies, queries)
            report_ingest(report, grown)
            report_ratio(report, "p95, against one copy", grown.p95_ms / run.p95_ms, 1.7)
    return int(report.failures > 0)


if __name__ == "__main__":
    sys.exit(main())
