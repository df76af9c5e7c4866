"""What is asked: a pasted text, or an alert."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b

from incidents.analysis.redaction import has_nothing_to_mask, redact
from incidents.analysis.signatures import extract_signatures
from incidents.analysis.signatures.model import Sighting

MAX_TEXT_LENGTH = 2**20
LIKENESS_VERSION = 1

# They describe the exporter or the routing, not the fault.
_BOOKKEEPING_LABELS = frozenset(
    """alertstate endpoint grafana_folder job metrics_path monitor notify owner page priority prometheus
    prometheus_replica receiver replica severity team""".split()
)
# They say which of many alike things was hit.
_VARYING_LABELS = frozenset(
    """addr address container_id exported_instance exported_pod host hostname id image_id instance ip
    kubernetes_node kubernetes_pod_name node nodename pid pod pod_name uid uuid""".split()
)
_WORKLOAD_LABELS = ("workload", "deployment", "statefulset", "daemonset", "cronjob", "app")
# Kubernetes generates name suffixes from consonants and digits.
_POD_SUFFIX = re.compile(r"(-[bcdfghjklmnpqrstvwxz2-9]{6,10}|-\d{8,10})?-[bcdfghjklmnpqrstvwxz2-9]{5}$|-\d+$")
_DOMAIN = re.compile(r"(?:\.[a-z][a-z\d-]*)+")
_LINK_ONLY = re.compile(r"\s*https?://\S+\s*")
# The tail that many published rules append: it repeats every label.
_LABEL_DUMP = re.compile(r"\bVALUE = \S*\s+LABELS = map\[[^\n]*")


@dataclass(frozen=True)
class Query:
    """Build one with `from_text` or `from_alert`, which mask secrets."""

    text: str
    labels: Mapping[str, str] = field(default_factory=dict)
    runbook_url: str = ""

    @classmethod
    def from_text(cls, text: str) -> "Query":
        return cls(redact(text[:MAX_TEXT_LENGTH]))

    @classmethod
    def from_alert(
        cls, labels: Mapping[str, str], annotations: Mapping[str, str], pasted: str = ""
    ) -> "Query":
        """`pasted` is output that a person added to help decide."""
        runbook_url = annotations.get("runbook_url") or annotations.get("runbook") or ""
        labels = dict(sorted(labels.items()))
        if not has_nothing_to_mask([*labels, *labels.values(), runbook_url]):
            labels = {redact(name): redact(value) for name, value in labels.items()}
            runbook_url = redact(runbook_url)
        notes = [
            _LABEL_DUMP.sub("", note)
            for name, note in sorted(annotations.items(), key=lambda item: (item[0] != "summary", item[0]))
            if not _LINK_ONLY.fullmatch(note) and not name.startswith("__")
        ]
        facts = [f"{name}={value}" for name, value in labels.items() if name not in _BOOKKEEPING_LABELS]
        text = "\n".join(part for part in (*notes, *facts, pasted) if part)
        return cls(redact(text[:MAX_TEXT_LENGTH]), labels, runbook_url)

    @property
    def is_alert(self) -> bool:
        return bool(self.labels)

    @property
    def alert_name(self) -> str:
        return self.labels.get("alertname", "")

    @property
    def workload(self) -> str:
        named = next((self.labels[name] for name in _WORKLOAD_LABELS if name in self.labels), "")
        return named or _POD_SUFFIX.sub("", self.labels.get("pod", ""))

    @cached_property
    def domain(self) -> str:
        """Of the alert's host, with its leading dot."""
        found = _DOMAIN.search(self.labels.get("instance") or self.labels.get("node", ""))
        return found[0] if found else ""

    @cached_property
    def sightings(self) -> list[Sighting]:
        """Their spans point into `text`."""
        return extract_signatures(self.text)

    @property
    def has_telling_evidence(self) -> bool:
        return any(sighting.signature.is_telling for sighting in self.sightings)

    @cached_property
    def scope(self) -> dict[str, str]:
        """The labels that say where and what, without those that vary between like alerts."""
        left_out = _BOOKKEEPING_LABELS | _VARYING_LABELS
        scope = {name: value for name, value in self.labels.items() if name not in left_out}
        return scope | ({"workload": self.workload} if self.workload else {})

    @cached_property
    def likeness(self) -> str:
        """Alerts with one likeness share a match, a message and what people taught."""
        fingerprints = sorted({sighting.signature.fingerprint for sighting in self.sightings})
        identity = json.dumps([self.scope, fingerprints], sort_keys=True)
        return f"{LIKENESS_VERSION}-{blake2b(identity.encode(), digest_size=12).hexdigest()}"
