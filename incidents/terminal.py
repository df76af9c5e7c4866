"""An answer, laid out for a terminal."""

from collections.abc import Iterable
from typing import Any

from rich.table import Table
from rich.text import Text

from incidents.matching.answer import Answer, OtherError, Verdict
from incidents.models import Finding, Incident
from incidents.plain_text import printable
from incidents.storage.quotes import Quotes

_STYLES = {Verdict.KNOWN: "bold green", Verdict.POSSIBLE: "bold yellow", Verdict.NEW: "bold"}


def answer_for_terminal(answer: Answer) -> Table:
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="bold", no_wrap=True)
    rows.add_column(overflow="fold")
    verdict = Text(answer.verdict.upper(), _STYLES[answer.verdict])
    if answer.verdict == Verdict.NEW:
        found = "No error was found in this log." if answer.no_error_found else "No ticket explains this."
        rows.add_row(verdict, Text(found))
        leader, others, heading = None, answer.matches, "Nearest"
    else:
        leader, *others = answer.matches
        rows.add_row(verdict, _linked(leader.incident))
        heading = "Or else" if answer.ambiguous else "Others"
    if answer.runbook:
        _add(rows, "Runbook", [_linked(answer.runbook)])
    if leader:
        _add_quotes(rows, leader.quotes)
        _add(rows, "Why", [_text(item.text) for item in leader.evidence if not item.against])
        _add(rows, "But", [_text(item.text) for item in leader.evidence if item.against])
    _add(rows, "Error", map(_text, answer.deciding_lines))
    _add(rows, "Also wrong", map(_other_error, answer.other_errors))
    _add(rows, heading, [_text(str(other.incident)) for other in others if other.incident != answer.runbook])
    return rows


def _add(rows: Table, label: str, lines: Iterable[Text]) -> None:
    if text := Text("\n").join(lines):
        rows.add_row()
        rows.add_row(label, text)


def _add_quotes(rows: Table, quotes: Quotes) -> None:
    nothing = [Text("None is stated outright." if quotes.passages else "None is recorded.", "dim")]
    _add(rows, "Cause", _quote(quotes.cause) or nothing)
    _add(rows, "Do now", _quote(quotes.workaround))
    _add(rows, "Fix", [*_quote(quotes.fix), *map(_change, quotes.shipped)] or nothing)
    for passage in quotes.passages:
        _add(rows, "Proposed" if passage.is_proposal else "Passage", _quote(passage))


def _quote(finding: Finding | None) -> list[Text]:
    if not finding:
        return []
    day = f"{finding.created:%Y-%m-%d}" if finding.created else ""
    credit = ", ".join(filter(None, [finding.author, day, finding.url, finding.picked_by]))
    lines = [_text(finding.text), *map(_change, finding.changes), _text(credit, "dim")]
    return [line for line in lines if line]


def _change(change: dict[str, Any]) -> Text:
    parts = [change["kind"].capitalize(), change["name"], change["title"], change["url"]]
    return _text(" ".join(filter(None, parts)), "cyan")


def _other_error(error: OtherError) -> Text:
    return _text(error.line) + _text(f"\n  see {error.incident}" if error.incident else "", "dim")


def _linked(incident: Incident) -> Text:
    return _text(f"{incident}\n{incident.url}".strip())


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
