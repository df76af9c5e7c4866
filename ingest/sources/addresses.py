"""From whatever someone pasted to a kind of source and its origin."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from incidents.documents import Tracker
from ingest.kinds import FOLDER, GIT, TRACKERS
from ingest.origins import JIRA_KEY, normalise_origin, ticket_addresses
from ingest.sync import git
from ingest.sync.folders import folder_path
from seenbefore.base.http import is_web_url

MAX_LENGTH = 500
# Jira shows a ticket inside boards, queues and searches too.
JIRA_PAGE = re.compile(r"/(?:browse|secure|projects|issues|servicedesk|jira/(?:software|core|servicedesk))\b")
BUGZILLA_PAGE = re.compile(r"/\w+\.cgi\b")
LOCATORS = {name: kind.locate for name, kind in TRACKERS.items() if kind.locate} | {GIT: git.locate}


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: str = ""  # empty if the address does not tell
    origin: str = ""  # empty if it is no address
    project: str = ""  # of the ticket, which a form may offer as the scope
    settings: Mapping[str, object] = field(default_factory=dict)  # what the address names, such as a branch


def propose(address: str, kind: str = "") -> Proposal:
    """`kind` is given where someone has chosen it."""
    address = address.strip()
    if not address.isprintable():
        return Proposal()
    if address.startswith(("file:", "/", "~", ".")) or Path(address).is_absolute():
        return Proposal(FOLDER, folder_origin(address))
    if "://" not in address and re.match(r"[\w-]+(?:\.[\w-]+)+(?:[:/]|$)", address):
        address = f"https://{address}"
    url = address.removeprefix(git.PREFIX)
    if not (is_web_url(url) or git.SSH_URL.fullmatch(url)):
        return Proposal()
    for name, locate in LOCATORS.items():
        location = locate(address) if kind in {"", name} else None
        if location and (kind or location.certain):
            return Proposal(name, location.origin, settings=location.settings)
    if kind in LOCATORS or not is_web_url(address):
        return Proposal()
    key = re.search(rf"\b{JIRA_KEY}\b", address)
    kind, origin = _tracker_at(address, names_issue=bool(key))
    return Proposal(kind, origin, key[0].rpartition("-")[0] if key and kind == Tracker.JIRA else "")


def _tracker_at(address: str, *, names_issue: bool) -> tuple[str, str]:
    for ticket in ticket_addresses(address):
        return next(k.name for k in TRACKERS.values() if k.tracker == ticket.tracker), ticket.origin
    origin, parts = normalise_origin(address), urlsplit(address)
    root = origin.removesuffix(parts.path.rstrip("/"))
    if (parts.hostname or "").endswith(".atlassian.net"):
        return Tracker.JIRA.value, root
    if names_issue and (page := JIRA_PAGE.search(parts.path)):
        return Tracker.JIRA.value, root + parts.path[: page.start()]
    if page := BUGZILLA_PAGE.search(parts.path):
        return Tracker.BUGZILLA.value, root + parts.path[: page.start()]
    return "", origin


def folder_origin(address: str) -> str:
    try:
        path = folder_path(address) if address.startswith("file:") else Path(address).expanduser()
        return path.resolve().as_uri()
    except (OSError, RuntimeError, ValueError):
        return ""
