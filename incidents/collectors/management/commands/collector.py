"""Connecting, listing, testing and removing collectors."""

from argparse import ArgumentParser
from itertools import count
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.template.defaultfilters import pluralize

from incidents.alerts.models import Alert
from incidents.collectors.forms import form_for_values
from incidents.collectors.health import collector_health, try_collector
from incidents.collectors.kinds import KINDS
from incidents.collectors.kinds.http import CollectorError
from incidents.collectors.models import Collector
from incidents.plain_text import printable
from seenbefore.base import commands

LINES_SHOWN = 20
_OPTIONS = {name: option for kind in KINDS.values() for name, option in kind.options.items()}
_SETTINGS = ("url", "kind", "name", "query", "matchers", "username", "secret", "budget", *_OPTIONS)


class Command(commands.Command):
    help = "Connect the places that hold the logs and events around an alert."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="test and save a collector, in place of one with its name")
        add.add_argument("url", nargs="?", default="", help="none for the cluster that this runs in")
        add.add_argument("--kind", choices=KINDS, required=True)
        add.add_argument("--name")
        add.add_argument("--query", help="with places such as ${host}; default: the first ready query")
        add.add_argument("--matchers", help="only for alerts with these labels, such as cluster=prod-eu")
        add.add_argument("--username")
        add.add_argument("--secret", "--token", help="env:NAME reads a variable at each use; - asks for it")
        add.add_argument("--ca-file", type=Path, help="a private CA's certificate, in PEM form")
        add.add_argument("--budget", type=int, help="most alerts a minute; default: 120")
        for name, option in _OPTIONS.items():
            add.add_argument(f"--{name.replace('_', '-')}", help=option.help)
        add.add_argument("--no-test", action="store_true", help="save it without trying it")
        actions.add_parser("list", help="show every collector and its state")
        test = actions.add_parser("test", help="show what a recent alert would get")
        test.add_argument("collector", help="its name")
        test.add_argument("--alert", type=int, metavar="ID", help="default: the latest that it serves")
        remove = actions.add_parser("remove", help="delete a collector; alerts keep what it brought")
        remove.add_argument("collector", help="its name")

    def handle(self, *args: Any, **options: Any) -> None:
        match options["action"]:
            case "add":
                self._add(options)
            case "list":
                self._list()
            case "test":
                alert = Alert.objects.filter(pk=options["alert"]).first()
                if options["alert"] and not alert:
                    raise CommandError(f"There is no alert {options['alert']}.")
                self._try(_find(options["collector"]), alert)
            case _:
                _find(options["collector"]).delete()
                self.stdout.write(f"Removed {options['collector']}.")

    def _add(self, options: dict[str, Any]) -> None:
        values = {name: options[name] for name in _SETTINGS if options[name] is not None}
        values |= commands.credentials_given(options, "secret")
        form = form_for_values({"name": _default_name(values)} | values)
        if not options["no_test"]:
            self._try(form.draft())
        self.stdout.write(f"Saved the collector {form.save()}.")

    def _list(self) -> None:
        healths = collector_health()
        for health in healths:
            collector = health.collector
            state = health.latest.state if health.latest else "not used yet"
            facts = (collector.name, collector.kind, collector.url or "this cluster", collector.query)
            self.stdout.write(
                "  ".join(filter(None, [*facts, state if collector.enabled else "off", health.error]))
            )
        if not healths:
            self.stdout.write("There are no collectors. `collector add --help` says how to add one.")

    def _try(self, collector: Collector, alert: Alert | None = None) -> None:
        try:
            trial = try_collector(collector, alert)
        except CollectorError as error:
            raise CommandError(f"The test failed. {error}") from None
        rows = [trial.summary]
        if collected := trial.collected:
            read = f"{collected.lines_read:,} line{pluralize(collected.lines_read)}"
            rows.append(f"For the alert {trial.alert}, it read {read} of {collected.place}")
            rows += collected.notes
            for heading, lines in (("New", collected.new), ("Routine", collected.routine)):
                rows += [f"{heading}: {len(lines)}", *(f"  {line.text}" for line in lines[-LINES_SHOWN:])]
        self.stdout.write(printable("\n".join(rows)))


def _default_name(values: dict[str, Any]) -> str:
    """The same command again replaces its collector; another address, query or matchers adds one."""
    query = values.get("query") or next(iter(KINDS[values["kind"]].ready_queries.values()), "")
    same = {"url": values["url"].rstrip("/"), "query": query.strip(), "matchers": values.get("matchers", "")}
    if earlier := Collector.objects.filter(kind=values["kind"], **same).first():
        return earlier.name
    taken = set(Collector.objects.values_list("name", flat=True))
    names = (values["kind"] if number == 1 else f"{values['kind']}-{number}" for number in count(1))
    return str(next(name for name in names if name not in taken))


def _find(name: str) -> Collector:
    if collector := Collector.objects.filter(name=name).first():
        return collector
    raise CommandError(f"No collector is named {name}. `collector list` shows them.")
