"""Which alerts may share one answer."""

import json
import re
from collections.abc import Mapping
from hashlib import blake2b

from incidents.analysis.query import Query
from incidents.lessons.rules import Pins

_WORD = re.compile(r"[\w.-]+")
_NUMBER = re.compile(r"\d[\d.,]*(?:e[+-]?\d+)?")
_NUMBERED_HOST = re.compile(r"([A-Za-z]++)[A-Za-z_-]*+\d")
# Likeness leaves them out, but they can tell two services apart.
_OWNER_LABELS = ("job", "owner", "team")


def sharing_key(query: Query, pins: Pins, likenesses: dict[str, str] | None = None) -> str:
    """Likeness, narrowed to the same wording once pods, hosts and numbers are masked.

    Pass one `likenesses` for many alerts, and those that differ only in names are analysed once.
    """
    owners = {name: query.labels[name] for name in _OWNER_LABELS if name in query.labels}
    kept = query.scope | owners
    varying = {name: value for name, value in query.labels.items() if name not in kept}
    nameless = _nameless(query.text, varying)
    likenesses = {} if likenesses is None else likenesses
    if (said := json.dumps([query.scope, nameless])) not in likenesses:
        likenesses[said] = query.likeness
    identity = [
        likenesses[said],
        owners,
        _host_family(query.labels),
        _NUMBER.sub("0", nameless),
        query.runbook_url,
        pins.key(query),
    ]
    return blake2b(json.dumps(identity).encode(), digest_size=16).hexdigest()


def _host_family(labels: Mapping[str, str]) -> str:
    """Matching weighs it, so db-7 shares with db-8 but not with web-7."""
    numbered = _NUMBERED_HOST.match(labels.get("node") or labels.get("instance", ""))
    return numbered[1] if numbered else ""


def _nameless(text: str, varying: Mapping[str, str]) -> str:
    names = {word for value in varying.values() for word in _WORD.findall(value)}
    names |= {name.partition(".")[0] for name in names}
    # A bare number may be evidence too, as in "Xid 79".
    names = {name for name in names if not name.isdigit()}
    return _WORD.sub(lambda word: "_" if word[0].rstrip(".") in names else word[0], text)
