"""A bug's page saved as text, and Bugzilla's notification mail."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from incidents.documents import Document, DocumentEntry, Status, Tracker
from ingest.bugzilla.comments import comment_entry, marked_duplicate_of
from ingest.exports import entries
from ingest.exports.pages import Page, before, labelled_fields, listed, split_at, without_address
from ingest.exports.refusals import PartlyRead
from ingest.markup import plain
from ingest.origins import ticket_url
from ingest.vocabulary import status_of, ticket_type

DATE = r"\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?(?: [A-Z]{1,4}\b| [+-]\d{4})?"
NUMBER = r"(?:Description|Comment[ ](?P<number>\d{1,6}+))"
BUTTONS = r"(?:\[\S{1,5}\] ?){0,4}"  # as in [tag] [reply]
PAGE_TITLE = re.compile(
    r"^[ \t]*(?:[\w-]+ ){0,2}?(?:Bug|Ticket|Issue) #?(?P<key>\d{1,10})(?: \([^()\n]*\))?"
    r"(?:[ \t]*[-–:][ \t]+(?P<title>.+)|[ \t]*$)",
    re.MULTILINE,
)
# Skins differ in whether the comment's number comes before or after its author.
PAGE_COMMENTS = (
    re.compile(
        rf"^{BUTTONS}(?P<box>Private ?)?{NUMBER}\s{{0,20}}"
        rf"(?P<author>\S.{{0,100}}?)\s{{1,20}}(?P<date>{DATE})[ \t]*$",
        re.MULTILINE,
    ),
    re.compile(
        rf"^(?P<author>\S.{{0,100}}?)\s{{1,20}}(?P<date>{DATE})\s{{1,20}}{NUMBER}[ \t]*$", re.MULTILINE
    ),
    re.compile(
        rf"^(?P<author>\S.{{0,100}})\n(?:(?:Reporter|Assignee)?[ \t]*\n){{0,4}}{NUMBER} • (?P<date>.*)$",
        re.MULTILINE,
    ),
)
HIDDEN_COMMENT = re.compile(rf"^{BUTTONS}Comment \d+ ?Comment hidden .*\n", re.MULTILINE)
# The note and the link stand above the comments in some skins and below them in others.
PAGE_END = re.compile(
    r"^[ \t]*(?:(?:Note\s+)?You need to log in before|Format For Printing|Add Comment$|Collapse All Comments$"
    r"|Additional Comments:)",
    re.MULTILINE,
)
# A copy does not show which boxes are ticked. But this text is there only if one of the groups' is.
IN_A_GROUP = re.compile(r"Users in the roles selected below can always view|is not publicly visible")
BUTTON_LABEL = re.compile(r" ?\((?:edit|take|add|show other \w+)\)")
PRIVACY_NOT_SHOWN = (
    "the comments were left out, as a page that an insider copied does not show which are private; "
    "export the bug as XML, or copy it while logged out"
)

SUBJECT = re.compile(r"\[(?:Bug|Ticket|Issue) (?P<key>\d{1,10})\] (?:New: )?(?P<title>.*)")
MAIL_OPENING = re.compile(r"\s*https?://\S+/show_bug\.cgi\?id=(?P<key>\d{1,10})[ \t]*\n")
MAIL_COMMENT = re.compile(
    r"^-{3,} Comment #(?P<number>\d{1,6}) [Ff]rom "
    rf"(?P<author>.{{1,200}}?)(?: +(?P<date>{DATE}))? -{{3,}}$",
    re.MULTILINE,
)
PRIVATE_COMMENT = re.compile(r"\bComment #(\d{1,6}) is private\b")
NEW_BUG_FIELDS = re.compile(r"^ *(?:Bug ID|Bug #|Summary): .*(?:\n.+)*", re.MULTILINE)
WRAPPED_VALUE = re.compile(r"\n {19,}")
CHANGED_FIELD = re.compile(r"^ *(\w[\w ]{0,30})\|[^|\n]*\|(.*)$", re.MULTILINE)
OTHER_BUG = re.compile(r"^\w+ \d+ depends on \w+ \d+, which changed state", re.MULTILINE)
MAIL_END = re.compile(r"^-- ?\n(?=You are receiving|Configure bugmail)", re.MULTILINE)


def read_page(page: Page) -> Document | None:
    """Raises `PartlyRead`."""
    text = HIDDEN_COMMENT.sub("", page.text)
    header, comments = max(
        (split_at(pattern, text) for pattern in PAGE_COMMENTS), key=lambda cut: len(cut[1])
    )
    fields = labelled_fields(BUTTON_LABEL.sub("", header))
    titles = list(PAGE_TITLE.finditer(BUTTON_LABEL.sub("", header)))
    if not titles or len(fields.keys() & {"status", "product", "component"}) < (1 if comments else 3):
        return None
    key = titles[0]["key"]
    title = next((hit["title"] for hit in titles if hit["key"] == key and hit["title"]), "")
    url = ticket_url(Tracker.BUGZILLA, page.origin_of(Tracker.BUGZILLA, key), key)
    thread = [_comment(hit, before(PAGE_END, body), page.moment(hit["date"]), url) for hit, body in comments]
    # Some ways of copying a page lose the comments' headlines.
    thread = thread or [entries.description(plain.to_entry_text(text), url=url)]
    bug = _document(page, key, fields.get("summary") or title, fields, thread)
    if IN_A_GROUP.search(header):
        return replace(bug, restricted=True)
    if "Make comment private" in text or any(hit.groupdict().get("box") for hit, _ in comments):
        raise PartlyRead(PRIVACY_NOT_SHOWN, replace(bug, entries=()))
    return bug


def read_mail(page: Page) -> Document | None:
    subject, opening = SUBJECT.search(page.subject), MAIL_OPENING.match(page.text)
    if not (named := subject or opening):
        return None
    key = named["key"]
    header, comments = split_at(MAIL_COMMENT, before(MAIL_END, page.text))
    header = before(OTHER_BUG, header)
    url = ticket_url(Tracker.BUGZILLA, page.origin_of(Tracker.BUGZILLA, key), key)
    thread = [_comment(hit, body, page.moment(hit["date"]) or page.sent, url) for hit, body in comments]
    fields = {name.strip().lower(): value.strip() for name, value in CHANGED_FIELD.findall(header)}
    if new := NEW_BUG_FIELDS.search(header):
        fields = labelled_fields(WRAPPED_VALUE.sub(" ", new[0]))
        reporter = fields.get("reporter", "")
        text = header[new.end() :]
        thread.insert(
            0,
            comment_entry(native_id="", number=0, text=text, author=reporter, created=page.sent, bug_url=url),
        )
    private = {
        f"c{number}" if int(number) else "description" for number in PRIVATE_COMMENT.findall(page.text)
    }
    thread = [replace(entry, private=entry.native_id in private) for entry in thread]
    if not (subject or comments or fields):
        return None
    for name in ("status", "resolution", "product", "component", "severity", "keywords"):
        fields[name] = page.headers.get(f"x-bugzilla-{name}") or fields.get(name, "")
    if "bug_group" in page.headers.get("x-bugzilla-changed-fields", "").split():
        fields.setdefault("group", "not named")
    return _document(page, key, subject["title"] if subject else fields.get("summary", ""), fields, thread)


def _comment(headline: re.Match[str], text: str, created: datetime | None, url: str) -> DocumentEntry:
    number = int(headline["number"] or 0)
    author = without_address(headline["author"])
    return comment_entry(
        native_id=f"c{number}", number=number, text=text, author=author, created=created, bug_url=url
    )


def _document(
    page: Page, key: str, title: str, fields: Mapping[str, str], thread: Sequence[DocumentEntry]
) -> Document:
    origin = page.origin_of(Tracker.BUGZILLA, key)
    state, _, outcome = fields.get("status", "").partition(" ")
    resolution = fields.get("resolution", "").strip("-") or "".join(re.findall(r"^[A-Z_]+\b", outcome))
    status = status_of(state, resolution)
    original = "".join(re.findall(r"\d+", outcome)[:1]) or marked_duplicate_of(page.text)
    versions = next(
        (value for name, value in fields.items() if re.match(r"versions? fixed|fixed in", name)), ""
    )
    opening = next((entry for entry in thread if entry.native_id == "description"), None)
    return Document(
        key=key,
        title=title.strip() or key,
        origin=origin,
        native_id=key,
        tracker=Tracker.BUGZILLA,
        type=ticket_type(fields.get("severity", ""), fields.get("importance", ""), fields.get("type", "")),
        status=status,
        resolution=resolution,
        duplicate_of=original if status is Status.DUPLICATE else "",
        url=ticket_url(Tracker.BUGZILLA, origin, key),
        project=fields.get("product", ""),
        tags=listed(f"{fields.get('component', '')},{fields.get('keywords', '')}"),
        fix_versions=tuple(
            (versions or fields.get("target milestone", "")).replace(",", " ").strip("-").split()
        ),
        reporter=opening.author if opening else without_address(fields.get("reporter", "")),
        assignee=without_address(fields.get("assignee") or fields.get("assigned to", "")),
        created=opening.created if opening else None,
        updated=page.sent or max((entry.created for entry in thread if entry.created), default=None),
        restricted=bool(fields.get("group") or fields.get("groups")),
        partial=True,
        entries=entries.distinct(thread),
    )
