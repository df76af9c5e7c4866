import bz2
import gzip
import lzma
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from incidents.matching.answer import OtherError, Verdict
from incidents.matching.matcher import match
from incidents.models import Finding, Incident, Source
from incidents.search import filters, results
from incidents.search.models import Paste
from tests.support.pages import CAUSE, HOSTILE, TRACE, Markup, hung_task, query_count
from tests.support.tickets import add, ticket

TYPING = {"HX-Request": "true"}


def test_a_row_has_the_marked_words_the_cause_and_the_fix(viewer):
    add(hung_task())

    page = viewer.get("/", {"q": "stalls"})

    assert "Backups <mark>stall</mark> every night" in page.text
    assert CAUSE in Markup(page).text
    assert "systemctl disable snapshot.timer" in Markup(page).text


def test_a_row_has_the_whole_cause_and_links_to_it(viewer):
    incident = add(hung_task())
    cause = Finding.objects.get(kind="cause")
    cause.text = f"{'It went wrong in a long-winded way. ' * 14}The fuse had blown."
    cause.save()

    page = Markup(viewer.get("/", {"q": "stalls"}))

    assert cause.text in page.text
    assert f"{incident.get_absolute_url()}#entry-{cause.entry_id}" in page.links


def test_a_row_links_to_the_comment_that_has_the_words(viewer):
    incident = add(ticket("OPS-1", "Outage", "It is down.", "Any news?", "The zeppelin hit the mast."))

    links = Markup(viewer.get("/", {"q": "zeppelin"})).links

    assert f"{incident.get_absolute_url()}#entry-{incident.entries.last().pk}" in links


def test_typing_gets_only_the_results_and_their_address(viewer):
    add(hung_task())

    reply = viewer.post("/", {"q": "backup is:fixed"}, headers=TYPING)

    assert reply.headers["HX-Replace-Url"] == "/?q=is%3Afixed+backup"
    assert "OPS-1" in reply.text
    assert "<html" not in reply.text


def test_a_pasted_log_gets_a_verdict_its_recognised_lines_and_a_link_for_others(viewer, editor):
    add(hung_task(), ticket("OPS-2"))

    link = viewer.post("/", {"q": TRACE.replace("\n", "\r\n")}).url
    page = editor.get(link)

    assert link.startswith("/?paste=")
    assert "Known OPS-1" in Markup(page).text
    assert "<mark>INFO: task rsync:4411 blocked" in page.text
    assert page.context["typed"] == TRACE


def test_a_filter_neither_hides_the_verdict_nor_gives_it_to_another(viewer):
    add(
        hung_task(project="A"),
        ticket("OPS-2", "Stall", TRACE.replace("xlog", "jbd2").replace("xfs", "ext4"), project="B"),
    )

    page = viewer.get(viewer.post("/", {"q": TRACE}).url + "&q=project:B")

    assert "OPS-2" in page.text
    assert "Known OPS-1" in Markup(page).text
    assert page.text.count('class="verdict') == 1


def test_a_filter_that_hides_every_hit_says_so(viewer):
    add(hung_task())

    page = Markup(viewer.get("/", {"q": "backup hangs is:open"}))

    assert "The filter hides every incident that was found" in page.text
    assert "/?q=backup+hangs" in page.links


def page_answering(viewer, monkeypatch, log, **fields):
    """The page of a log whose answer has these fields."""
    monkeypatch.setattr(results, "match", lambda query, limit: replace(match(query, limit=limit), **fields))
    return viewer.post("/", {"q": log}, follow=True)


def test_a_new_log_folds_its_candidates_and_quotes_no_advice(viewer, monkeypatch):
    add(hung_task())

    page = page_answering(viewer, monkeypatch, TRACE, verdict=Verdict.NEW)

    assert "New No past incident explains this" in Markup(page).text
    assert page.text.index('<details class="closest" >') < page.text.index("OPS-1")
    assert "systemctl" not in page.text


def test_a_long_log_opens_on_its_deciding_line_and_lists_the_other_errors(viewer, monkeypatch):
    add(hung_task())
    other = OtherError("ERROR the ledger is late", add(ticket("201", "Late ledger")))
    log = "\n".join(["INFO served a request"] * 1200 + [other.line, "INFO idle", TRACE])
    line = TRACE.splitlines()[0]

    page = Markup(page_answering(viewer, monkeypatch, log, deciding_lines=(line,), other_errors=(other,)))

    assert page.text.index(f"Line 1,203 {line}") < page.text.index("Known OPS-1")
    assert "Also wrong in this log ERROR the ledger is late See #201 Late ledger" in page.text


def test_a_healthy_log_has_no_error_and_no_verdict(viewer):
    add(hung_task())
    log = "\n".join(f"2026-03-02 09:00:{second} INFO backup of the host finished" for second in range(10, 50))

    text = Markup(viewer.post("/", {"q": log}, follow=True)).text

    assert "No error found" in text
    assert "systemctl" not in text


