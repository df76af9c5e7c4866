"""Real repositories, served by git's own HTTP back end."""

import base64
import os
import subprocess

import pytest
from django.core.exceptions import ValidationError

from incidents.models import Incident, Source
from ingest.sources import control
from ingest.sources.connection_test import try_connection
from ingest.sync import git, runner
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import current, step, sync, titles
from tests.support.connections import save_connection
from tests.support.services import require

TOKEN = "glpat-0123456789abcdefghij"
BASIC = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()


class Repository:
    def __init__(self, folder):
        self.folder, self.url, self.refusal = folder, "", None
        self.environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        folder.mkdir()
        self.git("init", "--initial-branch=trunk")

    def git(self, *words):
        identity = ["-c", "user.name=user-1", "-c", "user.email=user-1@example.org"]
        subprocess.run([require("git"), *identity, *words], cwd=self.folder, env=self.environment, check=True)

    def commit(self, **titles):
        for name, title in titles.items():
            file = self.folder / f"{name.replace('__', '/')}.md"
            file.parent.mkdir(exist_ok=True)
            file.write_text(f"# {title}\n\nRestart it.") if title else file.unlink()
        self.git("add", "--all")
        self.git("commit", "--message=Change")

    def respond(self, request):
        if self.refusal or request.headers["Authorization"] != f"Basic {BASIC}":
            return self.refusal or Response(b"", 401, {"WWW-Authenticate": "Basic"})
        variables = {
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "PATH_INFO": request.path.replace("/ops/docs", "/"),
            "QUERY_STRING": request.target.partition("?")[2],
            "REQUEST_METHOD": request.method,
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        }
        output = subprocess.check_output(
            ["git", "http-backend"], input=request.body, env=self.environment | variables
        )
        head, _, body = output.partition(b"\r\n\r\n")
        return Response(body, headers=dict(line.split(": ", 1) for line in head.decode().splitlines()))

    def connect(self, **values):
        return save_connection({"url": self.url, "token": TOKEN} | values)


@pytest.fixture
def repository(db, serve, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "data"
    repository = Repository(tmp_path / "origin")
    repository.url = f"{serve(repository.respond)}/ops/docs.git"
    repository.commit(README="About", runbooks__Disk="Disk full", runbooks__Lag="Replica lag")
    return repository


def test_the_schedule_pulls_edits_deletions_and_rewritten_history(repository, clock):
    connection = sync(repository.connect(paths="/runbooks/", link_base="https://git.example.org/view"))
    assert titles() == {"Disk full", "Replica lag"}
    assert Incident.objects.get(key="Lag").url == "https://git.example.org/view/runbooks/Lag.md"
    repository.commit(runbooks__Disk="Disk still full", runbooks__Lag=None)
    clock.shift(301)
    step(connection)
    assert titles() == {"Disk still full"}

    repository.git("reset", "--hard", "HEAD~1")
    sync(connection)
    assert titles() == {"Disk full", "Replica lag"}
    assert Source.objects.get().origin == f"git+{repository.url}"


def test_another_branch_takes_the_place_of_the_first(repository):
    sync(repository.connect())
    repository.git("switch", "--create", "release/2")
    repository.commit(README=None)
    repository.git("switch", "trunk")
    sync(repository.connect(branch="release/2"))

    assert titles() == {"Disk full", "Replica lag"}


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"branch": "mian"}, "no branch “mian”"),
        ({"paths": "runbok"}, "“runbok”"),
        ({"token": "wrong"}, "refused"),
    ],
)
def test_a_mistake_is_named_and_withdraws_nothing(repository, values, words):
    sync(repository.connect())

    assert words in sync(repository.connect(**values)).source.sync_error
    assert len(titles()) == 3


