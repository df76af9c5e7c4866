import os
from argparse import ArgumentParser, ArgumentTypeError
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import fields
from datetime import UTC
from pathlib import Path
from typing import Any, TextIO, cast

from django.core.management import CommandError
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from incidents.digests.audience import unquoted_notice
from incidents.documents import Document
from incidents.models import Source
from incidents.storage import Outcome, refresh_statistics
from ingest.dates import DateOrder
from ingest.exports.export import Export, Options
from ingest.exports.refusals import Refusal, RefusalKind
from ingest.files.imports import REFUSED, import_all, summary
from ingest.files.options import checked_encoding, checked_origin, checked_zone
from ingest.files.reader import find_exports, read_export
from seenbefore.base import commands

# More only wait for the one process that writes.
MAX_WORKERS = 6
INTERRUPTED = 130


class Command(commands.Command):
    help = "Import tracker exports, mail, saved pages, runbooks and postmortems. Formats are detected."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH", help="a file, folder, zip or tar")
        add(
            "--origin",
            type=_explained(checked_origin),
            metavar="URL",
            help="base URL of the tickets' tracker",
        )
        add(
            "--link-base",
            type=_explained(checked_origin),
            metavar="URL",
            help="where the runbooks are on the web",
        )
        add("--encoding", type=_explained(checked_encoding), help="for text neither Unicode nor Windows-1252")
        add(
            "--date-order",
            type=DateOrder,
            choices=list(DateOrder),
            help="how to read a date such as 03/04/25",
        )
        add(
            "--timezone", type=_explained(checked_zone), dest="zone", default=UTC, help="of dates without one"
        )
        add("--postmortems", action="store_true", help="every document is a postmortem")
        add(
            "--workers",
            type=int,
            default=min(os.cpu_count() or 1, MAX_WORKERS),
            help="processes that analyse",
        )

    def handle(self, *, paths: list[Path], workers: int, verbosity: int, **given: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        options = Options(
            **{field.name: given[field.name] for field in fields(Options) if given.get(field.name)}
        )
        old_sources = list(Source.objects.values_list("pk", flat=True))
        counts: Counter[str] = Counter()
        try:
            found = [export for path in paths for export in find_exports(path, options)]
            with self._progress() as progress:
                report = _reporter(progress.console, verbosity)
                import_all(_read(found, progress, counts), counts, report, workers)
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Run it again to go on.", returncode=INTERRUPTED) from None
        finally:
            self.stdout.write(summary(counts))
        if counts[Outcome.NEW] or counts[Outcome.CHANGED]:
            refresh_statistics()
        if counts[Outcome.WITHHELD]:
            self.stdout.write("Withheld tickets are restricted, or were withdrawn after this copy was made.")
        for notice in filter(None, map(unquoted_notice, Source.objects.exclude(pk__in=old_sources))):
            self.stdout.write(notice)
        if counts[REFUSED]:
            raise CommandError("Some input was refused, as listed above.")

    def _progress(self) -> Progress:
        console = Console(
            file=cast(TextIO, self.stderr._out), markup=False, highlight=False, emoji=False, soft_wrap=True
        )
        columns = (BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), TextColumn("{task.description}"))
        return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def _read(
    found: list[Export | Refusal], progress: Progress, counts: Counter[str]
) -> Iterator[Document | Refusal]:
    task = progress.add_task("", total=sum(export.size for export in found if isinstance(export, Export)))
    done = 0
    for export in found:
        if isinstance(export, Refusal):
            yield export
            continue
        for item in read_export(export):
            if not progress.disable:
                progress.update(task, completed=done + export.bytes_read, description=summary(counts))
            yield item
        done += export.size


def _reporter(console: Console, verbosity: int) -> Callable[[Refusal], None]:
    def report(refusal: Refusal) -> None:
        if verbosity or refusal.kind is RefusalKind.INVALID:
            console.out(refusal)

    return report


def _explained(check: Callable[[str], object]) -> Callable[[str], object]:
    """argparse hides the message of any other error."""

    def convert(text: str) -> object:
        try:
            return check(text)
        except ValueError as error:
            raise ArgumentTypeError(error) from error

    return convert
