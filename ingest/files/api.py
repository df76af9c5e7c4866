"""`POST /api/v1/incidents`. It lives here because `incidents` may not import `ingest`."""

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema, inline_serializer
from rest_framework import serializers, status
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from incidents.api.incidents import IncidentList
from incidents.documents import Document, Status
from incidents.models.fields import choices
from incidents.storage import Outcome, store
from ingest.files.own_format import to_document
from ingest.records import InvalidRecord
from seenbefore.base.api import TooLarge

MAX_TICKETS = 1000


def _optional_text(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(required=False, allow_null=True, allow_blank=True, help_text=help_text)


def _optional_words() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, allow_null=True)


def _optional_moment() -> serializers.DateTimeField:
    return serializers.DateTimeField(required=False, allow_null=True)


def _optional_flag(help_text: str) -> serializers.BooleanField:
    return serializers.BooleanField(required=False, allow_null=True, help_text=help_text)


# These describe the format in the schema. `own_format` reads it, for files and requests alike.
class TicketCommentSerializer(serializers.Serializer[object]):
    body = serializers.CharField(allow_null=True, allow_blank=True)
    id = _optional_text()
    author = _optional_text()
    created = _optional_moment()
    url = _optional_text()
    private = _optional_flag("Left out, unless the source includes restricted tickets.")


class TicketSerializer(serializers.Serializer[object]):
    key = serializers.CharField(help_text="What people call the ticket.")
    title = serializers.CharField()
    id = _optional_text("The tracker's unchanging id, if keys can change.")
    origin = _optional_text("The tracker's base URL; by default taken from `url`.")
    url = _optional_text()
    tracker = _optional_text("Names the markup: jira, phabricator, markdown or html. Else plain text.")
    type = _optional_text("`runbook`, `postmortem`, or the tracker's word, such as Bug or Feature.")
    description = _optional_text()
    status = serializers.ChoiceField(choices(Status), required=False, allow_null=True)
    resolution = _optional_text()
    duplicate_of = _optional_text("A key of the same origin.")
    project = _optional_text()
    labels = _optional_words()
    fix_versions = _optional_words()
    reporter = _optional_text()
    assignee = _optional_text()
    created = _optional_moment()
    updated = _optional_moment()
    restricted = _optional_flag("Withheld, unless the source includes restricted tickets.")
    comments = TicketCommentSerializer(many=True, required=False, allow_null=True)


class StoredTicketSerializer(serializers.Serializer[object]):
    key = serializers.CharField()
    outcome = serializers.ChoiceField([outcome.value for outcome in Outcome])


ONE_OR_MANY = PolymorphicProxySerializer(
    "Tickets", [TicketSerializer, TicketSerializer(many=True)], resource_type_field_name=None, many=False
)
STORED = inline_serializer(
    "StoredTickets", {"count": serializers.IntegerField(), "results": StoredTicketSerializer(many=True)}
)


class Incidents(IncidentList):
    __doc__ = IncidentList.__doc__

    @extend_schema(request=ONE_OR_MANY, responses={200: STORED, 201: STORED})
    def post(self, request: Request) -> Response:
        """Add or update one ticket, or a list of up to 1,000. If any is invalid, none is stored."""
        documents = _documents(request.data)
        outcomes = list(store(documents))
        results = [
            {"key": document.key, "outcome": outcome}
            for document, outcome in zip(documents, outcomes, strict=True)
        ]
        code = status.HTTP_201_CREATED if Outcome.NEW in outcomes else status.HTTP_200_OK
        return Response({"count": len(results), "results": results}, code)


def _documents(body: object) -> list[Document]:
    tickets = body if isinstance(body, list) else [body]
    if len(tickets) > MAX_TICKETS:
        raise TooLarge(f"Send at most {MAX_TICKETS} tickets at a time.")
    documents, causes = [], []
    for number, ticket in enumerate(tickets, 1):
        try:
            documents.append(to_document(ticket))
        except InvalidRecord as error:
            causes.append(f"Ticket {number}: {error}.")
    if causes:
        raise ValidationError({"detail": f"Nothing was stored. {causes[0]}", "errors": causes})
    return documents
