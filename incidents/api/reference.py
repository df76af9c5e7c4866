"""The API reference page, rendered on the server from the OpenAPI schema."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

from seenbefore.base.links import absolute_url

Node = dict[str, Any]  # a piece of the OpenAPI document


@dataclass(frozen=True)
class Shape:
    """A type in words, such as "list of" and a link to the object `Candidate`."""

    words: str = ""
    link: str = ""


@dataclass(frozen=True)
class Field:
    name: str
    shape: Shape
    required: bool
    description: str


@dataclass(frozen=True)
class Operation:
    id: str
    topic: str
    method: str
    path: str
    description: str
    parameters: list[Field]
    body: dict[str, Shape]  # by media type
    replies: dict[str, Shape]  # by status, without the refusals


@require_safe
def reference_page(request: HttpRequest) -> HttpResponse:
    operations, objects = _reference()
    example = (
        f'curl {absolute_url("/api/v1/match")} -H "Authorization: Bearer $TOKEN" '
        """--json '{"text": "No space left on device"}'"""
    )
    return render(
        request, "api/reference.html", {"operations": operations, "objects": objects, "example": example}
    )


@cache
def _reference() -> tuple[list[Operation], dict[str, list[Field]]]:
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    operations = [
        _operation(path, method, node)
        for path, methods in schema["paths"].items()
        for method, node in methods.items()
    ]
    objects = {name: list(_fields(name, node)) for name, node in schema["components"]["schemas"].items()}
    return sorted(operations, key=lambda operation: operation.topic), objects


def _operation(path: str, method: str, node: Node) -> Operation:
    return Operation(
        id=node["operationId"],
        topic=node["tags"][0],
        method=method.upper(),
        path=path,
        description=node.get("description", ""),
        parameters=[
            Field(item["name"], _shape(item["schema"]), item.get("required", False), _description(item))
            for item in node.get("parameters", [])
        ],
        body=_shapes(node.get("requestBody", {})),
        replies={
            status: next(iter(_shapes(reply).values()), Shape("no body"))
            for status, reply in node["responses"].items()
            if status.startswith("2")
        },
    )


def _fields(object_name: str, node: Node) -> Iterator[Field]:
    required = node.get("required", []) if object_name.endswith("Request") else []
    for name, member in node.get("properties", {}).items():
        yield Field(name, _shape(member), name in required, _description(member))


def _description(node: Node) -> str:
    """Without the list of choices, which the shape gives."""
    description: str = node.get("description", "")
    return description.partition("* `")[0].strip()


def _shapes(node: Node) -> dict[str, Shape]:
    return {media_type: _shape(content["schema"]) for media_type, content in node.get("content", {}).items()}


def _shape(node: Node) -> Shape:
    if "$ref" in node:
        return Shape(link=node["$ref"].rpartition("/")[2])
    if members := node.get("allOf") or node.get("oneOf"):
        shape = _shape(members[0])
    elif "items" in node:
        item = _shape(node["items"])
        shape = Shape(f"list of {item.words}", item.link)
    elif "enum" in node:
        shape = Shape(" | ".join(str(value) for value in node["enum"] if value))
    else:
        shape = Shape(node.get("format") or node.get("type", "any"))
    return Shape(f"null or {shape.words}", shape.link) if node.get("nullable") else shape
