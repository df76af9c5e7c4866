"""What the OpenAPI schema says of every endpoint alike, and the page that shows it."""

from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe
from drf_spectacular.views import SpectacularSwaggerSplitView

_REFUSAL = {
    "type": "object",
    "description": "Either `detail`, or the errors of each field under its name.",
    "properties": {"detail": {"type": "string"}},
    "additionalProperties": True,
}
_ALWAYS = {
    "400": "The request is not valid.",
    "401": "The token is missing, unknown or revoked.",
    "403": "The token or the role lacks the scope.",
    "404": "There is no such object or page.",
    "429": "Too many requests. Retry-After says how many seconds to wait.",
}
_WITH_BODY = {"413": "The body is too large.", "415": "The body is not of an accepted type."}

# "Split" serves its script as a file, which the content security policy asks for.
_swagger = SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="api/reference.html")


@require_safe
def reference_page(request: HttpRequest) -> HttpResponseBase:
    """A plain view, so that a browser with no session is sent to the login page."""
    return _swagger(request)


def add_refusals(result: dict[str, Any], **_: object) -> dict[str, Any]:
    result["components"]["schemas"]["Refusal"] = _REFUSAL
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, meaning in (_ALWAYS | _WITH_BODY if "requestBody" in operation else _ALWAYS).items():
                operation["responses"].setdefault(status, {"description": meaning, "content": content})
    return result
