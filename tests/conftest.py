import gc
import os
import shutil
from collections import Counter
from contextlib import nullcontext

import pytest
from django.apps import apps
from django.contrib.contenttypes.management import create_contenttypes
from django.db import connection
from django.db.models.signals import post_migrate
from django.test import Client
from hypothesis import HealthCheck, settings
from rest_framework.test import APIClient

from seenbefore.accounts.models import ApiToken, Role, User
from seenbefore.celery import app
from tests.support.installation import Installation, scratch_database
from tests.support.services import redis_server, require

INDEX_TABLE = "incidents_termindex"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Browser tests go last: Playwright leaves an event loop in the thread, where a server's has none."""
    yield
    in_a_browser = {item.path for item in items if "playwright" in item.fixturenames}
    items.sort(key=lambda item: item.path in in_a_browser)


def pytest_collection_finish(session):
    shared = [name for name, count in Counter(item.nodeid for item in session.items).items() if count > 1]
    if shared:
        raise pytest.UsageError(f"xdist would run only one of the tests that share an id: {shared}")
    # Collections would walk every imported module and collected test again and again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def quick_and_complete_flushes():
    """Django's flush after a transactional test rebuilds tables that we never read, and misses the index."""

    def empty_index(**_):
        if INDEX_TABLE in connection.introspection.table_names():
            with connection.cursor() as cursor:
                cursor.execute(f"DELETE FROM {INDEX_TABLE}")

    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)
    post_migrate.connect(empty_index, sender=apps.get_app_config("incidents"), weak=False)


def logged_in(role):
    """The client's user is its `user` attribute."""
    client = Client()
    client.user = User.objects.create(username=f"{role}-1", role=role, email=f"{role}-1@example.org")
    client.force_login(client.user)
    return client


@pytest.fixture
def viewer(db):
    return logged_in(Role.VIEWER)


@pytest.fixture
def editor(db):
    return logged_in(Role.EDITOR)


@pytest.fixture
def admin(db):
    return logged_in(Role.ADMIN)


@pytest.fixture
def api(db):
    return APIClient(headers={"Authorization": f"Bearer {ApiToken.issue('tests')}"})


@pytest.fixture
def eager_tasks():
    """Enqueued tasks run at once, on commit; so use it with a transactional database."""
    app.conf.task_always_eager = app.conf.task_eager_propagates = True
    yield
    app.conf.task_always_eager = app.conf.task_eager_propagates = False


@pytest.fixture
def redis_url(tmp_path):
    with redis_server(tmp_path) as url:
        yield url


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """An empty installation to copy, as migrating takes longer than most tests."""
    with new_database() as database_url:
        template = Installation(tmp_path_factory.mktemp("migrated"), database_url)
        template.run("migrate")
        yield template


@pytest.fixture
def installation(tmp_path, migrated):
    """On the kind of database that the suite runs on."""
    shutil.copytree(migrated.folder / "data", tmp_path / "data")
    with new_database(copy_of=migrated.env["DATABASE_URL"]) as database_url:
        yield Installation(tmp_path, database_url)


def new_database(copy_of=""):
    server = os.environ.get("DATABASE_URL")
    return scratch_database(server, copy_of) if server else nullcontext("")


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None) or require("chromium")
    return browser_type_launch_args | {"executable_path": program}
