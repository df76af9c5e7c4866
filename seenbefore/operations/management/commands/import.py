# ruff: noqa: N999  (a command is named after its module)
import gzip
import sys
import zlib
from argparse import ArgumentParser
from contextlib import nullcontext
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, cast

from django.core.management import CommandError

from seenbefore.base import commands
from seenbefore.operations.archive import BadArchive, read_archive

GZIP_MAGIC = b"\x1f"


class Command(commands.Command):
    help = "Load what `export` wrote into an empty installation. Stop its server and workers first."
    migrates_postgresql = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="- for standard input")
        parser.add_argument("--replace", action="store_true", help="erase what the installation holds")

    def handle(self, *, file: str, replace: bool, **_: Any) -> None:
        try:
            with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as source:
                imported = read_archive(_unpacked(cast(BufferedReader, source)), replace=replace)
        except (OSError, EOFError, zlib.error) as error:
            raise CommandError(f"Cannot read {file}: {error}. Nothing was imported.") from None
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


def _unpacked(source: BufferedReader) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(source)) if source.peek().startswith(GZIP_MAGIC) else source
