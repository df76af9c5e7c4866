"""The environment reader, and the data folder that several settings point into."""

import os
import secrets
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_IS_INSTALLED = (_PACKAGE / "templates").is_dir()
ASSETS_DIR = _PACKAGE if _IS_INSTALLED else _PACKAGE.parent


def _data_dir() -> Path:
    default = Path.home() / ".local/share/seenbefore" if _IS_INSTALLED else ASSETS_DIR / "data"
    folder = Path(env.str("SEENBEFORE_DATA_DIR", "") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"SEENBEFORE_DATA_DIR: cannot create {folder}: {error.strerror}") from None
    return folder


DATA_DIR = _data_dir()
SQLITE_FILE = DATA_DIR / "seenbefore.sqlite3"
# Where `serve` last listened, for the links that other commands print.
ADDRESS_FILE = DATA_DIR / "address"


def stored_secret_key(path: Path) -> str:
    """Generated once. A hard link publishes it whole, so processes that start together agree."""
    # Asked in this order, as a process that starts beside this one makes the key before the database.
    if SQLITE_FILE.exists() and not path.exists():
        raise ImproperlyConfigured(
            f"{path} is missing. Restore it, or set SEENBEFORE_SECRET_KEY. A new key works too, but then "
            "everyone must log in again, and every stored token and address must be entered again."
        )
    if not path.exists():
        draft = path.with_suffix(f".{secrets.token_hex(4)}")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50))
        try:
            os.link(draft, path)
        except FileExistsError:
            pass
        finally:
            draft.unlink()
    return path.read_text().strip()
