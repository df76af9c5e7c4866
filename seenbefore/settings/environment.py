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
# Where `serve` last listened, for the links that other commands print.
ADDRESS_FILE = DATA_DIR / "address"


def stored_secret_key(path: Path) -> str:
    """Generated once. A hard link publishes it whole, so processes that start together agree."""
    witness = path.with_suffix(".made")
    if witness.exists() and not path.exists():
        raise ImproperlyConfigured(
            f"{path} is missing. Restore it. For a new key, delete {witness.name} beside it: everyone must "
            "then log in again, and every stored token and address must be entered again."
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
    if not witness.exists():
        witness.touch()
    return path.read_text().strip()
