# ruff: noqa: N999  (a command is named after its module)
from argparse import ArgumentParser
from typing import IO, Any, cast

from django.core.management import CommandError

from seenbefore.base import commands
from seenbefore.base.compression import unpacker_for
from seenbefore.operations.archive import BadArchive, read_archive


class Command(commands.Command):
    help = "Load what `export` wrote into an empty installation. Stop its server and workers first."
    migrates_postgresql = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="- for standard input")
        parser.add_argument("--replace", action="store_true", help="erase what the installation holds")

    def handle(self, *, file: str, replace: bool, **_: Any) -> None:
        try:
            with commands.opened(file) as source:
                unpack = unpacker_for(source.peek())
                imported = read_archive(
                    cast(IO[bytes], unpack(source)) if unpack else source, replace=replace
                )
        except BadArchive as error:
            raise CommandError(f"{error}\nNothing was imported.") from None
        for table, count in (+imported.counts).items():
            self.stdout.write(f"{count:>12,}  {table}")
        self.stdout.write(f"Imported {imported.counts.total():,} rows.")
        if not imported.same_key:
            self.stderr.write(
                "The archive was written under another secret key, so its stored credentials cannot be read. "
                "Put that key into SEENBEFORE_OLD_SECRET_KEYS, or enter them again."
            )
