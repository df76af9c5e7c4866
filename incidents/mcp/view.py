"""POST /api/v1/mcp."""

from typing import Any

from asgiref.sync import async_to_sync
from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.views import APIView

from seenbefore.accounts.api import TokenAuthentication
from seenbefore.accounts.models import ApiToken, Scope
from seenbefore.base.api import TooLarge

MAX_BODY_BYTES = 4 * 2**20  # as in the SDK


class McpView(APIView):
    authentication_classes = [TokenAuthentication]
    required_scope = Scope.READ
    schema = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that asks for an event stream must hear 405, not 406."""
        return super().perform_content_negotiation(request, force=True)

    def post(self, request: Request) -> HttpResponse:
        from incidents.mcp.server import build_server, exchange

        body = request.read(MAX_BODY_BYTES + 1)
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge(f"The body is larger than {MAX_BODY_BYTES >> 20} MB.")
        token = request.auth
        may_write = isinstance(token, ApiToken) and token.allows(Scope.WRITE)
        server = build_server(f"{token} (token)" if may_write else "")
        # WSGI decodes headers as Latin-1, which httpx would refuse.
        headers = {name.encode("latin-1"): value.encode("latin-1") for name, value in request.headers.items()}
        reply = async_to_sync(exchange)(server, headers, body)
        return HttpResponse(reply.content, status=reply.status_code, headers=dict(reply.headers))
