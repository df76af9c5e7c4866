"""Alerts in the form that Alertmanager sends them, with the answer added as annotations."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from incidents.alerts.models import Alert
from incidents.notifications.message import Message

_NO_END = "0001-01-01T00:00:00Z"


def alertmanager_payload(message: Message, alerts: Sequence[Alert], count: int) -> dict[str, object]:
    added = {"seenbefore_summary": message.headline, "seenbefore_url": message.url}
    if message.verdict:
        added["seenbefore_verdict"] = message.verdict
    for part in message.parts:
        added[f"seenbefore_{part.name}"] = part.text
        if part.url:
            added[f"seenbefore_{part.name}_url"] = part.url
        if part.picked_by:
            added[f"seenbefore_{part.name}_picked_by"] = part.picked_by
    group = {"receiver": "", "groupKey": "", "groupLabels": {}, "externalURL": ""}
    return {
        **group,
        **(alerts[0].group if alerts else {}),
        "version": "4",
        "status": "resolved" if alerts and not any(alert.is_firing for alert in alerts) else "firing",
        "truncatedAlerts": max(count - len(alerts), 0),
        "commonLabels": _common([alert.labels for alert in alerts]),
        "commonAnnotations": _common([alert.annotations for alert in alerts]) | added,
        "alerts": [
            {
                "status": "firing" if alert.is_firing else "resolved",
                "labels": alert.labels,
                "annotations": alert.annotations | added,
                "startsAt": _time(alert.starts_at),
                "endsAt": _time(alert.ends_at) if alert.ends_at else _NO_END,
                "generatorURL": alert.generator_url,
                "fingerprint": alert.fingerprint,
            }
            for alert in alerts
        ],
    }


def _common(mappings: Sequence[Mapping[str, str]]) -> dict[str, str]:
    pairs = mappings[0].items() if mappings else ()
    return {name: value for name, value in pairs if all(other.get(name) == value for other in mappings)}


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")
