import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from incidents.digests.models import Subscription
from incidents.models import Source
from incidents.notifications.models import Destination
from ingest.models import Connection
from tests.support.installation import ROOT

SOURCE = """
sources:
  - url: https://jira.example.org
    kind: jira
    name: Jira
    token: env:JIRA_TOKEN
    projects: [OPS]
    since: 2024-01-01
"""
DESTINATION = """
destinations:
  - name: Chat
    kind: slack
    url: https://chat.example.org/hook
    sources: [Jira]
"""
SUBSCRIPTION = """
subscriptions:
  - name: Team
    addresses: [team@example.org, user-1@example.org]
    weekday: friday
    quoted_sources: [Jira]
"""


@pytest.fixture
def apply(db, tmp_path, capsys):
    def apply(text, *options):
        (file := tmp_path / "seenbefore.yml").write_text(text)
        call_command("apply", file, *options)
        return capsys.readouterr().out.splitlines()

    return apply


def test_applying_twice_changes_nothing(apply):
    assert apply(SOURCE + DESTINATION) == ["sources: Jira: new", "destinations: Chat: new"]
    synced = Connection.objects.values().get()

    assert apply(SOURCE + DESTINATION) == ["sources: Jira: unchanged", "destinations: Chat: unchanged"]
    assert Connection.objects.values().get() == synced
    assert Destination.objects.get().sources.get().name == "Jira"


def test_a_setting_that_leaves_the_file_returns_to_its_default(apply):
    apply(f"{SOURCE}    include_restricted: true\n")

    assert apply(SOURCE) == ["sources: Jira: changed include_restricted"]
    assert not Source.objects.get().include_restricted


def test_what_the_file_does_not_name_is_left_alone(apply):
    apply(SOURCE + DESTINATION)

    apply(SOURCE)

    assert Destination.objects.exists()


def test_applying_a_team_list_again_keeps_its_turn_and_who_has_left(apply, time_machine):
    assert apply(SOURCE + SUBSCRIPTION)[1] == "subscriptions: Team: new"
    before = Subscription.objects.get()
    before.opt_outs.create(address="user-1@example.org")
    time_machine.move_to(before.next_due + timedelta(hours=1))

    assert apply(SOURCE + SUBSCRIPTION)[1] == "subscriptions: Team: unchanged"
    assert apply(f"{SOURCE}{SUBSCRIPTION}    matchers: team=db")[1] == "subscriptions: Team: changed matchers"

    after = Subscription.objects.get()
    assert (after.next_due, after.recipients()) == (before.next_due, ["team@example.org"])
    assert after.quoted_sources.get().name == "Jira"


def test_the_example_in_the_digest_manual_applies(apply):
    manual = (ROOT / "docs/digests.md").read_text()
    example = re.search(r"```yaml\n(subscriptions:.*?)```", manual, re.DOTALL)[1]

    assert apply(SOURCE + example)[1].endswith(": new")


def test_a_dry_run_tells_and_saves_nothing(apply):
    assert apply(SOURCE + DESTINATION, "--dry-run")[:2] == ["sources: Jira: new", "destinations: Chat: new"]
    assert not Source.objects.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SOURCE + DESTINATION.replace("[Jira]", "[Wiki]"), "destinations, entry 1: sources: 0 sources"),
        (SOURCE + DESTINATION.replace("slack", "pigeon"), "kind: Choose one of"),
        (
            SOURCE + DESTINATION.replace("https://chat.example.org/hook", "env:UNSET_HOOK"),
            "UNSET_HOOK is not set",
        ),
        (SOURCE.replace("projects", "projcts"), "projcts: A jira source has no such setting"),
        (SOURCE.replace("env:JIRA_TOKEN", "plain"), "write env:NAME"),
        (SOURCE + SOURCE.replace("sources:", ""), "entry 2: Jira is declared twice"),
        (SOURCE + SUBSCRIPTION.replace("[Jira]", "[Wiki]"), "entry 1: quoted_sources: 0 sources"),
        (SOURCE + SUBSCRIPTION.replace("friday", "4"), "weekday: Write the day's name"),
        (SOURCE + SUBSCRIPTION.replace("team@", "team "), "is not an e-mail address"),
        (f"{SOURCE}{SUBSCRIPTION}    time_zone: Lisbon", "Lisbon is no time zone"),
        (f"{SOURCE}{SUBSCRIPTION}    hour: 24", "hour: Select a valid choice"),
        (f"{SOURCE}{SUBSCRIPTION}    owner: 1", "owner: A subscription has no such setting"),
        (SOURCE + SOURCE, "sources is given twice"),
        (SOURCE.replace("2024-01-01", "2024-13-45"), "not valid YAML"),
        (SOURCE.replace("Jira", "{a: b}"), "each setting must be"),
        ("source: []", "no section source"),
        ("sources: [", "not valid YAML, at line 1"),
        ("sources: !!python/object/apply:os.getpid []", "not valid YAML"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("[" * 5000, "nested"),
        ("#" * 2**21, "larger than 1 MB"),
        ("", "must have one of the sections"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named_and_nothing_is_applied(apply, text, cause):
    with pytest.raises(CommandError, match=cause):
        apply(text)

    assert not Source.objects.exists()


def test_the_example_in_the_manual_applies(apply, monkeypatch):
    monkeypatch.setenv("SLACK_WEBHOOK", "https://chat.example.org/hook")
    example = re.search(r"```yaml\n(sources:.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]

    assert {line.rpartition(": ")[2] for line in apply(example)} == {"new"}
    assert {line.rpartition(": ")[2] for line in apply(example)} == {"unchanged"}


def test_a_collector_is_declared_like_a_source(apply, monkeypatch):
    monkeypatch.setenv("LOKI_TOKEN", "loki-secret")
    loki = (
        "collectors:\n  - {name: Loki, kind: loki, url: 'https://loki.example.org', secret: 'env:LOKI_TOKEN'}"
    )

    assert apply(loki) == ["collectors: Loki: new"]
    assert apply(loki) == ["collectors: Loki: unchanged"]
    assert apply(loki.replace("kind:", "tenant: ops, kind:")) == ["collectors: Loki: changed tenant"]
    with pytest.raises(CommandError, match="write env:NAME"):
        apply(loki.replace("env:LOKI_TOKEN", "loki-secret"))
