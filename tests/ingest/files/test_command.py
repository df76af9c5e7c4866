import json
import os
import signal
import time
from io import StringIO
from pkgutil import resolve_name
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command

from incidents.models import Incident
from incidents.processes import process_pool
from tests.support.exports import BUGZILLA_XML, JIRA_CSV, JIRA_XML, jira_issue, json_lines

pytestmark = pytest.mark.django_db


def ingest(*words):
    out = StringIO()
    call_command("ingest", *map(str, words), stdout=out, stderr=StringIO())
    return out.getvalue().splitlines()[0]


def test_running_twice_changes_nothing(tmp_path):
    for name, text in {"a.csv": JIRA_CSV, "b.xml": BUGZILLA_XML, "c.md": "Prune.", "d.png": "x"}.items():
        (tmp_path / name).write_text(text)

    assert ingest(tmp_path) == "4 new, 0 changed, 0 unchanged, 0 refused, 1 withheld, 1 skipped"
    assert ingest(tmp_path) == "0 new, 0 changed, 4 unchanged, 0 refused, 1 withheld, 1 skipped"


def test_copies_of_a_ticket_in_three_formats_are_one_incident(tmp_path):
    for name, text in {"a.csv": JIRA_CSV, "b.xml": JIRA_XML, "c.json": json.dumps(jira_issue())}.items():
        (tmp_path / name).write_text(text)

    ingest("--origin", "https://example.org/jira/browse/MQ-1", tmp_path)

    assert Incident.objects.get(key="MQ-1").source.origin == "https://example.org/jira"


def test_a_bad_record_fails_the_run_after_the_rest_went_in(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(json_lines({"key": "A"}, {"key": "B", "title": "Queue stalls"}))
    out, errors = StringIO(), StringIO()

    with pytest.raises(CommandError, match="refused"):
        call_command("ingest", str(path), stdout=out, stderr=errors)

    assert errors.getvalue() == f"{path}:1: “title” is missing\n"
    assert out.getvalue() == "1 new, 0 changed, 0 unchanged, 1 refused\n"
    assert Incident.objects.get().key == "B"


@pytest.mark.parametrize("option", ["--origin", "--encoding", "--timezone", "--link-base"])
def test_a_bad_option_is_explained(option, tmp_path):
    with pytest.raises(CommandError, match="“nonsense” is not a"):
        ingest(option, "nonsense", tmp_path)


@pytest.mark.parametrize(
    "stage",
    ["ingest.files.own_format.ticket_type", "incidents.storage.writer.analyse_all"],
    ids=["read", "analysed"],
)
def test_a_ticket_that_raises_is_reported_and_the_rest_go_in(stage, tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(json_lines(*({"key": key, "title": "Stalls", "type": key} for key in ("A", "BAD", "C"))))
    works = resolve_name(stage)
    out, errors = StringIO(), StringIO()

    def failing(item, *rest, **options):
        return 1 / 0 if "bad" in str(item).lower() else works(item, *rest, **options)

    with patch(stage, failing), pytest.raises(CommandError):
        call_command("ingest", str(path), stdout=out, stderr=errors)

    assert out.getvalue() == "2 new, 0 changed, 0 unchanged, 1 refused\n"
    assert "Seenbefore failed on it (ZeroDivisionError)" in errors.getvalue()


def test_the_processes_that_analyse_outlive_ctrl_c():
    with process_pool(1) as pool:
        os.kill(pool.submit(os.getpid).result(), signal.SIGINT)
        assert pool.submit(time.sleep, 0.1).result() is None


def test_ctrl_c_ends_with_what_was_stored(tmp_path):
    (tmp_path / "a.md").write_text("Prune.")
    out = StringIO()
    with (
        patch("ingest.files.documents.read", side_effect=KeyboardInterrupt),
        pytest.raises(CommandError) as ended,
    ):
        call_command("ingest", str(tmp_path), stdout=out)
    assert (ended.value.returncode, out.getvalue()) == (130, "0 new, 0 changed, 0 unchanged, 0 refused\n")
