from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from incidents.documents import DocumentEntry, EntryKind, Status, TicketType
from incidents.search.filters import BadQualifier, facets_of
from incidents.search.results import find, find_incidents
from incidents.search.syntax import parse
from incidents.storage import store, withdraw
from tests.support.pages import TRACE, hung_task
from tests.support.tickets import ORIGIN, add, ticket

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def tickets(db):
    add(
        hung_task("OPS-1", project="Storage"),
        ticket("OPS-2", "Certificate expired on the gateway", "Renewal broke in 6.1.90 on db7.", project="Edge Net", status=Status.OPEN),
        ticket("OPS-3", "Nodes report DiskPressure", "The gateway cache filled the disk on db8.", created=timezone.now() - timedelta(days=2)),
        ticket("restart", "Restarting the gateway", "Drain it, then restart it.", type=TicketType.RUNBOOK, status=Status.OPEN),
    )  # fmt: skip


def keys(typed):
    return [incident.key for incident in find_incidents(typed, 50)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("gateway certificates", {"OPS-2"}),
        ("disk pressure", {"OPS-3"}),
        ("diskpressure", {"OPS-3"}),
        ("host:db7", {"OPS-2"}),
        ("6.1.90", {"OPS-2"}),
        ("6.1.91", set()),
        ('"gateway cache"', {"OPS-3"}),
        ('"cache gateway"', set()),
        ('gateway "then restart', {"restart"}),
        ("the", set()),
        ("gateway is:open", {"OPS-2"}),
        ("gateway is:open is:fixed", {"OPS-2", "OPS-3"}),
        ("gateway -is:runbook", {"OPS-2", "OPS-3"}),
        ("gateway -cache", {"OPS-2", "restart"}),
        ('gateway -"then restart" -certificates', {"OPS-3"}),
        ("-gateway -the", {"OPS-1"}),
        ('project:"edge net"', {"OPS-2"}),
        ("has:fix is:fixed", {"OPS-1"}),
        ("signature:kernel", {"OPS-1"}),
        ("signature:kern", set()),
        ("gateway after:1w", {"OPS-3"}),
        ("before:2020-01-01", set()),
        ("source:tracker.example.org backup", {"OPS-1"}),
    ],
)
def test_every_word_phrase_and_qualifier_must_hold(typed, expected):
    assert set(keys(typed)) == expected


@pytest.mark.parametrize(
    ("typed", "corrected"),
    [
        ("gateway cert", "gateway Certificate"),
        ("gatewya expired", "gateway expired"),
        ("expird gatway", "expired gateway"),
        ("gatewya rene", "gateway Renewal"),
    ],
)
def test_unfinished_and_misspelt_words_are_guessed(typed, corrected):
    assert keys(typed) == ["OPS-2"]
    assert find(parse(typed)).corrected == corrected


def test_a_typo_that_one_ticket_shares_finds_the_common_spelling_too():
    add(
        ticket("OPS-9", "Contianer launch hangs"),
        ticket("OPS-10", "A threat in the launch of a rook"),
        *(ticket(f"BULK-{number}", "Container launch fails in the root thread") for number in range(25)),
    )

    results = find(parse("contianer launch"))

    assert (len(results.ids), results.corrected) == (26, "container launch")
    assert keys("threat launch") == keys("rook") == ["OPS-10"]


def test_mending_one_word_leaves_the_right_ones_alone():
    add(ticket("OPS-9", "ZooKeeper SessionExpiredException", "The session expired, with ExpiredTokens."))

    assert find(parse("zookeper session expired")).corrected == "zookeeper session expired"
    assert find(parse("zookeeper sess")).corrected == "zookeeper Session"


def section(title, text):
    return DocumentEntry(native_id=title, kind=EntryKind.SECTION, title=title, text=text)


@pytest.mark.parametrize("typed", ["gpu job pending quota", "gpus quota exceeded", "GPU driver quota"])
def test_words_may_be_spread_over_a_documents_title_and_sections(typed):
    sections = (
        section("Case 1: the driver is missing", "Reinstall it."),
        section("Case 2: the quota is exceeded", "The job stays pending."),
    )
    runbook = add(ticket("accelerators", "GPUs in the cluster", type=TicketType.RUNBOOK, entries=sections))

    results = find(parse(typed))

    assert runbook.problems.count() > 1
    assert (list(results.ids), results.approximate, results.lacking) == ([runbook.pk], False, {})
    if "driver" not in typed:
        [hit] = results.hits(results.ids)
        assert hit.snippet.text.startswith(hit.problem.title)
        assert "quota" in hit.problem.title


def test_a_stray_ticket_with_every_word_does_not_hide_a_better_one():
    minutes = [
        f"Minutes on the {word}, and on lunch, parking and holidays."
        for word in "mast zeppelin winch snapped".split()
    ]
    add(
        ticket("OPS-8", "Zeppelin winch snapped", "The zeppelin winch snapped."),
        ticket("OPS-9", "Notes", "Agenda.", *minutes),
    )

    results = find(parse("zeppelin winch snapped mast"))

    assert [(hit.incident.key, hit.lacking) for hit in results.hits(results.ids)] == [
        ("OPS-8", ["mast"]),
        ("OPS-9", []),
    ]


