"""A git repository as a folder: the newest commit of one branch, kept in the data folder."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from django.conf import settings

from ingest.models import Connection
from ingest.origins import normalise_origin
from ingest.remote.errors import CredentialsRefused, SourceError, Unavailable, UnknownScope
from ingest.remote.protocol import Location
from ingest.sync.client import credentials
from seenbefore.base.http import basic_credentials, quotable

# Before the clone URL in an origin, as the same repository may be connected for its issues too.
PREFIX = "git+"
DEADLINE_SECONDS = 300.0
MAX_MEGABYTES = 1024  # of the files and git's packed copy of them together
# No part may begin with a dash, which git or ssh would take for an option.
SSH_URL = re.compile(
    r"(?:ssh://(?:\w[\w.-]*@)?(?P<host>\w[\w.-]*)(?::\d+)?/|\w[\w.-]*@(?P<short_host>\w[\w.-]*):/?)"
    r"(?P<path>[\w~][\w~./+-]*)"
)
BRANCH = re.compile(r"\w[\w./+@#=,-]*")
WEB_VIEW = re.compile(
    r"(?P<view>(?P<repository>https?://[^/]+/[^/]+/.+?)/(?:(?:-/)?(?:tree|blob)|src/branch)/(?P<branch>[^/]+))"
    r"(?:/(?P<path>.+))?"
)
# Where a host shows a branch's files, by a word in its name.
FILE_VIEWS = {"github": "blob", "gitlab": "-/blob", "bitbucket.org": "src"}
FILE_VIEWS |= dict.fromkeys(["gitea", "forgejo", "codeberg.org"], "src/branch")
REFUSED = re.compile(r"Authentication failed|could not read Username|Permission denied \(|error: 40[13]")
INHERITED = {"GIT_SSH_COMMAND", "GIT_SSL_CAINFO", "GIT_EXEC_PATH"}


def locate(address: str) -> Location | None:
    """For a clone URL by HTTP or SSH, or a page that shows a folder of the repository."""
    is_marked, address = address.startswith(PREFIX), address.removeprefix(PREFIX)
    if SSH_URL.fullmatch(address):
        return Location(PREFIX + address)
    if not (url := normalise_origin(address)):
        return None
    if view := WEB_VIEW.fullmatch(url):
        found = {
            "branch": unquote(view["branch"]),
            "paths": [unquote(view["path"])] if view["path"] else [],
            "link_base": "" if _file_view(url) else view["view"],
        }
        return Location(f"{PREFIX}{view['repository']}.git", found)
    return Location(PREFIX + url, certain=is_marked or url.endswith(".git"))


def web_view(origin: str, branch: str) -> str:
    """Where people read the branch's files. Empty for a host that is not known."""
    url = origin.removeprefix(PREFIX).removesuffix(".git")
    if ssh := SSH_URL.fullmatch(url):
        url = f"https://{ssh['host'] or ssh['short_host']}/{ssh['path']}"
    return f"{url}/{view}/{quote(branch)}" if (view := _file_view(url)) else ""


def _file_view(url: str) -> str:
    return next((view for word, view in FILE_VIEWS.items() if word in urlsplit(url).netloc), "")


def clone_folder(connection: Connection) -> Path:
    name = blake2b(connection.source.origin.encode(), digest_size=8).hexdigest()
    return Path(settings.DATA_DIR, "repositories", name)


def remove_clone(connection: Connection) -> None:
    shutil.rmtree(clone_folder(connection), ignore_errors=True)


