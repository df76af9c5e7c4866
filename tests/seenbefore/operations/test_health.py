import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.test import Client

from seenbefore.operations import health, rates
from tests.support.installation import Installation


@pytest.fixture
def no_database(db):
    def refuse(*_):
        raise OperationalError("connection refused")

    return lambda: connection.execute_wrapper(refuse)


def test_health_needs_no_login_and_no_known_host(client, db):
    assert client.get("/healthz", headers={"Host": "10.1.2.3:8000"}).status_code == 200


@pytest.mark.parametrize("path", ["/healthz", "/account", "/api/v1/incidents"])
def test_without_the_database_the_answer_is_503(viewer, no_database, path):
    viewer.raise_request_exception = False
    with no_database():
        reply = viewer.get(path)

    assert reply.status_code == 503
    assert "database does not answer" in reply.text


@pytest.mark.parametrize(
    ("name", "path", "status"),
    [
        ("REQUESTS", "/api/v1/match", 429),
        ("LOGINS", "/login", 429),
        ("WEBHOOKS", "/api/v1/webhooks/alertmanager", 503),
    ],
)
def test_a_caller_over_the_rate_is_refused_until_the_next_window(
    db, monkeypatch, time_machine, name, path, status
):
    limit = getattr(rates, name)
    monkeypatch.setattr(rates, name, rates.Limit(limit.what, 2, limit.status))
    time_machine.move_to(1_800_000_003, tick=False)
    client = Client()

    first, second, third = (client.post(path) for _ in range(3))
    assert "Retry-After" not in second
    assert (third.status_code, third["Retry-After"]) == (status, "10")
    assert client.post(path, REMOTE_ADDR="192.0.2.7").status_code == first.status_code
    time_machine.shift(10)
    assert client.post(path).status_code == first.status_code


def test_behind_a_tls_proxy(installation):
    installation.env["SEENBEFORE_BASE_URL"] = base = "https://seenbefore.example.org"
    assert "no issues" in installation.run("check", "--deploy", "--fail-level", "WARNING").stdout

    with installation.serve(), installation.client() as proxy:
        proxy.headers["Host"] = "seenbefore.example.org"
        plain = {"X-Forwarded-Proto": "http"}
        page = proxy.get("/login", headers={"X-Forwarded-Proto": "https"})

        assert "Secure" in page.headers["Set-Cookie"]
        assert "max-age" in page.headers["Strict-Transport-Security"]
        assert proxy.get("/login").status_code == 200
        assert proxy.get("/login", headers=plain).headers["Location"] == f"{base}/login"
        assert proxy.get("/healthz", headers=plain).status_code == 200
        assert proxy.post("/api/v1/webhooks/alertmanager", headers=plain).status_code == 401


@pytest.mark.django_db
def test_a_full_disk_under_the_embedded_database_is_named(client, monkeypatch, capsys):
    monkeypatch.setattr(health, "LEAST_FREE_BYTES", 2**60)
    monkeypatch.setattr(health, "connection", SimpleNamespace(vendor="sqlite"))

    reply = client.get("/healthz")
    with pytest.raises(CommandError, match="folder"):
        call_command("doctor", "folder")

    assert (reply.status_code, reply.json()["status"]) == (503, "the disk of the data folder is full")
    assert "is full" in capsys.readouterr().out


def test_a_deleted_secret_key_is_named_and_not_replaced(tmp_path):
    embedded = Installation(tmp_path)
    key = tmp_path / "data/secret-key"
    with embedded.serve(), embedded.client() as client:
        key.unlink()
        assert "secret-key is missing" in client.get("/healthz").text

    assert "secret-key is missing" in embedded.run("doctor", check=False).stderr
    assert not key.exists()


def test_requests_are_counted_one_at_a_time_as_the_storage_is_not_safe_for_threads(rf, monkeypatch):
    inside, crowds = [], []

    def count(*_, **__):
        inside.append(1)
        time.sleep(0.01)
        crowds.append(len(inside))
        return inside.pop()

    monkeypatch.setattr(rates.MemoryStorage, "incr", count)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(rates.rate_middleware(lambda request: None), [rf.get("/")] * 8))

    assert crowds == [1] * 8
