"""Grafana Loki, asked in LogQL."""

import json
import re
from datetime import UTC, datetime, timedelta

from django.core.exceptions import ValidationError

from incidents.analysis.routine import Line
from incidents.analysis.subject import Subject
from incidents.collectors.kinds.base import PLACE, Option
from incidents.collectors.kinds.http import expected_shape
from incidents.collectors.kinds.logstore import Found, LogStore, Search

_EPOCH = datetime.fromtimestamp(0, UTC)
# A string or a comment. Only a string in double quotes after a comparison can hold a place safely.
_STRING = re.compile(r'(?:(?P<operator>=~|!~|\|~|\|=|!=|=)\s*)?"(?P<text>(?:[^"\\]|\\.)*)"|`[^`]*`|#.*')
# In these stages a string is a template or a pattern of another language.
_FORMATS = re.compile(r"\|\s*(?:label_format|json|logfmt)\b[^|]*$")
_REGEX_SYNTAX = re.compile(r"[\\.+*?()|\[\]{}^$]")
_ORIGIN_LABELS = ("unit", "container", "k8s_container_name", "app", "service_name")


class Loki(LogStore):
    name = "loki"
    label = "Loki"
    description = "The logs of the alert's host or pod, from Grafana Loki or Grafana Cloud."
    url_help = "Such as http://loki.monitoring:3100, without /loki/api/v1."
    secret_help = "With a user name, its password or Grafana Cloud token; without, a bearer token."
    ready_queries = {
        "Pods, from Alloy or Promtail": '{namespace="${namespace}", pod="${pod}"}',
        "Pods, with the name as metadata": '{namespace="${namespace}"} | pod="${pod}"',
        "Pods, from OpenTelemetry": '{k8s_namespace_name="${namespace}"} | k8s_pod_name="${pod}"',
        "Workloads": '{namespace="${namespace}", pod=~"${workload}-.*"}',
        "Hosts, from the journal": '{host=~"${short_host}(\\\\..*)?"}',
    }
    options = {"tenant": Option("Tenant", "Where Loki has several. Join them with |.", r"[\w!.*'()|-]+")}

    @classmethod
    def validate_query(cls, query: str) -> None:
        if not query.startswith("{"):
            raise ValidationError('Begin with a stream selector, such as {host="${host}"}.')
        compared = [
            string["text"]
            for string in _STRING.finditer(query)
            if string["operator"] and not _FORMATS.search(_STRING.sub("", query[: string.end("operator")]))
        ]
        if len(PLACE.findall(query)) != sum(len(PLACE.findall(text)) for text in compared):
            raise ValidationError('Put each place in double quotes after a comparison: host="${host}".')

    def headers(self) -> dict[str, str]:
        tenant = self.option("tenant")
        return super().headers() | ({"X-Scope-OrgID": tenant} if tenant else {})

    def check(self) -> str:
        with expected_shape(self.label):
            reply = self.client.request("/loki/api/v1/labels").json()
            labels = self.client.quote(", ".join(reply.get("data") or []) if reply["status"] else "")
        return (
            f"Loki answers. Its labels are {labels}." if labels else "Loki answers, but has no recent logs."
        )

    def place(self, subject: Subject) -> str:
        return _logql(self.target.query, subject)

    def search(self, search: Search) -> Found:
        query = _logql(self.target.query, search.subject, whole_workload=search.whole_workload)
        if search.phrases:
            # On a line of its own, as the query may end in a comment.
            query += f'\n|~ "(?i){"|".join(search.phrases)}"'
        asked: dict[str, str | int] = {
            "query": query,
            "start": _nanoseconds(search.since),
            "end": _nanoseconds(search.until),
            "limit": search.limit,
            "direction": "forward" if search.oldest else "backward",
        }
        reply = self.client.request("/loki/api/v1/query_range", asked).json()
        records = []
        for stream in reply["data"]["result"]:
            origin = next((stream["stream"][name] for name in _ORIGIN_LABELS if name in stream["stream"]), "")
            values = stream["values"] if search.oldest else reversed(stream["values"])
            records += [(int(value[0]), str(value[1]), str(origin)) for value in values]
        # Only each stream is in order.
        records.sort(key=lambda record: record[0])
        lines = [
            Line(text, _EPOCH + timedelta(microseconds=at // 1000), origin) for at, text, origin in records
        ]
        warnings = " ".join(reply.get("warnings") or [])
        return Found(lines, f"Loki warns: {self.client.quote(warnings)}" if warnings else "")


def _logql(query: str, subject: Subject, *, whole_workload: bool = False) -> str:
    places = subject.places

    def filled(string: re.Match[str]) -> str:
        operator, text = string["operator"], string["text"]
        if not operator or not PLACE.search(text):
            return string[0]
        if (
            whole_workload
            and (operator, text) == ("=", "${pod}")
            and subject.pod.startswith(f"{subject.workload}-")
        ):
            operator, text = "=~", "${workload}-.*"
        is_regex = operator.endswith("~")
        return f'{operator}"{PLACE.sub(lambda place: _escaped(places[place[1]], is_regex), text)}"'

    return _STRING.sub(filled, query)


def _escaped(value: str, is_regex: bool) -> str:
    """For the regular expression first, then for the string that holds it. Go reads JSON's escapes."""
    value = _REGEX_SYNTAX.sub(r"\\\g<0>", value) if is_regex else value
    return json.dumps(value, ensure_ascii=False)[1:-1]


def _nanoseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1) * 1000
