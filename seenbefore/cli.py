"""The entry point of both `seenbefore` and `manage.py`."""

import atexit
import gc
import os
import signal
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "seenbefore.settings")
    # Otherwise a sixth of a short command goes to collections that walk its modules, most of all at exit.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    try:
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Configuration error: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
