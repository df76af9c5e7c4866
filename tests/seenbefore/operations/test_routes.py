"""Every route, as everyone. A new route fails here until the table says who may use it."""

import re
from copy import deepcopy

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from incidents.collectors.models import RoutineMark
from incidents.digests.unsubscribe import unsubscribe_url
from incidents.lessons.models import Lesson
from incidents.models import Occurrence
from ingest.files.models import Upload
from seenbefore.accounts.models import ApiToken, Role, Scope, User
from tests.support.connections import save_connection

ADMINS = {"admin"}
EDITORS = {"editor", *ADMINS}
USERS = {"viewer", *EDITORS}
ANYONE = {"anonymous", *USERS, *(f"{scope} token" for scope in Scope)}
NOBODY = set()
API_READ = {"read token", *USERS}
API_WRITE = {"write token", *EDITORS}
API_ADMIN = {"admin token", *ADMINS}

# Who may GET it, and who may use another method.
ACCESS = {
    "login": (ANYONE, ANYONE),
    "login/<key>": (ANYONE, ANYONE),
    "logout": (NOBODY, ANYONE),
    "oidc/start": (ANYONE, ANYONE),
    "oidc/callback": (ANYONE, ANYONE),
    "account": (USERS, USERS),
    "users": (ADMINS, ADMINS),
    "users/<pk>": (NOBODY, ADMINS),
    "users/<pk>/link": (NOBODY, ADMINS),
    "tokens": (ADMINS, ADMINS),
    "tokens/<pk>/revoke": (NOBODY, ADMINS),
    "metrics": (API_READ, NOBODY),
    # Searching
    "": (USERS, USERS),
    "incidents/<pk>": (USERS, NOBODY),
    "incidents/<pk>/similar": (USERS, NOBODY),
    "incidents/<pk>/remove": (ADMINS, ADMINS),
    "signatures/<fingerprint>": (USERS, NOBODY),
    "api/docs": (USERS, NOBODY),
    # Alerts and teaching
    "alerts": (USERS, NOBODY),
    "alerts/<pk>": (USERS, NOBODY),
    "alerts/<pk>/judge": (NOBODY, EDITORS),
    "alerts/<pk>/paste": (NOBODY, EDITORS),
    "alerts/<pk>/read-again": (NOBODY, EDITORS),
    "alerts/<pk>/routine": (NOBODY, EDITORS),
    "alerts/<pk>/ignore": (NOBODY, EDITORS),
    "alerts/<pk>/write-up": (EDITORS, EDITORS),
    "a/<fingerprint>": (USERS, NOBODY),
    "incidents/<pk>/edit": (EDITORS, EDITORS),
    "incidents/<pk>/findings": (NOBODY, EDITORS),
    "incidents/<pk>/findings/<finding_id>": (NOBODY, EDITORS),
    "entries/<pk>/mark": (EDITORS, EDITORS),
    "lessons": (USERS, NOBODY),
    "lessons/<pk>/undo": (NOBODY, EDITORS),
    "rules": (USERS, NOBODY),
    "rules/pin": (EDITORS, EDITORS),
    "rules/ignore": (EDITORS, EDITORS),
    "rules/defaults/undo": (NOBODY, EDITORS),
    "gaps": (USERS, NOBODY),
    # Digests. The one at <pk> is a team list; a person's own is open to its owner as well.
    "digests": (USERS, NOBODY),
    "digests/subscribe": (USERS, USERS),
    "digests/add-list": (ADMINS, ADMINS),
    "digests/preview": (USERS, NOBODY),
    "digests/lists/<name>": (USERS, NOBODY),
    "digests/<pk>": (ADMINS, NOBODY),
    "digests/<pk>/preview": (ADMINS, NOBODY),
    "digests/<pk>/edit": (ADMINS, ADMINS),
    "digests/<pk>/delete": (NOBODY, ADMINS),
    "digests/<pk>/retry": (NOBODY, ADMINS),
    "digests/<pk>/resubscribe": (NOBODY, ADMINS),
    "digests/<pk>/sample": (NOBODY, ADMINS),
    "unsubscribe/<token>": (ANYONE, ANYONE),
    # Setting up
    "welcome": (USERS, NOBODY),
    "welcome/token": (NOBODY, ADMINS),
    "welcome/test-alert": (NOBODY, EDITORS),
    "welcome/preview": (ADMINS, ADMINS),
    "collectors": (ADMINS, NOBODY),
    "collectors/add/<kind>": (ADMINS, ADMINS),
    "collectors/<pk>": (ADMINS, ADMINS),
    "collectors/<pk>/edit": (ADMINS, ADMINS),
    "collectors/<pk>/delete": (NOBODY, ADMINS),
    "collectors/marks/<pk>/delete": (NOBODY, ADMINS),
    "destinations/<pk>/retry": (NOBODY, ADMINS),
    "destinations": (ADMINS, NOBODY),
    "destinations/add/<kind>": (ADMINS, ADMINS),
    "destinations/<pk>": (ADMINS, NOBODY),
    "destinations/<pk>/edit": (ADMINS, ADMINS),
    "destinations/<pk>/test": (NOBODY, ADMINS),
    "destinations/<pk>/delete": (NOBODY, ADMINS),
    "sources": (USERS, NOBODY),
    "sources/add": (ADMINS, ADMINS),
    "sources/<pk>/edit": (ADMINS, ADMINS),
    "sources/<pk>/sync": (NOBODY, ADMINS),
    "sources/<pk>/pause": (NOBODY, ADMINS),
    "sources/<pk>/remove": (ADMINS, ADMINS),
    "upload": (ADMINS, ADMINS),
    "upload/<pk>/remove": (NOBODY, ADMINS),
    # API
    "api/v1/mcp": (NOBODY, {"read token"}),
    "api/v1/schema": (API_READ, NOBODY),
    "api/v1/match": (NOBODY, API_READ),
    "api/v1/search": (API_READ, NOBODY),
    "api/v1/incidents": (API_READ, API_WRITE),
    "api/v1/incidents/<pk>": (API_READ, NOBODY),
    "api/v1/signatures": (API_READ, NOBODY),
    "api/v1/signatures/<fingerprint>": (API_READ, NOBODY),
    "api/v1/alerts": (API_READ, NOBODY),
    "api/v1/alerts/<pk>": (API_READ, NOBODY),
    "api/v1/alerts/<pk>/output": (API_READ, {"alerts token", *API_WRITE}),
    "api/v1/webhooks/alertmanager": (NOBODY, {"alerts token"}),
    "api/v1/feedback": (API_READ, API_WRITE),
    "api/v1/feedback/<pk>": (API_READ, NOBODY),
    "api/v1/feedback/<pk>/undo": (NOBODY, API_WRITE),
    "api/v1/sources": (API_READ, API_ADMIN),
    "api/v1/sources/<pk>": (API_READ, API_ADMIN),
    "api/v1/sources/<pk>/sync": (NOBODY, API_ADMIN),
}


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + re.sub(r"\(\?P(<\w+>)[^)]*\)|(?<=<)\w+:|[$^]", r"\1", str(pattern.pattern))
        yield from routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


