"""The SDK's server around the tools. The SDK is slow to import, so import this only where it is used."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from importlib.metadata import version
from typing import Any

import httpx
from django.conf import settings
from django.db import connections
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import ToolAnnotations

from incidents.lessons.models import InvalidLesson
from incidents.mcp import tools
from incidents.mcp.replies import NOTICE, Reply
from incidents.search.filters import BadQualifier
from incidents.search.lookup import BadName

INSTRUCTIONS = (
    "Seenbefore holds this team's past incidents and runbooks. Before you debug an error or an alert, "
    f"ask `match` whether it has been seen before, and give your user the links. {NOTICE}"
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)


def build_server(author: str = "") -> MCPServer:
    """With an author, it also has the tools that write."""
    server = MCPServer(
        "seenbefore",
        instructions=INSTRUCTIONS,
        version=version("seenbefore"),
        log_level=None,  # else it configures the root logger
        subscriptions=False,  # else a client can hold a web thread with an endless stream
    )
    for function in (tools.match, tools.search, tools.read_incident, tools.read_alert):
        _add(server, function, _READS)
    if author:
        teacher = tools.Teacher(author)
        _add(server, teacher.confirm_match, _WRITES)
        _add(server, teacher.mark_passage, _WRITES)
    return server


def _add(server: MCPServer, function: Callable[..., Reply], annotations: ToolAnnotations) -> None:
    @wraps(function)
    def tool(**arguments: Any) -> Reply:
        try:
            return {"notice": NOTICE} | function(**arguments)
        except (tools.BadCall, BadName, BadQualifier, InvalidLesson) as error:
            raise ToolError(str(error)) from None
        finally:
            # It runs on one of the SDK's threads, where no request's end would close them.
            connections.close_all()

    server.add_tool(tool, description=inspect.getdoc(function), annotations=annotations)


async def exchange(server: MCPServer, headers: Mapping[bytes, bytes], body: bytes) -> httpx.Response:
    """Answers one POST. The SDK speaks only ASGI, and its session manager can be run only once."""
    # Django has checked the host.
    security = TransportSecuritySettings(validate_host=False, allowed_origins=settings.CSRF_TRUSTED_ORIGINS)
    server.streamable_http_app(stateless_http=True, json_response=True, transport_security=security)
    request = httpx.Request("POST", settings.BASE_URL, headers=headers, content=body)
    async with server.session_manager.run():
        application: Any = server.session_manager.handle_request
        response = await httpx.ASGITransport(application).handle_async_request(request)
        await response.aread()
    return response
