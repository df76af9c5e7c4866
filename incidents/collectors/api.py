"""/api/v1/alerts/ID/output: what was collected for an alert, and what a script adds to it."""

from collections.abc import Mapping
from typing import IO, Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import BaseParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from incidents.alerts.models import Alert
from incidents.collectors.excerpts import TooMuchOutput, attach_output
from incidents.collectors.models import Excerpt
from seenbefore.accounts.api import caller
from seenbefore.accounts.models import Scope
from seenbefore.base.api import BoundedJSONParser, TooLarge
from seenbefore.base.text import decode_log

MAX_OUTPUT_LENGTH = 2**20


class LineSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    at = serializers.DateTimeField(allow_null=True)
    origin = serializers.CharField()
    count = serializers.IntegerField()


class ExcerptSerializer(serializers.ModelSerializer[Excerpt]):
    new_lines = LineSerializer(many=True)
    routine_lines = LineSerializer(many=True)

    class Meta:
        model = Excerpt
        fields = "name state note place since until read_at lines_read new_lines routine_lines".split()


class RawTextField(serializers.CharField):
    """Takes NUL and other stray characters, which programs do print. Masking removes them."""

    def run_validators(self, value: Any) -> None:
        if len(value) > MAX_OUTPUT_LENGTH:
            raise TooLarge(f"The output is longer than {MAX_OUTPUT_LENGTH:,} characters. Send its end.")


class OutputSerializer(serializers.Serializer[Any]):
    text = RawTextField(help_text="A log, or a command's output.")
    name = serializers.CharField(
        default="Output", max_length=100, help_text="Output under the same name replaces the earlier."
    )


class PlainTextParser(BaseParser):
    media_type = "text/plain"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        query = parser_context["request"].query_params.dict() if parser_context else {}
        # A character takes up to four bytes.
        return query | {"text": decode_log(stream.read(4 * MAX_OUTPUT_LENGTH + 1))}


class AlertOutput(APIView):
    parser_classes = [BoundedJSONParser, PlainTextParser]

    @property
    def required_scope(self) -> Scope:
        """Whoever may send an alert may add to it."""
        if self.request.method in SAFE_METHODS:
            return Scope.READ
        who = caller(self.request)
        return Scope.ALERTS if who and who.allows(Scope.ALERTS) else Scope.WRITE

    @extend_schema(summary="What was collected for an alert", responses=ExcerptSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return Response(ExcerptSerializer(get_object_or_404(Alert, pk=pk).excerpts.all(), many=True).data)

    @extend_schema(
        summary="Attach evidence to an alert",
        description="The alert is matched with it before the reply. As `text/plain`, the body is the text.",
        request={"application/json": OutputSerializer, "text/plain": str},
        responses=ExcerptSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        alert = get_object_or_404(Alert, pk=pk)
        output = OutputSerializer(data=request.data)
        output.is_valid(raise_exception=True)
        try:
            excerpt = attach_output(alert, **output.validated_data)
        except TooMuchOutput as error:
            raise serializers.ValidationError({"name": [str(error)]}) from None
        return Response(ExcerptSerializer(excerpt).data)
