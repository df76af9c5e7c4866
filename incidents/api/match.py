from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from incidents.analysis.query import MAX_TEXT_LENGTH, Query
from incidents.api.answers import AnswerSerializer
from incidents.matching.matcher import match
from seenbefore.accounts.models import Scope

MAX_LIMIT = 100


class PastedText(serializers.CharField):
    """Logs hold NULs and broken characters. Masking cleans them, so they are no reason to refuse."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)
        self.validators = []


class AlertQuestionSerializer(serializers.Serializer[Any]):
    labels = serializers.DictField(child=PastedText(), allow_empty=False)
    annotations = serializers.DictField(child=PastedText(), default=dict)


class QuestionSerializer(serializers.Serializer[Any]):
    text = PastedText(default="", help_text="A log or a question, of at most 1 MB. May accompany an alert.")
    alert = AlertQuestionSerializer(required=False)
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=5)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "alert" not in attrs and not attrs["text"].strip():
            raise serializers.ValidationError("Send “text” or “alert”.")
        parts = [
            f"{name}{value}" for pairs in attrs.get("alert", {}).values() for name, value in pairs.items()
        ]
        if len(attrs["text"]) + sum(map(len, parts)) > MAX_TEXT_LENGTH:
            raise serializers.ValidationError(f"The question is longer than {MAX_TEXT_LENGTH:,} characters.")
        return attrs

    def query(self) -> Query:
        text = self.validated_data["text"]
        if alert := self.validated_data.get("alert"):
            return Query.from_alert(alert["labels"], alert["annotations"], text)
        return Query.from_text(text)


class MatchView(APIView):
    required_scope = Scope.READ

    @extend_schema(operation_id="match", request=QuestionSerializer, responses=AnswerSerializer)
    def post(self, request: Request) -> Response:
        """Has this log, question or alert been seen before? Nothing is stored."""
        question = QuestionSerializer(data=request.data)
        question.is_valid(raise_exception=True)
        answer = match(question.query(), limit=question.validated_data["limit"])
        return Response(AnswerSerializer(answer).data)
