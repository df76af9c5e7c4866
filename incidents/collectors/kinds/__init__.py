"""Every kind of collector. Nothing here touches the database."""

from incidents.collectors.kinds.base import Kind
from incidents.collectors.kinds.journal import Journal
from incidents.collectors.kinds.kubernetes import Kubernetes
from incidents.collectors.kinds.loki import Loki
from incidents.collectors.kinds.opensearch import Elasticsearch, OpenSearch

KINDS: dict[str, type[Kind]] = {
    kind.name: kind for kind in (Kubernetes, Loki, OpenSearch, Elasticsearch, Journal)
}
