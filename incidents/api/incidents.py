from typing import Any

import django_filters
from django.db.models import Prefetch, QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView

from incidents.api.answers import (
    ChangeSerializer,
    IncidentReferenceSerializer,
    PassageSerializer,
    QuoteSerializer,
)
from incidents.api.moments import MomentFilter
from incidents.documents import Status, TicketType
from incidents.models import Entry, Incident, Occurrence, Problem
from incidents.models.fields import choices
from incidents.search.filters import condition
from incidents.search.lookup import names
from incidents.search.syntax import Qualifier
from incidents.storage.quotes import Quotes


class IncidentSerializer(IncidentReferenceSerializer):
    tags = serializers.ListField(child=serializers.CharField())
    fix_versions = serializers.ListField(child=serializers.CharField())
    changes = ChangeSerializer(many=True)

    class Meta(IncidentReferenceSerializer.Meta):
        fields = [
            *IncidentReferenceSerializer.Meta.fields,
            *"source tracker type status resolution project tags fix_versions changes".split(),
            *"reporter assignee created updated resolved stored duplicate_of original".split(),
        ]


class EntrySerializer(serializers.ModelSerializer[Entry]):
    class Meta:
        model = Entry
        fields = ["id", "native_id", "kind", "title", "text", "author", "is_bot", "private", "created", "url"]


class FindingSerializer(QuoteSerializer):
    class Meta(QuoteSerializer.Meta):
        fields = ["kind", "state", "confidence", *QuoteSerializer.Meta.fields, "entry", "start", "end"]


class OccurrenceSerializer(serializers.ModelSerializer[Occurrence]):
    class Meta:
        model = Occurrence
        fields = ["fingerprint", "kind", "symptom", "detail", "entry", "start", "end"]


class QuotesSerializer(serializers.Serializer[Quotes]):
    cause = QuoteSerializer(allow_null=True)
    workaround = QuoteSerializer(allow_null=True)
    fix = QuoteSerializer(allow_null=True)
    shipped = ChangeSerializer(many=True)
    passages = PassageSerializer(many=True)


class ProblemSerializer(serializers.ModelSerializer[Problem]):
    quotes = serializers.SerializerMethodField(help_text="The findings that a match shows.")
    findings = FindingSerializer(many=True)
    signatures = OccurrenceSerializer(many=True, source="occurrences")

    class Meta:
        model = Problem
        fields = ["id", "title", "quotes", "findings", "signatures"]

    @extend_schema_field(QuotesSerializer)
    def get_quotes(self, problem: Problem) -> dict[str, Any]:
        return QuotesSerializer(Quotes.of(problem.findings.all())).data


class IncidentDetailSerializer(IncidentSerializer):
    former_keys: Any = serializers.SlugRelatedField(slug_field="key", many=True, read_only=True)
    problems = ProblemSerializer(many=True, help_text="Most incidents have one.")
    entries = EntrySerializer(many=True)

    class Meta(IncidentSerializer.Meta):
        fields = [*IncidentSerializer.Meta.fields, "former_keys", "duplicates", "problems", "entries"]


class IncidentFilter(django_filters.FilterSet):  # type: ignore[misc]
    key = django_filters.CharFilter(method="by_key", help_text="A key, a former key or a ticket's URL.")
    origin = django_filters.CharFilter("source__origin")
    project = django_filters.CharFilter(lookup_expr="iexact")
    status = django_filters.ChoiceFilter(choices=choices(Status))
    type = django_filters.ChoiceFilter(choices=choices(TicketType))
    has_fix = django_filters.BooleanFilter(method="by_fix")
    signature = django_filters.CharFilter(method="by_signature", help_text="A signature's fingerprint.")
    active_after = MomentFilter("last_activity", lookup_expr="gte")
    stored_after = MomentFilter("stored", lookup_expr="gte", help_text="Imported or changed here since then.")

    def by_key(self, incidents: QuerySet[Incident], name: str, key: str) -> QuerySet[Incident]:
        return incidents.filter(names(key))

    def by_fix(self, incidents: QuerySet[Incident], name: str, wanted: bool) -> QuerySet[Incident]:
        has_fix = condition(Qualifier("has", "fix"))
        return incidents.filter(has_fix if wanted else ~has_fix)

    def by_signature(self, incidents: QuerySet[Incident], name: str, fingerprint: str) -> QuerySet[Incident]:
        return incidents.filter(
            pk__in=Occurrence.objects.filter(fingerprint=fingerprint).values("problem__incident")
        )


class IncidentList(ListAPIView[Incident]):
    """Every ticket and runbook, duplicates included, in the order they arrived."""

    queryset = Incident.objects.select_related("source").order_by("pk")
    serializer_class = IncidentSerializer
    filterset_class = IncidentFilter


class IncidentDetail(RetrieveAPIView[Incident]):
    """One incident with its entries, findings and signatures. Spans count characters of an entry's text."""

    queryset = Incident.objects.select_related("source").prefetch_related(
        Prefetch("problems", Problem.objects.order_by("pk").prefetch_related("findings", "occurrences"))
    )
    serializer_class = IncidentDetailSerializer
