import pytest

from incidents.collectors.forms import configure_collector
from tests.support.loki import loki_server


@pytest.fixture
def loki():
    with loki_server() as server:
        yield server


@pytest.fixture
def collector(db, loki):
    return configure_collector({"name": "logs", "kind": "loki", "url": loki.url, "query": '{host="${host}"}'})
