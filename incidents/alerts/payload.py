"""Reads the webhook body of Alertmanager and of Grafana. Anything that identifies an alert is kept."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from incidents.alerts.incoming import IncomingAlert, masked
from incidents.analysis.redaction import redact
from incidents.analysis.sanitising import web_link

MAX_ALERTS = 20_000
MAX_PAIRS = 200
MAX_NAME_LENGTH = 255
MAX_LABEL_LENGTH = 4096
MAX_ANNOTATION_LENGTH = 2**18
MAX_URL_LENGTH = 8192
# Every alert of a webhook stores its group, so that must stay small.
MAX_GROUP_LABELS = 30
MAX_GROUP_TEXT_LENGTH = 255
CUT = " [cut]"
# Far enough from the calendar's ends for any time zone and any arithmetic.
EARLIEST_TIME = datetime(1900, 1, 1, tzinfo=UTC)
LATEST_TIME = datetime(9000, 1, 1, tzinfo=UTC)

_FINGERPRINT = re.compile(r"[\w.:-]{1,64}", re.ASCII)
_IS_FIRING = {"firing": True, "alerting": True, "resolved": False, "ok": False}


class Malformed(ValueError):
    """Its message names the field and the cause."""


class TooManyAlerts(Malformed):
    pass


@dataclass(frozen=True, slots=True)
class Payload:
    group: dict[str, object]
    alerts: list[IncomingAlert] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)


def read_payload(body: object) -> Payload:
    """One unusable alert does not cost the others: a sender would repeat the same body for ever."""
    if not isinstance(body, dict):
        raise Malformed("The body must be a JSON object.")
    items = body.get("alerts")
    if not isinstance(items, list):
        raise Malformed("The body needs a list named “alerts”.")
    if len(items) > MAX_ALERTS:
        raise TooManyAlerts(f"The body holds {len(items):,} alerts; the limit is {MAX_ALERTS:,}.")
    payload = Payload(_group(body))
    usual_status = "resolved" if body.get("status") == "resolved" else "firing"
    for index, item in enumerate(items):
        try:
            payload.alerts.append(_alert(item, usual_status))
        except Malformed as error:
            payload.refusals.append(f"alerts[{index}]: {error}")
    if payload.refusals and not payload.alerts:
        raise Malformed(payload.refusals[0])
    return payload


def _alert(item: object, usual_status: str) -> IncomingAlert:
    if not isinstance(item, dict):
        raise Malformed("an alert must be an object.")
    labels = _pairs(item, "labels", MAX_LABEL_LENGTH)
    if not labels:
        raise Malformed("“labels” must hold at least one label.")
    firing = _IS_FIRING.get(_text(item.get("status") or usual_status, 20).lower())
    if firing is None:
        raise Malformed("“status” must be firing or resolved.")
    fingerprint = _text(item.get("fingerprint"), 100)
    return IncomingAlert(
        labels=labels,
        annotations=_pairs(item, "annotations", MAX_ANNOTATION_LENGTH),
        firing=firing,
        starts_at=_time(item, "startsAt"),
        ends_at=None if firing else _time(item, "endsAt"),
        fingerprint=fingerprint if _FINGERPRINT.fullmatch(fingerprint) else "",
        generator_url=_text(item.get("generatorURL"), MAX_URL_LENGTH),
    )


def _pairs(item: Mapping[str, object], name: str, max_length: int) -> dict[str, str]:
    pairs = item.get(name) or {}
    if not isinstance(pairs, dict):
        raise Malformed(f"“{name}” must be an object of names and values.")
    if len(pairs) > MAX_PAIRS:
        raise Malformed(f"“{name}” has {len(pairs):,} entries; the limit is {MAX_PAIRS}.")
    return {_text(key, MAX_NAME_LENGTH): _text(value, max_length) for key, value in pairs.items()}


def _text(value: object, max_length: int) -> str:
    if not isinstance(value, str):
        try:
            value = "" if value is None else json.dumps(value, ensure_ascii=False)
        except RecursionError:
            raise Malformed("a value is nested too deeply.") from None
    return value if len(value) <= max_length else value[: max_length - len(CUT)] + CUT


def _time(item: Mapping[str, object], name: str) -> datetime | None:
    if not (text := _text(item.get(name), 100)):
        return None
    try:
        time = datetime.fromisoformat(text.upper())
        if time.year == 1:  # Go's way of saying that there is none
            return None
        time = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Malformed(f"“{name}” must be a time such as 2026-03-04T10:11:12Z.") from None
    if not EARLIEST_TIME <= time <= LATEST_TIME:
        raise Malformed(f"“{name}” lies in the year {time.year}.")
    return time


def _group(body: Mapping[str, object]) -> dict[str, object]:
    labels = body.get("groupLabels")
    pairs = sorted(labels.items())[:MAX_GROUP_LABELS] if isinstance(labels, dict) else []
    return {
        "receiver": redact(_text(body.get("receiver"), MAX_GROUP_TEXT_LENGTH)),
        "groupKey": redact(_text(body.get("groupKey"), 4 * MAX_GROUP_TEXT_LENGTH)),
        "groupLabels": masked(
            {_text(name, 64): _text(value, MAX_GROUP_TEXT_LENGTH) for name, value in pairs}
        ),
        "externalURL": web_link(redact(_text(body.get("externalURL"), MAX_GROUP_TEXT_LENGTH))),
    }
