"""What an alert is about: a host, a pod, another Kubernetes object, or a probed address.

Prometheus fills the labels that a metric lacks from the scrape target. So a node alert can carry the
`pod` and `namespace` of node-exporter, and a Job's alert the `pod` of kube-state-metrics.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlsplit

# They describe the scrape or the routing, not the fault.
BOOKKEEPING_LABELS = frozenset(
    """alertstate endpoint grafana_folder job metrics_path monitor notify owner page priority prometheus
    prometheus_replica receiver replica severity team""".split()
)
# They say which host or pod was hit, of many alike.
_INSTANCE_LABELS = frozenset(
    """addr address container_id host Hostname hostname id image_id instance ip job_name kubernetes_node
    kubernetes_pod_name node nodename pid pod pod_name uid uuid""".split()
)
_CARD_LABELS = frozenset("device gpu GPU_I_ID index minor_number pci_bus_id UUID uuid".split())
_HOST_LABELS = ("node", "nodename", "kubernetes_node", "hostname", "Hostname", "host")
_TARGET_LABELS = ("pod", "container", "service")
# By label, the kind as kubectl spells it. `job` is Prometheus's own, hence `job_name`.
_RESOURCE_KINDS = {
    "persistentvolumeclaim": "persistentvolumeclaim",
    "job_name": "job",
    "cronjob": "cronjob",
    "deployment": "deployment",
    "statefulset": "statefulset",
    "daemonset": "daemonset",
    "horizontalpodautoscaler": "horizontalpodautoscaler",
    "poddisruptionbudget": "poddisruptionbudget",
    "resourcequota": "resourcequota",
}
_WORKLOAD_LABELS = ("workload", "deployment", "statefulset", "daemonset", "cronjob", "app")
_UNIT_ENDINGS = (".service", ".timer", ".mount", ".socket", ".scope")

_STATE_METRICS = "kube-state-metrics"
_EXPORTER = re.compile(rf"exporter|{_STATE_METRICS}|cadvisor")
_HOST_EXPORTER = re.compile(r"node[-_]?exporter|dcgm|nvidia|smartctl|ipmi|cadvisor")
# In these alerts a pod is the subject even if it is an exporter's.
_ABOUT_THE_POD = re.compile(r"Pod(?!s)|Container|Throttling|Target(Down|Missing)|Exporter|KubeStateMetrics")
_PROBE = re.compile(r"blackbox|^probe", re.IGNORECASE)
# Kubernetes generates name suffixes from consonants and digits; a CronJob adds the minute of the run.
_POD_SUFFIX = re.compile(r"(-[bcdfghjklmnpqrstvwxz2-9]{6,10}|-\d{8,10})?-[bcdfghjklmnpqrstvwxz2-9]{5}$|-\d+$")
_RUN_SUFFIX = re.compile(r"-\d{8,10}$")
_NUMBERED_HOST = re.compile(r"([A-Za-z][A-Za-z_-]*+)\d")


class SubjectKind(StrEnum):
    POD = "pod"
    RESOURCE = "resource"  # a Deployment, a Job, a volume claim…
    HOST = "host"
    ADDRESS = "address"
    OTHER = "other"  # at most a namespace, a service or a cluster


@dataclass(frozen=True, slots=True)
class Subject:
    """Build one with `subject_of`. What the labels do not tell is empty."""

    labels: Mapping[str, str]  # without those that only name the exporter or a GPU card
    host: str = ""  # without a port
    address: str = ""  # what a probe tests
    resource_kind: str = ""  # such as "deployment" or "job"
    resource_name: str = ""

    @property
    def kind(self) -> SubjectKind:
        if self.address:
            return SubjectKind.ADDRESS
        if self.pod:
            return SubjectKind.POD
        if self.resource_name:
            return SubjectKind.RESOURCE
        return SubjectKind.HOST if self.host else SubjectKind.OTHER

    @property
    def name(self) -> str:
        """For a heading: `shop/cart-0`, `db-7.example.org` or `https://shop.example.org/health`."""
        if in_namespace := self.pod or self.resource_name:
            return f"{self.namespace}/{in_namespace}".lstrip("/")
        return self.address or self.host or self.namespace or self.service or self.cluster

    @property
    def cluster(self) -> str:
        return self.labels.get("cluster", "")

    @property
    def namespace(self) -> str:
        return self.labels.get("namespace", "")

    @property
    def service(self) -> str:
        return self.labels.get("service", "")

    @property
    def pod(self) -> str:
        return _first(self.labels, "pod", "pod_name", "kubernetes_pod_name")

    @property
    def container(self) -> str:
        return self.labels.get("container", "")

    @property
    def workload(self) -> str:
        """The name that outlasts pods and runs: `cart` for the pod `cart-59c6b8d7f4-t6q2z`."""
        named = _first(self.labels, *_WORKLOAD_LABELS)
        return named or _RUN_SUFFIX.sub("", self.labels.get("job_name", "")) or workload_of_pod(self.pod)

    @property
    def short_host(self) -> str:
        return self.host if _is_ip(self.host) else self.host.partition(".")[0]

    @property
    def domain(self) -> str:
        """Of the host, with its leading dot."""
        return self.host.removeprefix(self.short_host)

    @property
    def host_family(self) -> str:
        """`db` for db-7 and db1007; a name without a number is its own family."""
        if _is_ip(self.host):
            return ""
        numbered = _NUMBERED_HOST.match(self.short_host)
        return numbered[1].rstrip("_-") if numbered else self.short_host

    @property
    def mount_point(self) -> str:
        return _first(self.labels, "mountpoint", "mount_point")

    @property
    def unit(self) -> str:
        """Of systemd. node-exporter calls it `name`."""
        name = self.labels.get("name", "")
        is_unit = name.endswith(_UNIT_ENDINGS) or "systemd" in self.labels.get("alertname", "").lower()
        return self.labels.get("unit") or (name if is_unit else "")

    @property
    def scope(self) -> dict[str, str]:
        """The labels that say where and what, without those that vary between like alerts."""
        scope = {
            name: value
            for name, value in self.labels.items()
            if name not in BOOKKEEPING_LABELS and name not in _INSTANCE_LABELS
        }
        if workload := self.workload:
            scope["workload"] = workload
        # Two sites fail for different reasons; web-7 and web-8 are one service.
        if (site := _hostname(self.address)) and not re.search(r"\d", site):
            scope["address"] = site
        return scope

    @property
    def places(self) -> dict[str, str]:
        """The values for `${host}` and the like in a collector's query."""
        derived = {
            "host": self.host,
            "short_host": self.short_host,
            "pod": self.pod,
            "workload": self.workload,
            "unit": self.unit,
            "address": self.address,
        }
        return {name: value for name, value in {**self.labels, **derived}.items() if value}


