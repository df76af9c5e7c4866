from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from incidents.analysis.findings import FindingKind, split_problems
from incidents.analysis.findings.passages import text_of
from incidents.plain_text import printable
from incidents.reader import client
from incidents.reader.measurement import measure
from incidents.reader.readings import forget_readings, readable, reader_health
from incidents.storage.rows import load_documents
from seenbefore.base import commands


class Command(commands.Command):
    help = "Look after the language model that picks quotes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("status", help="show how far it has got")
        test = actions.add_parser("test", help="show what it picks from a ticket, and store nothing")
        test.add_argument("key", help="such as OPS-17")
        compare = actions.add_parser("measure", help="compare it and the built-in model with people's marks")
        compare.add_argument("--limit", type=int, default=100, help="most tickets (default: %(default)s)")
        actions.add_parser("forget", help="drop all that it has picked, so that it reads everything anew")

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "forget":
            self.stdout.write(f"Forgot {forget_readings()} readings.")
        elif not settings.READER_URL:
            raise CommandError("The reader is off. Set SEENBEFORE_READER_URL and SEENBEFORE_READER_MODEL.")
        elif action == "status":
            health = reader_health()
            self.stdout.write(
                f"{health.read} read, {health.unusable} unusable, {health.unread} not yet read."
            )
            if health.error:
                self.stdout.write(f"The latest request failed. {health.error}")
        else:
            try:
                self._test(options["key"]) if action == "test" else self._measure(options["limit"])
            except client.ReaderError as error:
                raise CommandError(f"The reader failed. {error}") from None

    def _test(self, key: str) -> None:
        documents = load_documents(readable().filter(key=key.removeprefix("#"))[:1])
        if not documents:
            raise CommandError(f"No ticket that the reader may read has the key {key}.")
        [document] = documents
        entries = {entry.native_id: entry for entry in document.entries}
        picks = client.pick(document, split_problems(document)[0])
        for kind in FindingKind:
            text = text_of(entries[span.entry_id], span) if (span := picks.get(kind)) else "none"
            self.stdout.write(f"{kind.capitalize()}: {printable(text)}")

    def _measure(self, limit: int) -> None:
        if limit < 1:
            raise CommandError("--limit must be at least 1.")
        for name, score in measure(limit).items():
            if not score.marked:
                raise CommandError("Nobody has marked a cause or fix yet. Mark some on the tickets' pages.")
            for part, marked in sorted(score.marked.items()):
                counts = f"{score.right[part]} right of {score.quoted[part]} quoted, in {marked} tickets"
                self.stdout.write(f"{part.capitalize()}, {name}: {counts}")
