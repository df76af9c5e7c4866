"""The real Alertmanager, Redis, web server and Celery worker, each a process of its own."""

import html
import json
import re
from contextlib import ExitStack
from dataclasses import dataclass

import httpx
import pytest

from incidents.alerts.incoming import fingerprint_of
from tests.support.alertmanager import add_alert, alertmanager, quick_config
from tests.support.alerts import CPUSET_CAUSE, CPUSET_ERROR, CPUSET_FIX
from tests.support.chat import Chat, chat_server
from tests.support.clock import ago
from tests.support.services import wait_for

LABELS = {"alertname": "JobLaunchFailed", "instance": "node-1", "note": "a&b|c>d#e+f 日本"}
TICKET = {
    "key": "OPS-7",
    "title": "Jobs cannot join their cpuset",
    "status": "fixed",
    "description": CPUSET_ERROR,
    "comments": [{"body": CPUSET_CAUSE}, {"body": CPUSET_FIX}],
}


@dataclass
class Running:
    api: httpx.Client
    browser: httpx.Client
    chat: Chat
    fire: object

    def alert(self):
        return next(iter(self.api.get("/api/v1/alerts?pending=false").json()["results"]), None)

    def submit(self, url, /, **fields):
        self.browser.get(url)
        return self.browser.post(
            url, data=fields | {"csrfmiddlewaretoken": self.browser.cookies["csrftoken"]}
        )


@pytest.fixture
def system(installation, redis_url, tmp_path):
    installation.env["REDIS_URL"] = redis_url
    with ExitStack() as stack:
        chat = stack.enter_context(chat_server())
        stack.enter_context(installation.serve("--web-only"))
        stack.enter_context(installation.celery("worker", "--pool", "solo", "--without-mingle"))
        api = stack.enter_context(installation.api())
        api.post("/api/v1/incidents", json=TICKET).raise_for_status()
        token = api.headers["Authorization"].split()[-1]
        url = stack.enter_context(
            alertmanager(quick_config(tmp_path, installation.url, token, f"{chat.url}/pager"))
        )
        labels = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in LABELS.items()]
        browser = stack.enter_context(installation.client(follow_redirects=True))
        running = Running(
            api,
            browser,
            chat,
            lambda *words: add_alert(url, *labels, *words, f'--annotation=description="{CPUSET_ERROR}"'),
        )
        running.submit(re.search(r"first admin: (\S+)", installation.log("serve"))[1]).raise_for_status()
        yield running


def shows_cause_and_fix(page):
    text = html.unescape(re.sub("<[^>]+>", "", page.text))
    return CPUSET_CAUSE in text and CPUSET_FIX in text


def test_an_alert_fired_with_amtool_shows_its_cause_and_fix(system):
    system.fire()
    alert = wait_for(system.alert, "a verdict")

    assert (alert["verdict"], alert["fingerprint"]) == ("known", fingerprint_of(LABELS))
    assert shows_cause_and_fix(system.browser.get(alert["url"]))


def test_the_page_has_a_working_link_and_one_enrichment_follows_three_repeats(system):
    destination = {
        "name": "oncall",
        "lowest_verdict": "possible",
        "message_limit": 10,
        "enabled": "on",
        "sources": 1,
    }
    system.submit(
        "/destinations/add/slack", url=f"{system.chat.url}/enrichment", **destination
    ).raise_for_status()
    system.fire()

    [page] = wait_for(lambda: [post for post in system.chat.posts if post.path == "/pager"], "the page")
    link = re.fullmatch(r"<(\S+)\|Seen before\?>", page.json["attachments"][0]["text"])[1]
    # The click may beat the webhook, and the page then asks again by itself.
    wait_for(lambda: shows_cause_and_fix(system.browser.get(link).raise_for_status()), "the linked answer")

    wait_for(lambda: system.chat.texts("/enrichment"), "the enrichment")
    for _ in range(3):
        last_seen = system.alert()["last_seen"]
        wait_for(lambda before=last_seen: system.alert()["last_seen"] != before, "a repeat")

    [enrichment] = system.chat.texts("/enrichment")
    assert CPUSET_CAUSE in enrichment
    assert system.alert()["url"] in enrichment
    assert system.api.get("/api/v1/alerts").json()["count"] == 1


def test_two_replicas_of_prometheus_make_one_episode_with_alertmanagers_state(system):
    def episodes():
        return [
            (each["starts_at"], each["status"]) for each in system.api.get("/api/v1/alerts").json()["results"]
        ]

    early, late = ago(minutes=20), ago(minutes=3)
    system.fire(f"--start={late}")
    wait_for(episodes, "the first replica")
    system.fire(f"--start={early}")
    wait_for(lambda: episodes()[-1][0] == early, "the second replica")
    assert episodes() == [(early, "firing")]

    system.fire(f"--start={late}", f"--end={ago(minutes=0)}")
    wait_for(lambda: episodes() == [(early, "resolved")], "the resolution")
