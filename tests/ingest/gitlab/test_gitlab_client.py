import pytest

from incidents.models import Incident
from tests.ingest.standins.gitlab import GitLab
from tests.ingest.standins.syncing import connect, open_tickets, stored_tickets, sync, texts, titles
from tests.ingest.standins.tracker import DAY


@pytest.fixture
def gitlab(start):
    tracker = start(GitLab)
    tracker.page_cap = 3
    return tracker


def test_a_group_brings_its_archived_projects_too_and_names_them_in_keys(gitlab):
    gitlab.is_archived = True
    gitlab.create(status="duplicate", duplicate_of=gitlab.create().number)
    sync(connect(gitlab, url=gitlab.url.replace("/ops/queue", "/groups/ops/-/issues")))

    copy = Incident.objects.get(status="duplicate")
    assert (copy.key, copy.original.key, copy.url) == ("queue#2", "queue#1", f"{gitlab.url}/-/issues/2")


def test_it_may_stand_under_a_path_of_its_own(gitlab):
    gitlab.api, gitlab.url = "/lab/api/v4", gitlab.url.replace("/ops", "/lab/ops")
    gitlab.create()
    sync(connect(gitlab))

    assert Incident.objects.get().url == f"{gitlab.url}/-/issues/1"


def test_a_hidden_project_is_named(gitlab):
    assert "“ops/queued”" in sync(connect(gitlab, url=f"{gitlab.url}d")).source.sync_error


def test_an_incident_is_found_by_its_type_and_has_its_severity(gitlab):
    gitlab.create("Lunch")
    gitlab.extra[gitlab.create("Outage").number] = {"issue_type": "incident", "severity": "HIGH"}
    sync(connect(gitlab, labels="incident"))

    assert Incident.objects.values_list("title", "tags").get() == ("Outage", ["OPS", "severity high"])


def test_paging_needs_no_deep_offset_and_survives_a_deletion_and_an_import(gitlab):
    gitlab.max_offset = 6
    issues = [gitlab.create(age=DAY - number) for number in range(20)]
    for issue in issues[8:15]:
        issue.created = issues[8].created
    gitlab.on("created_after", lambda: gitlab.delete(issues[0]))
    sync(connect(gitlab))

    assert len(gitlab.tickets) == 19
    assert open_tickets(gitlab).keys() <= stored_tickets().keys()


def test_an_empty_page_of_notes_is_not_the_end(gitlab):
    issue = gitlab.create()
    gitlab.unreadable = {gitlab.comment(issue, "Hidden").id for _ in range(3)}
    gitlab.comment(issue, "Last")
    sync(connect(gitlab))

    assert texts() == ["Last"]


def test_an_internal_note_is_known_by_its_old_name_too(gitlab):
    gitlab.internal = "confidential"
    gitlab.comment(gitlab.create(), "Aside", private=True)
    sync(connect(gitlab))

    assert texts() == []


def test_only_a_merged_request_is_the_fix(gitlab):
    gitlab.create(status="fixed")
    gitlab.merge_requests = [
        {"iid": n, "title": "Raise it", "state": s} for n, s in enumerate(["closed", "opened", "merged"])
    ]
    sync(connect(gitlab))

    assert [change["url"] for change in Incident.objects.get().changes] == [
        f"{gitlab.url}/-/merge_requests/2"
    ]


def test_the_copy_that_a_move_leaves_behind_is_not_fixed(gitlab):
    gitlab.extra[gitlab.create(status="fixed").number] = {"moved_to_id": 99}
    sync(connect(gitlab))

    assert Incident.objects.values_list("status", "resolution").get() == ("wontfix", "moved")


def test_a_duplicate_of_an_issue_that_cannot_be_read_stands_alone(gitlab):
    gitlab.create("Copy", status="duplicate", duplicate_of=gitlab.create(hidden=True).number)
    sync(connect(gitlab))

    assert titles() == {"Copy"}
    assert Incident.objects.get().duplicate_of == ""


def test_a_note_that_did_not_move_the_issues_time_is_found(gitlab, clock):
    issue = gitlab.create(age=10)
    connection, updated = sync(connect(gitlab)), issue.updated
    gitlab.comment(issue, "Within the minute")
    issue.updated = updated
    clock.shift(300)
    sync(connection)

    assert texts() == ["Within the minute"]
