from argparse import ArgumentParser
from typing import Any

from seenbefore.base import commands


class Command(commands.Command):
    help = "Serve a coding agent by the Model Context Protocol, on standard input and output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--write",
            metavar="NAME",
            default="",
            help="also let it confirm matches and mark passages, under this name",
        )

    def handle(self, *, write: str, **options: Any) -> None:
        from incidents.mcp.server import build_server

        build_server(f"{write} (agent)" if write else "").run()