def test_the_table_covers_every_route():
    assert set(routes(get_resolver().url_patterns)) == set(ACCESS)


@pytest.fixture
def path_of(lived_in, tmp_path):
    """Real ids, so that no 404 hides a missing guard."""
    incident, alert = lived_in.incident, lived_in.alert
    after = {
        "a": alert.fingerprint,
        "add": "email",
        "alerts": alert.pk,
        "collectors": lived_in.collector.pk,
        "lists": "alerts",
        "marks": RoutineMark.objects.get().pk,
        "upload": Upload.objects.get().pk,
        "destinations": lived_in.destination.pk,
        "digests": lived_in.subscription.pk,
        "entries": incident.entries.first().pk,
        "feedback": Lesson.objects.first().pk,
        "findings": incident.problems.first().findings.first().pk,
        "incidents": incident.pk,
        "lessons": Lesson.objects.first().pk,
        "login": "no-such-key",
        "signatures": Occurrence.objects.first().fingerprint,
        "sources": save_connection({"url": str(tmp_path), "kind": "folder"}).pk,
        "tokens": ApiToken.objects.get().pk,
        "unsubscribe": unsubscribe_url(lived_in.subscription, "team@example.org").rpartition("/")[2],
        "users": User.objects.get().pk,
    }

    def path_of(route):
        route = route.replace("collectors/add/<kind>", "collectors/add/loki")
        return "/" + re.sub(r"(\w+)/<\w+>", lambda hit: f"{hit[1]}/{after[hit[1]]}", route)

    return path_of


def client_for(caller):
    if caller.endswith("token"):
        return Client(headers={"Authorization": f"Bearer {ApiToken.issue('walk', caller.split()[:1])}"})
    client = Client()
    if caller in Role.values:
        client.force_login(User.objects.create(username=caller, role=caller))
    return client


def gets_in(client, method, path):
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        reply = client.generic(method, path)
        transaction.set_rollback(True)
    client.cookies = cookies
    assert reply.status_code < 500, f"{method} {path}"
    return not (reply.status_code in (401, 403, 405) or reply.get("Location", "").startswith("/login?next="))


@pytest.mark.parametrize("caller", sorted(ANYONE))
def test_each_caller_gets_in_exactly_where_the_table_says(path_of, caller):
    client = client_for(caller)
    wrong = []
    for route, (readers, changers) in ACCESS.items():
        path = path_of(route)
        reads = gets_in(client, "GET", path)
        changes = any(gets_in(client, method, path) for method in ("POST", "PUT", "PATCH", "DELETE"))
        if (reads, changes) != (caller in readers, caller in changers):
            wrong.append(f"{route}: {reads=}, {changes=}")

    assert not wrong, "\n".join(wrong)