def upload(client, name, content):
    return client.post("/", {"file": SimpleUploadedFile(name, content)}, follow=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("kern.log.gz", gzip.compress(TRACE.encode(), mtime=0)),
        ("kern.log.XZ", lzma.compress(TRACE.encode())),
        ("kern.log.bz2", bz2.compress(TRACE.encode())),
        ("packed-without-a-suffix", gzip.compress(TRACE.encode(), mtime=0)),
        ("unpacked-by-the-browser.gz", TRACE.encode()),
        ("console.txt", TRACE.encode("utf-16")),
        ("serial.log", TRACE.replace("\n", "\r").encode()),
        ("colour.log", f"\x1b[1;31m{TRACE}\x1b[0m".encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_log_file_reads_like_its_text(viewer, name, content):
    add(hung_task())

    page = upload(viewer, name, content)

    assert page.context["typed"] == TRACE
    assert "Known OPS-1" in Markup(page).text


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("cut.gz", gzip.compress(TRACE.encode(), mtime=0)[:40], "cut.gz is damaged"),
        ("logs.zip", b"PK\x03\x04" + bytes(range(256)), "logs.zip is a zip archive"),
        ("huge.gz", gzip.compress(b"a" * 2**21, mtime=0), "more than 1 MB"),
        ("core", bytes(range(256)) * 4, "core cannot be read as a log"),
        ("blank.log", b"\n", "blank.log is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_log_is_refused_with_the_reason(viewer, name, content, reason):
    page = upload(viewer, name, content)

    assert (page.status_code, reason in page.text) == (422, True)


@pytest.mark.parametrize("typed", ["password=hunter2-Xy9z", "login failed\npassword=hunter2-Xy9z"])
def test_secrets_reach_neither_the_link_nor_the_stored_paste(viewer, typed):
    link = viewer.post("/", {"q": typed}).url

    assert "hunter2" not in link + "".join(Paste.objects.values_list("text", flat=True))


def test_a_paste_of_a_megabyte_is_searched_and_a_longer_one_refused(viewer):
    add(hung_task())
    noise = "2026-03-02 09:00:00 INFO request served in good time by a worker that had nothing else to do\n"
    log = (noise * 12_000)[: 2**20 - len(TRACE) - 1] + "\n" + TRACE

    assert "OPS-1" in viewer.post("/", {"q": log}, headers=TYPING).text
    refusal = viewer.post("/", {"q": log + "x"}, headers=TYPING)
    assert (refusal.status_code, "more than 1 MB" in refusal.text) == (422, True)


@pytest.mark.parametrize("key", ["0" * 20, "\0"])
def test_an_expired_paste_says_so(viewer, key):
    page = viewer.get("/", {"paste": key})

    assert (page.status_code, "no longer stored" in page.text) == (404, True)


def test_nothing_imported_no_hits_and_a_failed_sync_read_differently(viewer):
    assert "Nothing is imported yet" in viewer.get("/", {"q": "zeppelin"}).text

    add(ticket())
    page = viewer.get("/", {"q": "zeppelin"})
    assert "Nothing matches “zeppelin”" in page.text
    assert "failed" not in page.text

    Source.objects.update(sync_error="The token was refused.")
    assert "The last sync of tracker.example.org failed" in viewer.get("/", {"q": "zeppelin"}).text


def test_a_bad_qualifier_is_explained(viewer):
    assert "“is:” takes open, fixed" in viewer.get("/", {"q": "is:done"}).text


def test_pages_and_filters_keep_the_search(viewer):
    add(*(ticket(f"OPS-{number}") for number in range(25)))

    links = Markup(viewer.post("/", {"q": "database"}, headers=TYPING)).links

    assert {"?q=database&page=2", "/?q=is%3Afixed+database"} <= set(links)
    second = viewer.get("/?q=database&page=2")
    assert len(second.context["hits"]) == 5
    assert '/?q=database&amp;page=2">Copy link' in second.text


@pytest.mark.parametrize(
    "typed", ["", "script", HOSTILE, f"{HOSTILE}\n</textarea>{HOSTILE}", f"project:{HOSTILE}"]
)
def test_markup_in_tickets_and_searches_stays_text(viewer, typed):
    add(ticket(HOSTILE, HOSTILE, HOSTILE, f"The root cause is {HOSTILE}", project=HOSTILE))
    Source.objects.update(name=HOSTILE, sync_error=HOSTILE)

    page = Markup(viewer.post("/", {"q": typed}, follow=True))

    assert page.is_inert
    assert HOSTILE in page.text


@pytest.mark.parametrize("typed", ["", "backup", "backup hang", '"every night" is:fixed', "bakcup", TRACE])
def test_more_hits_take_no_more_queries(viewer, typed):
    url = viewer.post("/", {"q": typed}).url
    add(hung_task())
    few = query_count(viewer, url)
    add(*(hung_task(f"OPS-{number}") for number in range(2, 12)))

    assert query_count(viewer, url) == few


def test_the_counts_of_a_broad_search_are_cached_until_it_finds_more(viewer, monkeypatch):
    monkeypatch.setattr(filters, "CACHED_FROM", 1)
    add(ticket("OPS-1", "Zeppelin crashed", project="Hangar"))
    viewer.get("/?q=zeppelin")
    Incident.objects.update(project="Mast")

    assert "Hangar 1" in Markup(viewer.get("/?q=zeppelin")).text
    add(ticket("OPS-2", "Zeppelin crashed", project="Mast"))
    assert "Mast 2" in Markup(viewer.get("/?q=zeppelin")).text
