"""OpenSearch and Elasticsearch, which differ here only in how one signs in."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from incidents.analysis.routine import Line
from incidents.analysis.subject import Subject
from incidents.collectors.kinds.base import Option
from incidents.collectors.kinds.http import CollectorError, expected_shape
from incidents.collectors.kinds.logstore import Found, LogStore, Search, field_filters, validate_field_filters

# Those of ECS, Fluent Bit, the journal and OpenTelemetry.
_MESSAGE_FIELDS = ("message", "log", "MESSAGE", "body.text", "body")
_FIELD = r"[\w@.-]+"


class OpenSearch(LogStore):
    name = "opensearch"
    label = "OpenSearch"
    description = "The logs of the alert's host or pod, from an OpenSearch index."
    url_help = "Such as https://opensearch.example.org:9200, without the index."
    secret_help = "The password of a user who may read the index."
    ready_queries = {
        "Hosts, from Filebeat": 'host.name="${host}", host.name="${short_host}"',
        "Pods, from Filebeat": 'kubernetes.namespace="${namespace}", kubernetes.pod.name="${pod}"',
        "Hosts, from Fluent Bit": '_HOSTNAME="${host}", _HOSTNAME="${short_host}"',
        "Pods, from Fluent Bit": 'kubernetes.namespace_name="${namespace}", kubernetes.pod_name="${pod}"',
        "Pods, from OpenTelemetry": 'resource.k8s.namespace.name="${namespace}", '
        'resource.k8s.pod.name="${pod}"',
    }
    options = {
        "index": Option(
            "Index", "A name or pattern. Join several with commas.", r"\.?[\w*][\w*.,:+-]*", "logs-*"
        ),
        "message_field": Option("Message field", f"Empty tries {', '.join(_MESSAGE_FIELDS)}.", _FIELD),
        "time_field": Option("Time field", "", _FIELD, "@timestamp"),
    }

    @classmethod
    def validate_query(cls, query: str) -> None:
        validate_field_filters(query, ("=", "!="))

    def check(self) -> str:
        with expected_shape(self.label):
            dated = {"exists": {"field": self.option("time_field")}}
            reply = self._ask({"size": 1, "query": dated, "sort": self._order("desc")})
            if not (hits := reply["hits"]["hits"]):
                return f"{self.label} answers, but no document has the field {self.option('time_field')}."
            if not self._message(hits[0]):
                return (
                    f"{self.label} answers, but its newest document has no message. Name the message field."
                )
            return f"{self.label} answers. Its newest line is from {_time(hits[0]):%Y-%m-%d %H:%M} UTC."

    def search(self, search: Search) -> Found:
        window = {"gte": _millis(search.since), "lt": _millis(search.until), "format": "epoch_millis"}
        wanted, unwanted = self._filters(search)
        wanted.append({"range": {self.option("time_field"): window}})
        if search.phrases:
            asked = {"type": "phrase", "fields": self._message_fields(), "lenient": True}
            wanted.append(_any([{"multi_match": asked | {"query": phrase}} for phrase in search.phrases]))
        reply = self._ask(
            {
                "size": search.limit,
                "query": {"bool": {"filter": wanted, "must_not": unwanted}},
                "sort": self._order("asc" if search.oldest else "desc"),
            }
        )
        hits = reply["hits"]["hits"] if search.oldest else reply["hits"]["hits"][::-1]
        lines = [Line(self._message(hit), _time(hit)) for hit in hits]
        if lines and not any(line.text for line in lines):
            raise CollectorError("The documents have no message. Name the collector's message field.")
        is_partial = reply.get("timed_out") or reply.get("_shards", {}).get("failed")
        return Found(lines, "Some shards failed or timed out, so lines may be missing." if is_partial else "")

    def _filters(self, search: Search) -> tuple[list[Any], list[Any]]:
        """Different fields must all fit, and of the values for one field any."""
        wanted: dict[str, list[Any]] = {}
        unwanted: list[Any] = []
        for field, operator, value in field_filters(self.target.query, search.subject):
            prefix = _workload_prefix(value, search.subject) if search.whole_workload else ""
            # Dynamic mapping splits `web-1` into words and keeps it whole in FIELD.keyword; ECS does not.
            terms: list[Any] = [
                {"prefix": {name: prefix}} if prefix else {"term": {name: value}}
                for name in (field, f"{field}.keyword")
            ]
            # Where both exist, the split one would take `web` for `web-1`.
            terms[0] = {"bool": {"filter": terms[0], "must_not": {"exists": {"field": f"{field}.keyword"}}}}
            (wanted.setdefault(field, []) if operator == "=" else unwanted).extend(terms)
        return [_any(terms) for terms in wanted.values()], unwanted

    def _ask(self, body: Mapping[str, object]) -> Any:
        shared = {"_source": self._message_fields(), "timeout": "10s", "track_total_hits": False}
        # Otherwise a pattern that fits no index would look like a quiet log.
        strict = {"allow_no_indices": "false"}
        return self.client.request(f"/{self.option('index')}/_search", strict, body={**shared, **body}).json()

    def _order(self, direction: str) -> list[object]:
        """The lines of a trace share their millisecond, and were indexed in order."""
        by_time = {"order": direction, "unmapped_type": "date", "numeric_type": "date"}
        return [{self.option("time_field"): by_time}, {"_doc": direction}]

    def _message_fields(self) -> list[str]:
        return [named] if (named := self.option("message_field")) else list(_MESSAGE_FIELDS)

    def _message(self, hit: Mapping[str, Any]) -> str:
        texts = (_text_at(hit.get("_source"), field) for field in self._message_fields())
        return next(filter(None, texts), "")


class Elasticsearch(OpenSearch):
    name = "elasticsearch"
    label = "Elasticsearch"
    description = "The logs of the alert's host or pod, from an Elasticsearch index or data stream."
    url_help = "Such as https://elasticsearch.example.org:9200, without the index."
    secret_help = "With a user name, its password; without, an API key in its encoded form."
    token_scheme = "ApiKey"
    ready_queries = OpenSearch.ready_queries | {
        "Pods, from OpenTelemetry": 'resource.attributes.k8s.namespace.name="${namespace}", '
        'resource.attributes.k8s.pod.name="${pod}"'
    }


def _workload_prefix(value: str, subject: Subject) -> str:
    prefix = f"{subject.workload}-"
    return prefix if value == subject.pod and value.startswith(prefix) else ""


def _text_at(source: object, path: str) -> str:
    """A document can nest a dotted name at any of its dots, and any value can be a list."""
    if isinstance(source, list):
        return "\n".join(filter(None, (_text_at(item, path) for item in source)))
    if not path:
        return source if isinstance(source, str) else ""
    for name, value in source.items() if isinstance(source, dict) else ():
        if f"{path}.".startswith(f"{name}.") and (text := _text_at(value, path[len(name) + 1 :])):
            return text
    return ""


def _any(queries: list[Any]) -> dict[str, Any]:
    return {"bool": {"should": queries, "minimum_should_match": 1}}


def _time(hit: Mapping[str, Any]) -> datetime:
    """From its sort value, which is in milliseconds however the document spells its time."""
    return datetime.fromtimestamp(hit["sort"][0] / 1000, UTC)


def _millis(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)
