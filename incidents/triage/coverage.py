"""Which of a team's alerts have history. It reads an Alertmanager or a rules file, and changes nothing."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import httpx
import yaml

from incidents.alerts.models import VERDICT_RANKS
from incidents.analysis.query import Query
from incidents.matching.answer import Answer, Verdict
from incidents.matching.matcher import match
from incidents.triage.selection import is_explained
from seenbefore.base import http

MAX_SECONDS = 20
MAX_REPLY_BYTES = 16 * 2**20
MAX_FILE_BYTES = 2**20
MAX_ITEMS = 20_000
MAX_PAIRS = 100
MAX_VALUE_LENGTH = 10_000
TIMEOUT_SECONDS = 10

_TEMPLATE_ACTION = re.compile(r"\{\{[^{}]*\}\}")


class NoAlertList(Exception):
    """Its message is for the person who asked, and never repeats what a server sent."""


@dataclass(frozen=True)
class ListedAlert:
    name: str
    node: object  # as parsed; read only if it gets matched, since YAML aliases can repeat a large one

    def query(self) -> Query:
        labels = _texts(_child(self.node, "labels")) | {"alertname": self.name}
        return Query.from_alert(labels, _texts(_child(self.node, "annotations")))


@dataclass(frozen=True)
class Coverage:
    answers: list[tuple[str, Answer]]  # by alert name, the best covered first
    left_out: int

    @property
    def tally(self) -> Counter[str]:
        """Only "explained" is not a gap."""
        return Counter(_standing(answer) for _, answer in self.answers)

    @property
    def unexplained(self) -> int:
        return len(self.answers) - self.tally["explained"]


def _standing(answer: Answer) -> str:
    if is_explained(answer):
        return "explained"
    if answer.verdict == Verdict.POSSIBLE:
        return "possible"
    return "runbook" if answer.runbook else "nothing"


def coverage(alerts: list[ListedAlert]) -> Coverage:
    deadline = time.monotonic() + MAX_SECONDS
    answers = []
    for alert in alerts:
        if time.monotonic() > deadline:
            break
        query = alert.query()
        answers.append((query.alert_name, match(query, limit=1)))
    answers.sort(key=lambda item: (-VERDICT_RANKS[item[1].verdict], not item[1].runbook, item[0]))
    return Coverage(answers, len(alerts) - len(answers))


def from_alertmanager(url: str) -> list[ListedAlert]:
    """One alert of each name that is firing there now."""
    try:
        alerts = json.loads(_fetch(url))
    except (ValueError, RecursionError):
        alerts = None
    if not isinstance(alerts, list):
        raise NoAlertList(
            "That address did not answer like an Alertmanager. Give the address of its web page."
        )
    named = ((_child(_child(alert, "labels"), "alertname"), alert) for alert in alerts[:MAX_ITEMS])
    if found := _one_of_each_name(named):
        return found
    raise NoAlertList("No alert is firing there now. Try a rules file, which lists them all.")


def from_rules_file(content: bytes) -> list[ListedAlert]:
    """A Prometheus rules file, or PrometheusRule resources."""
    if len(content) > MAX_FILE_BYTES:
        raise NoAlertList(f"The file is larger than {MAX_FILE_BYTES >> 20} MB.")
    try:
        # This loader yields only strings, lists and maps, and expands no merge keys.
        documents = list(yaml.load_all(content, yaml.BaseLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise NoAlertList(
            f"The file is not valid YAML{f' at line {mark.line + 1}' if mark else ''}."
        ) from None
    except RecursionError:
        raise NoAlertList("The file is nested too deeply.") from None
    nodes = islice(_descend(documents), MAX_ITEMS)
    if found := _one_of_each_name((_child(node, "alert"), node) for node in nodes):
        return found
    raise NoAlertList("The file holds no alerting rules. They stand under groups: and rules:.")


def _fetch(url: str) -> bytes:
    if not http.is_web_url(url):
        raise NoAlertList("That is not the address of a web server.")
    base = httpx.URL(url)
    address = base.copy_with(path=f"{base.path.rstrip('/')}/api/v2/alerts", query=None, fragment=None)
    try:
        exchange = http.send("GET", address, TIMEOUT_SECONDS, MAX_REPLY_BYTES)
        if exchange.response.status_code != httpx.codes.OK:
            raise NoAlertList(f"That address answered with status {exchange.response.status_code}.")
        return exchange.whole()
    except http.RequestFailed as failure:
        raise NoAlertList(f"That address cannot be read from this server. {failure}") from None


def _descend(nodes: object, depth: int = 4) -> Iterator[object]:
    for node in nodes if isinstance(nodes, list) and depth else ():
        yield node
        for name in ("items", "groups", "rules"):
            yield from _descend(_child(_child(node, "spec") or node, name), depth - 1)


def _one_of_each_name(named: Iterable[tuple[object, object]]) -> list[ListedAlert]:
    first: dict[str, object] = {}
    for name, node in named:
        if name and isinstance(name, str):
            first.setdefault(name, node)
    return [ListedAlert(name[:255], node) for name, node in first.items()]


def _child(node: object, name: str) -> object:
    return node.get(name) if isinstance(node, dict) else None


def _texts(node: object) -> dict[str, str]:
    pairs = islice(node.items(), MAX_PAIRS) if isinstance(node, dict) else ()
    return {
        str(name): _TEMPLATE_ACTION.sub("", value[:MAX_VALUE_LENGTH])
        for name, value in pairs
        if isinstance(value, str)
    }
