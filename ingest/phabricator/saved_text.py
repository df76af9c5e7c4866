"""A task's page saved as text, and Maniphest's notification mail."""

import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import dedent

from incidents.documents import Document, DocumentEntry, Status, Tracker
from ingest.exports import entries
from ingest.exports.pages import Page, before, split_at
from ingest.markup import plain, remarkup
from ingest.origins import ticket_addresses, ticket_url
from ingest.vocabulary import status_of, ticket_type

SUBJECT = re.compile(r"\b(?P<key>T\d{1,10}): (?P<title>.+)")
MAIL_SECTION = re.compile(
    r"^(TASK DESCRIPTION|TASK DETAIL|CHANGES TO [A-Z ]+|EMAIL PREFERENCES|WORKBOARD)$", re.M
)
MAIL_COMMENT = re.compile(r"^(\S+) added a comment\.$", re.MULTILINE)
MAIL_ACTION = re.compile(r"\A(?:\S+ [a-z]+ed .*\n|Restricted Application .*\n|\n)*")
MAIL_CODE_OPTIONS = re.compile(r"^(?:name|lang|lines)=.*\n(?=  )", re.MULTILINE)
STAMP = re.compile(r"([\w-]+)\(([^()]*)\)")

TIMELINE = re.compile(r"^Event Timeline[ \t]*$", re.MULTILINE)
DESCRIPTION = re.compile(r"^Description[ \t]*$", re.MULTILINE)
PANEL = re.compile(
    r"^(?:(?:Details|Related Objects|Revisions and Commits)\b.{0,12}$"
    r"|[|\t ]*Status\W+(?:Subtype\W+)?Assigned\W+Task)",
    re.MULTILINE,
)
TITLE = re.compile(
    r"^(?:.{0,40}Maniphest ?|(?:[⚓#] ?)*)(?P<key>T\d{1,10})(?::? +(?P<title>.+))?$", re.MULTILINE
)
TITLE_AND_STATE = re.compile(
    r"^(?P<title>\S.*)\n+(?:Closed, (?P<closed>[A-Z][a-z]+)|(?:Open|Stalled|In Progress), [A-Z])",
    re.MULTILINE,
)
# Phorge gives the status and the view policy a line each.
TITLE_STATE_AND_POLICY = re.compile(
    r"T\d+\n+(?P<title>\S.*)\n+(?P<closed>[A-Z][^\n]{2,40})\n+(?:.*\n){1,16}?(?:Assigned To|Authored By)"
)
CLOSED_POLICY = re.compile(r"Custom Policy|Restricted Project|Administrators|No One|Subscribers|Security")
OPEN_POLICY = re.compile(r"Public|All Users|Actions|Edit Task|Assigned To|Authored By")
OTHER_SPACE = re.compile(r"\bS(?!1\b)\d+ [^|\n]{1,60}\|")
GRAPH_ROW = re.compile(
    r"^[|\t ]{0,20}(?P<state>[A-Z][A-Za-z ]{2,15}?) ?[|\t].{0,80}?(?P<owner>[^\s|]{1,60}) ?[|\t] ?"
    r"(?P<key>T\d{1,10}) (?P<title>[^|\t\n]+)",
    re.MULTILINE,
)
PERSON = r"^{}[ \t]*\n\s{{0,20}}(?:• )?(\S+)$"
DAY = r"[A-Z][a-z]{2} \d\d? \d{4}|[A-Z][a-z]{2}, [A-Z][a-z]{2} \d\d?"
DATE = rf"(?:{DAY}), \d\d?:\d\d(?: [AP]M)?"
EVENT = re.compile(
    rf"^(?:• )?(?P<author>\S{{1,60}}) (?P<action>[a-z]+ed\b.{{0,300}}?\.)(?:\s?(?:Edited · )?(?P<date>{DATE})"
    r"(?P<exact>\d{4}-\d\d-\d\d [\d:]+ \(UTC[+-]\d+\))?|(?=\nComment Actions))[ \t]*$(?:\nComment Actions$)?",
    re.MULTILINE,
)
PAGE_END = re.compile(
    r"^(?:Log In to Comment|Content licensed under |Add Action\.\.\.$|Your browser timezone setting)",
    re.MULTILINE,
)
# A copy without its headlines still shows where these begin and end.
BOT_POST = re.compile(
    r"^(Change #?\d+ (?:had a related patch set|merged by|abandoned by|restored by).*"
    r"(?:\n+.+\n+https?://\S+$)?|Mentioned in SAL \(.*)",
    re.MULTILINE,
)
CLOSING = re.compile(
    r"(?:closed this task as|changed the task status from .{1,30} to) \"?([A-Z][\w ]+)|(reopened) this task"
)
MERGED = re.compile(r"closed this task as a duplicate of (T\d+)")


