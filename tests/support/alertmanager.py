"""The real Alertmanager on loopback, set up from the files in deploy/."""

import contextlib
import shutil
import subprocess

import httpx
import yaml

from tests.support.installation import ROOT
from tests.support.services import PATIENCE, free_port, is_listening, require, running, wait_for

SNIPPETS = ROOT / "deploy" / "alertmanager"


def amtool(*words):
    done = subprocess.run([require("amtool"), *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def shipped(name, address="https://seenbefore.example.org"):
    return (SNIPPETS / name).read_text().replace("https://seenbefore.example.org", address)


def write_config(folder, config, address="https://seenbefore.example.org"):
    (folder / "seenbefore.tmpl").write_text(shipped("seenbefore.tmpl", address))
    path = folder / "alertmanager.yml"
    path.write_text(yaml.safe_dump(config))
    return path


def quick_config(folder, address, token, pager_url=None):
    """The shipped route, repeating every second. The pager is the shipped Slack link, sent to that URL."""
    config = yaml.safe_load(shipped("route.yml", address))
    config["route"] |= {"group_wait": "0s"}
    config["route"]["routes"][0] |= {"group_wait": "0s", "group_interval": "1s", "repeat_interval": "1s"}
    pager, ours = config["receivers"]
    (folder / "token").write_text(token)
    ours["webhook_configs"][0]["http_config"]["authorization"]["credentials_file"] = str(folder / "token")
    if pager_url:
        [slack] = yaml.safe_load(shipped("links.yml"))["receivers"][0]["slack_configs"]
        pager["slack_configs"] = [slack | {"api_url": pager_url}]
    return write_config(folder, config, address)


@contextlib.contextmanager
def alertmanager(config):
    """Yields its URL."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [
        shutil.which("alertmanager") or require("prometheus-alertmanager"),
        f"--config.file={config}",
        f"--storage.path={config.parent / 'alertmanager'}",
        f"--web.listen-address=127.0.0.1:{port}",
        "--cluster.listen-address=",
    ]
    with running(command, config.parent / "alertmanager.log"):
        wait_for(lambda: is_listening(port), url)
        wait_for(lambda: httpx.get(f"{url}/-/ready", trust_env=False, timeout=PATIENCE).is_success, url)
        yield url


def add_alert(url, *words):
    amtool(f"--alertmanager.url={url}", "alert", "add", *words)
