"""The base of every management command that touches the database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.files import locks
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
            with _one_at_a_time():
                self._migrate()
        except OperationalError as error:
            raise CommandError(f"Cannot open the database: {error}") from None
        return super().execute(*args, **options)

    def _migrate(self) -> None:
        if not has_pending_migrations():
            return
        if connection.vendor != "sqlite" and not self.migrates_postgresql:
            raise CommandError("The database is not up to date. Run `migrate` first.")
        call_command("migrate", verbosity=0)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Of processes that start together, one migrates and the others wait for it."""
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migrating.lock").open("a") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
        return
    # Held by a connection of its own, as a migration may commit, and a pooler then changes the session.
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('seenbefore.migrate'))")
        yield
