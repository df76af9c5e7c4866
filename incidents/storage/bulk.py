"""Inserting plain tuples: `bulk_create` spends more on models and SQL than the database on rows."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection, models

from incidents.storage.batches import batched

M = TypeVar("M", bound=models.Model)

# SQLite lets go of the interpreter at each statement, and a busy thread is slow to give it back.
ROWS_PER_STATEMENT = 25

_NEED_ADAPTING = (models.DateTimeField, models.JSONField)


def insert_objects(model: type[M], objects: Iterable[M]) -> None:
    """They do not learn their ids."""
    columns = [field.attname for field in model._meta.fields if not field.primary_key]
    insert_rows(model, columns, map(attrgetter(*columns), objects))


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    if not (values := [list(row) for row in rows]):
        return
    fields = {field.column: field for field in model._meta.fields}
    for place, name in enumerate(columns):
        if isinstance(fields[name], _NEED_ADAPTING):
            _adapt(values, place, fields[name])
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    if connection.vendor == "postgresql" and len(values) > 1:
        _copy(target, values)
    else:
        _insert(target, values)


def _adapt(rows: list[list[Any]], place: int, field: "models.Field[Any, Any]") -> None:
    """Straight through the backend: the field's own checks would take most of the time."""
    adapt: Callable[[Any], object] = connection.ops.adapt_datetimefield_value
    if isinstance(field, models.JSONField):
        adapt = partial(connection.ops.adapt_json_value, encoder=field.encoder)
    previous = adapted = None
    for row in rows:
        if row[place] is not previous:  # The alerts of one webhook share their times and their group.
            previous = row[place]
            adapted = None if previous is None else adapt(previous)
        row[place] = adapted


def _copy(target: str, rows: list[list[Any]]) -> None:
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {target} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)


def _insert(target: str, rows: list[list[Any]]) -> None:
    """Statements of only two lengths, as each one that is compiled stays in memory with its values."""
    placeholders = f"({', '.join(['%s'] * len(rows[0]))})"
    odd = len(rows) % ROWS_PER_STATEMENT
    with connection.cursor() as cursor:
        for length, part in ((1, rows[:odd]), (ROWS_PER_STATEMENT, rows[odd:])):
            sql = f"INSERT INTO {target} VALUES {', '.join([placeholders] * length)}"
            for group in batched(part, length):
                cursor.execute(sql, list(chain(*group)))
