import io
import json
import sys

import pytest
from django.core.management import CommandError, call_command
from rich.console import Console

from incidents.matching.answer import Answer, OtherError, Verdict
from incidents.models import Incident
from incidents.terminal import answer_for_terminal
from tests.support.tickets import add, ticket

pytestmark = pytest.mark.django_db

LOG = "error: write pid 7 to /sys/fs/cgroup/cpuset/batch/job_1/cgroup.procs failed: No space left on device"


def run(*words):
    output = io.StringIO()
    call_command("match", *words, stdout=output)
    return " ".join(output.getvalue().split()) if "--json" not in words else json.loads(output.getvalue())


@pytest.fixture
def known():
    add(
        ticket(
            "HPC-1",
            "Jobs [bold]fail\x1b]0;owned\x07",
            LOG,
            "The root cause is that cpuset.mems is empty in new cgroups.",
        )
    )


def test_it_prints_the_cause_and_says_that_no_fix_is_recorded(known):
    printed = run(LOG)
    assert "cpuset.mems is empty" in printed
    assert "Fix None is recorded." in printed


def test_a_tickets_text_cannot_drive_the_terminal(known):
    printed = run(LOG)
    assert "HPC-1 Jobs [bold]fail" in printed
    assert "\x1b" not in printed


def test_the_runbook_other_errors_and_a_clean_log_are_shown(known):
    incident = Incident.objects.get()
    errors = (OtherError("disk sdb is gone", incident),)
    console = Console(width=200, record=True, file=io.StringIO())
    console.print(answer_for_terminal(Answer(Verdict.NEW, [], runbook=incident, other_errors=errors)))
    console.print(answer_for_terminal(Answer(Verdict.NEW, [], no_error_found=True)))
    printed = " ".join(console.export_text().split())

    assert "Runbook HPC-1" in printed
    assert "Also wrong disk sdb is gone see HPC-1" in printed
    assert printed.endswith("NEW No error was found in this log.")


def test_binary_input_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(bytes(range(256)))))
    with pytest.raises(CommandError, match="cannot be read as text"):
        run()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_it_reads_standard_input_and_prints_the_apis_reply(known, api, monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LOG.encode(encoding))))
    assert run("--json") == api.post("/api/v1/match", {"text": LOG, "limit": 5}).json()


def test_it_says_when_nothing_was_imported():
    assert "Nothing has been imported" in run(LOG)


@pytest.mark.parametrize(
    ("text", "message"), [(" ", "Give a log"), ("x" * (2**20 + 1), "longer than 1 MB")], ids=["empty", "huge"]
)
def test_it_names_what_is_wrong_with_the_text(text, message):
    with pytest.raises(CommandError, match=message):
        run(text)
