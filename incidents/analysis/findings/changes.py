"""The commits, merged patches and releases that a thread names, and the messages that came with them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from incidents.analysis.findings.model import ProblemScope
from incidents.documents import Change, ChangeKind, Document, DocumentEntry, EntryKind

MOST_CHANGES = 12
# A bot names its change at once; the rest of its comment lists files and tests.
BOT_HEAD = 600
MOST_CHARACTERS = 20_000

# Gerrit's notice gives only a title. It is known by its wording, as a saved page does not name authors.
CHANGE_NOTICE = re.compile(
    r"Change #?(?P<name>\d{1,12}) (?:(?P<merged>merged)|had a related patch set uploaded)[^\n]{0,120}\n"
    r"\s{0,3}(?P<title>[^\n]{0,300}\S)(?:\s{1,4}(?P<url>https?://\S+))?"
)
# What stands before a commit's message, as git, Jira's hooks, Mercurial's and Subversion write it.
COMMIT_HEADER = re.compile(
    r"^(?:commit (?P<git>[\w-]{7,60}).*\n(?:(?:Author|Commit|Date)\w*: .*\n){2,4}"
    r"|Commit (?P<jira>[0-9a-f]{7,40}) in .*\n(?:\[.*\]\n)?"
    r"|Pushed by .*\nhttps?://\S+/(?P<hg>[0-9a-f]{7,40})\n"
    r"|New [Rr]evision: (?P<svn>\d+)\n(?:.*\n){0,4}?Log:\n)\s*(?=(?P<title>\S.*))",
    re.MULTILINE,
)
TRAILER = re.compile(
    r"\n\s*(?:[A-Z][A-Za-z]+(?:-[A-Za-z]+)+: |\(cherry picked|Conflicts:|Modified:|Changes:)"
)
ONLY_RELATED = re.compile(
    r"^\s*(?:related|refs|see also)\b[\w -]{0,12}:? *#?\d", re.IGNORECASE | re.MULTILINE
)
CLOSES = re.compile(r"\b(?:close|fixe|resolve)s\b", re.IGNORECASE)
LINK = re.compile(r"https?://[^\s\]]+")

LANDED = (
    "committed",
    "merged",
    "pushed",
    "applied",
    "fixed",
    "landed",
    "integrated in",
    "picked",
    "released",
)
NOT_LANDED = re.compile(
    r"\b(?:not|never|will|once|until|should|introduced|caused|broke|broken|regression|bisect\w*|since)\b"
    r"|n't|\?(?:\s|$)"
)
HEXADECIMAL = re.compile(r"[0-9a-f]{7,}")
BEFORE_COMMIT = re.compile(
    r"(?:(?P<url>https?://\S+/commits?/)|\b(?:commit|rev|revision|changeset|as|in):? `?)$"
)
REVIEW = re.compile(r"https?://\S{1,200}?/(?:pull|merge_requests|\+|r)/(?P<name>\d+)")
VERSION = re.compile(r"\b(?:fixed|released|shipped) (?:in|with) (?:[\w/-]+ ){0,4}?v?(\d+(?:\.\d+)+[\w-]*)")


@dataclass(frozen=True, slots=True)
class Commit:
    """A merged commit whose message a bot relayed into the thread."""

    change: Change
    start: int  # of the message, in its entry
    end: int
    is_only_related: bool  # its trailers name the ticket without closing it


def relayed_commit(entry: DocumentEntry) -> Commit | None:
    """A commit that a person pastes is as often the culprit as the fix, so only a bot's counts."""
    return _commit_in(entry.text[: 2 * MOST_CHARACTERS]) if entry.is_bot else None


@lru_cache(maxsize=256)  # Three steps of the analysis ask.
def _commit_in(text: str) -> Commit | None:
    if not (header := COMMIT_HEADER.search(text, 0, 2 * BOT_HEAD)):
        return None
    name = header["git"] or header["jira"] or header["hg"] or header["svn"]
    url = next((link for link in LINK.findall(text, 0, header.end()) if name[:7] in link), "")
    trailer = TRAILER.search(text, header.end())
    return Commit(
        Change(kind=ChangeKind.COMMIT, name=name[:12], title=header["title"].strip(), url=url),
        start=header.end(),
        end=min(trailer.start() if trailer else len(text), MOST_CHARACTERS),
        is_only_related=bool(ONLY_RELATED.search(text) and not CLOSES.search(text)),
    )


def find_changes(document: Document, scope: ProblemScope) -> tuple[Change, ...]:
    """What the tracker records, then what the entries say has landed. Each is listed once."""
    changes: list[Change] = []
    if not scope.anchor:
        changes += (Change(kind=ChangeKind.VERSION, name=version) for version in document.fix_versions)
        changes += (change for change in document.changes if change.merged)
    entries = {entry.native_id: entry for entry in document.entries}
    for span in scope.spans:
        entry = entries[span.entry_id]
        if commit := relayed_commit(entry):
            changes += [] if commit.is_only_related else [commit.change]
        elif entry.kind is not EntryKind.ATTACHMENT:
            end = min(span.end, span.start + (BOT_HEAD if entry.is_bot else MOST_CHARACTERS))
            changes += _landed(entry.text[span.start : end])
    unique: dict[tuple[ChangeKind, str], Change] = {}
    for change in changes:
        name = change.name[:7] if change.kind is ChangeKind.COMMIT else change.name
        unique.setdefault((change.kind, name), change)
    return tuple(unique.values())[:MOST_CHANGES]


def _landed(text: str) -> Iterator[Change]:
    if not _speaks_of_landing(text.lower()):
        return
    for notice in CHANGE_NOTICE.finditer(text):
        if notice["merged"]:
            url = notice["url"] or ""
            yield Change(kind=ChangeKind.PATCH, name=notice["name"], title=notice["title"], url=url)
    # "A fix has been applied to:" and a build's "Integrated in" speak for the lines below them.
    announced = False
    for line in text.split("\n"):
        lowered = line.lower()
        if line.startswith(">") or not (announced or _speaks_of_landing(lowered)):
            continue
        opens_a_list = line.rstrip().endswith(":") or "integrated in" in lowered
        named = list(_named_changes(line, lowered))
        if (named or opens_a_list) and not NOT_LANDED.search(lowered):
            announced |= opens_a_list
            yield from named


def _speaks_of_landing(lowered: str) -> bool:
    return any(map(lowered.__contains__, LANDED))


def _named_changes(line: str, lowered: str) -> Iterator[Change]:
    for commit in HEXADECIMAL.finditer(line):
        if commit[0].isdigit() or commit[0].isalpha() or len(commit[0]) > 40:
            continue
        if lead := BEFORE_COMMIT.search(line, max(commit.start() - 200, 0), commit.start()):
            yield Change(
                kind=ChangeKind.COMMIT, name=commit[0], url=lead["url"] + commit[0] if lead["url"] else ""
            )
    for review in REVIEW.finditer(line):
        yield Change(kind=ChangeKind.PATCH, name=review["name"], url=review[0])
    if "ed in " in lowered or "ed with " in lowered:
        yield from (Change(kind=ChangeKind.VERSION, name=version) for version in VERSION.findall(lowered))
