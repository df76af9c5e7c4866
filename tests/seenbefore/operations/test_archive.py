import gzip
import json
import sys
from io import BytesIO
from itertools import pairwise
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

import incidents.migrations
from incidents.alerts.models import Alert
from incidents.digests.models import Subscription
from incidents.lessons.models import Lesson
from incidents.matching.matcher import match
from incidents.models import Incident
from seenbefore.base.commands import has_pending_migrations
from seenbefore.operations.archive import write_archive
from seenbefore.operations.archive.layout import exported_models
from seenbefore.operations.archive.schema import current_schema
from tests.support.installation import Installation
from tests.support.tickets import CREATED, add, ticket

pytestmark = pytest.mark.django_db(transaction=True)

RELEASES = Path(__file__).with_name("releases")
LATER_MIGRATIONS = {
    "9001_headline": 'migrations.RenameField("Incident", "title", "headline")',
    "9002_turn_headlines": "migrations.RunPython(turn, migrations.RunPython.noop)",
    "9003_title": 'migrations.RenameField("Incident", "headline", "title")',
}
MIGRATION = """
from django.db import migrations
from django.db.models.functions import Reverse

def turn(apps, schema_editor):
    apps.get_model("incidents", "Incident")._base_manager.update(headline=Reverse("headline"))

class Migration(migrations.Migration):
    dependencies = [("incidents", "{previous}")]
    operations = [{operation}]
"""


@pytest.fixture
def archive(lived_in, tmp_path):
    digest = Subscription.objects.create(name="Archived", addresses=["team@example.org"], next_due=CREATED)
    digest.sources.add(lived_in.incident.source_id)
    digest.quoted_sources.add(lived_in.incident.source_id)
    digest.opt_outs.create(address="user-2@example.org")
    digest.mailings.create(address="team@example.org", week=CREATED.date(), covers_until=CREATED)
    path = tmp_path / "backup.jsonl.gz"
    call_command("export", path)
    return path


@pytest.fixture
def old_archive(archive, settings, tmp_path, monkeypatch):
    """From a release without digests, whose incidents had a reversed `headline` in place of their title."""
    folder = tmp_path / "more_migrations"
    folder.mkdir()
    (folder / "__init__.py").write_text(f"__path__ += {list(incidents.migrations.__path__)}")
    [previous] = [name for _, name in MigrationLoader(None).graph.leaf_nodes("incidents")]
    for name, operation in LATER_MIGRATIONS.items():
        (folder / f"{name}.py").write_text(MIGRATION.format(previous=previous, operation=operation))
        previous = name
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"incidents": folder.name}
    # Together they leave the tables as they are.
    recorded = MigrationRecorder(connection).migration_qs
    for name in LATER_MIGRATIONS:
        recorded.create(app="incidents", name=name)

    def as_it_was(table, rows):
        if table["table"] == "incidents.Incident":
            at = table["columns"].index("title")
            table["columns"][at] = "headline"
            return [[*row[:at], row[at][::-1], *row[at + 1 :]] for row in rows]
        return None if table["table"].startswith("digests.") else rows

    names = [name for name in current_schema() if not name.startswith(("digests.", "incidents."))]
    rewrite(archive, as_it_was, schema=[*names, "incidents.9001_headline"])
    yield archive
    recorded.filter(name__in=LATER_MIGRATIONS).delete()
    for name in [name for name in sys.modules if name.startswith(folder.name)]:
        del sys.modules[name]


def rewrite(path, change, **header):
    """`change` gets each table's heading and rows, and returns its new rows, or None to drop it."""
    first, *body, _ = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    starts = [at for at, record in enumerate(body) if isinstance(record, dict)]
    lines = []
    for start, end in pairwise([*starts, len(body)]):
        if (rows := change(body[start], body[start + 1 : end])) is not None:
            lines += [body[start], *rows]
    last = {"rows": sum(isinstance(line, list) for line in lines)}
    path.write_text("".join(f"{json.dumps(line)}\n" for line in [first | header, *lines, last]))


def contents():
    return {model: list(model._base_manager.order_by("pk").values()) for model in exported_models()}


def records(path):
    """Without the header, whose key check differs each time."""
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()[1:]]


def test_the_only_table_without_a_model_is_the_index_that_import_rebuilds():
    tables = set(connection.introspection.table_names()) - set(connection.introspection.django_table_names())

    assert {name for name in tables if not name.startswith("incidents_termindex")} == {"django_migrations"}


def test_every_row_comes_back_as_it_was(archive):
    before = contents()
    assert [model for model, rows in before.items() if not rows] == []
    add(ticket("OPS-9"))
    Lesson.objects.all().delete()

    call_command("import", archive, replace=True)

    assert contents() == before
    assert add(ticket("OPS-9")).pk > max(row["id"] for row in before[Incident])


