import re
from datetime import UTC, datetime, timedelta
from html import unescape
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from incidents.alerts.models import Alert, Match
from incidents.analysis.findings.model import FindingKind
from incidents.digests.content import UNQUOTED, compose
from incidents.digests.digest import Digest, DigestSection, Item, Line
from incidents.digests.mail import as_html, as_mail, as_text
from incidents.digests.queries import DigestScope
from incidents.digests.schedule import Week
from incidents.lessons import teaching
from incidents.lessons.models import LessonKind
from incidents.models import Finding, Incident, Source
from incidents.notifications.message import short
from incidents.triage.actions import example_of
from ingest.models import Connection
from tests.support.alerts import CPUSET_CAUSE, CPUSET_FIX, STARTED, cpuset_ticket, fire, incoming, unexplained
from tests.support.connections import save_connection
from tests.support.tickets import CREATED, ORIGIN, add, ticket

WEEK = Week.ending(datetime(2026, 3, 9, 8, tzinfo=UTC), ZoneInfo("UTC"))
LONG_AGO = datetime(2025, 1, 1, tzinfo=UTC)
RECURRING, LEARNED = "Recurring although a fix is known", "Newly learned"
UNEXPLAINED, QUESTIONS = "Most frequent unexplained alerts", "Waiting for a yes or no"
STALLED = "Sources that stopped syncing"

pytestmark = pytest.mark.usefixtures("sunday")


def digest(week=WEEK, **scope):
    quoted = scope.pop("quoted", DigestScope.everything().quoted_source_ids)
    return compose("Team", DigestScope(quoted, **scope), week)


def items(title, **scope):
    return next((section.items for section in digest(**scope).sections if section.title == title), ())


def make_possible(alert):
    Match.objects.filter(pk=alert.match_id).update(verdict="possible")
    Alert.objects.filter(pk=alert.pk).update(verdict="possible")
    return alert


@pytest.fixture
def eventful():
    """A week with something in every section."""
    incident = add(cpuset_ticket())
    fire(incoming())
    make_possible(fire(incoming("NodeDrained")))
    fire(unexplained())
    save_connection({"url": ORIGIN, "kind": "jira", "name": "Jira"})
    Source.objects.update(last_synced=LONG_AGO, sync_error="The cpuset account is locked.")
    assert len(digest().sections) == 5
    return incident


def test_the_week_is_set_against_the_one_before(incident):
    fire(*(unexplained(instance=f"web-{n}") for n in range(7)))
    fire(*(incoming(starts_at=WEEK.start - timedelta(seconds=n), instance=f"old-{n}") for n in (1, 2, 3)))
    fire(incoming(starts_at=WEEK.start, instance="node-2"), incoming(starts_at=WEEK.end, instance="node-3"))
    Alert.objects.filter(pk=fire(unexplained(instance="noise")).pk).update(ignored=True)

    found = digest()

    assert [(figure.label, figure.count, figure.change) for figure in found.figures] == [
        ("Alerts", 9, "6 more"),
        ("Known", 2, "1 fewer"),
        ("Possible", 0, "no change"),
        ("New", 7, "7 more"),
    ]
    assert [day.tally.total for day in found.days] == [1, 0, 0, 0, 0, 0, 0, 8]
    assert "rose from 3 the week before to 9. CertificateExpiresSoon grew most, from 0 to 7." in found.summary
    [recurring] = items(RECURRING)
    assert (recurring.count, recurring.lines) == (2, (Line("Fix", f"“{CPUSET_FIX}”"),))
    assert recurring.note == "JobLaunchFailed · 3 the week before · fixed on 5 Jan 2026"


def test_days_are_the_subscribers_own(incident):
    week = Week.ending(WEEK.end, ZoneInfo("America/New_York"))

    assert [day.date.day for day in digest(week).days if day.tally.total] == [8]


def test_an_alert_from_before_its_fix_is_no_recurrence():
    add(cpuset_ticket(created=STARTED))
    assert fire(incoming()).verdict == "known"

    assert items(RECURRING) == ()


def test_a_cause_and_fix_written_this_week_are_news():
    add(cpuset_ticket())

    [item] = items(LEARNED)

    assert item.title == "OPS-7 Jobs cannot join their cpuset"
    assert item.lines == (Line("Cause", f"“{CPUSET_CAUSE}”"), Line("Fix", f"“{CPUSET_FIX}”"))
    assert not digest().is_quiet


@pytest.mark.parametrize(
    "fields",
    [
        {"created": LONG_AGO},
        {"created": LONG_AGO, "updated": CREATED},
        {"type": "runbook"},
        {"type": "feature"},
    ],
)
def test_a_backfill_a_touched_ticket_and_what_is_no_incident_are_no_news(fields):
    add(cpuset_ticket(**fields))

    assert digest().is_quiet


def test_an_old_ticket_is_news_once_it_is_resolved():
    add(cpuset_ticket(created=LONG_AGO, resolved=CREATED))

    assert len(items(LEARNED)) == 1