def test_a_link_leads_neither_out_of_the_clone_nor_into_gits_own_files(repository, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/Secret.md").write_text("# Secret\n\nText.")
    for name, target in (
        ("a.md", tmp_path / "outside/Secret.md"),
        ("b", tmp_path / "outside"),
        ("c.md", "../git/config"),
    ):
        (repository.folder / name).symlink_to(target)
    repository.commit()
    sync(repository.connect())

    assert titles() == {"About", "Disk full", "Replica lag"}


def test_the_token_is_in_no_argument_file_or_error(repository, monkeypatch, settings):
    commands, popen = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda words, **options: commands.append(words) or popen(words, **options)
    )
    connection = sync(repository.connect())
    kept = b"".join(file.read_bytes() for file in settings.DATA_DIR.rglob("*") if file.is_file())
    repository.refusal = Response(f"No {TOKEN} or {BASIC}".encode(), 500, {"Content-Type": "text/plain"})
    error = sync(connection).source.sync_error

    assert "No [hidden] or [hidden]" in error
    assert any("fetch" in words for words in commands)
    assert not any(secret in f"{commands} {kept}" for secret in (TOKEN, BASIC))


def test_the_token_follows_no_redirect(repository, serve):
    seen = []
    elsewhere = serve(lambda request: seen.append(request) or Response())
    repository.refusal = Response(
        b"", 301, {"Location": f"{elsewhere}/docs.git/info/refs?service=git-upload-pack"}
    )

    assert "redirects" in sync(repository.connect()).source.sync_error
    assert seen == []


def test_a_server_that_hangs_is_given_up(repository, monkeypatch):
    monkeypatch.setattr(git, "DEADLINE_SECONDS", 1)
    repository.refusal = Response(trickle=True)

    assert "did not finish" in sync(repository.connect()).source.sync_error


def test_a_clone_that_outgrows_the_limit_is_deleted_and_withdraws_nothing(repository, monkeypatch):
    monkeypatch.setattr(git, "MAX_MEGABYTES", 1)
    connection = sync(repository.connect())
    (repository.folder / "disk.img").write_bytes(bytes(2**21))
    repository.commit()

    assert "more than 1 MB" in sync(connection).source.sync_error
    assert not git.clone_folder(connection).exists()
    assert len(titles()) == 3


def test_a_download_is_stopped_at_the_limit(repository, monkeypatch):
    monkeypatch.setattr(git, "MAX_MEGABYTES", 0)
    repository.refusal = Response(trickle=True)

    assert "more than 0 MB" in sync(repository.connect()).source.sync_error


def test_the_connection_test_keeps_no_clone_and_removal_deletes_it(repository, settings):
    connection = repository.connect()
    assert try_connection(connection).summary == "It holds 3 documents."
    assert not settings.DATA_DIR.exists()

    sync(connection)
    assert git.clone_folder(connection).stat().st_mode & 0o077 == 0
    control.request_removal(connection.source)
    runner.run_step(connection.pk, current(connection).turn)
    assert not git.clone_folder(connection).exists()


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("url", "--upload-pack=true"),
        ("url", "ext::true"),
        ("url", "git+file:///srv/docs.git"),
        ("url", "/srv/docs.git"),
        ("url", "git://git.example.org/docs.git"),
        ("url", "ssh://-oOption=1/docs.git"),
        ("url", "git@git.example.org:-docs.git"),
        ("branch", "--upload-pack=true"),
        ("branch", "a:b"),
        ("paths", "docs/../.."),
    ],
)
def test_options_odd_transports_and_paths_out_of_it_are_refused(field, value):
    with pytest.raises(ValidationError) as raised:
        save_connection({"url": "https://git.example.org/docs.git", "kind": "git", field: value})

    assert list(raised.value.message_dict) == [field]


@pytest.mark.parametrize(
    ("url", "view"),
    [
        ("https://github.com/ops/docs.git", "https://github.com/ops/docs/blob/main"),
        ("git@gitlab.example.org:ops/docs.git", "https://gitlab.example.org/ops/docs/-/blob/main"),
        ("ssh://git@codeberg.org:2222/ops/docs", "https://codeberg.org/ops/docs/src/branch/main"),
        ("https://git.example.org/docs.git", ""),
    ],
)
def test_links_lead_to_the_web_view_of_a_known_host(url, view):
    assert git.web_view(git.locate(url).origin, "main") == view
