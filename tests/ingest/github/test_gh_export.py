import json

import pytest

from incidents.models import Incident
from incidents.storage import store
from ingest.files import read_documents
from tests.ingest.standins.github import GitHub
from tests.ingest.standins.syncing import connect, sync

REPOSITORY = "https://github.example.org/ops/queue"


def issue(repository=REPOSITORY, **fields):
    url = f"{repository}/issues/1"
    comments = [
        {
            "id": "IC_a",
            "author": {"login": "user-2"},
            "body": "Prune **old** segments.",
            "url": f"{url}#issuecomment-100",
        },
        {"id": "IC_b", "body": "Cheap watches", "isMinimized": True, "minimizedReason": "spam"},
    ]
    return {
        "number": 1,
        "title": "Queue stalls",
        "body": "```\nERROR queue is full\n```",
        "url": url,
        "state": "CLOSED",
        "stateReason": "NOT_PLANNED",
        "author": {"login": "user-1", "is_bot": False},
        "labels": [{"name": "incident"}],
        "createdAt": "2026-03-02T09:00:00Z",
        "closedAt": "0001-01-01T00:00:00Z",
        "comments": comments,
    } | fields


@pytest.fixture
def read(tmp_path):
    def read(*issues):
        (tmp_path / "issues.json").write_text(json.dumps(issues))
        return list(read_documents(tmp_path / "issues.json"))

    return read


def test_the_output_of_gh_imports(read):
    [document] = read(issue())

    assert (document.key, document.origin, document.status, document.tags) == (
        "1",
        REPOSITORY,
        "wontfix",
        ("incident",),
    )
    assert [entry.text for entry in document.entries] == [
        "```\nERROR queue is full\n```",
        "Prune old segments.",
    ]
    assert (document.partial, document.resolved) == (False, None)


@pytest.mark.parametrize("comments", [None, [{"body": f"Note {number}"} for number in range(100)]])
def test_a_copy_that_may_lack_comments_is_partial(read, comments):
    assert read(issue(comments=comments))[0].partial


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({"number": 1, "title": "Queue stalls"}, "--json number,title,body"),
        (issue(url=f"{REPOSITORY}/pull/1"), "pull request"),
    ],
)
def test_what_is_no_whole_issue_is_refused_with_its_cause(read, record, words):
    assert words in read(record)[0].cause


def test_an_export_and_a_sync_are_one_incident_with_the_same_comment(read, start):
    github = start(GitHub)
    list(store(read(issue(github.url))))
    before = Incident.objects.get().entries.last().pk
    github.comment(github.create(), "Edited.")
    sync(connect(github))

    assert Incident.objects.get().entries.get(pk=before).text == "Edited."
