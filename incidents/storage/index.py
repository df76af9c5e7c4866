"""The inverted index from terms to problems: FTS5 on SQLite, a GIN-indexed array on PostgreSQL.

Neither database's own text ranking is used. Both add up the same whole-number weights, so they
return the same candidates.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray

from incidents.analysis.terms import Terms
from incidents.models import Problem


class TermIndex(ABC):
    _insert: str
    _delete: str
    _postings: str  # selects `problem_id` and `weight` for every term that a problem has
    _listed: str  # joins a column's values with commas

    @abstractmethod
    def _stored(self, terms: Terms) -> str: ...

    @abstractmethod
    def _asked(self, weights: Mapping[int, int]) -> list[Any]: ...

    def add(self, problems: Sequence[tuple[int, Terms]]) -> None:
        with connection.cursor() as cursor:
            cursor.executemany(self._insert, [(pk, self._stored(terms)) for pk, terms in problems])

    def remove(self, problem_ids: Sequence[int]) -> None:
        with connection.cursor() as cursor:
            cursor.executemany(self._delete, [(pk,) for pk in problem_ids])

    def search(
        self, weights: Mapping[int, int], limit: int, among: QuerySet[Problem] | None = None
    ) -> list[int]:
        """The ids of the problems whose terms weigh most, heaviest first, then newest first."""
        # Joined and added up here: that is quicker, and leaves the planner no estimate to get wrong.
        holders, held = self._columns(self._postings, self._asked(weights), "problem_id", "weight")
        if among is not None:
            [allowed] = self._columns(*among.values("id").order_by().query.sql_with_params(), "id")
            is_allowed = np.isin(holders, allowed)
            holders, held = holders[is_allowed], held[is_allowed]
        ids, places = np.unique(holders, return_inverse=True)
        heaviest: list[int] = ids[np.bincount(places, held).argsort(kind="stable")[::-1][:limit]].tolist()
        return heaviest

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        """For a query whose rows hold term profiles."""
        with connection.cursor() as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall())

    def _columns(self, sql: str, params: Sequence[Any], *names: str) -> list[NDArray[np.int64]]:
        """Each comes as one text, as thousands of rows are slow to fetch."""
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT {', '.join(map(self._listed.format, names))} FROM ({sql}) AS found", params
            )
            return [np.fromstring(text or "", np.int64, sep=",") for text in cursor.fetchone()]


class SqliteIndex(TermIndex):
    _insert = "INSERT OR REPLACE INTO incidents_termindex (rowid, terms) VALUES (%s, %s)"
    _delete = "DELETE FROM incidents_termindex WHERE rowid = %s"
    _postings = """
        SELECT incidents_termindex.rowid AS problem_id, term.value AS weight
        FROM json_each(%s) AS term CROSS JOIN incidents_termindex ON incidents_termindex MATCH term.key"""
    _listed = "group_concat({})"

    def _stored(self, terms: Terms) -> str:
        return terms.astype(">i4").tobytes().hex(" ", 4)

    def _asked(self, weights: Mapping[int, int]) -> list[Any]:
        return [json.dumps({f"{term & 0xFFFFFFFF:08x}": weight for term, weight in weights.items()})]


class PostgresIndex(TermIndex):
    _insert = """
        INSERT INTO incidents_termindex (problem_id, terms) VALUES (%s, %s::integer[])
        ON CONFLICT (problem_id) DO UPDATE SET terms = EXCLUDED.terms"""
    _delete = "DELETE FROM incidents_termindex WHERE problem_id = %s"
    _postings = """
        SELECT hit.problem_id, term.weight
        FROM unnest(%s::integer[], %s::integer[]) AS term (id, weight),
        LATERAL (SELECT problem_id FROM incidents_termindex WHERE terms @> ARRAY[term.id] OFFSET 0) AS hit"""
    _listed = "string_agg({}::text, ',')"

    def _stored(self, terms: Terms) -> str:
        return f"{{{str(terms.tolist())[1:-1]}}}"

    def _asked(self, weights: Mapping[int, int]) -> list[Any]:
        return [list(weights), list(weights.values())]

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        """Django's cursor has bytes sent as hexadecimal text, which doubles the time."""
        import psycopg

        connection.ensure_connection()
        with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
            return cursor.execute(sql.encode(), binary=True).fetchall()


def term_index() -> TermIndex:
    return PostgresIndex() if connection.vendor == "postgresql" else SqliteIndex()
