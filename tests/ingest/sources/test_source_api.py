import pytest

from incidents.documents import Document
from incidents.models import Source
from incidents.storage import store
from tests.ingest.standins.syncing import connect, sync

SOURCES = "/api/v1/sources"


@pytest.mark.django_db(transaction=True)
def test_a_source_is_created_synced_changed_and_deleted(api, jira, eager_tasks):
    values = {"url": f"{jira.url}/browse/OPS-1", "token": jira.token, "requests_per_minute": 60_000}
    created = api.post(SOURCES, values)
    assert created.status_code == 201
    assert jira.token not in created.text
    url = f"{SOURCES}/{created.json()['id']}"

    jira.create(age=0)
    synced = api.post(f"{url}/sync", {}).json()
    assert (synced["incidents"], synced["sync_state"]) == (2, "current")
    assert api.patch(url, {"paused": True, "name": "Ours"}).json()["sync_state"] == "paused"
    assert api.delete(url).status_code == 202
    assert api.get(url).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_an_imported_source_can_be_deleted_but_not_synced(api, eager_tasks):
    list(store([Document(key="7", title="Old")]))
    url = f"{SOURCES}/{Source.objects.get().pk}"

    assert api.post(f"{url}/sync", {}).status_code == 404
    api.delete(url)
    assert not Source.objects.exists()


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("page_size=1", ["Imported"]),
        ("kind=jira", ["Ours"]),
        ("connected=false", ["Imported"]),
        ("failing=true", ["Ours"]),
    ],
)
def test_the_list_is_paged_and_filtered(api, jira, query, names):
    list(store([Document(key="7", title="Old")]))
    sync(connect(jira, name="Ours", token="wrong"))

    assert [source["name"] for source in api.get(f"{SOURCES}?{query}").json()["results"]] == names


def test_a_bad_value_is_named(api):
    reply = api.post(SOURCES, {"url": "https://jira.example.org"})

    assert (reply.status_code, list(reply.json())) == (400, ["kind"])


def test_changes_need_the_admin_scope(editor):
    assert editor.get(SOURCES).status_code == 200
    assert editor.post(SOURCES, {}, "application/json").status_code == 403


@pytest.mark.parametrize(
    "values",
    [
        {"url": "git@git.example.org:ops/docs.git", "branch": "main", "paths": ["docs"], "postmortems": True},
        {"url": "https://git.example.org/ops/queue", "kind": "gitea", "labels": ["incident"]},
        {"url": "https://wiki.example.org/display/OPS/Disk", "projects": ["SRE"], "labels": ["runbook"]},
    ],
)
def test_each_kind_takes_its_own_settings(api, values):
    connection = api.post(SOURCES, values | {"paused": True}).json()["connection"]

    assert all(connection[name] == value for name, value in values.items() if name != "url")
