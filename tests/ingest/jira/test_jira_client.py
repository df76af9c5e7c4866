from datetime import UTC, datetime

import pytest

from incidents.models import Incident
from ingest.jira.search import jql
from ingest.remote.protocol import Site, Window
from tests.ingest.standins.jira import JiraCloud, JiraDataCenter, error
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, open_tickets, step, stored_tickets, sync, texts, titles
from tests.ingest.standins.tracker import DAY, web_page


@pytest.fixture(params=[JiraCloud, JiraDataCenter])
def jira(request, start):
    return start(request.param)


@pytest.fixture
def cloud(start):
    return start(JiraCloud)


def test_the_query_has_epoch_minutes_a_fixed_order_and_not_the_users_own():
    site = Site(origin="", projects=("OPS", 'A"B'), query='text ~ "order by" OR x = 1 Order  By updated')
    start = datetime(2026, 1, 5, 10, 0, 59, tzinfo=UTC)

    assert jql(site, Window(start, None)) == (
        'project in ("OPS", "A\\"B") AND (text ~ "order by" OR x = 1) AND updated >= 1767607200000 '
        "ORDER BY created ASC, key ASC"
    )


def test_a_filter_narrows_the_scope(jira):
    jira.create("Disk full")
    jira.create("Lunch")
    sync(connect(jira, query='summary ~ "Disk" ORDER BY updated DESC'))

    assert titles() == {"Disk full"}


def test_a_public_jira_needs_no_token(jira):
    jira.create("Public")
    sync(connect(jira, token=""))

    assert titles() == {"Public"}


@pytest.mark.parametrize("moment", range(2, 12))
def test_a_token_that_expires_during_a_reconciliation_withdraws_nothing(start, moment):
    jira = start(JiraDataCenter if moment % 2 else JiraCloud)
    jira.create("Public")
    jira.create("Secret", restricted=True)
    connection = sync(connect(jira, include_restricted=True))
    jira.on("/", lambda: vars(jira).update(token="another"), skip=moment)

    assert "refused" in sync(connection, reread=True).source.sync_error
    assert titles() == {"Public", "Secret"}


def test_the_header_of_a_failed_login_is_heeded(jira):
    empty = Response({"issues": [], "total": 0}, headers={"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"})
    jira.on("/search", lambda: empty)

    assert "refused" in sync(connect(jira)).source.sync_error


def test_a_locked_account_is_not_tried_again(jira):
    jira.on("/myself", lambda: Response(b"", 403, {"X-Authentication-Denied-Reason": "CAPTCHA_CHALLENGE"}))
    connection = sync(connect(jira))

    assert "locked" in connection.source.sync_error
    assert connection.due is None


def test_a_bad_filter_is_reported_in_jiras_words(jira):
    jira.on("/search", lambda: error(400, "Field 'colour' does not exist."))

    assert "Field 'colour' does not exist." in sync(connect(jira)).source.sync_error


def test_a_moved_issue_stays_one_incident(jira):
    issue = jira.create()
    connection = sync(connect(jira))
    jira.edit(issue, project="NET")
    sync(connection)

    assert Incident.objects.get().key == "NET-1"


def test_an_issue_that_is_deleted_between_listing_and_reading_fails_no_other(jira):
    jira.create("Kept")
    doomed = jira.create("Doomed")
    jira.on('"summary"', lambda: jira.delete(doomed))

    assert sync(connect(jira)).source.sync_error == ""
    assert titles() == {"Kept"}


def test_a_login_page_in_place_of_an_attachment_is_not_stored(jira):
    jira.attach(jira.create(), "a.log", b"text")
    jira.interfere = lambda request: web_page() if "/attachment/" in request.path else None
    sync(connect(jira))

    assert texts("attachment") == []


@pytest.mark.parametrize("leaving", [1, 7])
def test_issues_that_leave_the_result_hide_none_from_data_centers_offsets(start, leaving):
    jira = start(JiraDataCenter)
    jira.page_cap = 8
    issues = [jira.create(age=DAY - number // 3) for number in range(30)]

    def remove():
        for issue in issues[:leaving]:
            jira.delete(issue)

    jira.on('"startAt":12', remove)
    sync(connect(jira))

    assert len(jira.tickets) == 30 - leaving
    assert open_tickets(jira).keys() <= stored_tickets().keys()


def test_cloud_asks_for_the_e_mail_address(cloud):
    assert "e-mail" in sync(connect(cloud, username="")).source.sync_error


def test_a_scoped_token_goes_through_the_gateway_while_links_name_the_site(cloud):
    cloud.scoped_token = True
    cloud.create()
    sync(connect(cloud))

    assert Incident.objects.get().url == f"{cloud.url}/browse/OPS-1"


def test_a_short_page_is_not_the_end_and_a_repeated_token_is_an_error(cloud):
    stuck = {"issues": [], "nextPageToken": "same"}
    cloud.interfere = lambda request: Response(stuck) if "/search" in request.path else None

    assert "same page" in sync(connect(cloud)).source.sync_error
    assert len(cloud.asked("/search")) == 2


def test_an_issue_error_inside_a_bulk_reply_is_no_deletion(cloud):
    issue = cloud.create("Before")
    connection = sync(connect(cloud))
    cloud.edit(issue, title="After")
    cloud.failing = [cloud.native_id(issue)]
    sync(connection)
    assert titles() == {"Before"}

    cloud.failing = []
    step(connection)
    assert titles() == {"After"}


def test_a_service_desks_internal_notes_are_withheld(jira):
    jira.is_service_desk = True
    request = jira.create()
    jira.comment(request, "They have not paid.", private=True)
    jira.comment(request, "We are on it.")
    sync(connect(jira))

    assert texts() == ["We are on it."]


def test_text_fields_arrive_under_their_names(jira):
    jira.create(
        custom={"Root cause": "Old segments were never pruned.", "Cluster": "kafka-3", "Rank": "0|i0a:"}
    )
    sync(connect(jira))

    fields = Incident.objects.get().entries.exclude(title="").values_list("native_id", "title", "text")
    assert list(fields) == [
        ("field-root-cause", "Root cause", "Old segments were never pruned."),
        ("field-cluster", "Cluster", "kafka-3"),
    ]


def test_a_project_may_be_given_by_its_name(jira):
    assert sync(connect(jira, projects="team ops")).source.sync_error == ""
