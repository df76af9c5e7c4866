"""Checks on what a person says about a file, shared by the command and the upload form."""

from zoneinfo import ZoneInfo

from ingest.origins import normalise_origin, ticket_addresses
from seenbefore.base.text import is_encoding


def checked_origin(url: str) -> str:
    """The URL of any ticket will do."""
    tickets = ticket_addresses(url)
    if not (origin := tickets[0].origin if tickets else normalise_origin(url)):
        raise ValueError(f"“{url}” is not a URL such as https://jira.example.org")
    return origin


def checked_encoding(name: str) -> str:
    if not is_encoding(name):
        raise ValueError(f"“{name}” is not an encoding such as cp1251 or shift_jis")
    return name


def checked_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        raise ValueError(f"“{name}” is not a time zone such as Europe/Berlin") from error
