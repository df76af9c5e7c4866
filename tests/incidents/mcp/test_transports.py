import logging
import sys

import httpx
import mcp
import pytest
from django.db.backends.signals import connection_created
from mcp.client.oauth import BearerAuth

from incidents.lessons.models import Lesson
from incidents.matching import matcher
from incidents.mcp.server import build_server
from seenbefore.accounts.models import ApiToken
from tests.support.installation import ROOT
from tests.support.pages import CAUSE, TRACE, hung_task
from tests.support.services import PATIENCE
from tests.support.tickets import add

MODES = ["auto", "legacy"]
READING = {"match", "search", "read_incident", "read_alert"}
LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture
def url(live_server):
    add(hung_task())
    return f"{live_server.url}/api/v1/mcp"


@pytest.fixture
def http(url):
    token = ApiToken.issue("tests", ["read"])
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    with httpx.Client(headers=headers, trust_env=False, timeout=PATIENCE) as client:
        yield client


@pytest.mark.parametrize("mode", MODES)
def test_a_read_token_matches_and_only_a_write_token_teaches(url, connect, mode):
    reader = connect(url, mode=mode, auth=BearerAuth(ApiToken.issue("reader", ["read"])))
    writer = connect(url, mode=mode, auth=BearerAuth(ApiToken.issue("writer", ["read", "write"])))
    marking = {"incident": "OPS-1", "passage": CAUSE, "kind": "cause"}

    assert reader.call("match", text=TRACE)["matches"][0]["key"] == "OPS-1"
    assert reader.tools().keys() == READING
    assert "mark_passage" in reader.refusal("mark_passage", **marking)
    writer.call("mark_passage", **marking)
    assert Lesson.objects.get().author == "writer (token)"


def test_it_needs_a_token_that_may_read_and_a_session_will_not_do(url, http, viewer):
    alerts_only = {"Authorization": f"Bearer {ApiToken.issue('alertmanager', ['alerts'])}"}

    assert viewer.post("/api/v1/mcp", LIST_TOOLS, content_type="application/json").status_code == 401
    assert http.post(url, json=LIST_TOOLS, headers=alerts_only).status_code == 403


def test_the_installations_own_host_and_origin_pass_and_no_others(url, http, settings):
    settings.ALLOWED_HOSTS = ["seenbefore.example.org"]
    settings.CSRF_TRUSTED_ORIGINS = ["https://seenbefore.example.org"]
    ours = {"Host": "seenbefore.example.org", "Origin": "https://seenbefore.example.org"}

    def status(**headers):
        return http.post(url, json=LIST_TOOLS, headers=ours | headers).status_code

    assert (status(), status(Origin="https://other.example.org"), status(Host="other.example.org")) == (
        200,
        403,
        400,
    )


def test_no_request_opens_a_stream(url, http):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"notifications": {"toolsListChanged": True}, "_meta": meta}
    listen = LIST_TOOLS | {"method": "subscriptions/listen", "params": params}
    headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "subscriptions/listen"}

    assert http.post(url, json=listen, headers=headers).json()["error"]["code"] == mcp.types.METHOD_NOT_FOUND
    assert http.get(url, headers={"Accept": "text/event-stream"}).status_code == 405


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"", 400), (b"{", 400), (b"[" * 9999, 400), (b" " * 5 * 2**20, 413)],
    ids=["empty", "cut", "deep", "large"],
)
def test_a_bad_body_is_refused(url, http, body, status):
    headers = {"Content-Type": "application/json", "User-Agent": "café".encode()}

    assert http.post(url, content=body, headers=headers).status_code == status


def test_a_tool_leaves_no_connection_open(url, connect):
    opened = []

    def note(connection, **_):
        opened.append(connection)

    connection_created.connect(note)
    connect(build_server()).call("search", query="backup")
    connection_created.disconnect(note)

    assert [each.connection for each in opened] == [None]


def test_a_crash_tells_the_agent_nothing_of_the_inside(connect, monkeypatch):
    monkeypatch.setattr(matcher, "match", lambda *_, **__: {}["an inner name"])

    assert "inner" not in connect(build_server()).refusal("match", text=TRACE)


def test_logging_is_left_as_it_was(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])

    build_server()

    assert logging.root.handlers == []


def test_the_sdk_is_not_imported_before_it_is_used(installation):
    code = "import sys, seenbefore.urls, incidents.management.commands.mcp; print('mcp' in sys.modules)"

    assert installation.run("shell", "-v0", "-c", code).stdout == "False\n"


def test_the_command_serves_on_standard_input_and_output(installation, connect, tmp_path):
    (tmp_path / "DiskFull.md").write_text("# Disk full\n\n## Fix\n\nDelete the old snapshots.\n")
    installation.run("ingest", tmp_path / "DiskFull.md")

    for mode, options, tool_count in [("auto", [], 4), ("legacy", ["--write", "user-1"], 6)]:
        arguments = [str(ROOT / "manage.py"), "mcp", *options]
        command = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=installation.env)
        agent = connect(command, mode=mode)

        assert agent.call("search", query="snapshots")["results"][0]["key"] == "DiskFull"
        assert len(agent.tools()) == tool_count
