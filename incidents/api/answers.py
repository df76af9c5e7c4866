"""The JSON form of an answer, shared by the match and alert endpoints and `match --json`."""

from typing import Any

from rest_framework import serializers

from incidents.documents import ChangeKind, Status, TicketType
from incidents.matching.answer import Answer, Evidence, EvidenceKind, OtherError, Verdict
from incidents.models import Finding, Incident
from incidents.models.fields import choices

_MOMENT = serializers.DateTimeField()


class ChangeSerializer(serializers.Serializer[dict[str, Any]]):
    kind = serializers.ChoiceField(choices(ChangeKind))
    name = serializers.CharField()
    title = serializers.CharField()
    url = serializers.CharField()
    merged = serializers.BooleanField()


class QuoteSerializer(serializers.ModelSerializer[Finding]):
    changes = ChangeSerializer(many=True)

    class Meta:
        model = Finding
        fields = ["text", "url", "author", "created", "changes", "taught_by", "reader"]

    def to_representation(self, instance: Finding) -> dict[str, Any]:
        """Without building `fields`, which would be a tenth of a match's time."""
        row = {name: instance.serializable_value(name) for name in self.Meta.fields}
        return row | {"created": instance.created and _MOMENT.to_representation(instance.created)}


class PassageSerializer(QuoteSerializer):
    proposed = serializers.BooleanField(help_text="It offers a remedy that nobody is known to have applied.")

    class Meta(QuoteSerializer.Meta):
        fields = [*QuoteSerializer.Meta.fields, "proposed"]


class EvidenceSerializer(serializers.Serializer[Evidence]):
    kind = serializers.ChoiceField(choices(EvidenceKind))
    text = serializers.CharField()
    against = serializers.BooleanField()
    fingerprint = serializers.CharField(help_text="Of the signature that it is about; otherwise empty.")


class IncidentReferenceSerializer(serializers.ModelSerializer[Incident]):
    origin = serializers.CharField(source="source.origin")

    class Meta:
        model = Incident
        fields = ["id", "origin", "key", "title", "url"]


class FoundSerializer(serializers.Serializer[Any]):
    """An incident with the best quotes of the problem that was found."""

    id = serializers.IntegerField(source="incident.pk")
    origin = serializers.CharField(source="incident.source.origin")
    key = serializers.CharField(source="incident.key")
    title = serializers.CharField(source="incident.title")
    url = serializers.CharField(source="incident.url")
    type = serializers.ChoiceField(choices(TicketType), source="incident.type")
    status = serializers.ChoiceField(choices(Status), source="incident.status")
    section = serializers.CharField(
        source="problem.title", help_text="The part that matched, if the document covers several problems."
    )
    cause = QuoteSerializer(source="quotes.cause", allow_null=True)
    workaround = QuoteSerializer(source="quotes.workaround", allow_null=True)
    fix = QuoteSerializer(source="quotes.fix", allow_null=True)
    shipped = ChangeSerializer(
        source="quotes.shipped", many=True, help_text="The releases and commits of a fix that has no quote."
    )
    passages = PassageSerializer(
        source="quotes.passages", many=True, help_text="Worth reading, in thread order. They claim nothing."
    )


class CandidateSerializer(FoundSerializer):
    confidence = serializers.FloatField()
    evidence = EvidenceSerializer(many=True)


class OtherErrorSerializer(serializers.Serializer[OtherError]):
    line = serializers.CharField()
    incident = IncidentReferenceSerializer(allow_null=True, help_text="The one that explains it, if any.")


class AnswerSerializer(serializers.Serializer[Answer]):
    verdict = serializers.ChoiceField(choices(Verdict))
    ambiguous = serializers.BooleanField(help_text="Several causes share the symptom.")
    runbook = IncidentReferenceSerializer(allow_null=True)
    matches = CandidateSerializer(many=True, help_text="Best first, whatever the verdict.")
    deciding_lines = serializers.ListField(
        child=serializers.CharField(), help_text="The lines of the log that decided, the most telling first."
    )
    other_errors = OtherErrorSerializer(many=True, help_text="What else was wrong in the log.")
    no_error_found = serializers.BooleanField(help_text="A log was given, and nothing in it is wrong.")
