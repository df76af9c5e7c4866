from datetime import date

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from ingest.models import Connection
from ingest.sources.addresses import Proposal, propose
from seenbefore.base import vault
from tests.ingest.standins.syncing import connect, current, sync, titles
from tests.support.connections import save_connection

JIRA = "https://jira.example.org"


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("https://Jira.example.org:443/j/browse/OPS-7?focusedCommentId=1", ("jira", f"{JIRA}/j", "OPS")),
        (f"{JIRA}/jira/software/c/projects/OPS/boards/1?selectedIssue=OPS-7", ("jira", JIRA, "OPS")),
        (f"{JIRA}/jira/projects/OPS/issues/OPS-7", ("jira", f"{JIRA}/jira", "OPS")),
        ("phab.example.org/T42#105", ("phabricator", "https://phab.example.org")),
        ("https://u:p@example.org/bz/show_bug.cgi?id=7#c3", ("bugzilla", "https://example.org/bz")),
        ("https://example.org/bz/buglist.cgi?product=X", ("bugzilla", "https://example.org/bz")),
        (f"{JIRA}/", ("", JIRA)),
        ("github.com/ops/queue/issues/7#issuecomment-1", ("github", "https://github.com/ops/queue")),
        ("https://codeberg.org/ops/queue/issues", ("gitea", "https://codeberg.org/ops/queue")),
        ("https://github.com/ops/queue", ("", "https://github.com/ops/queue")),
        (
            "https://example.org/ops/a/queue/-/issues/incident/7",
            ("gitlab", "https://example.org/ops/a/queue"),
        ),
        (
            "https://x.atlassian.net/wiki/spaces/OPS/pages/7/Disk",
            ("confluence", "https://x.atlassian.net/wiki", "", {"projects": ["OPS"]}),
        ),
        ("https://x.atlassian.net/browse/OPS-7", ("jira", "https://x.atlassian.net", "OPS")),
        ("https://example.org/c/pages/viewpage.action?pageId=7", ("confluence", "https://example.org/c")),
        ("https://u:p@example.org/ops/docs.git", ("git", "git+https://example.org/ops/docs.git")),
        ("git@example.org:ops/docs.git", ("git", "git+git@example.org:ops/docs.git")),
        (
            "https://github.com/ops/docs/tree/main/run%20books",
            (
                "git",
                "git+https://github.com/ops/docs.git",
                "",
                {"branch": "main", "paths": ["run books"], "link_base": ""},
            ),
        ),
        ("/srv/run books/", ("folder", "file:///srv/run%20books")),
        ("https://example.org:port/T1", ()),
        ("OPS-7", ()),
    ],
)
def test_an_address_proposes_kind_and_origin(address, expected):
    assert propose(address) == Proposal(*expected)


@given(st.sampled_from(["", "https://", "https://a.example.org/", "file:", "/", "~"]), st.text())
def test_any_text_proposes_an_origin_or_nothing(prefix, text):
    origin = propose(prefix + text).origin

    assert origin == "" or origin.startswith(("http", "file:", "git+http"))


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"url": "nonsense"}, "url"),
        ({"url": JIRA}, "kind"),
        ({"url": JIRA, "kind": "folder"}, "url"),
        ({"url": "https://phab.example.org/T1"}, "token"),
        ({"url": "https://phab.example.org/T1", "query": "x"}, "query"),
        ({"proxy": "http://user-1:secret@proxy.example.org"}, "proxy"),
        ({"ca_certificate": "not PEM"}, "ca_certificate"),
        ({"interval_minutes": 0}, "interval_minutes"),
        ({"since": "0001-01-01"}, "since"),
        ({"since": "01/02/2024"}, "since"),
        ({"projects": ["a\0b"]}, "projects"),
    ],
)
def test_a_bad_value_is_refused_by_name(values, field):
    with pytest.raises(ValidationError) as raised:
        save_connection({"url": f"{JIRA}/browse/OPS-1"} | values)

    assert list(raised.value.message_dict) == [field]
    assert not Connection.objects.exists()


@pytest.mark.django_db
@pytest.mark.parametrize("since", ["2024-01-31", "31/01/2024", "1/31/2024", "31 Jan 2024", date(2024, 1, 31)])
def test_a_day_and_a_kind_may_be_spelled_in_any_clear_way(since):
    connection = save_connection({"url": JIRA, "kind": "Jira", "since": since})

    assert (connection.kind, connection.since) == ("jira", date(2024, 1, 31))


def test_saving_the_same_values_again_changes_nothing(jira):
    sync(connect(jira, projects=["OPS"], since="2020-01-01"))
    before = Connection.objects.values().get()
    connect(jira, projects=["OPS"], since="2020-01-01")

    assert Connection.objects.values().get() == before


def test_what_is_left_out_stays_and_a_token_can_be_forgotten(jira):
    connect(jira, projects=["OPS"], name="Ours", include_restricted=True)
    connection = current(save_connection({"url": jira.url, "interval_minutes": 60}))
    assert (connection.projects, connection.source.name, connection.interval_minutes) == (["OPS"], "Ours", 60)
    assert connection.source.include_restricted
    assert connection.token != jira.token == vault.unseal(connection.token)

    assert current(save_connection({"url": jira.url, "forget_token": True})).token == ""


def test_a_new_scope_takes_effect_at_the_next_sync(jira):
    jira.create("Net", project="NET")
    sync(connect(jira, projects="OPS"))
    sync(connect(jira, projects="NET"))

    assert titles() == {"Net"}