def test_an_old_ticket_is_news_once_someone_marks_its_cause():
    incident = add(ticket("OPS-1", "Down", "It stopped.", "The fan had seized.", created=LONG_AGO))
    lesson = teaching.mark(incident.entries.last(), "The fan had seized.", FindingKind.CAUSE, "user-1")

    assert items(LEARNED)[0].lines == (Line("Cause", "“The fan had seized.” (Taught by user-1)"),)
    teaching.undo(lesson, "user-1")
    assert items(LEARNED) == ()


def test_an_old_ticket_is_news_once_someone_writes_its_fix():
    incident = add(ticket("201", "Down", "It stopped.", created=LONG_AGO))
    teaching.write(incident, "Replace the fan.", FindingKind.FIX, "user-1")

    [item] = items(LEARNED)
    assert (item.title, item.lines) == ("#201 Down", (Line("Fix", "“Replace the fan.” (Taught by user-1)"),))


def test_long_lists_show_the_most_frequent_and_count_the_rest():
    fire(*(incoming(f"Alert{n}", "Odd.", instance=f"web-{i}") for n in range(1, 8) for i in range(n)))

    assert [item.count for item in items(UNEXPLAINED)] == [7, 6, 5, 4, 3]
    assert "2 more in Gaps" in as_html(digest())


@pytest.mark.parametrize("kind", [LessonKind.CONFIRM, LessonKind.REJECT])
def test_a_possible_match_waits_until_someone_answers(incident, kind):
    alert = make_possible(Alert.objects.get())
    other = add(ticket(created=LONG_AGO))
    teaching.judge(LessonKind.REJECT, example_of(alert), other, "user-1")
    assert items(QUESTIONS)[0].url.endswith(alert.get_absolute_url())

    teaching.judge(kind, example_of(alert), incident, "user-1")

    assert items(QUESTIONS) == ()


@pytest.mark.parametrize(
    ("hours_since_sync", "error", "connection", "is_stalled"),
    [
        (30, "Refused.", {}, True),
        (None, "Refused.", {"due": None}, True),
        (30, "", {"due": LONG_AGO}, True),
        (2, "Refused.", {}, False),
        (100, "", {}, False),  # it syncs once a week
        (30, "Refused.", {"paused": True}, False),
    ],
)
def test_a_source_is_reported_after_a_day_without_a_sync(hours_since_sync, error, connection, is_stalled):
    save_connection({"url": ORIGIN, "kind": "jira"})
    synced = hours_since_sync and timezone.now() - timedelta(hours=hours_since_sync)
    Source.objects.update(created=LONG_AGO, last_synced=synced, sync_error=error)
    Connection.objects.update(**connection)

    assert (bool(items(STALLED)), digest().is_quiet) == (is_stalled, not is_stalled)


def test_matchers_narrow_both_weeks():
    fire(unexplained(team="db"), unexplained(team="web"), unexplained(team="dba"))
    fire(incoming(starts_at=WEEK.start - timedelta(days=1), team="web"))

    total = digest(matchers="team=db").figures[0]

    assert (total.count, total.before) == (1, 0)
    assert digest(matchers="team=~storage.*").is_quiet


def test_sources_and_projects_narrow_what_names_a_ticket(eventful):
    Incident.objects.update(project="OPS")
    other = Source.objects.create(origin="https://other.example.org", name="Other")

    def titles(**scope):
        return [section.title for section in digest(**scope).sections]

    assert titles(projects=("ops", "DB"), source_ids={eventful.source_id}) == titles()
    assert titles(projects=("DB",)) == [STALLED, UNEXPLAINED]
    assert titles(source_ids={other.pk}) == [UNEXPLAINED]


@pytest.mark.parametrize("secrecy", [{}, {"restricted": True}, {"has_private_entries": True}])
def test_a_ticket_that_may_not_be_quoted_gets_a_link_only(eventful, secrecy):
    if secrecy:
        Incident.objects.update(**secrecy)
        Source.objects.update(sync_error="Refused.")
    found = digest() if secrecy else digest(quoted=frozenset())

    for text in (as_text(found), as_html(found)):
        assert not re.search("cpuset|cgroup|OPS-7|fixed on", text)
        assert text.count(UNQUOTED) == 3
        assert ("It is restricted" if secrecy else "Its source is not ticked") in text
        assert eventful.get_absolute_url() in text


def test_every_link_leads_to_a_page_and_nothing_is_loaded(eventful, viewer, settings):
    found = digest(matchers='instance=~"node.*"')
    html = as_html(found.cut_to(0)) + as_html(found)
    links = {unescape(link) for link in re.findall(r'<a href="([^"]+)', html)}

    assert len(links) >= 10
    assert all(link.startswith(settings.BASE_URL) for link in links)
    assert {viewer.get(link).status_code for link in links} == {200}
    assert not re.search(r"<img|src=|url\(", html)


