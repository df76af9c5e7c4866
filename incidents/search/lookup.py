"""The incidents that a name stands for: a key, a former key or an address, however people write it."""

import re
from contextlib import suppress
from urllib.parse import unquote

from django.conf import settings
from django.db.models import Q
from django.http.request import split_domain_port, validate_host
from django.urls import Resolver404, resolve

from incidents.models import FormerKey, Incident

_WRAPPING = " \t\n<>[](){}`'*.,;:!?"
# Markdown's [text](address) and Slack's <address|text>.
_LINK = re.compile(r"\[[^\]]*\]\((?P<markdown>\S+)\)|<(?P<slack>[^\s|]+)\|[^>]*>")
_ADDRESS = re.compile(
    r"(?:https?://)?(?P<host>[\w.:\[\]-]*)(?P<path>/[^?#\s]*)(?:\?(?P<query>[^#\s]*))?\S*", re.IGNORECASE
)
_KEY_PARAMETER = re.compile(r"(?:^|&)(?:id|selectedIssue)=([^&]+)")
_KIND_OF_TICKET = re.compile(r"^(?:(?:bug|bz|issue|task|ticket)(?:[ :#-]+|(?=\d))|\w* ?# ?)", re.IGNORECASE)
_LETTERS_AND_NUMBER = re.compile(r"([a-z]\w*?)[\s_#‐-―-]*(\d+)", re.IGNORECASE)
_OWN_PAGES = ("incident", "similar-incidents", "api-incident")


class BadName(ValueError):
    """Its message is for the person who gave the name."""


def incident_named(text: str) -> Incident:
    """For a form, which needs exactly one. Raises BadName."""
    found = incidents_named(text.strip('"“” '))
    if not found:
        raise BadName("No incident has that key or address.")
    if len(found) > 1:
        raise BadName("Several incidents have that key. Paste the address of the one you mean.")
    return found[0]


def incidents_named(text: str) -> list[Incident]:
    """Several if trackers share the key."""
    text = text.replace("\0", "").strip()
    link = _LINK.fullmatch(text)
    name = (link["markdown"] or link["slack"]) if link else text.strip(_WRAPPING)
    if (address := _ADDRESS.fullmatch(name)) and (found := _at_address(address)):
        return found
    return _with_key([text, name, *_respellings(name)])


def names(text: str) -> Q:
    return Q(pk__in=[incident.pk for incident in incidents_named(text)])


def _respellings(name: str) -> list[str]:
    """`YARN 3798` is YARN-3798, `T 12` is T12 and `bug#10089` is 10089."""
    keys = []
    for key in (name, _KIND_OF_TICKET.sub("", name)):
        keys.append(key)
        if parts := _LETTERS_AND_NUMBER.fullmatch(key):
            keys += [f"{parts[1]}-{parts[2]}", f"{parts[1]}{parts[2]}"]
    return keys


def _with_key(keys: list[str]) -> list[Incident]:
    """Those with the first of these keys that any incident has; failing that, those that had one."""
    spellings = {spelling for key in keys for spelling in (key, key.upper(), key.lower())}
    now = Incident.objects.filter(key__in=spellings).values_list("pk", flat=True)
    formerly = FormerKey.objects.filter(key__in=spellings).values_list("incident", flat=True)
    # With OR in place of the union, PostgreSQL reads every incident.
    ids = list(now.union(formerly))
    found = _incidents(Q(pk__in=ids)) if ids else []
    for key in keys:
        if exact := [incident for incident in found if incident.key.lower() == key.lower()]:
            return exact
    return found


def _at_address(address: re.Match[str]) -> list[Incident]:
    host, path = address["host"].lower(), address["path"].rstrip("/")
    if not host or validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        with suppress(Resolver404):
            if (page := resolve(path)).url_name in _OWN_PAGES:
                return _incidents(Q(pk=page.kwargs["pk"]))
    page_addresses = [f"{host}{path}{ending}" for ending in ("", "/")]
    if address["query"]:
        page_addresses += [f"{page_address}?{address['query']}" for page_address in page_addresses]
    urls = [f"{scheme}://{page_address}" for scheme in ("http", "https") for page_address in page_addresses]
    if found := _incidents(Q(url__in=urls)):
        return found
    parameter = _KEY_PARAMETER.search(address["query"] or "")
    key = unquote(parameter[1] if parameter else path.rpartition("/")[2]).replace("\0", "")
    # Two trackers can both have a 10089, and so can two repositories on one host.
    repository, is_issue, _ = path.partition("/issues/")
    tracker = f"//{host}{repository.lower() if is_issue and key.isdecimal() else ''}/"
    namesakes = _with_key([key]) if "." in host or ":" in host else []
    there = [incident for incident in namesakes if tracker in _whereabouts(incident)]
    # An export need not say where it came from.
    return there or [incident for incident in namesakes if "://" not in _whereabouts(incident)]


def _whereabouts(incident: Incident) -> str:
    return f"{incident.source.origin}/ {incident.url}".lower()


def _incidents(condition: Q) -> list[Incident]:
    return list(Incident.objects.filter(condition).select_related("source").order_by("pk"))
