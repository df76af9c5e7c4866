"""Where Alertmanager and Grafana send alerts. A 200 means that they are stored."""

import logging
from typing import Any, cast

from django.db import InterfaceError, OperationalError
from drf_spectacular.utils import OpenApiResponse, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from incidents.alerts.episodes import receive
from incidents.alerts.payload import MAX_ALERTS, Malformed, TooManyAlerts, read_payload
from seenbefore.accounts.api import TokenAuthentication
from seenbefore.accounts.models import ApiToken, Scope
from seenbefore.base.api import TooLarge

logger = logging.getLogger(__name__)

REFUSALS_LISTED = 20


class DatabaseUnavailable(APIException):
    # Alertmanager retries a 5xx at once, and a 4xx only minutes later.
    status_code = 503
    default_detail = "The database is unavailable. Send this again."
    default_code = "database_unavailable"


# These describe the body in the schema. `read_payload` reads it, many times faster.
class WebhookAlertSerializer(serializers.Serializer[Any]):
    labels = serializers.DictField(child=serializers.CharField(), allow_empty=False)
    annotations = serializers.DictField(child=serializers.CharField(), required=False)
    status = serializers.CharField(required=False, help_text="firing or resolved")
    startsAt = serializers.DateTimeField(required=False)  # noqa: N815
    endsAt = serializers.DateTimeField(required=False)  # noqa: N815
    fingerprint = serializers.CharField(required=False)
    generatorURL = serializers.CharField(required=False)  # noqa: N815


class ReceiptSerializer(serializers.Serializer[Any]):
    accepted = serializers.IntegerField()
    new = serializers.IntegerField(help_text="Episodes that were not known before.")
    refused = serializers.IntegerField()
    causes = serializers.ListField(child=serializers.CharField(), help_text="Of the first refusals.")


_ERROR = inline_serializer("WebhookError", {"detail": serializers.CharField()})


class AlertmanagerWebhook(APIView):
    authentication_classes = [TokenAuthentication]
    required_scope = Scope.ALERTS
    # Alertmanager does not retry a 429 until its next group interval, by when an alert may be gone.
    throttle_classes = []

    @extend_schema(
        summary="Receive alerts from Alertmanager or Grafana",
        request=inline_serializer("Webhook", {"alerts": WebhookAlertSerializer(many=True)}),
        responses={
            200: ReceiptSerializer,
            400: OpenApiResponse(_ERROR, "The body holds no usable alert."),
            413: OpenApiResponse(_ERROR, f"The body is too large, or holds over {MAX_ALERTS:,} alerts."),
            503: OpenApiResponse(_ERROR, DatabaseUnavailable.default_detail),
        },
    )
    def post(self, request: Request) -> Response:
        try:
            payload = read_payload(request.data)
        except TooManyAlerts as error:
            raise TooLarge(str(error)) from None
        except Malformed as error:
            raise ParseError(str(error)) from None
        sender = cast(ApiToken, request.auth).name
        new = receive(sender, payload.alerts, payload.group)
        causes = payload.refusals[:REFUSALS_LISTED]
        if causes:
            logger.warning("Refused %d alerts from %s. %s", len(payload.refusals), sender, causes[0])
        return Response(
            {"accepted": len(payload.alerts), "new": new, "refused": len(payload.refusals), "causes": causes}
        )

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, OperationalError | InterfaceError):
            logger.error("A webhook was turned away, as the database is unavailable: %s", exc)
            exc = DatabaseUnavailable()
        return super().handle_exception(exc)
