import gzip
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, cast

from django.core.management import CommandError

from seenbefore.base import commands
from seenbefore.operations.archive import write_archive


class Command(commands.Command):
    help = "Write the whole installation to one file, for `import`. The server may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="such as backup.jsonl.gz; - for standard output")

    def handle(self, *, file: str, **_: Any) -> None:
        try:
            with (
                nullcontext(sys.stdout.buffer) if file == "-" else _whole_file(Path(file)) as output,
                gzip.GzipFile("", "wb", compresslevel=3, fileobj=output) as packed,
            ):
                counts = write_archive(cast(IO[bytes], packed))
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}") from None
        self.stderr.write(f"Exported {counts.total():,} rows.", style_func=str)


@contextmanager
def _whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Readable by its owner alone. An export that fails leaves the one before it in place."""
    if path.exists() and not path.is_file():
        raise CommandError(f"{path} is not a regular file. Name a file, or - for standard output.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as output:
            yield output
        draft.replace(path)
