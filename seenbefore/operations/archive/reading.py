"""Reading an archive back: all of it, or nothing."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Model

from incidents.analysis.profile import TermProfile
from incidents.models import Problem, ProblemTerms
from incidents.storage import refresh_statistics
from incidents.storage.batches import batched
from incidents.storage.index import term_index
from seenbefore.base import vault
from seenbefore.operations.archive.layout import FORMAT, VERSION, columns_of, exported_models
from seenbefore.operations.archive.schema import Schema
from seenbefore.operations.models import MaskedTable

# No database holds a larger row. A file that is no archive is refused by its first line, which is short.
MAX_LINE_BYTES = 2**31 - 1
MAX_HEADER_BYTES = 2**20
BATCH_BYTES = 2 * 2**20
NEWER = "A newer release wrote this archive: this one does not know {}. Upgrade, then import it."


class BadArchive(Exception):
    """Its message names the cause. Nothing was changed."""


@dataclass(frozen=True)
class Imported:
    counts: Counter[str]
    same_key: bool


def read_archive(source: IO[bytes], *, replace: bool = False) -> Imported:
    reader = _Reader(source)
    try:
        schema, same_key = reader.header()
        # SQLite alters tables in a transaction only if its checks were switched off before.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _make_room(replace)
            with schema.applied() as models:
                counts = reader.tables(models)
                reader.footer(counts.total())
                connection.check_constraints()
                _continue_sequences([models[label] for label in counts])
            _rebuild_index()
            refresh_statistics()
    except (ValueError, TypeError, OverflowError, RecursionError, ValidationError, DataError) as error:
        raise BadArchive(f"The archive is damaged at or before line {reader.number}: {error}") from None
    except IntegrityError as error:
        raise BadArchive(f"The archive contradicts itself: {error}") from None
    return Imported(counts, same_key)


class _Reader:
    """`record` is the line that is next to be dealt with."""

    def __init__(self, source: IO[bytes]) -> None:
        self._source = source
        self.number = self.size = 0
        self.record: Any = None

    def header(self) -> tuple[Schema, bool]:
        """Also whether our secret key opens the credentials in the archive."""
        with suppress(ValueError):
            self._advance(MAX_HEADER_BYTES)
        header = self.record
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise BadArchive("This is no file that `export` wrote. For tickets, use `ingest`.")
        if header.get("version") != VERSION:
            raise BadArchive(NEWER.format(f"format version {header.get('version')}"))
        if not (isinstance(names := header.get("schema"), list) and names):
            raise ValueError("it names no schema")
        schema = Schema(map(str, names))
        if schema.unknown:
            raise BadArchive(NEWER.format(f"the migration {', '.join(schema.unknown)}"))
        self._advance()
        try:
            return schema, vault.unseal(str(header.get("key_check"))) == FORMAT
        except vault.SecretUnavailable:
            return schema, False

    def tables(self, models: Mapping[str, type[Model]]) -> Counter[str]:
        counts: Counter[str] = Counter()
        while isinstance(self.record, dict) and "table" in self.record:
            label, columns = self.record["table"], self.record.get("columns", ())
            if (model := models.get(label)) is None or sorted(columns) != sorted(columns_of(model)):
                raise ValueError(f"its schema has no table {label} with these columns")
            self._advance()
            batches = self._batches(model, columns)
            counts[label] += sum(len(model._base_manager.bulk_create(batch)) for batch in batches)
        return counts

    def footer(self, rows: int) -> None:
        if self.record != {"rows": rows}:
            raise ValueError("rows are missing")
        # Reading to the end also has gzip compare its checksum.
        if self._source.read(1):
            raise ValueError("something follows the last line")

    def _batches(self, model: type[Model], columns: list[str]) -> Iterator[list[Model]]:
        # Migrations put a model's fields in another order than its class does.
        by_column = {field.attname: field for field in model._meta.concrete_fields}
        fields = [by_column[column] for column in columns]
        while isinstance(self.record, list):
            batch: list[Model] = []
            size = 0
            while isinstance(self.record, list) and size < BATCH_BYTES and len(batch) < 500:
                values = {
                    field.attname: None if value is None else field.to_python(value)
                    for field, value in zip(fields, self.record, strict=True)
                }
                batch.append(model(**values))
                size += self.size
                self._advance()
            yield batch

    def _advance(self, limit: int = MAX_LINE_BYTES) -> None:
        line = self._source.readline(limit)
        self.number += 1
        self.size = len(line)
        if not line:
            raise ValueError("it ends early")
        self.record = json.loads(line)


def _make_room(replace: bool) -> None:
    used = [model._meta.label for model in exported_models() if model._base_manager.exists()]
    if used and not replace:
        raise BadArchive(f"This installation is not empty ({', '.join(used)}). --replace erases it first.")
    term_index().remove(list(Problem.objects.values_list("pk", flat=True)))
    # A session names its user by id, and ids are about to mean other people.
    emptied: list[type[Model]] = [*exported_models(), Session, MaskedTable]
    tables = [model._meta.db_table for model in emptied]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))


def _continue_sequences(models: list[type[Model]]) -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _rebuild_index() -> None:
    rows = ProblemTerms.objects.values_list("pk", "packed").iterator(chunk_size=500)
    for batch in batched(rows, 500):
        term_index().add([(pk, TermProfile.unpack(packed).index_terms()) for pk, packed in batch])
