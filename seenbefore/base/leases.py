"""Giving a row to one worker at a time, without holding a lock while it works."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone


@dataclass(frozen=True)
class Lease:
    """A date column that says until when a row is taken. The rows of a dead worker are free after that."""

    column: str
    duration: timedelta

    def free(self) -> Q:
        return Q(**{self.column: None}) | Q(**{f"{self.column}__lte": timezone.now()})

    def end(self) -> datetime:
        """Of a lease that is taken or renewed now."""
        return timezone.now() + self.duration

    def take(self, rows: QuerySet[Any], **changes: object) -> int:
        """How many of the rows were free. It is one UPDATE, so only one of two workers gets a row."""
        return rows.filter(self.free()).update(**{self.column: self.end()}, **changes)
