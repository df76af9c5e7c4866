"""The base of every management command that touches the database."""

from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor


def has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


class Command(BaseCommand):
    """Creates or upgrades the embedded database. A shared one is migrated only on purpose."""

    requires_system_checks = []
    migrates_postgresql = False

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            pending = has_pending_migrations()
        except OperationalError as error:
            raise CommandError(f"Cannot open the database: {error}") from None
        if pending and connection.vendor != "sqlite" and not self.migrates_postgresql:
            raise CommandError("The database is not up to date. Run `migrate` first.")
        if pending:
            call_command("migrate", verbosity=0)
        return super().execute(*args, **options)