@pytest.mark.parametrize(
    "phrase",
    [
        "set vm.swappiness, then reboot",
        "reboot the host",
        "host twice",
        "it doesn’t help",
        "ÜBER alles",
        "a_b+c (50%)",
    ],
)
def test_a_phrase_is_found_as_the_page_shows_it(phrase):
    text = "Set `vm.swappiness`, then reboot  the\nhost\xa0twice. It doesn't help über alles: a_b+c (50%)."
    add(ticket("OPS-9", "Swap", text))

    results = find(parse(f'"{phrase}"'))

    [hit] = results.hits(results.ids)
    [mark] = hit.snippet.marks
    assert (hit.incident.key, mark.end - mark.start) == ("OPS-9", len(phrase))


@pytest.mark.parametrize("typed", ["certificate expired is:fixed", "certificate expired gateway -renewal"])
def test_a_filter_that_hides_every_hit_starts_no_guessing(typed):
    results = find(parse(typed))

    assert (results.ids, results.filtered_out, results.approximate) == ([], True, False)


@pytest.mark.parametrize("typed", ["OPS 2", "[OPS-2]", "[OPS-2] Certificate expired on the gateway"])
def test_a_named_ticket_comes_before_those_that_mention_it(typed):
    add(ticket("OPS-7", "OPS-2 again: certificate expired on the gateway"))

    assert keys(typed)[0] == "OPS-2"


def test_a_word_newer_than_the_statistics_is_not_corrected():
    list(store([ticket("OPS-9", "Getaway", "The gatewax service died.")]))

    assert keys("gatewax") == ["OPS-9"]


def test_words_that_no_incident_has_together_give_the_closest():
    results = find(parse("certificate expired zeppelin"))

    assert results.approximate
    assert keys("certificate expired zeppelin")[0] == "OPS-2"


@pytest.mark.parametrize(
    "typed",
    ["OPS-2", "ops-2", f"{ORIGIN}/browse/OPS-2#comment-4", f"{ORIGIN}/board?selectedIssue=OPS-2"],
)
def test_a_key_or_url_finds_its_ticket_and_a_quoted_key_the_mentions(typed):
    add(ticket("OPS-7", "Follow-up to OPS-2", f"See OPS-2 at {ORIGIN}/browse/OPS-2."))

    assert keys(typed) == ["OPS-2"]
    assert keys('"OPS-2"') == ["OPS-7"]


def test_the_url_of_another_tracker_does_not_name_a_ticket_with_its_key():
    assert keys("https://other.example.org/browse/OPS-2") == []


def test_a_moved_ticket_is_found_by_its_former_key():
    add(ticket("NET-5", "Certificate expired", native_id="OPS-2"))

    assert keys("OPS-2") == ["NET-5"]


def test_a_duplicate_counts_for_its_original_unless_duplicates_are_asked_for():
    add(
        ticket(
            "OPS-8", "Again", "Browsers refuse the handshake.", status=Status.DUPLICATE, duplicate_of="OPS-2"
        )
    )

    results = find(parse("handshake"))

    assert [(hit.incident.key, hit.snippet.duplicate) for hit in results.hits(results.ids)] == [
        ("OPS-2", "OPS-8")
    ]
    assert keys("handshake is:duplicate") == keys("OPS-8") == ["OPS-8"]


def test_a_withdrawn_ticket_is_not_found():
    withdraw([add(ticket("OPS-9", "Zeppelin crashed"))])

    assert keys("zeppelin") == keys("OPS-9") == []


def test_there_are_more_results_than_the_ranker_takes():
    add(*(ticket(f"BULK-{number}", "Zeppelin crashed") for number in range(230)))

    assert len(set(find(parse("zeppelin")).ids)) == 230


@pytest.mark.parametrize("typed", ["", "gateway", TRACE])
def test_each_filter_leaves_as_many_as_its_count_says(typed):
    search = parse(typed)
    options = [option for facet in facets_of(find(search).incidents) for option in facet.options]

    assert options
    for option in options:
        assert len(find(search.toggled(option.qualifier)).ids) == option.count, option


@pytest.mark.parametrize("typed", ["is:done", "has:luck", "after:yesterday", "before:2025-13-01"])
def test_a_bad_qualifier_says_what_it_takes(typed):
    with pytest.raises(BadQualifier, match="takes"):
        find(parse(typed))


PIECES = [
    '"',
    "is:",
    "-",
    "after:",
    "project:",
    " ",
    "gateway",
    "OR",
    "(",
    "*",
    "%",
    "\\",
    "http://",
    "\0",
    "7",
    "\n",
    "İ",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=8).map("".join))
def test_anything_typed_gives_rows_or_a_named_error(typed):
    try:
        results = find(parse(typed))
    except BadQualifier:
        return
    assert [hit.incident.pk for hit in results.hits(results.ids)] == list(results.ids)
