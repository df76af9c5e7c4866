from typing import Any

import django_filters
from django.db.models import Count, Min, Q, QuerySet
from django.http import Http404
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView

from incidents.models import Occurrence

# Spellings of one signature differ only in case, so any of them will do.
_SIGNATURES = (
    Occurrence.objects.values("fingerprint")
    .annotate(
        any_kind=Min("kind"),
        any_symptom=Min("symptom"),
        any_detail=Min("detail"),
        incidents=Count("problem__incident", distinct=True),
    )
    .order_by("-incidents", "fingerprint")
)


class SignatureSerializer(serializers.Serializer[Any]):
    fingerprint = serializers.CharField()
    kind = serializers.CharField(source="any_kind")
    symptom = serializers.CharField(source="any_symptom", help_text="What look-alike faults share.")
    detail = serializers.CharField(source="any_detail", help_text="What tells them apart; may be empty.")
    incidents = serializers.IntegerField(help_text="How many carry it.")


class SignatureFilter(django_filters.FilterSet):  # type: ignore[misc]
    kind = django_filters.CharFilter(method="by_kind", help_text="Such as kernel or kernel.hung_task.")
    text = django_filters.CharFilter(method="by_text", help_text="Part of the symptom or the detail.")

    def by_kind(self, rows: QuerySet[Occurrence], name: str, kind: str) -> QuerySet[Occurrence]:
        return rows.filter(Q(kind=kind) | Q(kind__startswith=f"{kind}."))

    def by_text(self, rows: QuerySet[Occurrence], name: str, text: str) -> QuerySet[Occurrence]:
        return rows.filter(Q(symptom__icontains=text) | Q(detail__icontains=text))


class SignatureList(ListAPIView[Any]):
    """The signatures found in tickets, commonest first."""

    queryset = _SIGNATURES
    serializer_class = SignatureSerializer
    filterset_class = SignatureFilter


class SignatureDetail(RetrieveAPIView[Any]):
    """One signature. Its tickets are at /api/v1/incidents?signature=FINGERPRINT."""

    queryset = _SIGNATURES
    serializer_class = SignatureSerializer
    lookup_field = "fingerprint"

    def get_object(self) -> Any:
        try:
            return super().get_object()
        except Http404:
            raise Http404("No ticket has a signature with this fingerprint.") from None
