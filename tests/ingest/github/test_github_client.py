from datetime import timedelta

import pytest
from django.utils import timezone

from incidents.models import Incident
from ingest.github.client import GitHubClient
from ingest.remote.protocol import Site
from tests.ingest.standins import only
from tests.ingest.standins.github import Gitea, GitHub, error
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, open_tickets, stored_tickets, sync, texts, titles
from tests.ingest.standins.tracker import DAY


@pytest.fixture
def github(start):
    return start(GitHub)


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("github.com", "https://api.github.com/repos/ops/queue"),
        ("example.ghe.com", "https://api.example.ghe.com/repos/ops/queue"),
        ("git.example.org", "https://git.example.org/api/v3/repos/ops/queue"),
    ],
)
def test_each_kind_of_host_has_its_api(host, url):
    class Offline:
        def request(self, asked, **options):
            raise LookupError(asked)

    with pytest.raises(LookupError, match=url):
        GitHubClient(Offline(), Site(origin=f"https://{host}/ops/queue")).sign_in()


@only([GitHub, Gitea])
def test_pull_requests_stay_out_and_an_issue_needs_no_body(tracker):
    tracker.pull_requests.add(tracker.create("Change").number)
    tracker.create("Issue", description="")
    sync(connect(tracker, token=""))

    assert Incident.objects.values_list("title", "url").get() == ("Issue", f"{tracker.url}/issues/2")


@only([GitHub, Gitea])
def test_why_it_was_closed_is_kept(tracker):
    tracker.create(status="wontfix")
    sync(connect(tracker))

    incident = Incident.objects.get()
    assert (incident.status, incident.resolution) in {
        ("wontfix", "not planned"),
        ("wontfix", "Reviewed/Won't Fix"),
    }


@pytest.mark.parametrize(
    ("merged", "repository", "names"),
    [
        (True, {"nameWithOwner": "ops/queue", "isPrivate": True}, ["#9"]),
        (False, {"nameWithOwner": "ops/queue", "isPrivate": True}, []),
        (True, {"nameWithOwner": "ops/lib", "isPrivate": False}, ["ops/lib#9"]),
        (True, {"nameWithOwner": "ops/secret", "isPrivate": True}, []),
    ],
)
def test_the_merged_pull_request_that_closed_it_is_its_fix(github, merged, repository, names):
    github.create(status="fixed")
    github.closer = {"number": 9, "title": "Raise the limit", "merged": merged, "repository": repository}
    sync(connect(github))

    assert [change["name"] for change in Incident.objects.get().changes] == names


def test_without_a_token_graphql_is_not_asked(github):
    github.create(status="fixed")
    sync(connect(github, token=""))

    assert Incident.objects.get().status == "fixed"


@pytest.mark.parametrize(("kind", "words"), [("RATE_LIMITED", "pause"), (None, "Something went wrong")])
def test_a_graphql_error_inside_http_200_is_not_taken_for_no_fix(github, kind, words):
    github.create(status="fixed")
    github.graphql_errors = [{"type": kind, "message": "Something went wrong"}]

    assert words in sync(connect(github)).source.sync_error
    assert titles() == set()


def test_an_issue_that_is_transferred_or_deleted_after_it_was_listed_is_gone(github):
    moved, deleted, _ = (github.create(title) for title in ("Transferred", "Deleted", "Kept"))
    connection = sync(connect(github))
    github.on("/issues/", lambda: github.transferred.add(moved.number) or github.delete(deleted))

    assert sync(connection, reread=True).source.sync_error == ""
    assert titles() == {"Kept"}


def test_a_renamed_repository_is_followed(github):
    issue = github.create("Before")
    connection = sync(connect(github))
    github.repository = "platform/broker"
    github.edit(issue, title="After")
    sync(connection)

    assert titles() == {"After"}


@only([GitHub, Gitea])
def test_lost_access_to_the_repository_withdraws_nothing(tracker):
    tracker.create("Kept")
    connection = sync(connect(tracker))
    tracker.on("/issues/1", lambda: vars(tracker).update(repository=""))
    sync(connection, reread=True)

    assert "no repository “ops/queue”" in sync(connection).source.sync_error
    assert titles() == {"Kept"}


def test_a_token_that_may_not_ask_who_it_is_will_do(github):
    github.create("Read")
    github.on("/user", lambda: error(403, "Resource not accessible by integration"))
    sync(connect(github))

    assert titles() == {"Read"}


@pytest.mark.parametrize("status", [403, 429])
@pytest.mark.parametrize(("header", "minutes"), [("X-RateLimit-Reset", 40), ("Retry-After", 7), ("", 1)])
def test_both_kinds_of_rate_limit_are_waited_out(github, status, header, minutes):
    headers = {
        "X-RateLimit-Reset": {"X-RateLimit-Remaining": 0, header: github.now() + 60 * minutes},
        "Retry-After": {header: 60 * minutes},
    }.get(header, {})
    github.on("/issues", lambda: Response({"message": "You exceeded a rate limit."}, status, headers))
    wait = (sync(connect(github)).not_before - timezone.now()) / timedelta(minutes=1)

    assert minutes - 0.2 < wait < minutes + 0.3


def test_a_comment_by_an_app_is_a_bots(github):
    github.comment(github.create(), "Looks fine.")
    github.tickets[1].updated -= 60
    github.on(
        "/comments", lambda: Response([{"id": 1, "body": "Hello.", "user": {"login": "x", "type": "Bot"}}])
    )
    sync(connect(github))

    assert texts() == ["Hello."]
    assert Incident.objects.get().entries.last().is_bot


@pytest.mark.parametrize("leaving", [1, 5])
def test_issues_that_leave_the_result_hide_none_from_giteas_pages(start, leaving):
    gitea = start(Gitea)
    gitea.page_cap = 3
    issues = [gitea.create(age=DAY + number) for number in range(14)]

    def remove():
        for issue in issues[:leaving]:
            gitea.delete(issue)

    gitea.on("page=3", remove)
    sync(connect(gitea))

    assert len(gitea.tickets) == 14 - leaving
    assert open_tickets(gitea).keys() <= stored_tickets().keys()
