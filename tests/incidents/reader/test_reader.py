import io
from dataclasses import replace
from datetime import timedelta
from threading import Event

import pytest
from django.core.management import CommandError, call_command

from incidents.analysis.findings import FindingKind
from incidents.documents import DocumentEntry, EntryKind, Status
from incidents.lessons import teaching
from incidents.lessons.models import LessonKind
from incidents.models import Entry, Incident
from incidents.reader import client
from incidents.reader.models import Reading
from incidents.reader.readings import read_next, reader_health
from incidents.reader.tasks import read_threads
from incidents.storage import reanalyse, store
from incidents.storage.quotes import Quotes
from incidents.tasks import reanalyse_outdated
from tests.support.services import PATIENCE, wait_for
from tests.support.tickets import CREATED, add, ticket

BUILT_IN = "The root cause is that the spooler never closes its files."
STALE = "The token on the gateway is from March."
RENEWED = "There is a new one in place."


def thread(key="OPS-1", *more, **fields):
    return ticket(
        key, f"Printer {key} rejects jobs", "It rejects every job.", BUILT_IN, STALE, RENEWED, *more, **fields
    )


def quotes(incident):
    return Quotes.of(incident.problems.get().findings.all())


def run(*words):
    output = io.StringIO()
    call_command("reader", *words, stdout=output)
    return output.getvalue()


@pytest.fixture
def incident(model):
    model.picks = {"cause": ["from March"], "fix": ["new one"]}
    return add(thread())


def test_it_is_off_until_it_has_an_address(model, incident, settings, api):
    settings.READER_URL = ""
    api.post("/api/v1/match", {"text": "printer rejects jobs"})
    read_threads()

    assert (model.threads, Reading.objects.count()) == ([], 0)
    with pytest.raises(CommandError, match="off"):
        run("status")


def test_its_picks_are_verbatim_and_say_who_picked_them(model, incident, api):
    read_threads()
    found = api.post("/api/v1/match", {"text": "printer rejects jobs"}).json()["matches"][0]

    assert (found["cause"]["text"], found["cause"]["reader"], found["fix"]["text"]) == (
        STALE,
        "small-model",
        RENEWED,
    )
    assert BUILT_IN in [passage["text"] for passage in found["passages"]]
    assert quotes(incident).cause.picked_by == "Picked by small-model"
    assert model.keys == ["Bearer key-1"]
    assert "user-2" not in model.threads[0]


def test_its_none_takes_back_a_conclusion_but_not_what_a_heading_states(model):
    model.content = '{"cause": "none", "workaround": null, "fix": []}'
    incident = add(thread("OPS-1", "Workaround: print by hand."))
    read_threads()

    assert quotes(incident).cause is None
    assert quotes(incident).workaround.text == "Workaround: print by hand."


def test_each_version_is_read_once_and_its_picks_survive_a_rebuild(model, incident):
    read_threads()
    list(store([thread(tags=("printing",), updated=CREATED + timedelta(days=1))]))
    reanalyse([incident])
    read_threads()

    assert (len(model.threads), quotes(incident).cause.text) == (1, STALE)

    list(store([thread("OPS-1", "It is back.", updated=CREATED + timedelta(days=2))]))

    assert quotes(incident).cause.text == BUILT_IN

    read_threads()

    assert (len(model.threads), quotes(incident).cause.text) == (2, STALE)


def test_picks_from_a_thread_that_changed_meanwhile_are_dropped(model, incident, monkeypatch):
    def pick_while_edited(document, scope, pick=client.pick):
        Entry.objects.filter(native_id="2").update(text="Never mind.")
        return pick(document, scope)

    monkeypatch.setattr(client, "pick", pick_while_edited)
    read_next()

    assert (quotes(incident).cause.text, Reading.objects.get().state) == (BUILT_IN, "waiting")


def test_a_matched_ticket_is_read_before_the_backlog(model, api):
    add(
        ticket("OPS-1", "Walrus feeder jams", "The walrus feeder jams.", STALE),
        thread("OPS-2"),
        thread("OPS-3"),
    )
    api.post("/api/v1/match", {"text": "walrus feeder jams", "limit": 1})
    read_threads()

    assert [text.split()[2] for text in model.threads] == ["feeder", "OPS-3", "OPS-2"]


def test_the_backlog_can_be_left_unread(model, incident, settings):
    settings.READER_BACKLOG = False
    read_threads()

    assert model.threads == []


