"""The whole API against its own schema."""

import socket

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from seenbefore.accounts.models import ApiToken
from tests.support.pages import fire, hung_task
from tests.support.tickets import add

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]

schema = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
schema.app = get_wsgi_application()


@pytest.fixture
def no_network(monkeypatch):
    """Generated bodies hold URLs. The application is called in this process, and nothing may leave it."""

    def refuse(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "This test has no network.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)


@pytest.fixture
def token(db):
    """With something to find. As with Django's own test client, requests share the test's connection."""
    add(hung_task())
    fire(1)
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield ApiToken.issue("tests")
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


# Without a parameter of pytest's own, all operations would share one test id.
@pytest.mark.parametrize("checks", [CHECKS], ids=["conforms"])
@schema.parametrize()
@settings(max_examples=15, phases=[Phase.explicit, Phase.generate], suppress_health_check=list(HealthCheck))
def test_no_request_gets_a_server_error_or_a_reply_outside_the_schema(case, checks, token, no_network):
    case.call_and_validate(headers={"Authorization": f"Bearer {token}"}, checks=checks)


def test_the_schema_is_valid_and_generated_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")

    assert "/api/v1/match" in (tmp_path / "schema.yaml").read_text()


def test_the_schema_is_served_to_callers_only(api, client):
    assert api.get("/api/v1/schema").json()["paths"].keys() == schema.raw_schema["paths"].keys()
    assert client.get("/api/v1/schema").status_code == 401