class Clone:
    """`waiting` is called every few seconds while git works."""

    def __init__(self, connection: Connection, folder: Path, waiting: Callable[[], None]) -> None:
        self._connection, self._folder, self._waiting = connection, folder, waiting
        self._url = connection.source.origin.removeprefix(PREFIX)
        # Git's own files are kept apart, where no link inside the repository can lead.
        self.files = folder / "files"
        self._token, self._proxy = credentials(connection)
        self._basic = basic_credentials(connection.username or "x-access-token", self._token)

    def update(self) -> str:
        """Returns the branch. Raises `SourceError`."""
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)  # Its secrets are not masked.
            self.files.mkdir(exist_ok=True)
            if self._connection.ca_certificate:
                (self._folder / "ca.pem").write_text(self._connection.ca_certificate)
            self._git("init", "--quiet", "--template=")
            branch = self._connection.branch or self._default_branch()
            self._git("fetch", "--quiet", "--depth=1", "--no-tags", "--", self._url, f"refs/heads/{branch}")
            self._git("reset", "--quiet", "--hard", "FETCH_HEAD")
            self._check_size()
        except BaseException as error:
            # It may be half written or locked, and is only a cache.
            shutil.rmtree(self._folder, ignore_errors=True)
            if isinstance(error, OSError):
                raise SourceError(
                    f"Cannot keep a clone in {self._folder.parent}: {error.strerror}."
                ) from None
            raise
        return branch

    def _default_branch(self) -> str:
        head = re.match(r"ref: refs/heads/(\S+)", self._git("ls-remote", "--symref", "--", self._url, "HEAD"))
        if not (head and BRANCH.fullmatch(head[1])):
            raise SourceError("The repository is empty, or has no default branch. Name a branch.")
        return head[1]

    def _git(self, *arguments: str) -> str:
        if not (program := shutil.which("git")):
            raise SourceError("git is not installed where Seenbefore runs.")
        deadline = time.monotonic() + DEADLINE_SECONDS
        with subprocess.Popen(
            [program, *arguments],
            cwd=self.files,
            env=self._environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                while (left := deadline - time.monotonic()) > 0:
                    self._waiting()
                    with suppress(subprocess.TimeoutExpired):
                        output, complaint = process.communicate(timeout=min(left, 2))
                        break
                    self._check_size()
                else:
                    raise Unavailable(f"git did not finish within {DEADLINE_SECONDS:.0f} seconds.")
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL)  # with its helpers for HTTP and SSH
        if process.returncode:
            raise self._explain(complaint)
        return output

    def _check_size(self) -> None:
        """Git has no limit of its own, and the database may be on the same disk."""
        size = 0
        for folder, _, names in os.walk(self._folder):
            for name in names:
                with suppress(FileNotFoundError):  # git renames its files as it works
                    size += Path(folder, name).lstat().st_size
        if size > MAX_MEGABYTES * 2**20:
            raise SourceError(
                f"A clone of this branch takes more than {MAX_MEGABYTES} MB. "
                "Check it out yourself, and connect the folder with the documents."
            )

    def _environment(self) -> dict[str, str]:
        """Settings go here and not into arguments, which every user of the machine can see."""
        config = {
            "http.followRedirects": "false",  # The token would follow.
            "http.lowSpeedLimit": "1000",
            "http.lowSpeedTime": "45",
            "http.proxy": self._proxy,
            "http.extraHeader": f"Authorization: Basic {self._basic}" if self._token else "",
            "http.sslCAInfo": str(self._folder / "ca.pem") if self._connection.ca_certificate else "",
            "core.logAllRefUpdates": "false",
            "gc.autoDetach": "false",
        }
        chosen = [(name, value) for name, value in config.items() if value]
        environment = {"GIT_SSH_COMMAND": "ssh -o BatchMode=yes -o ConnectTimeout=10"}
        environment |= {n: v for n, v in os.environ.items() if n in INHERITED or not n.startswith("GIT_")}
        for number, (name, value) in enumerate(chosen):
            environment |= {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": value}
        return environment | {
            "GIT_CONFIG_COUNT": str(len(chosen)),
            # The machine's own settings could name filters, hooks and other credentials.
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ALLOW_PROTOCOL": "https:http:ssh",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_ASKPASS": "",
            "GIT_DIR": str(self._folder / "git"),
            "GIT_WORK_TREE": str(self.files),
            "LC_ALL": "C",
        }

    def _explain(self, complaint: str) -> SourceError:
        if "couldn't find remote ref" in complaint:
            return UnknownScope("branch", self._connection.branch)
        if REFUSED.search(complaint):
            return CredentialsRefused("The repository refused the token or SSH key, or needs one.")
        if "error: 30" in complaint:
            return SourceError("The repository redirects. Connect its clone URL, which may end in .git.")
        secrets = [self._token, self._basic, urlsplit(self._proxy).password]
        return Unavailable(f"git failed: {quotable(complaint, secrets)}")
