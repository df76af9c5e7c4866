"""Tells what a machine posted from what a person wrote."""

import re
from functools import lru_cache

# "bot" ends surnames too, so glued to a name it counts only after a word of the trade.
TOOLS = "gerrit|git|github|gitlab|stash|build|ci|qa|test|release|review|merge|deploy|sync|jira|bug|phab|wiki"
TOOLS += "|slack|chat|alert|auto|triage|stale|depend|dependa|pulse|patch|commit|log|ops|cron|lint|code|irc"
MACHINE_WORD = re.compile(
    rf"(?:(?:{TOOLS})+|ro)?bots?|automation|automated|autoland|noreply|daemon|precommit|buildfarm|cicd"
)
# Products that post under their own name. Some are surnames too, so the rest must be generic.
PRODUCTS = {
    "jenkins", "hudson", "gerrit", "zuul", "bamboo", "teamcity", "herald", "yetus", "github", "gitlab",
    "bitbucket", "sonarqube", "renovate", "alertmanager", "pagerduty", "opsgenie", "nagios", "icinga",
    "jiraposter", "zabbix", "sentry", "jira", "bugzilla", "phabricator", "subversion", "git", "svn", "ci",
    "janitor",
}  # fmt: skip
GENERIC = {
    "user", "server", "build", "builder", "service", "services", "integration", "actions", "app", "and",
    "system", "updates", "admin", "asf", "apache", "launchpad", "code", "review", "notifications",
}  # fmt: skip
QA_ACCOUNT = re.compile(r"[a-z]{5,}qa|[a-z]+[ _-](?:qa|ci)")
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")

GENERATED_OPENING = re.compile(
    r"\W{0,4}(?:"
    r"Change #?\d+ (?:had a related patch set|merged by|abandoned by|restored by)"
    r"|Mentioned in SAL \("
    r"|(?:SUCCESS|FAILURE|ABORTED|UNSTABLE): Integrated in "
    r"|Integrated in \S+ #\d+"
    r"|[+-]?\d overall\b"
    r"|\(?[x/!]\)? [+-]\d overall\b"
    r"|Commit [0-9a-f]{7,40} in \S+ branch "
    r"|(?:GitHub user )?\S+ (?:has )?(?:opened|created|closed|merged) (?:a |the )?(?:new )?pull request"
    r"|(?:Related f|F)ix (?:proposed|merged) to branch: "
    r"|Reviewed: +\S+\nCommitted: "
    r"|Change (?:abandoned|restored) by .{1,120} on branch: "
    r"|This (?:issue|bug) was fixed in the (?:package |\S+ \d\S* )"
    r"|Pushed by \S+:\n"
    r"|The \S+ branch has been updated by "
    r"|This is an? auto(?:matic(?:ally)?|mated|-?generated)\b"
    r"|This (?:issue|bug|task|ticket) (?:has been|was) automatically\b"
    r")"
)


def is_bot(author: str, text: str = "") -> bool:
    """Judge by the account's name or address, then by how its entry text begins."""
    return _is_machine_account(author[:200]) or bool(GENERATED_OPENING.match(text[:300]))


@lru_cache(maxsize=4096)
def _is_machine_account(author: str) -> bool:
    if author.startswith("PHID-APPS-"):
        return True
    name = author.partition("@")[0].strip().replace("no-reply", "noreply")
    words = [word.lower() for word in WORD.findall(name)]
    return (
        any(MACHINE_WORD.fullmatch(word) for word in words)
        or bool(PRODUCTS.intersection(words) and set(words) <= PRODUCTS | GENERIC)
        or bool(QA_ACCOUNT.fullmatch(name.lower()))
    )
