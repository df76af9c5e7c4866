"""GET /api/v1/alerts."""

from typing import Any

import django_filters
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView, RetrieveAPIView

from incidents.alerts.models import COLLECTING, Alert, AlertQuerySet, AlertStatus, load_answers
from incidents.alerts.payload import EARLIEST_TIME, LATEST_TIME
from incidents.api.answers import CandidateSerializer, IncidentReferenceSerializer
from incidents.api.moments import MomentFilter
from incidents.matching.answer import Verdict
from incidents.models.fields import choices
from seenbefore.base.links import absolute_url

_SANE_TIME = [MinValueValidator(EARLIEST_TIME), MaxValueValidator(LATEST_TIME)]


class AlertSerializer(serializers.ModelSerializer[Alert]):
    labels = serializers.DictField(child=serializers.CharField())
    annotations = serializers.DictField(child=serializers.CharField())
    url = serializers.SerializerMethodField()
    verdict = serializers.ChoiceField(
        choices(Verdict), source="answer.verdict", allow_null=True, help_text="Null until it is matched."
    )
    ambiguous = serializers.BooleanField(source="answer.ambiguous", default=False)
    runbook = IncidentReferenceSerializer(source="answer.runbook", allow_null=True)
    matches = CandidateSerializer(source="answer.matches", many=True, default=list)
    collecting = serializers.BooleanField(
        help_text="True until its collectors have ended and it was matched with what they brought."
    )
    deciding_lines = serializers.ListField(
        source="answer.deciding_lines", child=serializers.CharField(), default=list
    )
    no_error_found = serializers.BooleanField(source="answer.no_error_found", default=False)

    class Meta:
        model = Alert
        fields = [
            *"id url sender fingerprint status name labels annotations generator_url".split(),
            *"starts_at ends_at received last_seen matched_at likeness ignored".split(),
            *"verdict ambiguous runbook matches collecting deciding_lines no_error_found".split(),
        ]

    def get_url(self, alert: Alert) -> str:
        return absolute_url(alert.get_absolute_url())


class AlertFilter(django_filters.FilterSet):  # type: ignore[misc]
    status = django_filters.ChoiceFilter(choices=AlertStatus.choices)
    verdict = django_filters.ChoiceFilter(choices=choices(Verdict))
    pending = django_filters.BooleanFilter("match", "isnull", help_text="Those without a verdict yet.")
    collecting = django_filters.BooleanFilter(method="filter_collecting")
    since = MomentFilter("starts_at", "gte", validators=_SANE_TIME, help_text="Started at or after.")
    until = MomentFilter("starts_at", "lt", validators=_SANE_TIME, help_text="Started before.")

    class Meta:
        model = Alert
        fields = ["fingerprint", "name", "sender", "likeness", "ignored"]

    def filter_collecting(self, alerts: AlertQuerySet, name: str, wanted: bool) -> AlertQuerySet:
        return alerts.collecting() if wanted else alerts.exclude(collection__in=COLLECTING)


class AlertView(GenericAPIView[Alert]):
    queryset = Alert.objects.prefetch_related("match").order_by("-starts_at", "-pk")
    serializer_class = AlertSerializer


class AlertList(AlertView, ListAPIView[Alert]):
    """Every episode with its answer, latest start first."""

    filterset_class = AlertFilter

    def paginate_queryset(self, queryset: QuerySet[Alert, Any]) -> list[Any]:
        page = super().paginate_queryset(queryset) or []
        load_answers(page)
        return page


class AlertDetail(AlertView, RetrieveAPIView[Alert]):
    """One episode with its answer."""
