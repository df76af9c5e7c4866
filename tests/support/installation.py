"""The product as separate processes, with a data folder and a database of its own."""

import contextlib
import os
import secrets
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg

from tests.support.services import PATIENCE, free_port, is_listening, running, wait_for

ROOT = Path(__file__).resolve().parents[2]


class Installation:
    def __init__(self, folder, database_url=""):
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("DJANGO_", "SEENBEFORE_"))
        }
        self.env = inherited | {
            "SEENBEFORE_DATA_DIR": str(folder / "data"),
            "SEENBEFORE_BASE_URL": self.url,
            "DATABASE_URL": database_url,
            "REDIS_URL": "",
        }

    def run(self, *words, check=True, **options):
        command = [sys.executable, ROOT / "manage.py", *map(str, words)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, **options)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def client(self, **options):
        return httpx.Client(base_url=self.url, trust_env=False, timeout=PATIENCE, **options)

    def api(self):
        token = self.run("token", "tests").stdout.split()[-1]
        return self.client(headers={"Authorization": f"Bearer {token}"})

    @contextlib.contextmanager
    def serve(self, *options):
        command = [sys.executable, ROOT / "manage.py", "serve", "--port", self.port, *options]
        with running(command, self.folder / "serve.log", env=self.env) as process:
            wait_for(lambda: process.poll() is not None or is_listening(self.port), "serve")
            assert process.poll() is None, self.log("serve")
            with self.client() as client:
                client.get("/healthz")
            yield process

    def celery(self, *words):
        """Such as `celery("worker", "--pool", "solo")`. Set env["REDIS_URL"] first."""
        command = [sys.executable, "-m", "celery", "-A", "seenbefore", *words]
        return running(command, self.folder / f"{words[0]}.log", env=self.env, cwd=ROOT)


@contextlib.contextmanager
def scratch_database(server_url, copy_of=""):
    """Yields the URL of a new database on that PostgreSQL server: empty, or a copy of the one at that URL."""
    name = f"seenbefore_{secrets.token_hex(6)}"
    parts = urlsplit(server_url)
    with psycopg.connect(parts._replace(path="/postgres").geturl(), autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {urlsplit(copy_of).path[1:] or 'template1'}")
        try:
            yield parts._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
