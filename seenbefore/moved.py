"""Old import paths keep working: importing one gives the module that took its place."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "incidents.alerts.answering": "incidents.alerts.answers",
    "incidents.alerts.receiving": "incidents.alerts.episodes",
    "incidents.alerts.rechecking": "incidents.alerts.upkeep",
    "incidents.alerts.rematching": "incidents.alerts.rematch",
    "incidents.analysis.findings.places": "incidents.analysis.findings.features",
    "incidents.analysis.findings.retractions": "incidents.analysis.findings.dead_ends",
    "incidents.analysis.findings.rules": "incidents.analysis.findings.quotes",
    "incidents.analysis.signatures.masking": "incidents.analysis.signatures.templates",
    "incidents.api.reference": "incidents.api.schema",
    "incidents.digests.composing": "incidents.digests.content",
    "incidents.digests.figures": "incidents.digests.queries",
    "incidents.digests.news": "incidents.digests.queries",
    "incidents.digests.scope": "incidents.digests.queries",
    "incidents.digests.sections": "incidents.digests.content",
    "incidents.digests.sending": "incidents.digests.dispatch",
    "incidents.digests.unsubscribing": "incidents.digests.unsubscribe",
    "incidents.lessons.answers": "incidents.matching.lessons",
    "incidents.lessons.authoring": "incidents.lessons.written",
    "incidents.lessons.errors": "incidents.lessons.models",
    "incidents.lessons.ignoring": "incidents.lessons.rules",
    "incidents.lessons.passages": "incidents.lessons.corrections",
    "incidents.matching.agreement": "incidents.matching.ranking",
    "incidents.matching.certainty": "incidents.matching.verdict",
    "incidents.matching.corpus": "incidents.matching.retrieval",
    "incidents.matching.linear": "incidents.matching.ranking",
    "incidents.matching.outline": "incidents.matching.query_terms",
    "incidents.matching.overlap": "incidents.matching.features",
    "incidents.matching.probe": "incidents.matching.query_terms",
    "incidents.matching.query": "incidents.analysis.query",
    "incidents.matching.rarity": "incidents.matching.query_terms",
    "incidents.matching.runbooks": "incidents.matching.retrieval",
    "incidents.matching.stack": "incidents.matching.features",
    "incidents.notifications.attempts": "incidents.notifications.dispatch",
    "incidents.notifications.composing": "incidents.notifications.content",
    "incidents.notifications.planning": "incidents.notifications.outbox",
    "incidents.search.facets": "incidents.search.filters",
    "incidents.search.snippets": "incidents.search.hits",
    "incidents.search.spelling": "incidents.search.words",
    "incidents.storage.merging": "incidents.storage.plan",
    "incidents.storage.planning": "incidents.storage.plan",
    "incidents.storage.signals": "incidents.storage.writer",
    "incidents.storage.writing": "incidents.storage.writer",
    "incidents.triage.alert_catalogue": "incidents.triage.coverage",
    "incidents.triage.consequences": "incidents.triage.actions",
    "incidents.triage.diagnostics": "incidents.triage.suggested_commands",
    "incidents.triage.filtering": "incidents.triage.selection",
    "incidents.triage.places": "incidents.triage.related_alerts",
    "incidents.triage.rehearsal": "incidents.triage.sample_alert",
    "incidents.triage.surroundings": "incidents.triage.related_alerts",
    "incidents.triage.views.authoring": "incidents.triage.views.incident_forms",
    "incidents.triage.views.correcting": "incidents.triage.views.incident_forms",
    "incidents.triage.views.history": "incidents.triage.views.lessons",
    "incidents.triage.views.judging": "incidents.triage.views.alert_forms",
    "incidents.triage.views.rules": "incidents.triage.views.lessons",
    "ingest.exports.encodings": "seenbefore.base.text",
    "ingest.files.importing": "ingest.files.imports",
    "ingest.files.markdown_documents": "ingest.files.documents",
    "ingest.files.reading": "ingest.files.reader",
    "ingest.sources.trial": "ingest.sources.connection_test",
    "ingest.sync.access": "ingest.sync.client",
    "ingest.sync.backoff": "ingest.sync.runner",
    "ingest.sync.listing": "ingest.sync.changes",
    "ingest.sync.reading": "ingest.sync.tickets",
    "ingest.sync.steps": "ingest.sync.runner",
    "ingest.sync.windows": "ingest.sync.changes",
    "seenbefore.api": "seenbefore.base.api",
    "seenbefore.commands": "seenbefore.base.commands",
    "seenbefore.links": "seenbefore.base.links",
    "seenbefore.operations.refusals": "seenbefore.operations.health",
    "seenbefore.queueing": "seenbefore.base.queueing",
    "seenbefore.vault": "seenbefore.base.vault",
}


class MovedModules(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        # The import system returns whatever a module leaves under its name.
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


sys.meta_path.append(MovedModules())
