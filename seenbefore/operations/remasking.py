"""Masking stored text again, once a release knows more secrets. Tickets get it when they are reanalysed."""

from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import QuerySet

from incidents.alerts.incoming import masked
from incidents.analysis.redaction import MASKING_VERSION, redact
from seenbefore.operations.models import MaskedTable

STEP_SIZE = 500
TEXT_COLUMNS = {
    "lessons.Lesson": ("labels", "annotations", "scope", "pasted", "text", "draft"),
    "search.Paste": ("text",),
    "alerts.MatchCandidate": ("evidence",),
    "alerts.Alert": ("labels", "annotations", "generator_url", "group", "pasted", "collected"),
    "collectors.Excerpt": ("place", "note", "new", "routine"),
    "notifications.Delivery": ("error",),
    "digests.Mailing": ("error",),
    "uploads.Upload": ("messages",),
}


def mask_some() -> bool:
    """Returns whether more may be left."""
    done = set(MaskedTable.objects.filter(version=MASKING_VERSION, done=True).values_list("table", flat=True))
    table = next((table for table in TEXT_COLUMNS if table not in done), None)
    if table is None:
        return False
    progress, _ = MaskedTable.objects.get_or_create(table=table, version=MASKING_VERSION)
    rows = apps.get_model(table)._base_manager.order_by("pk")
    left = rows.filter(pk__gt=progress.last_key) if progress.last_key else rows
    step = list(left.values_list("pk", *TEXT_COLUMNS[table])[:STEP_SIZE])
    for pk, *values in step:
        if _masked(values) != values:
            _mask_row(rows.filter(pk=pk), TEXT_COLUMNS[table])
        progress.last_key = str(pk)
    progress.done = len(step) < STEP_SIZE
    progress.save()
    return True


def pass_over_empty_tables() -> None:
    """After migrating. Whatever they get from now on is masked by today's rules."""
    existing = set(connection.introspection.table_names())
    for table in TEXT_COLUMNS:
        model = apps.get_model(table)
        if {
            model._meta.db_table,
            MaskedTable._meta.db_table,
        } <= existing and not model._base_manager.exists():
            MaskedTable.objects.update_or_create(
                table=table, version=MASKING_VERSION, defaults={"done": True}
            )


@transaction.atomic
def _mask_row(row: QuerySet[Any], columns: tuple[str, ...]) -> None:
    """Read again under a lock, so that a change made meanwhile is kept."""
    for values in row.select_for_update().values(*columns):
        row.update(**{column: _masked(value) for column, value in values.items()})


def _masked(value: object) -> object:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list):
        return [_masked(item) for item in value]
    if isinstance(value, dict):
        texts = {name: item for name, item in value.items() if isinstance(item, str)}
        return masked(texts) | {name: _masked(item) for name, item in value.items() if name not in texts}
    return value
