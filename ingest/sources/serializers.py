"""Sources as the API takes and gives them. Credentials and the proxy only go in."""

from typing import Any

from rest_framework import serializers

from incidents.models import Source
from ingest.kinds import LABELS
from ingest.models import Connection
from ingest.sources.status import Progress, SourceStatus, State

SHARED_SETTINGS = (
    "projects",
    "labels",
    "query",
    "since",
    "branch",
    "paths",
    "link_base",
    "postmortems",
    "interval_minutes",
    "requests_per_minute",
    "paused",
)


class ConnectionSerializer(serializers.ModelSerializer[Connection]):
    projects = serializers.ListField(child=serializers.CharField(), required=False, max_length=500)
    labels = serializers.ListField(child=serializers.CharField(), required=False, max_length=500)
    paths = serializers.ListField(child=serializers.CharField(), required=False, max_length=500)

    class Meta:
        model = Connection
        fields = ["kind", *SHARED_SETTINGS]


class SourceSettingsSerializer(ConnectionSerializer):
    name = serializers.CharField(required=False, allow_blank=True)
    token = serializers.CharField(required=False, help_text="The token itself, or env:NAME.")
    include_restricted = serializers.BooleanField(required=False)
    quoted_by = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Who may quote it: destinations by name, team digests as digest:NAME, or all.",
    )

    class Meta(ConnectionSerializer.Meta):
        fields = [
            "name",
            "username",
            "token",
            "include_restricted",
            "quoted_by",
            "proxy",
            "ca_certificate",
            *SHARED_SETTINGS,
        ]


class NewSourceSerializer(SourceSettingsSerializer):
    url = serializers.CharField(
        max_length=2000, help_text="Of a ticket, wiki page, tracker or repository, or a folder's path."
    )
    kind = serializers.ChoiceField(list(LABELS), required=False, help_text="Where the URL does not tell.")

    class Meta(SourceSettingsSerializer.Meta):
        fields = ["url", "kind", *SourceSettingsSerializer.Meta.fields]


class SyncProgressSerializer(serializers.Serializer[Progress]):
    read = serializers.IntegerField()
    total = serializers.IntegerField()
    is_counting = serializers.BooleanField(help_text="The total and the time left are still growing.")
    seconds_left = serializers.IntegerField(allow_null=True)


class SourceSerializer(serializers.Serializer[Source]):
    id = serializers.IntegerField(source="source.pk")
    name = serializers.CharField(source="source.name")
    origin = serializers.CharField(source="source.origin")
    tracker = serializers.CharField(source="source.tracker")
    include_restricted = serializers.BooleanField(source="source.include_restricted")
    incidents = serializers.IntegerField(source="incident_count")
    sync_state = serializers.ChoiceField([state.value for state in State], source="state")
    last_synced = serializers.DateTimeField(source="source.last_synced", allow_null=True)
    sync_error = serializers.CharField(source="source.sync_error", allow_blank=True)
    next_sync = serializers.DateTimeField(allow_null=True)
    progress = SyncProgressSerializer(allow_null=True)
    problems = serializers.ListField(
        child=serializers.CharField(), help_text="The first that cannot be read."
    )
    connection = ConnectionSerializer(allow_null=True)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(SourceStatus(instance))  # type: ignore[arg-type]
