from contextlib import ExitStack

import mcp
import pytest
from anyio.from_thread import start_blocking_portal


class Agent:
    """The SDK's own client, on a thread of its own, as Playwright may hold this thread's event loop."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error
        return result.content[0].text


@pytest.fixture
def connect():
    """Takes the arguments of `mcp.Client`."""
    with start_blocking_portal() as portal, ExitStack() as clients:

        def connected(server, **options):
            client = portal.wrap_async_context_manager(mcp.Client(server, **options))
            return Agent(portal, clients.enter_context(client))

        yield connected
