"""An alert as its sender reports it, made safe to store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from incidents.analysis.redaction import has_nothing_to_mask, redact
from incidents.analysis.sanitising import web_link  # noqa: F401  (a released name)

_FNV_OFFSET = 0xCBF29CE484222325
_FNV_PRIME = 0x100000001B3


@dataclass(frozen=True, slots=True)
class IncomingAlert:
    labels: Mapping[str, str]
    annotations: Mapping[str, str] = field(default_factory=dict)
    firing: bool = True
    starts_at: datetime | None = None  # None: the episode that is firing, or else now
    ends_at: datetime | None = None
    fingerprint: str = ""  # empty: computed from the labels
    generator_url: str = ""


def fingerprint_of(labels: Mapping[str, str]) -> str:
    """Alertmanager's own: 64-bit FNV-1a over the sorted labels."""
    value = _FNV_OFFSET
    for pair in sorted(labels.items()):
        for text in pair:
            for byte in text.encode(errors="replace") + b"\xff":
                value = ((value ^ byte) * _FNV_PRIME) % 2**64
    return f"{value:016x}"


def masked(pairs: Mapping[str, str]) -> dict[str, str]:
    """Each value is read beside its name, which may be what shows it to be a secret."""
    named = ((redact(name), redact(value)) for name, value in pairs.items())
    return {name: redact(f"{name}={value}").removeprefix(f"{name}=") for name, value in named}


def without_secrets(alerts: Sequence[IncomingAlert]) -> Sequence[IncomingAlert]:
    """Nearly always there is nothing to mask, and one pass over all of them shows that."""
    if has_nothing_to_mask(text for alert in alerts for text in _texts(alert)):
        return alerts
    return [alert if has_nothing_to_mask(_texts(alert)) else _masked_alert(alert) for alert in alerts]


def _masked_alert(alert: IncomingAlert) -> IncomingAlert:
    return replace(
        alert,
        labels=masked(alert.labels),
        annotations=masked(alert.annotations),
        fingerprint=alert.fingerprint or fingerprint_of(alert.labels),
        generator_url=redact(alert.generator_url),
    )


def _texts(alert: IncomingAlert) -> Iterator[str]:
    yield alert.generator_url
    for name, value in (*alert.labels.items(), *alert.annotations.items()):
        yield f"{name}={value}\n{value}"
