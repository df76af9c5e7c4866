"""The tools. An agent chooses among them by their docstrings."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from django.db.models import Q
from pydantic import Field

from incidents.alerts.models import Alert
from incidents.analysis.findings.model import FindingKind
from incidents.analysis.query import MAX_TEXT_LENGTH, Query
from incidents.documents import EntryKind
from incidents.lessons.models import LessonKind
from incidents.matching import matcher
from incidents.mcp.replies import (
    Reply,
    answer_reply,
    compact,
    has_confidential_text,
    page_of,
    quoted,
    quotes_of,
    reference,
)
from incidents.models import Incident
from incidents.search.lookup import incident_named
from incidents.search.results import find
from incidents.search.syntax import MAX_TYPED_LENGTH, parse
from incidents.storage.quotes import best_quotes
from incidents.triage import actions
from seenbefore.base.links import absolute_url

MATCHES_SHOWN = 3
THREAD_PAGE_LENGTH = 8000
LOG_LENGTH = 6000
MOST_LABELS = 40

_ALERT_ID = re.compile(r"(?:\S*/alerts/)?([0-9]{1,15})(?:[?#]\S*)?")

IncidentName = Annotated[str | int, Field(description="Its key, such as OPS-7, or its URL.")]
AlertName = Annotated[
    str | int, Field(description="Its id or URL; or its name, for the latest of that name.")
]
Limit = Annotated[int, Field(ge=1, le=20)]


class BadCall(ValueError):
    """Its message is for the agent."""


def match(text: str, limit: Limit = MATCHES_SHOWN) -> Reply:
    """Has this failure been seen before? Give a log, a stack trace, an error or a description of it.

    The verdict is known, possible or new, with the cause, workaround and fix that past tickets state.
    Key `passages` are worth reading, but nobody has said that they are the cause or the fix.
    """
    if not text.strip():
        raise BadCall("Give a log, an error or a description as `text`.")
    if len(text) > MAX_TEXT_LENGTH:
        raise BadCall("The text is longer than 1 MB. Give the part around the error.")
    return answer_reply(matcher.match(Query.from_text(text), limit=limit), limit)


def search(query: Annotated[str, Field(max_length=MAX_TYPED_LENGTH)], limit: Limit = 5) -> Reply:
    """Find past tickets, runbooks and postmortems by words. For a log or an error, use `match`.

    It also takes "exact phrases", -words, and filters: is:fixed, is:runbook, has:fix, project:OPS, after:30d.
    """
    results = find(parse(query))
    hits = []
    for hit in results.hits(results.ids[:limit]):
        row = reference(hit.incident, hit.problem) | quotes_of(hit.incident, hit.quotes, brief=True)
        if hit.snippet and not has_confidential_text(hit.incident):
            row |= compact(excerpt=quoted(hit.snippet.text), lacks_words=hit.lacking)
        hits.append(row)
    return {"count": results.incidents.count(), "results": hits} | compact(
        searched_for=results.corrected, approximate=results.approximate and "No incident has all the words."
    )


def read_incident(incident: IncidentName, page: Annotated[int, Field(ge=1)] = 1) -> Reply:
    """Read a ticket or document: its stated cause and fix, then its thread, a page at a time."""
    found = incident_named(str(incident))
    reply = reference(found)
    if found.is_confidential:
        return reply
    pages = _thread_pages(found)
    if page > len(pages):
        raise BadCall(f"The last page of {found.cited_key} is {len(pages)}.")
    if page == 1:
        problems = list(found.problems.order_by("pk"))
        quotes = best_quotes(problem.pk for problem in problems)
        stated = [
            (problem, quotes_of(found, quotes[problem.pk], brief=bool(problem.anchor)))
            for problem in problems
        ]
        reply |= compact(
            duplicate_of=found.original and reference(found.original),
            fixed_in=found.fix_versions,
            problems=[compact(section=problem.title, **said) for problem, said in stated if said],
        )
    return reply | {"thread": pages[page - 1], "page": page, "pages": len(pages)}


def _thread_pages(incident: Incident) -> list[list[Reply]]:
    """A long entry goes on over several. Bots' comments are left out."""
    pages: list[list[Reply]] = [[]]
    length = 0
    for entry in incident.entries.exclude(is_bot=True, kind=EntryKind.COMMENT):
        about = compact(
            title=entry.title,
            author=entry.author,
            date=entry.created and f"{entry.created:%Y-%m-%d}",
            url=page_of(incident, f"entry-{entry.pk}"),
        )
        for start in range(0, len(entry.text), THREAD_PAGE_LENGTH):
            piece = quoted(entry.text[start : start + THREAD_PAGE_LENGTH], THREAD_PAGE_LENGTH, **about)
            if pages[-1] and length + len(str(piece)) > THREAD_PAGE_LENGTH:
                pages.append([])
                length = 0
            pages[-1].append(piece)
            length += len(str(piece))
    return pages


