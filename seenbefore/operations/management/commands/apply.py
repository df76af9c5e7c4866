from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from seenbefore.base import commands
from seenbefore.operations.declared import BadFile, apply_file


class Command(commands.Command):
    help = "Create or update the sources, collectors, destinations and digests that a YAML file declares."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="- for standard input")
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")

    def handle(self, *, file: str, dry_run: bool, **_: Any) -> None:
        try:
            with commands.opened(file) as source:
                outcomes = apply_file(source, dry_run=dry_run)
        except BadFile as error:
            raise CommandError(f"Nothing was applied.\n{error}") from None
        for outcome in outcomes:
            self.stdout.write(f"{outcome.section}: {outcome.name}: {outcome.change}")
        if dry_run:
            self.stdout.write("This was a dry run: nothing was saved.")
