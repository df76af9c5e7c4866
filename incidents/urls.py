from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from incidents.api.incidents import IncidentDetail
from incidents.api.match import MatchView
from incidents.api.schema import reference_page
from incidents.api.search import SearchView
from incidents.api.signatures import SignatureDetail, SignatureList
from incidents.mcp.view import McpView
from incidents.views.incident import incident_page, remove_incident, similar_incidents
from incidents.views.search import SearchPage
from incidents.views.signature import signature_page

# /api/v1/incidents is routed by ingest.files, which adds POST to its view.
urlpatterns = [
    path("", SearchPage.as_view(), name="search"),
    path("incidents/<int:pk>", incident_page, name="incident"),
    path("incidents/<int:pk>/similar", similar_incidents, name="similar-incidents"),
    path("incidents/<int:pk>/remove", remove_incident, name="incident-remove"),
    path("signatures/<slug:fingerprint>", signature_page, name="signature"),
    path("api/docs", reference_page, name="api-docs"),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("api/v1/match", MatchView.as_view(), name="api-match"),
    path("api/v1/mcp", McpView.as_view(), name="api-mcp"),
    path("api/v1/search", SearchView.as_view(), name="api-search"),
    path("api/v1/incidents/<int:pk>", IncidentDetail.as_view(), name="api-incident"),
    path("api/v1/signatures", SignatureList.as_view(), name="api-signatures"),
    path("api/v1/signatures/<slug:fingerprint>", SignatureDetail.as_view(), name="api-signature"),
]