def read_alert(alert: AlertName) -> Reply:
    """Read an alert: its labels, the log lines that were collected for it, and its verdict."""
    found = _alert_named(str(alert))
    reply = compact(
        id=found.pk,
        name=found.name,
        status=found.status,
        started=found.starts_at.isoformat(timespec="seconds"),
        url=absolute_url(found.get_absolute_url()),
        labels={name: value[:200] for name, value in list(found.labels.items())[:MOST_LABELS]},
        annotations=[quoted(text, name=name) for name, text in list(found.annotations.items())[:MOST_LABELS]],
        collecting=found.collecting and "Its logs are still being read. Ask again in a few seconds.",
        collectors=[
            compact(name=excerpt.name, state=excerpt.state, read=excerpt.place, note=excerpt.note)
            for excerpt in found.excerpts.all()
        ],
        collected_lines=_last_lines(found.collected),
        pasted_lines=_last_lines(found.pasted),
    )
    if not found.answer:
        return reply | {
            "verdict": None,
            "meaning": "It has not been matched yet. Ask again in a few seconds.",
        }
    return reply | answer_reply(found.answer, MATCHES_SHOWN)


def _last_lines(log: str) -> Reply:
    if len(log) <= LOG_LENGTH:
        return quoted(log, LOG_LENGTH)
    start = log.find("\n", -LOG_LENGTH - 1, -1) + 1 or len(log) - LOG_LENGTH
    return quoted(log[start:], LOG_LENGTH, earlier_lines_left_out=log.count("\n", 0, start))


def _alert_named(name: str) -> Alert:
    name = name.replace("\0", "").strip()
    number = _ALERT_ID.fullmatch(name)
    named = Q(pk=number[1]) if number else Q(fingerprint=name) | Q(name=name)
    if alert := Alert.objects.filter(named).order_by("-starts_at", "-pk").first():
        return alert
    raise BadCall("No alert has that id, URL or name.")


@dataclass(frozen=True)
class Teacher:
    """The tools that write. What they teach is listed under `author`, and can be undone there."""

    author: str

    def confirm_match(self, alert: AlertName, incident: IncidentName) -> Reply:
        """Record that an incident explains an alert, so that like alerts lead to it.

        Call it only when your user has said so.
        """
        found, explanation = _alert_named(str(alert)), incident_named(str(incident))
        candidates = found.answer.matches if found.answer else []
        anchor = next((each.problem.anchor for each in candidates if each.incident == explanation), "")
        lesson = actions.judge(LessonKind.CONFIRM, found, explanation, self.author, anchor)
        return compact(
            confirmed=reference(explanation),
            effect=actions.promise(lesson),
            undo_at=absolute_url(found.get_absolute_url()),
        )

    def mark_passage(
        self,
        incident: IncidentName,
        passage: Annotated[str, Field(description="Word for word from the thread, at most 600 characters.")],
        kind: Literal["cause", "workaround", "fix"],
    ) -> Reply:
        """Make a passage of an incident's thread its cause, workaround or fix in every later answer.

        Call it only when your user has said so.
        """
        found = incident_named(str(incident))
        lesson = actions.mark(found, passage, FindingKind(kind), self.author)
        return {kind: quoted(lesson.text), "undo_at": page_of(found)}
