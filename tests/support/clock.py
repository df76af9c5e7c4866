"""Times, and ways to move the clock."""

from datetime import timedelta

import time_machine
from django.utils import timezone


def ago(**delay):
    return f"{timezone.now() - timedelta(**delay):%Y-%m-%dT%H:%M:%SZ}"


def after(delay):
    """A context in which that much time has passed."""
    return time_machine.travel(timezone.now() + delay + timedelta(seconds=1))


def standing_still():
    """A context in which no time passes, however slow the machine is."""
    return time_machine.travel(timezone.now(), tick=False)