@pytest.mark.parametrize("restriction", [{"restricted": True}, {"has_private_entries": True}])
def test_restricted_text_is_not_sent(model, incident, api, restriction):
    api.post("/api/v1/match", {"text": "printer rejects jobs"})
    Incident.objects.update(**restriction)
    read_threads()

    assert model.threads == []
    with pytest.raises(CommandError, match="may read"):
        run("test", "OPS-1")


@pytest.mark.parametrize(
    "content",
    [
        "The cause is the token.",
        '{"cause": [99], "workaround": [], "fix": []}',
        '{"cause": [0], "workaround": [], "fix": []}',
        '{"cause": [true], "workaround": [], "fix": []}',
        '{"cause": "Run rm -rf /", "workaround": [], "fix": []}',
        '{"cause": [3]}',
    ],
)
def test_a_reply_that_is_not_sentence_numbers_leaves_the_built_in_quotes(model, incident, content):
    model.content = content
    read_threads()
    read_threads()

    assert (quotes(incident).cause.text, len(model.threads)) == (BUILT_IN, 1)
    assert reader_health().unusable == 1


def test_numbers_in_a_fence_are_taken(model, incident):
    model.content = 'Here it is:\n```json\n{"cause": 3, "workaround": [], "fix": []}\n```'
    read_threads()

    assert quotes(incident).cause.text == STALE


@pytest.mark.parametrize("fault", ["overloaded", "slow", "wrong address"])
def test_an_outage_leaves_the_built_in_quotes_and_is_tried_again_later(model, incident, settings, fault):
    url, recovered = settings.READER_URL, Event()
    if fault == "overloaded":
        model.status = 503
    elif fault == "slow":
        settings.READER_TIMEOUT, model.on_request = 1, lambda: recovered.wait(PATIENCE)
    else:
        settings.READER_URL += "/nothing"
    read_threads()
    read_threads()
    wait_for(lambda: model.threads, "the request")
    recovered.set()

    assert (quotes(incident).cause.text, len(model.threads)) == (BUILT_IN, 1)
    assert "failed" in run("status")

    model.status, model.on_request, settings.READER_URL, settings.READER_TIMEOUT = 200, None, url, 30
    Reading.objects.update(not_before=None)
    read_threads()

    assert (quotes(incident).cause.text, reader_health().error) == (STALE, "")


def test_peoples_marks_outrank_it(model, incident):
    teaching.mark(incident.entries.get(native_id="1"), BUILT_IN, FindingKind.CAUSE, "user-3")
    read_threads()
    teaching.assess(LessonKind.RULE_OUT, quotes(incident).fix, "user-3")
    reanalyse([incident])

    assert (quotes(incident).cause.text, quotes(incident).fix) == (BUILT_IN, None)


def test_a_quote_stays_within_one_comment_and_a_log_is_no_cause(model):
    log = DocumentEntry(native_id="log", kind=EntryKind.COMMENT, text="```\nspool: refused\n```")
    model.picks = {"cause": ["spool: refused"], "fix": ["from March", "new one"]}
    incident = add(replace(thread("OPS-1", log), status=Status.OPEN))
    read_threads()

    assert (quotes(incident).cause, quotes(incident).fix.text) == (None, STALE)


def test_of_a_long_thread_both_ends_are_sent(model):
    add(
        thread(
            "OPS-1",
            *(f"Remark {number} is of no use at all to anyone." for number in range(1200)),
            "The end.",
        )
    )
    read_threads()

    assert len(model.threads[0]) < 2 * client.MOST_THREAD_CHARACTERS
    assert BUILT_IN in model.threads[0]
    assert model.threads[0].endswith("The end.")


def test_it_is_measured_against_peoples_marks(model, incident):
    teaching.mark(incident.entries.get(native_id="2"), STALE, FindingKind.CAUSE, "user-3")

    assert run("measure").splitlines() == [
        "Cause, small-model: 1 right of 1 quoted, in 1 tickets",
        "Cause, built in: 0 right of 1 quoted, in 1 tickets",
    ]


def test_a_trial_stores_nothing_and_forgetting_brings_the_built_in_quotes_back(model, incident):
    assert f"Cause: {STALE}" in run("test", "OPS-1")
    assert not Reading.objects.exists()

    read_threads()
    run("forget")
    reanalyse_outdated()

    assert quotes(incident).cause.text == BUILT_IN