def test_an_installation_moves_through_sqlite_and_answers_there(archive, lived_in, tmp_path):
    """With DATABASE_URL set, this goes from PostgreSQL to SQLite and back."""
    elsewhere = Installation(tmp_path)
    returned = tmp_path / "returned.jsonl.gz"

    assert "another secret key" in elsewhere.run("import", archive).stderr
    answer = json.loads(elsewhere.run("match", "--json", lived_in.error).stdout)
    elsewhere.run("export", returned)
    call_command("import", returned, replace=True)
    call_command("export", returned)

    assert "OPS-1" in [match["key"] for match in answer["matches"]]
    assert records(returned) == records(archive)


def test_an_installation_that_is_in_use_is_not_overwritten(archive):
    with pytest.raises(CommandError, match="not empty"):
        call_command("import", archive)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-1], "ends early"),
        (lambda lines: lines[:2] + lines[3:], "rows are missing"),
        (lambda lines: [*lines[:2], b"[1]\n", *lines[3:]], "line 3"),
        (lambda lines: [*lines[:2], b"[" * 100_000, *lines[3:]], "line 3"),
        (lambda lines: [*lines[:3], *lines[2:]], "contradicts itself"),
        (lambda lines: [lines[0].replace(b'"version":1', b'"version":2'), *lines[1:]], "newer release"),
        (lambda lines: [lines[0].replace(b'"lessons.0', b'"lessons.9'), *lines[1:]], "newer .* lessons.9"),
        (lambda lines: [lines[0].replace(b'"schema"', b'"x"'), *lines[1:]], "names no schema"),
        (
            lambda lines: [line.replace(b'"title"', b'"name"') for line in lines],
            "no table incidents.Incident",
        ),
        (lambda lines: [b'{"key": "OPS-1", "title": "A ticket"}'], "use `ingest`"),
        (lambda lines: [], "use `ingest`"),
        (lambda lines: [gzip.compress(b"".join(lines))[:-4]], "Cannot read"),
    ],
)
def test_a_damaged_archive_changes_nothing(archive, damage, cause):
    before = contents()
    archive.write_bytes(b"".join(damage(gzip.decompress(archive.read_bytes()).splitlines(keepends=True))))

    with pytest.raises(CommandError, match=cause):
        call_command("import", archive, replace=True)

    assert contents() == before


def test_a_row_that_points_at_nothing_is_refused(archive):
    rewrite(archive, lambda table, rows: [] if table["table"] == "incidents.Source" else rows)

    with pytest.raises(CommandError, match="contradicts itself"):
        call_command("import", archive, replace=True)


def test_an_archive_of_an_older_schema_is_migrated(old_archive):
    before = contents()

    call_command("import", old_archive, replace=True)

    of_a_later_app = {model: [] for model in before if model._meta.app_label == "digests"}
    assert contents() == before | of_a_later_app
    assert not has_pending_migrations()
    assert add(ticket("OPS-9")).pk > max(row["id"] for row in before[Incident])


@pytest.mark.parametrize("path", sorted(RELEASES.glob("*.jsonl")), ids=lambda path: path.stem)
def test_the_archive_of_each_release_opens_whole(path):
    call_command("import", path)

    rows = sum(model._base_manager.count() for model in exported_models())
    assert rows >= json.loads(path.read_text().splitlines()[-1])["rows"]
    assert Alert.objects.get().answer.matches[0].incident.key == "OPS-1"
    assert "renews" in match(Alert.objects.get().query()).matches[0].quotes.cause.text


def test_a_damaged_archive_of_an_older_schema_leaves_rows_and_tables_as_they_were(old_archive):
    before = contents()
    old_archive.write_bytes(old_archive.read_bytes().rpartition(b'{"rows"')[0])

    with pytest.raises(CommandError, match="ends early"):
        call_command("import", old_archive, replace=True)

    assert contents() == before
    assert not has_pending_migrations()


def test_every_migration_can_be_undone_inside_the_transaction_of_an_import():
    exported = {model._meta.app_label for model in exported_models()}
    ours = [step for step in MigrationLoader(None).graph.nodes.values() if step.app_label in exported]

    assert ours
    assert [step for step in ours if not (step.atomic and all(op.reversible for op in step.operations))] == []


def test_an_archive_is_private_and_holds_no_readable_credential(archive):
    assert archive.stat().st_mode & 0o077 == 0
    assert b"tracker-secret" not in gzip.decompress(archive.read_bytes())


def test_writers_carry_on_during_an_export_without_getting_into_it(lived_in):
    class Interrupted(BytesIO):
        def write(self, line):
            if b'"table":"incidents.Source"' in line:
                other = connection.copy()
                with other.cursor() as cursor:
                    cursor.execute("UPDATE incidents_incident SET title = 'Written meanwhile'")
                other.close()
            return super().write(line)

    write_archive(output := Interrupted())

    assert Incident.objects.first().title == "Written meanwhile"
    assert b"Written meanwhile" not in output.getvalue()


def test_a_very_large_row_comes_back(lived_in, tmp_path):
    notes = {f"note_{n}": "ж" * 125_000 for n in range(90)}
    Alert.objects.update(annotations=notes)

    call_command("export", tmp_path / "large.jsonl")
    call_command("import", tmp_path / "large.jsonl", replace=True)

    assert Alert.objects.get().annotations == notes
