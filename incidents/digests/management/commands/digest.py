from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.db.models import Q

from incidents.digests.content import past_seven_days
from incidents.digests.dispatch import plan_mailings, send_due
from incidents.digests.mail import as_html, as_text
from incidents.digests.models import Mailing, MailingState, Subscription
from seenbefore.base import commands


class Command(commands.Command):
    help = "Send the weekly digests that are due, as the schedule does; or print the past week's."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--dry-run", action="store_true", help="print the digest of the past seven days and send nothing"
        )
        parser.add_argument("--list", metavar="NAME", help="of this team list (default: of everything)")
        parser.add_argument("--html", action="store_true", help="print HTML instead of plain text")

    def handle(self, *, dry_run: bool, html: bool, **options: Any) -> None:
        if dry_run:
            digest = past_seven_days(_team_list(options["list"]) if options["list"] else None)
            self.stdout.write(as_html(digest) if html else as_text(digest))
        elif html or options["list"]:
            raise CommandError("--list and --html need --dry-run.")
        else:
            self._send()

    def _send(self) -> None:
        plan_mailings()
        waiting = list(Mailing.objects.filter(state=MailingState.PENDING).values_list("pk", flat=True))
        send_due()
        mailings = Mailing.objects.filter(pk__in=waiting).select_related("subscription")
        for mailing in mailings:
            outcome = f"{mailing.get_state_display()}. {mailing.error}".strip()
            self.stdout.write(f"{mailing.subscription} to {mailing.address}: {outcome}")
        if not waiting:
            self.stdout.write("No digest is due. --dry-run prints the past week's.")
        if mailings.filter(~Q(error="")).exists():
            raise CommandError("Not every digest was delivered.")


def _team_list(name: str) -> Subscription:
    lists = Subscription.objects.filter(owner=None)
    if found := lists.filter(name=name).first():
        return found
    raise CommandError(f"No team list is called {name}. There are: {', '.join(map(str, lists)) or 'none'}.")
