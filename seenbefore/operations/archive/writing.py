"""Writing an archive while the installation keeps running."""

import base64
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from typing import IO

from django.db import connection, transaction

from seenbefore.base import vault
from seenbefore.operations.archive.layout import FORMAT, VERSION, columns_of, exported_models
from seenbefore.operations.archive.schema import current_schema


def write_archive(output: IO[bytes]) -> Counter[str]:
    """Returns the number of rows of each table."""
    encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode

    def write(record: object) -> None:
        output.write(f"{encode(record)}\n".encode())

    counts: Counter[str] = Counter()
    write({"format": FORMAT, "version": VERSION, "schema": current_schema(), "key_check": vault.seal(FORMAT)})
    with _snapshot():
        for model in exported_models():
            label, columns = model._meta.label, columns_of(model)
            write({"table": label, "columns": columns})
            for row in model._base_manager.order_by("pk").values_list(*columns).iterator(chunk_size=100):
                write(row)
                counts[label] += 1
    write({"rows": counts.total()})
    return counts


@contextmanager
def _snapshot() -> Iterator[None]:
    """All tables as of one moment, with no writer kept waiting."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # atomic() would take SQLite's one write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _as_text(value: object) -> str:
    """What a field's `to_python` reads back. Django's own encoder would cut off microseconds."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
