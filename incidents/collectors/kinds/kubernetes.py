"""The Kubernetes API: what `kubectl describe` and `kubectl logs` would show of an alert's subject.

No `spec` is ever kept, as it holds environment values.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from incidents.analysis.logs import is_error
from incidents.analysis.routine import Baseline, Line, safe_lines, split_routine
from incidents.analysis.subject import Subject, SubjectKind
from incidents.collectors.kinds.base import (
    BASELINE_AGE,
    LEAD_TIME,
    MIN_BASELINE_AGE,
    NO_BASELINE,
    Collected,
    Kind,
)
from incidents.collectors.kinds.http import Client, CollectorError, expected_shape

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
MAX_PODS = 3
MAX_CONTAINERS = 2
MAX_LISTED = 200
CURRENT_LINES = 700
CRASH_LINES = 200

_WORKLOAD_PATHS = {
    "deployment": "/apis/apps/v1/namespaces/{}/deployments/{}",
    "statefulset": "/apis/apps/v1/namespaces/{}/statefulsets/{}",
    "daemonset": "/apis/apps/v1/namespaces/{}/daemonsets/{}",
    "job": "/apis/batch/v1/namespaces/{}/jobs/{}",
}
_EVENT_KINDS = {
    "deployment": "Deployment",
    "statefulset": "StatefulSet",
    "daemonset": "DaemonSet",
    "job": "Job",
    "cronjob": "CronJob",
    "persistentvolumeclaim": "PersistentVolumeClaim",
    "horizontalpodautoscaler": "HorizontalPodAutoscaler",
}
# Only such a name goes into a path or a selector, so that no label can lead elsewhere.
_NAME = re.compile(r"[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?")
_GOOD_WHEN_TRUE = re.compile(r"Ready|Available|Progressing|Complete|Success|Scheduled|Initialized")
# Kubernetes files these under Normal.
_TELLING_REASONS = re.compile(r"NodeHas(?!Sufficient|No)|NodeNot|Preempt|Evict|NotTriggerScaleUp|Rebooted")
_SELECTOR_FORMS = {"In": "{} in ({})", "NotIn": "{} notin ({})", "Exists": "{}", "DoesNotExist": "!{}"}

Object = Mapping[str, Any]


class Kubernetes(Kind):
    name = "kubernetes"
    label = "Kubernetes"
    description = "Status, events and logs of the alert's pod, workload or node."
    url_help = "Of the API server. Leave it empty for the cluster that Seenbefore runs in."
    secret_help = "A service account's token. Leave it empty for the cluster that Seenbefore runs in."
    needs_url = False

    @classmethod
    def serves(cls, query: str, subject: Subject) -> bool:
        if subject.kind == SubjectKind.HOST:
            # Finding a node by its address would need the right to list them all.
            return _are_names(subject.host.lower()) and bool(subject.host_family)
        if subject.kind == SubjectKind.POD:
            return _are_names(subject.namespace, subject.pod)
        return subject.resource_kind in _EVENT_KINDS and _are_names(subject.namespace, subject.resource_name)

    def connect(self) -> Client:
        if not self.target.url:
            host, port = os.environ.get("KUBERNETES_SERVICE_HOST"), os.environ.get("KUBERNETES_SERVICE_PORT")
            if not host:
                raise CollectorError("Seenbefore does not run in a cluster. Give the API server's address.")
            try:
                # Read each time, as the token rotates.
                token, authority = ((SERVICE_ACCOUNT / name).read_text() for name in ("token", "ca.crt"))
            except OSError:
                raise CollectorError("This pod has no service account token mounted.") from None
            url = f"https://{f'[{host}]' if ':' in host else host}:{port or 443}"
            self.target = replace(
                self.target, url=url, username="", secret=token.strip(), ca_certificate=authority
            )
        return super().connect()

    def check(self) -> str:
        lacking = []
        with expected_shape(self.label):
            for verb, path in (("get", "pods"), ("get", "pods/log"), ("list", "events"), ("get", "nodes")):
                resource, _, part = path.partition("/")
                asked = {"resourceAttributes": {"verb": verb, "resource": resource, "subresource": part}}
                reply = self.client.request(
                    "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", body={"spec": asked}
                )
                if not reply.json()["status"]["allowed"]:
                    lacking.append(f"{verb} {path}")
        if lacking:
            return f"Kubernetes answers, but across the cluster this account may not {', '.join(lacking)}."
        return "Kubernetes answers, and this account may read pods, their logs, events and nodes."

    def collect(self, subject: Subject, start: datetime) -> Collected:
        self._subject, self._start, self._since = subject, start, start - LEAD_TIME
        self._facts: list[Line] = []
        self._logs: list[Line] = []
        self._baseline = Baseline()
        kind = {SubjectKind.HOST: "node", SubjectKind.POD: "pod"}.get(subject.kind, subject.resource_kind)
        self._collected = collected = Collected(f"{kind} {subject.name}", self._since, datetime.now(UTC))
        with expected_shape(self.label):
            if kind == "node":
                self._node()
            elif kind == "pod":
                self._named_pod()
            else:
                self._resource()
        facts = sorted(self._facts, key=lambda line: line.at or start)
        # The last crash leads, as its error says more than the back-off that followed it.
        logs = sorted(self._logs, key=lambda line: line.never_routine)
        collected.lines_read += len(facts)
        lines = safe_lines([replace(fact, never_routine=True) for fact in facts] + logs)
        collected.new, collected.routine = split_routine(lines, self._baseline)
        if not self._baseline and not all(line.never_routine for line in logs):
            collected.notes.append(NO_BASELINE)
        return collected

    def _node(self) -> None:
        names = dict.fromkeys([self._subject.host.lower(), self._subject.short_host.lower()])
        for name in filter(_are_names, names):
            if node := self._find(f"/api/v1/nodes/{name}"):
                self._facts += _bad_conditions(node, f"node/{name}")
                self._events("default", "Node", name)
                return
        self._collected.notes.append("The cluster has no such node.")

    def _named_pod(self) -> None:
        namespace, name = self._subject.namespace, self._subject.pod
        if pod := self._find(f"/api/v1/namespaces/{namespace}/pods/{name}"):
            self._pod(pod)
        else:
            self._collected.notes.append("The pod no longer exists, so only its events were read.")
            self._events(namespace, "Pod", name)

    def _resource(self) -> None:
        namespace, kind, name = (
            self._subject.namespace,
            self._subject.resource_kind,
            self._subject.resource_name,
        )
        workload = (
            self._find(_WORKLOAD_PATHS[kind].format(namespace, name)) if kind in _WORKLOAD_PATHS else None
        )
        self._events(namespace, _EVENT_KINDS[kind], name)
        if not workload:
            if kind in _WORKLOAD_PATHS:
                self._collected.notes.append(f"The {kind} no longer exists, so only its events were read.")
            return
        self._facts += _bad_conditions(workload, f"{kind}/{name}")
        if not (selector := _label_selector(workload["spec"].get("selector") or {})):
            return
        with self._optional():
            pods = self._list(f"/api/v1/namespaces/{namespace}/pods", labelSelector=selector)
            for pod in sorted(filter(self._is_unhealthy, pods), key=_created)[-MAX_PODS:]:
                self._pod(pod)
        if kind == "deployment":
            # A quota or an admission webhook that refuses its pods shows on its ReplicaSet.
            with self._optional():
                sets = self._list(f"/apis/apps/v1/namespaces/{namespace}/replicasets", labelSelector=selector)
                for newest in sorted(sets, key=_created)[-1:]:
                    self._events(namespace, "ReplicaSet", newest["metadata"]["name"])

    def _pod(self, pod: Object) -> None:
        namespace, name, status = self._subject.namespace, pod["metadata"]["name"], pod.get("status", {})
        if status.get("reason"):
            # An evicted or rejected pod may have no container status at all.
            self._facts.append(
                _fact(f"pod/{name}", None, status.get("phase"), status["reason"], status.get("message"))
            )
        self._facts += _bad_conditions(pod, f"pod/{name}", only=("PodScheduled", "DisruptionTarget"))
        self._events(namespace, "Pod", name)
        containers = _containers(pod)
        suspects = [c for c in containers if self._is_troubled(c) or c["name"] == self._subject.container]
        suspects.sort(key=lambda container: container["name"] != self._subject.container)
        for container in (suspects or status.get("containerStatuses", []))[:MAX_CONTAINERS]:
            self._container(name, container)
        if _are_names(node := pod["spec"].get("nodeName", "")):
            with self._optional():
                self._facts += _bad_conditions(self._find(f"/api/v1/nodes/{node}") or {}, f"node/{node}")

    def _container(self, pod: str, container: Object) -> None:
        origin, state = f"{pod}/{container['name']}", container.get("state", {})
        last_end = container.get("lastState", {}).get("terminated")
        # A container that has run well since last week did not fail of what ended it then.
        crashed = last_end and ("running" not in state or self._restarted_lately(container))
        for end in filter(None, [crashed and last_end, state.get("terminated")]):
            reason = f"{end.get('reason') or 'Error'}, exit code {end.get('exitCode')}"
            self._facts.append(_fact(origin, end.get("finishedAt"), "Terminated", reason, end.get("message")))
        if waiting := state.get("waiting"):
            self._facts.append(_fact(origin, None, "Waiting", waiting.get("reason"), waiting.get("message")))
        # While it waits to restart, its current log is the previous one over again.
        if crashed and "terminated" not in state:
            self._log(pod, container["name"], previous=True, has_ended=True)
        if state and not waiting:
            self._log(pod, container["name"], previous=False, has_ended="terminated" in state)

    def _log(self, pod: str, container: str, *, previous: bool, has_ended: bool) -> None:
        # Not `limitBytes`, which drops the newest lines.
        asked: dict[str, str | int] = {
            "container": container,
            "previous": str(previous).lower(),
            "timestamps": "true",
            "tailLines": CRASH_LINES if has_ended else CURRENT_LINES,
        }
        origin = f"{pod}/{container}{', previous run' * previous}"
        with self._optional(f"The log of {origin} could not be read. "):
            reply = self.client.request(f"/api/v1/namespaces/{self._subject.namespace}/pods/{pod}/log", asked)
            rows = [row for row in reply.lines()[-CURRENT_LINES - 1 :] if row]
            if len(rows) == 1 and rows[0].startswith("unable to retrieve container logs"):
                raise CollectorError("The node no longer has it.")
            self._collected.lines_read += len(rows)
            lines = [_log_line(row, origin, never_routine=has_ended) for row in rows]
            self._logs += [line for line in lines if has_ended or not line.at or line.at >= self._since]
            if not has_ended:
                self._baseline.add(
                    safe_lines(self._older(lines, BASELINE_AGE) or self._older(lines, MIN_BASELINE_AGE))
                )
            if reply.flaw:
                raise CollectorError(reply.flaw)

    def _older(self, lines: list[Line], age: timedelta) -> list[Line]:
        return [line for line in lines if line.at and line.at < self._start - age]

    def _events(self, namespace: str, kind: str, name: str) -> None:
        with self._optional():
            about = f"involvedObject.kind={kind},involvedObject.name={name}"
            for event in self._list(f"/api/v1/namespaces/{namespace}/events", fieldSelector=about):
                series = event.get("series") or {}
                stamps = [series.get("lastObservedTime"), event.get("lastTimestamp"), event.get("eventTime")]
                stamp = next(filter(None, stamps), _created(event))
                message = event.get("message", "").removeprefix("(combined from similar events): ")
                reason = event.get("reason", "")
                is_telling = (
                    event.get("type") == "Warning" or _TELLING_REASONS.search(reason) or is_error(message)
                )
                line = _fact(f"{kind.lower()}/{name}, event", stamp, event.get("type"), reason, message)
                if is_telling and (not line.at or line.at >= self._since):
                    self._facts.append(replace(line, count=series.get("count") or event.get("count") or 1))

    def _is_unhealthy(self, pod: Object) -> bool:
        """Its phase does not tell: a pod that crashes in a loop is Running."""
        phase = pod.get("status", {}).get("phase")
        return phase not in ("Running", "Succeeded") or any(map(self._is_troubled, _containers(pod)))

    def _is_troubled(self, container: Object) -> bool:
        state = container.get("state", {})
        if "terminated" in state:
            return bool(state["terminated"].get("exitCode"))
        if state.get("waiting", {}).get("reason") == "PodInitializing":
            return False
        return not container.get("ready") or self._restarted_lately(container)

    def _restarted_lately(self, container: Object) -> bool:
        ended = _moment(container.get("lastState", {}).get("terminated", {}).get("finishedAt"))
        return ended is not None and ended >= self._since

    def _find(self, path: str) -> Object | None:
        try:
            found: Object = self.client.request(path).json()
        except CollectorError as error:
            if error.status == 404:
                return None
            raise
        return found

    def _list(self, path: str, **selectors: str) -> list[Object]:
        reply = self.client.request(path, {"limit": MAX_LISTED, **selectors}).json()
        if reply["metadata"].get("continue"):
            self._collected.lacks(f"Only the first {MAX_LISTED} {path.rpartition('/')[2]} were read.")
        return list(reply["items"])

    @contextmanager
    def _optional(self, what: str = "") -> Iterator[None]:
        """The rest is still worth having if this part fails."""
        try:
            yield
        except CollectorError as error:
            self._collected.lacks(f"{what}{error}")


def _bad_conditions(thing: Object, origin: str, only: tuple[str, ...] = ()) -> Iterator[Line]:
    for condition in thing.get("status", {}).get("conditions", []):
        kind, status = condition["type"], condition["status"]
        is_bad = (status == "True") != bool(_GOOD_WHEN_TRUE.search(kind))
        if is_bad and (not only or kind in only):
            at, reason = condition.get("lastTransitionTime"), condition.get("reason")
            yield _fact(origin, at, f"{kind}={status}", reason, condition.get("message"))


def _fact(origin: str, stamp: str | None, state: str | None, reason: str | None, message: str | None) -> Line:
    heading = " ".join(filter(None, [state, reason]))
    return Line(f"{heading}: {message}" if message else heading, _moment(stamp), origin)


def _log_line(row: str, origin: str, *, never_routine: bool) -> Line:
    stamp, _, text = row.partition(" ")
    at = _moment(stamp)
    return Line(text if at else row, at, origin, never_routine=never_routine)


def _containers(pod: Object) -> list[Object]:
    status = pod.get("status", {})
    return [*status.get("initContainerStatuses", []), *status.get("containerStatuses", [])]


def _label_selector(selector: Object) -> str:
    terms = [f"{name}={value}" for name, value in selector.get("matchLabels", {}).items()]
    for rule in selector.get("matchExpressions", []):
        terms.append(_SELECTOR_FORMS[rule["operator"]].format(rule["key"], ",".join(rule.get("values", []))))
    return ",".join(terms)


def _created(thing: Object) -> str:
    return str(thing["metadata"]["creationTimestamp"])


def _moment(stamp: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(stamp).astimezone(UTC) if stamp and "T" in stamp else None
    except ValueError:
        return None


def _are_names(*names: str) -> bool:
    return all(map(_NAME.fullmatch, names))
