from django.urls import path

from incidents.lessons.models import LessonKind
from incidents.triage.api import LessonViewSet
from incidents.triage.views import alert, alert_forms, gaps, inbox, incident_forms, lessons, welcome

urlpatterns = [
    path("alerts", inbox.alert_inbox, name="alerts"),
    path("alerts/<int:pk>", alert.alert_page, name="alert"),
    path("alerts/<int:pk>/judge", alert_forms.judge, name="alert-judge"),
    path("alerts/<int:pk>/paste", alert_forms.paste, name="alert-paste"),
    path("alerts/<int:pk>/read-again", alert_forms.read_again, name="alert-read-again"),
    path("alerts/<int:pk>/routine", alert_forms.routine, name="alert-routine"),
    path("alerts/<int:pk>/ignore", alert_forms.ignore, name="alert-ignore"),
    path("alerts/<int:pk>/write-up", alert_forms.write_up, name="alert-write-up"),
    path("a/<slug:fingerprint>", alert.alert_link, name="alert-link"),
    path("incidents/<int:pk>/edit", incident_forms.edit, name="incident-edit"),
    path("incidents/<int:pk>/findings", incident_forms.write, name="finding-write"),
    path("incidents/<int:pk>/findings/<int:finding_id>", incident_forms.assess, name="finding-assess"),
    path("entries/<int:pk>/mark", incident_forms.mark, name="entry-mark"),
    path("lessons", lessons.history, name="lessons"),
    path("lessons/<int:pk>/undo", lessons.undo, name="lesson-undo"),
    path("rules", lessons.rule_list, name="rules"),
    path("rules/pin", lessons.new_rule, {"kind": LessonKind.PIN}, name="rule-pin"),
    path("rules/ignore", lessons.new_rule, {"kind": LessonKind.IGNORE}, name="rule-ignore"),
    path("rules/defaults/undo", lessons.undo_default, name="rule-undo-default"),
    path("gaps", gaps.gap_lists, name="gaps"),
    path("welcome", welcome.welcome, name="welcome"),
    path("welcome/token", welcome.new_token, name="welcome-token"),
    path("welcome/test-alert", welcome.test_alert, name="welcome-test-alert"),
    path("welcome/preview", welcome.preview, name="welcome-preview"),
    path("api/v1/feedback", LessonViewSet.as_view({"get": "list", "post": "create"}), name="feedback-list"),
    path("api/v1/feedback/<int:pk>", LessonViewSet.as_view({"get": "retrieve"}), name="feedback-detail"),
    path("api/v1/feedback/<int:pk>/undo", LessonViewSet.as_view({"post": "undo"}), name="feedback-undo"),
]
