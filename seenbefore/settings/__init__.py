"""Settings, all read from the environment. docs/settings.md lists the variables."""

# ruff: noqa: F403
from seenbefore.settings.api import *
from seenbefore.settings.auth import *
from seenbefore.settings.core import *
from seenbefore.settings.database import *
from seenbefore.settings.logs import *
from seenbefore.settings.mail import *
from seenbefore.settings.queues import *
from seenbefore.settings.reader import *
from seenbefore.settings.slack import *
from seenbefore.settings.web import *
