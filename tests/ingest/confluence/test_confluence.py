import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.models import Incident
from ingest.confluence.mapping import storage_to_entry_text
from tests.ingest.standins.confluence import ConfluenceCloud, ConfluenceDataCenter
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, step, sync, titles
from tests.ingest.standins.tracker import DAY


@pytest.fixture(params=[ConfluenceCloud, ConfluenceDataCenter])
def wiki(request, start):
    return start(request.param)


def macro(name, inside):
    return f'<ac:structured-macro ac:name="{name}">{inside}</ac:structured-macro>'


def code(text, name="code"):
    cdata = text.replace("]]>", "]]]]><![CDATA[>")
    parameter = '<ac:parameter ac:name="language">bash</ac:parameter>'
    return macro(name, f"{parameter}<ac:plain-text-body><![CDATA[{cdata}]]></ac:plain-text-body>")


@pytest.mark.parametrize(
    ("storage", "text"),
    [
        (code("kubectl logs <pod> &amp;\n  exit"), "```\nkubectl logs <pod> &amp;\n  exit\n```"),
        (code("a[b[0]]>1", "noformat"), "```\na[b[0]]>1\n```"),
        (
            macro("info", f"<ac:rich-text-body><p>Run:</p>{code('df')}</ac:rich-text-body>"),
            "Run:\n\n```\ndf\n```",
        ),
        ('<ac:structured-macro ac:name="toc" /><p>Gr&ouml;&szlig;e</p>', "Größe"),
        (
            '<p>See <ac:link><ri:page ri:content-title="Disk full" /></ac:link>, then</p>',
            "See Disk full, then",
        ),
        (
            macro(
                "jira",
                '<ac:parameter ac:name="serverId">9f</ac:parameter><ac:parameter ac:name="key">OPS-7</ac:parameter>',
            ),
            "OPS-7",
        ),
        ('<p>On <time datetime="2026-03-02" /> it fell.</p>', "On 2026-03-02 it fell."),
        (
            "<ac:task-list><ac:task><ac:task-id>4</ac:task-id><ac:task-body>Page</ac:task-body></ac:task></ac:task-list>",
            "- Page",
        ),
        ('<ac:link><ri:page ri:content-title="Disk\x0bfull"/></ac:link>', "Disk full"),
        ('<time datetime="2025-03-14"/> and <time>Monday</time>', "2025-03-14 and Monday"),
    ],
)
def test_storage_format_reads_as_the_page_does(storage, text):
    assert storage_to_entry_text(storage) == text


@given(st.text("<>&[]!/;ab=\"'", min_size=1))
def test_any_code_is_kept_as_it_is(text):
    assert storage_to_entry_text(code(text)) == f"```\n{text}\n```"


def test_a_page_is_a_runbook_whose_sections_link_to_their_headings(wiki):
    wiki.create("Disk full", description=f"<h2>How to fix</h2>{code('journalctl --vacuum-size=1G')}")
    sync(connect(wiki))

    page = Incident.objects.get()
    anchor = "How-to-fix" if isinstance(wiki, ConfluenceCloud) else "Diskfull-Howtofix"
    assert (page.type, page.project) == ("runbook", "OPS")
    assert page.entries.values_list("text", "url").get() == (
        "```\njournalctl --vacuum-size=1G\n```",
        f"{wiki.url}/spaces/OPS/pages/1#{anchor}",
    )


def test_pages_are_chosen_by_label_which_can_make_them_postmortems(wiki):
    for label in ("runbook", "postmortem", "lunch"):
        wiki.labels[wiki.create().number] = label
    sync(connect(wiki, labels="runbook, postmortem"))
    assert sorted(Incident.objects.values_list("type", flat=True)) == ["postmortem", "runbook"]

    sync(connect(wiki, postmortems=True))
    assert set(Incident.objects.values_list("type", flat=True)) == {"postmortem"}


@pytest.mark.parametrize("closed", ["restricted", "hidden"])
def test_a_restriction_is_inherited_and_found_within_a_day_though_no_version_changes(wiki, clock, closed):
    top, middle, leaf = (wiki.create(age=400 * DAY) for _ in range(3))
    wiki.create("Elsewhere")
    wiki.parents = {leaf.number: middle.number, middle.number: top.number}
    connection = sync(connect(wiki))
    assert len(titles()) == 4
    setattr(top, closed, True)
    clock.shift(DAY + 60)
    step(connection)

    assert titles() == {"Elsewhere"}


def test_a_page_whose_restrictions_are_not_told_counts_as_restricted(wiki):
    wiki.create()
    wiki.restrictions = lambda page: {}
    sync(connect(wiki))

    assert titles() == set()


def test_a_page_that_is_archived_after_it_was_listed_is_gone(wiki):
    page = wiki.create()
    wiki.on("body.storage", lambda: wiki.archived.add(page.number))
    sync(connect(wiki))

    assert titles() == set()


def test_an_edit_is_found_whatever_zone_the_server_reads_dates_in(wiki):
    page = wiki.create("Before", age=9 * DAY)
    connection = sync(connect(wiki))
    wiki.edit(page, title="After")
    sync(connection)

    assert titles() == {"After"}


def test_only_changed_bodies_are_fetched(wiki):
    wiki.create(age=60)
    connection = sync(connect(wiki))
    wiki.requests.clear()
    sync(connection, reconcile=True)

    assert wiki.asked("search")
    assert not wiki.asked("body")


def test_throttling_with_403_is_no_lost_access(wiki):
    wiki.create("Kept")
    connection = sync(connect(wiki))
    wiki.on("body.storage", lambda: Response(b"Rate limit exceeded", 403))

    assert sync(connection, reread=True).not_before
    assert titles() == {"Kept"}


def test_a_scoped_token_goes_through_the_gateway(start):
    cloud = start(ConfluenceCloud)
    cloud.scoped_token = True
    cloud.create()
    sync(connect(cloud))

    assert Incident.objects.get().url.startswith(cloud.url)
