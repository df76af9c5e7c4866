from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from seenbefore.accounts.forms import TokenForm, problems_of
from seenbefore.accounts.models import Scope
from seenbefore.base import commands


class Command(commands.Command):
    help = "Print a new API token. It is shown only once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="who uses it; also the sender of the alerts that arrive with it")
        parser.add_argument(
            "--scope",
            action="extend",
            nargs="+",
            choices=Scope.values,
            help="what it may do (default: everything)",
        )

    def handle(self, *, name: str, scope: list[str] | None, **_: Any) -> None:
        form = TokenForm({"name": name, "scopes": scope or Scope.values})
        if not form.is_valid():
            raise CommandError(problems_of(form))
        self.stdout.write(form.issue())