def read_mail(page: Page) -> Document | None:
    news, parts = split_at(MAIL_SECTION, page.text)
    sections = {name[1]: body for name, body in parts}
    subject = SUBJECT.search(page.subject)
    linked = ticket_addresses(sections.get("TASK DETAIL", ""))
    if not (linked or (subject and "x-phabricator-sent-this-message" in page.headers)):
        return None
    key = subject["key"] if subject else linked[0].key
    url = ticket_url(Tracker.PHABRICATOR, page.origin_of(Tracker.PHABRICATOR, key), key)
    actions = "".join(MAIL_ACTION.findall(news)[:1])
    actor = "".join(MAIL_COMMENT.findall(actions)[:1] or actions.split()[:1])
    opening, words = (
        remarkup.to_entry_text(MAIL_CODE_OPTIONS.sub("", dedent(text)))
        for text in (sections.get("TASK DESCRIPTION", ""), news[len(actions) :])
    )
    thread = [
        entries.description(opening, actor, page.sent, url),
        entries.mailed_comment(words, actor, page.sent, url),
    ]
    document = _document(page, key, subject["title"] if subject else "", "", actions)
    stamps = dict(STAMP.findall(page.headers.get("x-phabricator-stamps", "")))
    return replace(
        document,
        type=ticket_type(stamps.get("subtype", "")),
        reporter=stamps.get("author", "").removeprefix("@"),
        assignee=stamps.get("task-owner", "").removeprefix("@"),
        created=page.sent if "new" in stamps else None,
        updated=page.sent,
        restricted=stamps.get("space", "S1") != "S1" or "x-phabricator-must-encrypt" in page.headers,
        entries=entries.distinct(thread),
    )


def read_page(page: Page) -> Document | None:
    """The key is empty if the copy does not show which task it is."""
    header, *rest = TIMELINE.split(before(PAGE_END, page.text), maxsplit=1)
    if not rest:
        first = EVENT.search(header)
        if not (first or BOT_POST.search(header)):
            return None
        # Phorge has no heading between the task and its timeline. Without a task, it is all timeline.
        cut = first.start() if first and TITLE.search(header, 0, first.start()) else 0
        header, rest = header[:cut], [header[cut:]]
    top, *description = DESCRIPTION.split(header, maxsplit=1)
    rows = {row["key"]: row for row in GRAPH_ROW.finditer(header)}
    named, stated = TITLE.search(top), TITLE_AND_STATE.search(top) or TITLE_STATE_AND_POLICY.search(top)
    title = (stated and stated["title"]) or (named and named["title"]) or ""
    key = named["key"] if named else _own_key(page, top, title, rows, rest[0])
    row = rows.get(key)
    state = (stated and stated["closed"]) or (row and row["state"]) or ""
    unheaded, events = split_at(EVENT, rest[0])
    actions = "\n".join(event["action"] for event, _ in events)
    document = _document(page, key, title or (row["title"] if row else ""), state, actions)
    reporter = "".join(re.findall(PERSON.format("Authored By"), top, re.MULTILINE)[:1])
    owner = "".join(re.findall(PERSON.format("Assigned To"), top, re.MULTILINE)[:1]) or (
        row["owner"] if row else ""
    )
    dates = [page.moment(event["exact"] or event["date"]) for event, _ in events]
    created = next(iter(dates), None) if actions.startswith("created") else None
    opening = plain.to_entry_text(before(PANEL, "".join(description)))
    thread = [entries.description(opening, reporter, created, document.url), *_posts(unheaded, document.url)]
    for (event, body), date in zip(events, dates, strict=True):
        thread.append(entries.comment(_words(event, body), event["author"], date, document.url))
    return replace(
        document,
        reporter=reporter,
        assignee="" if owner == "None" else owner,
        created=created,
        updated=max(filter(None, dates), default=None),
        restricted=bool(stated and _is_restricted(stated, top)),
        entries=entries.distinct(thread),
    )


def _is_restricted(stated: re.Match[str], top: str) -> bool:
    """The view policy follows the status, on its line or the next. It may be any project's or user's name."""
    lines = top[stated.end("title") :].strip().split("\n")
    badges = "\n".join(lines[:2])
    if OTHER_SPACE.search(top[: stated.end("title")]) or CLOSED_POLICY.search(lines[0]):
        return True
    return len(lines) > 1 and not OPEN_POLICY.search(badges)


def _words(event: re.Match[str], body: str) -> str:
    """What one person did at one time stands under one date, before their comment."""
    actions = rf"\A(?:\n*{re.escape(event['author'])} [a-z]+ed\b.*\.$)*"
    return plain.to_entry_text(re.sub(actions, "", body, flags=re.MULTILINE))


def _own_key(page: Page, top: str, title: str, rows: dict[str, re.Match[str]], timeline: str) -> str:
    """The task graph lists relatives too. A bot posts to the tasks that its message names."""
    named_by_bots = [set(re.findall(r"\bT\d+\b", post)) for post in BOT_POST.findall(timeline)]
    in_every_post = set.intersection(*filter(None, named_by_bots)) if any(named_by_bots) else set()
    clues = (
        {address.key for address in ticket_addresses(top) if address.tracker is Tracker.PHABRICATOR},
        {key for key, row in rows.items() if row["title"].strip() == title},
        set(re.findall(r"^\W*(T\d+)\b", page.name)),
        in_every_post & rows.keys(),
    )
    return next((keys.pop() for keys in clues if len(keys) == 1), "")


def _posts(timeline: str, url: str) -> Iterator[DocumentEntry]:
    for text in BOT_POST.split(timeline):
        yield entries.comment(plain.to_entry_text(text), url=url)


def _document(page: Page, key: str, title: str, state: str, actions: str) -> Document:
    origin = page.origin_of(Tracker.PHABRICATOR, key)
    original = "".join(MERGED.findall(actions)[-1:])
    state = state or next(("".join(words) for words in reversed(CLOSING.findall(actions))), "")
    status = status_of(state or ("duplicate" if original else ""))
    return Document(
        key=key,
        title=title.strip() or key,
        origin=origin,
        native_id=key.removeprefix("T"),
        tracker=Tracker.PHABRICATOR,
        status=status,
        resolution="" if status is Status.OPEN else state,
        duplicate_of=original if status is Status.DUPLICATE else "",
        url=ticket_url(Tracker.PHABRICATOR, origin, key) if key else "",
        partial=True,
    )