def test_text_from_tickets_and_alerts_stays_text(team):
    add(ticket("OPS-2", "<b>Bold</b> & \x1b[31mred", "Down.", CPUSET_CAUSE))
    fire(incoming("<script>\r\nBcc: x", "Odd."))

    mail = as_mail(digest(), team, "a@example.org")

    html = mail.alternatives[0][0]
    assert "&lt;b&gt;Bold&lt;/b&gt; &amp; red" in html
    assert "<script>" not in html
    assert "<b>Bold</b> & red" in mail.body
    assert "<script> Bcc: x" in mail.body


def test_the_fullest_digest_stays_under_100_kb(team):
    heavy = '😀"'
    item = Item(heavy * 85, "https://example.org", heavy * 40, (Line("Fix", heavy * 110),) * 2, 1)
    sections = (DigestSection("Title", "", (item,) * 8, 8, "", ""),) * 5
    found = Digest("Team", "", "", "", (), (), sections)
    assert len(as_html(found).encode()) > 100_000

    mail = as_mail(found, team, "a@example.org")

    assert len(mail.message().as_bytes(linesep="\r\n")) < 100_000
    assert "more in" in mail.alternatives[0][0]


@pytest.mark.parametrize(
    ("text", "shortened"),
    [("one two\nten", "one two ten"), ("one two three", "one two…"), ("a uninterrupted", "a uninterr…")],
)
def test_text_is_cut_after_a_word_where_it_can_be(text, shortened):
    assert short(text, 11) == shortened


@pytest.mark.parametrize(
    "scope", [{}, {"matchers": "team=db"}, {"projects": ("OPS",), "matchers": "team=~d."}]
)
def test_each_count_is_that_of_the_list_behind_its_link(eventful, viewer, scope):
    Incident.objects.update(project="OPS")
    for team, start in (("db", STARTED), ("web", STARTED), ("db", WEEK.start - timedelta(hours=1))):
        place = {"team": team, "starts_at": start, "instance": f"node-{start.day}"}
        fire(incoming(**place), unexplained(**place))
        make_possible(fire(incoming("NodeDrained", **place)))
    Alert.objects.filter(pk=fire(incoming("NotYetMatched", team="db")).pk).update(verdict="", match=None)
    found = digest(**scope)
    rows = [item for section in found.sections for item in section.items if item.count]
    counts = [(figure.count, figure.url) for figure in found.figures] + [(r.count, r.count_url) for r in rows]

    assert len(rows) == 4
    assert [(viewer.get(url).context["total"], url) for _, url in counts] == counts
    for section in found.sections:
        context = viewer.get(section.url).context
        on_gaps = {RECURRING: "fired_after_fix", UNEXPLAINED: "unexplained"}.get(section.title)
        assert (context[on_gaps]["total"] if on_gaps else context["section"].total) == section.total


def test_the_whole_list_is_paged_and_a_cut_link_is_refused(viewer, monkeypatch):
    monkeypatch.setattr("incidents.digests.views.ITEMS_PER_PAGE", 2)
    for number in range(3):
        add(cpuset_ticket(f"OPS-{number}"))
    [learned] = digest().sections

    assert [viewer.get(f"{learned.url}&page={n}").text.count("<li data-row>") for n in (1, 2)] == [2, 1]
    assert viewer.get(learned.url.partition("&")[0]).status_code == 400


def test_a_scope_too_long_for_a_link_gets_none_rather_than_a_wider_one(incident):
    found = digest(matchers=f'instance=~"node-1|{"other|" * 300}x"')

    assert (found.figures[0].count, found.figures[0].url) == (1, "")
    assert 'href=""' not in as_html(found)


def test_an_alert_with_only_a_runbook_or_a_weak_match_is_unexplained(incident):
    add(ticket("CertificateExpiresSoon", "CertificateExpiresSoon", "Renew it.", type="runbook"))
    assert fire(unexplained()).match.runbook
    make_possible(fire(incoming("NodeDrained")))
    fire(incoming("NodeDrained", starts_at=WEEK.start - timedelta(days=1), cluster="explained"))

    assert [item.title for item in items(UNEXPLAINED)] == ["CertificateExpiresSoon", "NodeDrained"]
    assert items(UNEXPLAINED)[1].note.endswith("none the week before")


@pytest.mark.parametrize(("state", "label"), [("passage", "Key passage"), ("proposed", "Proposed")])
def test_a_passage_claims_nothing_and_is_news_only_once_its_ticket_is_fixed(state, label):
    add(cpuset_ticket(resolved=CREATED))
    Finding.objects.exclude(kind="cause").delete()
    Finding.objects.update(state=state)

    assert items(LEARNED)[0].lines == (Line(label, f"“{CPUSET_CAUSE}”"),)
    Incident.objects.update(status="open", resolved=None)
    assert items(LEARNED) == ()


def test_a_shipped_change_is_a_fix():
    add(cpuset_ticket())
    Finding.objects.exclude(kind="fix").delete()
    Finding.objects.update(state="shipped", changes=[{"kind": "version", "name": "23.02.1", "merged": True}])

    assert items(LEARNED)[0].lines == (Line("Fix", "version 23.02.1"),)
