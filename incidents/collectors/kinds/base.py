"""What every kind of collector is given, and what it brings back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import ClassVar

from django.core.exceptions import ValidationError

from incidents.analysis.routine import Line
from incidents.analysis.subject import Subject
from incidents.collectors.kinds.http import Client
from seenbefore.base.http import basic_credentials

# An alert starts only once its rule has held for `for`, which is often 15 or 30 minutes.
LEAD_TIME = timedelta(minutes=45)
# A rule with a short `for` can fire before the first error is logged.
TRAIL_TIME = timedelta(minutes=10)
# A fault can begin hours before its alert, so only what is this old counts as routine.
BASELINE_AGE = timedelta(hours=12)
# Or this old, where the logs go back no further.
MIN_BASELINE_AGE = timedelta(hours=3)

NO_BASELINE = "There are no earlier logs, so some lines may be routine."

PLACE = re.compile(r"\$\{([^{}\s]+)\}")


@dataclass(frozen=True, slots=True)
class Target:
    """A collector's settings, with its secret unsealed."""

    url: str = ""
    query: str = ""
    username: str = ""
    secret: str = field(default="", repr=False)
    ca_certificate: str = ""
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Option:
    """A setting that only some kinds have."""

    label: str
    help: str
    pattern: str  # which its value must fit
    default: str = ""


@dataclass(slots=True)
class Collected:
    place: str
    since: datetime | None = None
    until: datetime | None = None
    new: list[Line] = field(default_factory=list)
    routine: list[Line] = field(default_factory=list)
    lines_read: int = 0
    notes: list[str] = field(default_factory=list)
    is_partial: bool = False

    def lacks(self, why: str) -> None:
        self.is_partial = True
        if why not in self.notes:
            self.notes.append(why)


class Kind(ABC):
    """An instance serves one alert, or one connection test. Its methods raise `CollectorError`."""

    name: ClassVar[str]
    label: ClassVar[str]
    description: ClassVar[str]
    url_help: ClassVar[str]
    secret_help: ClassVar[str]
    needs_url: ClassVar[bool] = True
    token_scheme: ClassVar[str] = "Bearer"
    # By what they suit. The first is the default; a kind without any takes no query.
    ready_queries: ClassVar[dict[str, str]] = {}
    options: ClassVar[dict[str, Option]] = {}

    def __init__(self, target: Target) -> None:
        self.target = target
        self.client = self.connect()

    @classmethod
    def validate_query(cls, query: str) -> None:
        """Raises ValidationError."""
        if query:
            raise ValidationError("This kind takes no query.")

    @classmethod
    def serves(cls, query: str, subject: Subject) -> bool:
        places = subject.places
        return all(name in places for name in PLACE.findall(query))

    def connect(self) -> Client:
        return Client(self.target.url, self.headers(), self.target.ca_certificate, self.target.secret)

    def headers(self) -> dict[str, str]:
        username, secret = self.target.username, self.target.secret
        if username:
            return {"Authorization": f"Basic {basic_credentials(username, secret)}"}
        return {"Authorization": f"{self.token_scheme} {secret}"} if secret else {}

    def option(self, name: str) -> str:
        return self.target.options.get(name) or self.options[name].default

    @abstractmethod
    def check(self) -> str:
        """Tries the address and the credentials, and says in a sentence what it found."""

    @abstractmethod
    def collect(self, subject: Subject, start: datetime) -> Collected: ...


def fill(text: str, places: Mapping[str, str]) -> str:
    """For a value that is never parsed again. A query language needs escaping instead."""
    return PLACE.sub(lambda place: places[place[1]], text)
