"""Connecting, listing, syncing and removing sources."""

import sys
import time
from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.utils import timezone
from rich.console import Console
from rich.table import Table

from incidents.digests.audience import unquoted_notice
from incidents.models import Source
from incidents.storage import refresh_statistics, remove_source
from ingest.kinds import FOLDER, LABELS
from ingest.models import Connection
from ingest.remote.errors import SourceError
from ingest.sources import control
from ingest.sources.addresses import propose
from ingest.sources.connection_test import try_connection
from ingest.sources.forms import ConnectionForm, connection_at, form_for_values
from ingest.sources.status import SourceStatus, State, sources_with_counts
from ingest.sync.runner import run_step
from seenbefore.base import commands

# A longer pause, or more failures in a row, is left to the schedule.
LONGEST_WAIT_SECONDS = 150
MAX_FAILURES = 3
POLL_SECONDS = 0.5


class Command(commands.Command):
    help = "Connect trackers, wikis, repositories and folders, and keep them in step."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="connect a source, or change the one at this address")
        add.add_argument("url", help="the URL of a ticket, page, tracker or repository, or a folder")
        add.add_argument("--kind", choices=LABELS, default="", help="where the URL does not tell")
        add.add_argument("--name")
        add.add_argument("--token", help="env:NAME reads a variable at each sync; - asks for it")
        add.add_argument("--username", help="Atlassian's cloud: the account's e-mail address; git: a user")
        add.add_argument("--project", dest="projects", action="append", help="project, tag, product or space")
        add.add_argument("--label", dest="labels", action="append", help="GitHub, Gitea, GitLab, Confluence")
        add.add_argument("--branch", help="git: the default branch if left out")
        add.add_argument("--path", dest="paths", action="append", help="git: a folder in the repository")
        add.add_argument("--postmortems", action=BooleanOptionalAction, help="all its documents are")
        add.add_argument(
            "--quoted-by", action="append", metavar="NAME", help="a destination, digest:NAME or all"
        )
        add.add_argument("--jql", dest="query")
        add.add_argument("--since", metavar="YYYY-MM-DD", help="only tickets changed since this day")
        add.add_argument("--include-restricted", action=BooleanOptionalAction)
        add.add_argument("--link-base", metavar="URL", help="folder, git: where people read its files")
        add.add_argument("--interval-minutes", type=int)
        add.add_argument("--requests-per-minute", type=int)
        add.add_argument("--proxy", metavar="URL")
        add.add_argument("--ca-file", type=Path, help="a private CA's certificate, in PEM form")
        add.add_argument("--no-test", action="store_true", help="save it without trying it")
        actions.add_parser("list", help="show every source and its state")
        sync = actions.add_parser("sync", help="sync in the foreground, until up to date")
        sync.add_argument("sources", nargs="*", metavar="SOURCE", help="id, name or address; default: all")
        sync.add_argument("--reconcile", action="store_true", help="read everything again")
        remove = actions.add_parser("remove", help="delete a source and its incidents")
        remove.add_argument("source", help="id, name or address")
        remove.add_argument("--yes", action="store_true", help="do not ask")

    def handle(self, *args: Any, **options: Any) -> None:
        match options["action"]:
            case "add":
                self._add(options)
            case "list":
                self._list()
            case "sync":
                self._sync_all(options["sources"], options["reconcile"])
            case _:
                self._remove(_find(options["source"]), options["yes"])

    def _add(self, options: dict[str, Any]) -> None:
        names = [*ConnectionForm.base_fields, "quoted_by"]
        values = {name: options[name] for name in names if options.get(name) is not None}
        kind = options["kind"] or (FOLDER if Path(options["url"]).is_dir() else "")
        connection = connection_at(options["url"], kind)
        form = form_for_values(connection, values | commands.credentials_given(options, "token"))
        if not options["no_test"]:
            try:
                test = try_connection(form.draft())
            except SourceError as error:
                raise CommandError(f"Nothing was saved. {error}") from None
            self.stdout.write(test.summary)
            for document in test.preview:
                self.stdout.write("  " + "  ".join(dict.fromkeys([document.cited_key, document.title])))
        source = form.save().source
        self.stdout.write(f"Saved {source}. A running server syncs it; or run `source sync {source.pk}`.")
        if "quoted_by" not in values and (notice := unquoted_notice(source)):
            self.stdout.write(f"{notice} So can --quoted-by.")

    def _list(self) -> None:
        statuses = [SourceStatus(source) for source in sources_with_counts()]
        if not statuses:
            self.stdout.write("There are no sources yet. Connect one with `source add URL`.")
            return
        table = Table("Id", "Name", "Kind", "Incidents", "State", "Last success (UTC)", box=None)
        for status in statuses:
            source = status.source
            state = " ".join(
                filter(None, [f"{status.state_label}.", str(status.progress or ""), source.sync_error])
            )
            synced = f"{source.last_synced:%Y-%m-%d %H:%M}" if source.last_synced else ""
            table.add_row(
                str(source.pk), source.name, status.kind_label, f"{status.incident_count:,}", state, synced
            )
        console = Console(markup=False, emoji=False, width=None if self.stdout.isatty() else 200)
        with console.capture() as output:
            console.print(table)
        self.stdout.write(output.get())

    def _sync_all(self, names: list[str], reconcile: bool) -> None:
        sources = [_find(name) for name in names] or list(Source.objects.filter(connection__paused=False))
        if not sources:
            raise CommandError("There is no source to sync. Connect one with `source add URL`.")
        errors = [f"{source}: {error}" for source in sources if (error := self._sync(source, reconcile))]
        refresh_statistics()
        if errors:
            raise CommandError("\n".join(errors))

    def _sync(self, source: Source, reconcile: bool) -> str:
        """Why it stopped short, if it did. A server's worker may take some of the steps."""
        if not (connection := Connection.objects.filter(source=source).first()):
            return "It was imported from files, and is not connected."
        control.request_sync(connection, reread=reconcile)
        said = ""
        while (status := _status(source)) and status.connection and status.state is not State.CURRENT:
            if status.state is not State.SYNCING and (reason := _reason_to_stop(status, status.connection)):
                return reason
            waiting = status.state is not State.SYNCING
            news = f"{status.source.sync_error} Waiting." if waiting else str(status.progress or "")
            if news and news != said:
                self.stdout.write(f"{source}: {(said := news)}")
            if waiting or not run_step(source.pk, status.connection.turn):
                time.sleep(POLL_SECONDS)
        if status is None:
            return "It was removed."
        self.stdout.write(f"{source}: up to date, {_incidents(status.incident_count)}.")
        return "Left out: " + " ".join(status.problems) if status.problems else ""

    def _remove(self, source: Source, confirmed: bool) -> None:
        question = f"Remove {source} and its {_incidents(source.incidents.count())}? [y/N] "
        if not confirmed and not (sys.stdin.isatty() and input(question).lower().startswith("y")):
            raise CommandError("Nothing was removed. Add --yes to confirm.")
        control.request_removal(source)
        while connection := Connection.objects.filter(source=source).first():
            if not run_step(connection.pk, connection.turn):
                time.sleep(POLL_SECONDS)
        remove_source(source)
        self.stdout.write(f"Removed {source}.")


def _incidents(count: int) -> str:
    return f"{count:,} incident{pluralize(count)}"


def _status(source: Source) -> SourceStatus | None:
    return next(map(SourceStatus, sources_with_counts().filter(pk=source.pk)), None)


def _reason_to_stop(status: SourceStatus, connection: Connection) -> str:
    if status.state in {State.PAUSED, State.REMOVING}:
        return f"It is {'paused' if connection.paused else 'being removed'}."
    if status.next_sync is None:
        return status.source.sync_error
    wait = (status.next_sync - timezone.now()).total_seconds()
    if wait > LONGEST_WAIT_SECONDS or (status.state is State.FAILING and connection.failures >= MAX_FAILURES):
        return f"{status.source.sync_error} The next try is due at {status.next_sync:%H:%M} UTC."
    return ""


def _find(name: str) -> Source:
    by_id = Source.objects.filter(pk=name) if name.isdecimal() and len(name) < 10 else Source.objects.none()
    found = list(by_id or Source.objects.filter(Q(name=name) | Q(origin=propose(name).origin)))
    if len(found) != 1:
        raise CommandError(f"“{name}” names {len(found) or 'no'} sources. `source list` shows their ids.")
    return found[0]
