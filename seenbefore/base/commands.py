"""The base of every management command that touches the database."""

import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from getpass import getpass
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import locks
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from seenbefore.base.forms import faults_of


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
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError("\n".join(faults_of(error))) from None

    def _migrate(self) -> None:
        if not has_pending_migrations():
            return
        if connection.vendor != "sqlite" and not self.migrates_postgresql:
            raise CommandError("The database is not up to date. Run `migrate` first.")
        call_command("migrate", verbosity=0)


@contextmanager
def opened(name: str | Path) -> Iterator[BufferedReader]:
    """A file that the user named, or standard input for `-`."""
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            yield cast(BufferedReader, file)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CommandError(f"Cannot read {name}: {cause}. Nothing was changed.") from None


def credentials_given(options: dict[str, Any], secret: str) -> dict[str, str]:
    """The form values for `--ca-file`, and for a secret given as `-`, which is asked for."""
    values = {}
    if options[secret] == "-":
        values[secret] = getpass(f"{secret.capitalize()}: ") if sys.stdin.isatty() else sys.stdin.readline()
    if options["ca_file"]:
        with opened(options["ca_file"]) as file:
            values["ca_certificate"] = file.read().decode(errors="replace")
    return values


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
