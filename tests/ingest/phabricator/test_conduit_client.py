import json
from urllib.parse import parse_qs

import pytest

from incidents.models import Incident
from incidents.storage import store
from ingest.files import read_documents
from tests.ingest.standins.phabricator import Phabricator
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, open_tickets, stored_tickets, sync, texts, titles
from tests.ingest.standins.tracker import DAY


@pytest.fixture
def phabricator(start):
    tracker = start(Phabricator)
    tracker.page_cap = 3
    return tracker


def test_editing_the_last_task_of_a_page_hides_no_later_task(phabricator):
    tasks = [phabricator.create(age=DAY - number) for number in range(9)]
    phabricator.on("outdated", lambda: phabricator.edit(tasks[2], title="Edited"), skip=2)
    sync(connect(phabricator))

    assert stored_tickets() == open_tickets(phabricator)


def test_a_bulk_edit_in_one_second_is_drained_even_if_its_cursor_dies(phabricator):
    tasks = [phabricator.create() for _ in range(10)]
    for task in tasks:
        task.updated = tasks[0].created
    phabricator.create("Later", age=DAY - 60)
    connection = connect(phabricator)
    phabricator.on("%22after%22%3A+%226", lambda: phabricator.delete(tasks[5]))

    assert sync(connection, reconcile=True).source.sync_error == ""
    assert 6 not in phabricator.tickets
    sync(connection, reconcile=True)
    assert stored_tickets() == open_tickets(phabricator)


def test_an_overheated_query_is_narrowed_in_time(phabricator):
    for number in range(100):
        phabricator.create(age=(number + 3) * 6 * 3600, hidden=number % 40 != 7)
    sync(connect(phabricator))

    assert len(titles()) == 3


def test_an_error_inside_http_200_is_reported_without_the_token(phabricator):
    body = {"result": None, "error_code": "ERR-CONDUIT-CALL", "error_info": f"No {phabricator.token} here"}
    phabricator.on("maniphest.search", lambda: Response(body))

    assert sync(connect(phabricator)).source.sync_error.endswith("No [hidden] here")


def test_a_task_that_is_hidden_while_it_is_read_fails_no_other(phabricator):
    phabricator.create("Kept")
    hidden = phabricator.create("Hidden")
    phabricator.on("gettasktransactions", lambda: vars(hidden).update(hidden=True))

    assert sync(connect(phabricator)).source.sync_error == ""
    assert titles() == {"Kept"}


def test_an_old_merge_without_an_edge_is_a_duplicate(phabricator):
    phabricator.has_merge_edges = False
    phabricator.create(status="duplicate", duplicate_of=77)
    sync(connect(phabricator))

    assert Incident.objects.values_list("status", "duplicate_of").get() == ("duplicate", "T77")


def test_removed_comments_vanish_and_applications_are_bots(phabricator):
    task = phabricator.create()
    phabricator.comment(task, "")
    phabricator.comment(task, "Added a subscriber.", author="PHID-APPS-Rules")
    sync(connect(phabricator))

    assert Incident.objects.get().entries.get(kind="comment").is_bot


def test_only_a_published_revision_counts_as_merged(phabricator):
    task = phabricator.create()
    phabricator.revisions = {n: (task.number, "published" if n == 4 else "abandoned") for n in range(1, 5)}
    sync(connect(phabricator))

    assert [change["merged"] for change in Incident.objects.get().changes] == [False, False, False, True]


def test_pastes_come_unless_they_are_restricted_or_only_look_like_a_reference(phabricator):
    phabricator.pastes = {
        1: ("a priority", "user-9", False),
        2: ("embedded", "user-9", False),
        3: ("by the reporter", "user-1", False),
        4: ("restricted", "user-1", True),
    }
    phabricator.create(description="A P1 outage, see {P2}, P3 and {P4}.")
    sync(connect(phabricator))

    assert texts("attachment") == ["embedded", "by the reporter"]


def test_a_task_in_another_space_than_the_first_is_restricted(phabricator):
    for space in ("S1", "S11"):
        phabricator.spaces[phabricator.create(space).number] = f"PHID-SPCE-{space}"
    sync(connect(phabricator))

    assert titles() == {"S1"}


def test_no_search_is_unconstrained_as_those_time_out_on_large_installations(phabricator):
    phabricator.create(age=9000 * DAY)
    sync(connect(phabricator))

    searches = [parse_qs(request.body.decode()) for request in phabricator.asked("maniphest.search")]
    assert len(titles()) == 1
    assert all(json.loads(search["params"][0])["constraints"] for search in searches)


@pytest.mark.parametrize(
    ("restricted", "tags", "changes"),
    [
        ("", ["OPS"], ["abc1234", "D1"]),
        ("PHID-DREV-1", ["OPS"], ["abc1234"]),
        ("PHID-REPO-ops", ["OPS"], ["D1"]),
        ("PHID-PROJ-OPS", [], ["abc1234", "D1"]),
        ("PHID-PROJ-NET", [], ["abc1234", "D1"]),
    ],
)
def test_what_an_open_task_links_to_is_left_out_if_it_is_restricted(phabricator, restricted, tags, changes):
    phabricator.revisions = {1: (phabricator.create(commit="abc1234").number, "published")}
    phabricator.restricted, phabricator.parents = {restricted}, {"OPS": "NET"}
    sync(connect(phabricator))

    incident = Incident.objects.get()
    assert (incident.tags, [change["name"] for change in incident.changes]) == (tags, changes)


@pytest.mark.parametrize(
    "refusal",
    [
        ("You do not have access to the application which provides this API method.", "Unknown Error"),
        ("ERR-CONDUIT-CALL", "The method belongs to an application which is not enabled."),
    ],
)
def test_a_closed_application_costs_a_task_only_its_links(phabricator, refusal):
    phabricator.revisions = {1: (phabricator.create(commit="abc1234").number, "published")}
    phabricator.refusals = dict.fromkeys(["differential.revision.search", "diffusion.commit.search"], refusal)
    sync(connect(phabricator))

    assert Incident.objects.get().changes == []


def test_a_file_that_was_dragged_into_an_open_task_is_as_open_as_the_task(phabricator):
    task = phabricator.create()
    phabricator.attach(task, "dragged.log", b"attached", dragged=True)
    phabricator.attach(task, "other.log", b"only referred to", private=True)
    sync(connect(phabricator))

    assert texts("attachment") == ["attached"]


@pytest.mark.parametrize(
    ("sent_with", "steps_back"),
    [((), 0), (("status",), 1), (("core:subscribers",), 0), (("priority", "status", "core:subscribers"), 2)],
)
def test_a_comment_links_to_the_anchor_that_the_page_has_for_it(phabricator, sent_with, steps_back):
    task = phabricator.create()
    phabricator.comment(task, "Looking.", sent_with=("title",))
    comment = phabricator.comment(task, "Fixed.", sent_with=sent_with)
    sync(connect(phabricator))

    assert Incident.objects.get().entries.last().url == f"{phabricator.url}/T1#{comment.id - steps_back}"


def test_an_export_that_shows_no_policy_does_not_bring_in_what_the_sync_withheld(phabricator, tmp_path):
    phabricator.create("Breach", restricted=True)
    sync(connect(phabricator))
    (tmp_path / "tasks.csv").write_text(
        f"Monogram,Title,URI,Modified\nT1,Breach,{phabricator.url}/T1,2099-01-01\n"
    )

    assert list(store(read_documents(tmp_path / "tasks.csv"))) == ["withheld"]