def subject_of(labels: Mapping[str, str]) -> Subject:
    own = _without_exporter({name: value for name, value in labels.items() if value})
    if "gpu" in own or own.get("UUID", own.get("uuid", "")).startswith("GPU-"):
        own = _without(own, *_CARD_LABELS)
    if address := _probed_address(own):
        return Subject(own, address=address)
    # Within a namespace, `instance` is a pod's or an exporter's address and no host.
    host = _first(own, *_HOST_LABELS) or ("" if "namespace" in own else own.get("instance", ""))
    label = next((name for name in _RESOURCE_KINDS if name in own), "")
    return Subject(
        own, _hostname(host), resource_kind=_RESOURCE_KINDS.get(label, ""), resource_name=own.get(label, "")
    )


def workload_of_pod(pod: str) -> str:
    return _POD_SUFFIX.sub("", pod)


def _without_exporter(labels: dict[str, str]) -> dict[str, str]:
    pod, job = labels.get("pod", ""), labels.get("job", "")
    is_state_metrics = _STATE_METRICS in job or _STATE_METRICS in pod
    is_about_the_target = _ABOUT_THE_POD.search(labels.get("alertname", ""))
    names_a_resource = bool(labels.keys() & _RESOURCE_KINDS)
    reports_on_a_host = _HOST_EXPORTER.search(f"{job} {pod}") or (
        "node" in labels and (is_state_metrics or job == "kubelet")
    )
    if is_state_metrics and (pod or names_a_resource or "node" in labels or not is_about_the_target):
        labels = _without(labels, "instance")
        if _STATE_METRICS in labels.get("service", ""):
            labels = _without(labels, "service")

    # Without honor_labels, the metric's own labels were renamed to make room for the target's.
    if "exported_namespace" in labels or "exported_pod" in labels:
        labels = _without(labels, *_TARGET_LABELS)
    elif _is_exporters_pod(labels):
        labels = _without(labels, *_TARGET_LABELS)
        if (reports_on_a_host or _PROBE.search(pod)) and not names_a_resource:
            labels = _without(labels, "namespace")
    elif reports_on_a_host and not (pod or names_a_resource or is_about_the_target):
        labels = _without(labels, "namespace", *_TARGET_LABELS)

    for name in ("namespace", "pod", "container", "service", "node", "instance"):
        if f"exported_{name}" in labels:
            labels[name] = labels.pop(f"exported_{name}")
    return labels


def _is_exporters_pod(labels: Mapping[str, str]) -> bool:
    pod = labels.get("pod", "")
    if not _EXPORTER.search(pod):
        return False
    if resource := _first(labels, *_RESOURCE_KINDS):
        return _STATE_METRICS in pod or resource not in pod
    # These two report on other pods, and an exporter's pod can be one of them.
    if labels.get("job") in ("kubelet", _STATE_METRICS) and _STATE_METRICS not in pod:
        return False
    return not _ABOUT_THE_POD.search(labels.get("alertname", ""))


def _probed_address(labels: Mapping[str, str]) -> str:
    instance = labels.get("instance", "")
    if _PROBE.search(labels.get("job", "")) or _PROBE.search(labels.get("alertname", "")):
        return labels.get("target") or instance
    return instance if "://" in instance else ""


def _hostname(address: str) -> str:
    """Unlike `urlsplit().hostname` it keeps the letter case, which a log store's labels have too."""
    try:
        location = urlsplit(address if "://" in address else f"//{address}").netloc.rpartition("@")[2]
    except ValueError:
        return address
    if location.startswith("["):
        return location[1:].partition("]")[0]
    return location.partition(":")[0] if location.count(":") == 1 else location


def _is_ip(host: str) -> bool:
    return ":" in host or host.replace(".", "").isdigit()


def _first(labels: Mapping[str, str], *names: str) -> str:
    return next((labels[name] for name in names if name in labels), "")


def _without(labels: Mapping[str, str], *names: str) -> dict[str, str]:
    return {name: value for name, value in labels.items() if name not in names}
