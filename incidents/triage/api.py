"""/api/v1/feedback: the teaching history, and teaching from a program."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from incidents.alerts.models import Alert
from incidents.analysis.findings.model import FindingKind
from incidents.api.answers import IncidentReferenceSerializer
from incidents.api.moments import MomentFilter
from incidents.lessons import teaching
from incidents.lessons.models import ON_ALERTS, QUOTING, InvalidLesson, Lesson, LessonKind
from incidents.models import Finding, Incident
from incidents.models.fields import choices
from incidents.triage import actions
from seenbefore.accounts.api import caller
from seenbefore.accounts.models import ApiToken

_NEEDED: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(ON_ALERTS, ("alert", "incident")),
    **dict.fromkeys((*QUOTING, LessonKind.WRITE), ("incident", "finding_kind", "text")),
    LessonKind.PIN: ("incident",),
    LessonKind.IGNORE: ("matchers",),
}


class LessonSerializer(serializers.ModelSerializer[Lesson]):
    incident = IncidentReferenceSerializer(allow_null=True)
    scope = serializers.DictField(
        child=serializers.CharField(), help_text="The labels that like alerts share."
    )
    finding_kind = serializers.CharField(help_text="cause, workaround or fix; otherwise empty.")
    text = serializers.CharField(
        source="readable_text", help_text="Empty once its ticket no longer holds it."
    )

    class Meta:
        model = Lesson
        fields = [
            *"id kind author created undone undone_by incident anchor alert_name scope telling".split(),
            *"finding_kind text matchers pattern".split(),
        ]


class NewLessonSerializer(serializers.Serializer[Lesson]):
    kind = serializers.ChoiceField([(kind.value, kind.label) for kind in LessonKind if kind in _NEEDED])
    alert = serializers.IntegerField(required=False, help_text="Its id. For confirm, link and reject.")
    incident = serializers.IntegerField(required=False, help_text="Its id. For all but ignore.")
    anchor = serializers.CharField(
        default="", allow_blank=True, max_length=255, help_text="A section's anchor."
    )
    finding_kind = serializers.ChoiceField(
        choices(FindingKind), required=False, help_text="For mark, write, obsolete and rule_out."
    )
    text = serializers.CharField(
        required=False, help_text="The passage to mark, the words to write, or the quote to retire."
    )
    matchers = serializers.CharField(default="", allow_blank=True, help_text="For pin and ignore.")
    pattern = serializers.CharField(default="", allow_blank=True, help_text="For pin: an RE2 expression.")

    def validate_alert(self, pk: int) -> Alert:
        if alert := Alert.objects.filter(pk=pk).first():
            return alert
        raise serializers.ValidationError("No alert has this id.")

    def validate_incident(self, pk: int) -> Incident:
        if incident := Incident.objects.filter(pk=pk).first():
            return incident
        raise serializers.ValidationError("No incident has this id.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if missing := [name for name in _NEEDED[attrs["kind"]] if not attrs.get(name)]:
            raise serializers.ValidationError(dict.fromkeys(missing, f"“{attrs['kind']}” needs it."))
        return attrs

    def create(self, said: dict[str, Any]) -> Lesson:
        kind, incident, author = LessonKind(said["kind"]), said.get("incident"), said["author"]
        if incident is None or kind == LessonKind.IGNORE:
            return teaching.ignore(said["matchers"], author)
        if kind in ON_ALERTS:
            return teaching.judge(kind, actions.example_of(said["alert"]), incident, author, said["anchor"])
        if kind == LessonKind.PIN:
            return teaching.pin(said["matchers"], said["pattern"], incident, author, said["anchor"])
        text, finding_kind = said["text"], FindingKind(said["finding_kind"])
        if kind == LessonKind.WRITE:
            return teaching.write(incident, text, finding_kind, author, said["anchor"])
        if kind == LessonKind.MARK:
            return actions.mark(incident, text, finding_kind, author)
        quoted = Finding.objects.filter(problem__incident=incident, kind=finding_kind, text__contains=text)
        if finding := quoted.first():
            return teaching.assess(kind, finding, author)
        raise InvalidLesson(f"No {finding_kind} of {incident.key} holds this text.")


class LessonFilter(django_filters.FilterSet):  # type: ignore[misc]
    kind = django_filters.ChoiceFilter(choices=LessonKind.choices, empty_label="Anything taught")
    incident = django_filters.ModelChoiceFilter(queryset=Incident.with_withdrawn.all())
    standing = django_filters.BooleanFilter("undone", "isnull", label="Not undone")
    since = MomentFilter("created", "gte")

    class Meta:
        model = Lesson
        fields = ["kind", "author", "incident", "alert_name", "standing", "since"]


@extend_schema_view(retrieve=extend_schema(description="One lesson."))
class LessonViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Lesson]):
    """What people taught, newest first, undone lessons included."""

    serializer_class = LessonSerializer
    filterset_class = LessonFilter

    def get_queryset(self) -> QuerySet[Lesson]:
        return Lesson.objects.select_related("incident__source").defer("pasted")

    @extend_schema(request=NewLessonSerializer, responses={201: LessonSerializer})
    def create(self, request: Request) -> Response:
        """Teach something. The alerts that it bears on are matched again."""
        new = NewLessonSerializer(data=request.data)
        new.is_valid(raise_exception=True)
        try:
            lesson = new.save(author=_author(request))
        except InvalidLesson as error:
            raise serializers.ValidationError({"non_field_errors": [str(error)]}) from None
        actions.follow_through(lesson, new.validated_data.get("alert"))
        return Response(LessonSerializer(lesson).data, status.HTTP_201_CREATED)

    @extend_schema(request=None, responses=LessonSerializer)
    def undo(self, request: Request, pk: int) -> Response:
        """The lesson stops applying and stays in the history. Repeating this changes nothing."""
        lesson = self.get_object()
        actions.undo(lesson, _author(request))
        return Response(LessonSerializer(self.get_object()).data)


def _author(request: Request) -> str:
    who = caller(request)
    return f"{who} (token)" if isinstance(who, ApiToken) else str(who)
