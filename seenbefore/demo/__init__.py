"""Example tickets, runbooks and alerts, loaded by `serve --demo`."""

import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from incidents.alerts.episodes import receive
from incidents.alerts.incoming import IncomingAlert
from incidents.alerts.models import Alert
from incidents.alerts.pipeline import match_pending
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
        receive(SENDER, _alerts())
        match_pending()


def _documents(path: Path) -> list[Document]:
    return [item for item in read_documents(path) if isinstance(item, Document)]


def _alerts() -> list[IncomingAlert]:
    now = timezone.now()
    return [
        IncomingAlert(
            alert["labels"],
            alert["annotations"],
            firing=not alert["resolved"],
            starts_at=now - timedelta(minutes=alert["minutes_ago"]),
            ends_at=now - timedelta(minutes=alert["minutes_ago"] / 2) if alert["resolved"] else None,
        )
        for alert in json.loads((FOLDER / "alerts.json").read_text("utf-8"))
    ]
