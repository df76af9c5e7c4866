"""A table of checks, and the arguments that these benchmarks take."""

from argparse import ArgumentParser
from pathlib import Path

from rich.console import Console
from rich.table import Table

SMALL_TICKET_COUNT = 300


def argument_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("apache", type=Path, help="folder with tickets*.jsonl.xz and queries.jsonl")
    parser.add_argument("--small", action="store_true", help="a quick run that proves nothing about speed")
    return parser


class Report:
    def __init__(self, title: str) -> None:
        self.table = Table("Check", "Measured", "Target", "", title=title)
        self.failures = 0

    def check(self, name: str, measured: object, target: str = "", holds: bool | None = None) -> None:
        self.failures += holds is False
        self.table.add_row(name, str(measured), target, {None: "", True: "ok", False: "FAILED"}[holds])

    def within(self, name: str, seconds: float, limit: float) -> None:
        self.check(name, f"{seconds:.2f} s", f"{limit:g} s", seconds <= limit)

    def none(self, name: str, count: int) -> None:
        self.check(name, count, "0", count == 0)

    def __enter__(self) -> "Report":
        return self

    def __exit__(self, *_: object) -> None:
        """Also after an error, so that a long run keeps what it had measured."""
        Console().print(self.table)
