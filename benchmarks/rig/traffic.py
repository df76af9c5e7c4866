"""Tickets and alerts to load the product with, made from the Apache set."""

import json
import lzma
import re
import secrets
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, islice
from pathlib import Path

from benchmarks.rig.product import Json, Product

MAX_LOG_LENGTH = 2000
# An alert that is matched sooner after an import is rightly matched again.
SETTLING_SECONDS = 6

_KEY_OR_ID = re.compile(r'"key": ?"[A-Z]+(?=-)|"id": ?"(?=\d)')


class Traffic:
    def __init__(self, folder: Path, max_tickets: int | None) -> None:
        self.files = sorted(folder.resolve().glob("tickets*.jsonl.xz"))
        if not self.files:
            raise SystemExit(f"{folder} holds no tickets*.jsonl.xz.")
        self.max_tickets = max_tickets
        with (folder / "queries.jsonl").open(encoding="utf-8") as lines:
            queries = [json.loads(line) for line in lines]
        self.logs: list[str] = [query["text"][:MAX_LOG_LENGTH] for query in queries if query["kind"] == "log"]
        self._numbers = count()

    def _issues(self) -> Iterator[str]:
        for path in self.files:
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                yield from lines

    def write_tickets(self, path: Path, copies: int = 1) -> int:
        """Each further copy has projects and ids of its own. Returns the number of tickets."""
        written = 0
        with path.open("w", encoding="utf-8") as file:
            for copy in range(copies):
                for line in islice(self._issues(), self.max_tickets):
                    file.write(_KEY_OR_ID.sub(rf"\g<0>{copy}0", line) if copy else line)
                    written += 1
        return written

    def ingest(self, product: Product) -> None:
        path = product.folder / "tickets.jsonl"
        self.write_tickets(path)
        product.run("ingest", path)

    def load(self, product: Product) -> None:
        """Returns once the tickets have settled."""
        self.ingest(product)
        time.sleep(SETTLING_SECONDS)

    def backfill(self) -> Iterator[Json]:
        """Every ticket again, as if from another tracker."""
        for line in self._issues():
            issue = json.loads(line)
            fields = issue["fields"]
            yield {
                "origin": "https://backfill.example.org",
                "tracker": "jira",
                "key": issue["key"],
                "title": fields["summary"],
                "description": fields.get("description"),
                "comments": [
                    {"body": each["body"]} for each in fields.get("comment", {}).get("comments", [])
                ],
            }

    def distinct(self, log: int | None = None) -> Json:
        """An alert that shares its answer with no other."""
        number = next(self._numbers)
        labels = {"alertname": "ServiceErrors", "service": f"service-{number}"}
        return _alert(labels, self.log(number if log is None else log))

    def of_kind(self, kind: int) -> Json:
        """Alerts of one kind differ only in pod and host."""
        number = next(self._numbers)
        labels = {
            "alertname": f"WorkerFailing{kind}",
            "cluster": "east",
            "namespace": "batch",
            "container": "worker",
            "pod": f"worker-{number}",
            "instance": f"node-{number}.example.org:9100",
            "job": "kubelet",
            "severity": "critical",
        }
        return _alert(labels, self.log(kind)[:500])

    def log(self, number: int) -> str:
        return self.logs[number % len(self.logs)]


def _alert(labels: dict[str, str], log: str) -> Json:
    where = labels.get("pod") or labels["service"]
    return {
        "status": "firing",
        "labels": labels,
        "annotations": {"summary": f"{where} keeps failing.", "description": log},
        "startsAt": datetime.now(UTC).isoformat(),
        "endsAt": "0001-01-01T00:00:00Z",
        "generatorURL": "https://prometheus.example.org/graph?g0.expr=rate%28errors_total%5B5m%5D%29",
        "fingerprint": secrets.token_hex(8),
    }
