"""The language model that picks quotes. It is off unless it has an address."""

from seenbefore.settings.environment import env

READER_URL = env.str("SEENBEFORE_READER_URL", default="").rstrip("/")
READER_MODEL = env.str("SEENBEFORE_READER_MODEL", default="")
READER_API_KEY = env.str("SEENBEFORE_READER_API_KEY", default="")
READER_TIMEOUT = env.int("SEENBEFORE_READER_TIMEOUT", default=120)
READER_BACKLOG = env.bool("SEENBEFORE_READER_BACKLOG", default=True)
