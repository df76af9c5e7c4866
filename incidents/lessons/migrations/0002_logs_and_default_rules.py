from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def ignore_stored_heartbeats(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """As `IGNORED_BY_DEFAULT` does for those that arrive from now on."""
    rules = (
        apps.get_model("lessons", "Lesson")
        .objects.using(schema_editor.connection.alias)
        .filter(kind="ignore")
    )
    alerts = apps.get_model("alerts", "Alert").objects.using(schema_editor.connection.alias)
    for name in ("Watchdog", "InfoInhibitor"):
        if not rules.filter(matchers=f'alertname="{name}"').exists():
            alerts.filter(name=name).update(ignored=True)


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0001_initial"),
        ("lessons", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="lesson",
            name="erased",
            field=models.CharField(
                blank=True,
                help_text="An erased quote's length and digest, to know it if it returns.",
                max_length=64,
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="faults",
            field=models.JSONField(
                default=list, help_text="Digests of its log's errors, the leading fault first."
            ),
        ),
        migrations.AlterField(
            model_name="lesson",
            name="bare_likeness",
            field=models.CharField(
                blank=True, db_index=True, help_text="Of the alert as it arrived, with no log.", max_length=64
            ),
        ),
        migrations.AlterField(
            model_name="lesson",
            name="likeness",
            field=models.CharField(blank=True, help_text="Narrower: of its very wording.", max_length=64),
        ),
        migrations.AlterField(
            model_name="lesson",
            name="pasted",
            field=models.TextField(blank=True, help_text="The errors of its log, pasted or collected."),
        ),
        migrations.RunPython(ignore_stored_heartbeats, migrations.RunPython.noop),
    ]
