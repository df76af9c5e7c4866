import gc
import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import nullcontext
from types import FrameType
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from incidents.slack.connection import listening_to_slack
from ingest.files.forms import MAX_UPLOAD
from seenbefore.accounts.links import first_admin_link
from seenbefore.base import commands
from seenbefore.demo import load_demo
from seenbefore.settings.environment import ADDRESS_FILE
from seenbefore.workers import embedded_workers

# A body is spooled to disk before anyone is asked to log in, so nothing much above an upload gets that far.
MAX_REQUEST_BYTES = MAX_UPLOAD + 4 * 2**20


class Command(commands.Command):
    help = "Migrate, then run the web application, the workers and the schedule in one process."
    migrates_postgresql = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (default: %(default)s)")
        parser.add_argument("--demo", action="store_true", help="load example tickets and alerts")
        parser.add_argument(
            "--web-only", action="store_true", help="leave workers and schedule to other processes"
        )

    def handle(self, *, host: str, port: int, demo: bool, web_only: bool, **_: Any) -> None:
        if web_only and not settings.REDIS_URL:
            raise CommandError("--web-only needs REDIS_URL: without it, no other process can take the tasks.")
        server = self._listen(host, port)
        if not os.environ.get("SEENBEFORE_BASE_URL"):
            settings.BASE_URL = _own_url(host, server)
            ADDRESS_FILE.write_text(settings.BASE_URL)
        _on_stop_signal(_stop)
        # Each query lets go of the interpreter, and beside a busy backfill waits this long to get it back.
        sys.setswitchinterval(0.0005)
        if demo:
            load_demo()
        with nullcontext() if web_only else embedded_workers(), listening_to_slack():
            self.stdout.write(f"Seenbefore is running at {settings.BASE_URL}")
            if link := first_admin_link():
                self.stdout.write(f"Log in as the first admin: {link}")
            self.stdout.flush()
            # What is loaded by now stays, and a full collection that walks it stalls every thread.
            gc.freeze()
            server.run()

    def _listen(self, host: str, port: int) -> Any:
        try:
            return create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=6,
                ident="seenbefore",
                max_request_body_size=MAX_REQUEST_BYTES,
                # Whether a proxy's headers count is decided by the settings.
                clear_untrusted_proxy_headers=False,
            )
        except (OSError, ValueError, OverflowError) as error:
            raise CommandError(
                f"Cannot listen on {host}:{port}: {error}. Try another --host or --port."
            ) from None


def _on_stop_signal(handler: Callable[[int, FrameType | None], None]) -> None:
    # SIGINT too, as a shell has its background jobs ignore it.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def _stop(*_: object) -> None:
    """The first signal lets running tasks end. A second does not wait: the next start takes them up."""
    _on_stop_signal(lambda *_: os._exit(0))
    raise SystemExit(0)


def _own_url(host: str, server: Any) -> str:
    # A name with several addresses gets a server of another class.
    port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    return f"http://{name}:{port}"
