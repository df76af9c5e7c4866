"""Example tickets, runbooks and alerts, loaded by `serve --demo`."""

import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.utils import timezone

from incidents.alerts.episodes import receive
from incidents.alerts.incoming import IncomingAlert
from incidents.alerts.models import Alert
from incidents.alerts.pipeline import match_pending
from incidents.collectors.excerpts import attach_output
from incidents.documents import Document
from incidents.models import Source
from incidents.storage import refresh_statistics, store
from ingest.files import read_documents

FOLDER = Path(__file__).parent
SENDER = "demo"
RUNBOOK_ORIGIN = "https://runbooks.example.org"


def load_demo() -> None:
    """Safe to repeat."""
    documents = _documents(FOLDER / "tickets.jsonl")
    for path in sorted(FOLDER.glob("runbooks/*.md")):
        documents += [replace(runbook, origin=RUNBOOK_ORIGIN) for runbook in _documents(path)]
    list(store(documents))
    Source.objects.filter(origin__in={document.origin for document in documents}).update(is_example=True)
    refresh_statistics()
    if not Alert.objects.filter(sender=SENDER).exists():
        examples = json.loads((FOLDER / "alerts.json").read_text("utf-8"))
        receive(SENDER, [_alert(example) for example in examples])
        match_pending()
        for example in examples:
            if "log" in example:
                alert = Alert.objects.get(sender=SENDER, name=example["labels"]["alertname"])
                lines = (FOLDER / example["log"]).read_text("utf-8").splitlines()
                logged = "\n".join(f"{alert.starts_at:%b %d %H:%M:%S} {line}" for line in lines)
                attach_output(alert, logged, "Journal")


def _documents(path: Path) -> list[Document]:
    return [item for item in read_documents(path) if isinstance(item, Document)]


def _alert(example: dict[str, Any]) -> IncomingAlert:
    now, age = timezone.now(), timedelta(minutes=example["minutes_ago"])
    return IncomingAlert(
        example["labels"],
        example["annotations"],
        firing=not example["resolved"],
        starts_at=now - age,
        ends_at=now - age / 2 if example["resolved"] else None,
    )
