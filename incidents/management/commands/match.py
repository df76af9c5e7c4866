import json
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from rich.console import Console

from incidents.analysis.query import MAX_TEXT_LENGTH, Query
from incidents.api.answers import AnswerSerializer
from incidents.matching.matcher import match
from incidents.models import Incident
from incidents.terminal import answer_for_terminal
from seenbefore.base import commands
from seenbefore.base.text import decode

MOST_BYTES = 4 * MAX_TEXT_LENGTH
TOO_LONG = "The text is longer than 1 MB. Pass the part around the error, such as `tail -n 2000`."


class Command(commands.Command):
    help = "Say whether a log or a question has been seen before, with the cause and the fix."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "text", nargs="*", metavar="TEXT", help="a log or a question (default: standard input)"
        )
        parser.add_argument("--json", action="store_true", help="print the API's reply")
        parser.add_argument(
            "--limit", type=int, default=5, help="how many matches to list (default: %(default)s)"
        )

    def handle(self, *, text: list[str], limit: int, **options: Any) -> None:
        if limit < 1:
            raise CommandError("--limit must be at least 1.")
        answer = match(Query.from_text(_checked(" ".join(text) or _standard_input())), limit=limit)
        if options["json"]:
            self.stdout.write(json.dumps(AnswerSerializer(answer).data, indent=2))
        elif answer.matches or Incident.objects.exists():
            console = Console()
            with console.capture() as captured:
                console.print(answer_for_terminal(answer))
            self.stdout.write(captured.get())
        else:
            self.stdout.write("Nothing has been imported yet. Add tickets with `ingest` or `source add`.")


def _standard_input() -> str:
    if sys.stdin.isatty():
        return ""
    data = sys.stdin.buffer.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise CommandError(TOO_LONG)
    try:
        return decode(data)
    except ValueError as error:
        raise CommandError(f"Standard input cannot be read as text: {error}") from error


def _checked(text: str) -> str:
    if not text.strip():
        raise CommandError("Give a log or a question, as an argument or on standard input.")
    if len(text) > MAX_TEXT_LENGTH:
        raise CommandError(TOO_LONG)
    return text
