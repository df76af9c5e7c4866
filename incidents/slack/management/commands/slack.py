import signal
from contextlib import suppress
from threading import Event
from typing import Any

from django.core.management import CommandError

from incidents.slack.connection import check, is_set_up, listening_to_slack
from seenbefore.base import commands


class Command(commands.Command):
    help = "Answer Slack's slash command, shortcut and buttons until stopped. `serve` does that too."

    def handle(self, **_: Any) -> None:
        if not is_set_up():
            raise CommandError("Set SEENBEFORE_SLACK_BOT_TOKEN and SEENBEFORE_SLACK_APP_TOKEN first.")
        # SIGINT too, as a shell has its background jobs ignore it.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt), listening_to_slack():
            self.stdout.write(check()[1])
            self.stdout.flush()
            Event().wait()
