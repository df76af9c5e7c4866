"""Random runs of teaching, undoing, editing, importing and firing, against a model of what should hold."""

import re
from dataclasses import dataclass
from itertools import count
from random import Random

import pytest

from incidents.alerts.models import Alert
from incidents.alerts.pipeline import match_pending
from incidents.lessons.models import Lesson
from incidents.lessons.written import Draft, write_incident
from incidents.matching.answer import best_quotes
from incidents.models import Incident
from incidents.storage import store, withdraw
from tests.support.tickets import add, ticket
from tests.support.triage import HEAP_LOG, fire

pytestmark = pytest.mark.django_db

STEPS = 30
LOGS = ("", HEAP_LOG, "ERROR could not parse the settings file: unexpected key in section payments")
WORKLOADS = ("cart", "search")
PROMISE = re.compile(
    r"will be (Known) as (\S+)\.|will be (Possible), led by (\S+),|will still lead to (\S+)\."
)


@dataclass(frozen=True)
class Said:
    pk: int
    kind: str
    key: str = ""
    workload: str = ""
    log: str = ""
    text: str = ""


class Run:
    def __init__(self, client, seed):
        self.client, self.random, self.numbers = client, Random(seed), count(1)
        self.standing = []

    def teach(self, path, data, **said):
        page = self.client.post(path, data, follow=True).text
        newest = Lesson.objects.standing().first()
        if newest.pk not in [lesson.pk for lesson in self.standing] and f"/lessons/{newest.pk}/undo" in page:
            self.standing.append(Said(newest.pk, **said))
        return page

    def undo(self):
        if self.standing:
            lesson = self.standing.pop(self.random.randrange(len(self.standing)))
            self.client.post(f"/lessons/{lesson.pk}/undo")

    def walk(self, *steps):
        for _ in range(STEPS):
            self.random.choice(steps)()
            self.check()


class AlertRun(Run):
    """No ticket resembles the alerts, so every answer comes from a lesson."""

    def __init__(self, client, seed):
        super().__init__(client, seed)
        self.fired = {}
        self.reimport()
        self.fire()

    def reimport(self):
        self.tickets = {
            key: add(ticket(key, title, f"Seen {next(self.numbers)} times."))
            for key, title in (("OPS-1", "Printer jams"), ("OPS-2", "Badge reader beeps"))
        }

    def fire(self, workload=None, log=None):
        workload = workload or self.random.choice(WORKLOADS)
        log = self.random.choice(LOGS) if log is None else log
        alert = fire(pod=f"{workload}-{next(self.numbers)}", collected=log)
        self.fired[alert.pk] = (workload, log)
        return alert

    def judge(self):
        pk, (workload, log) = self.random.choice(list(self.fired.items()))
        kind, key = self.random.choice(["link", "link", "reject"]), self.random.choice(list(self.tickets))
        data = {"kind": kind, "incident": self.tickets[key].pk}
        page = self.teach(f"/alerts/{pk}/judge", data, kind=kind, key=key, workload=workload, log=log)

        verdict, leader = outcome(self.fire(workload, log))
        if kind == "reject":
            assert f"{key} will not be suggested" in page
            assert leader != key
        else:
            promised = [word for word in PROMISE.search(page).groups() if word]
            assert promised in ([verdict.capitalize(), leader], [leader])

    def pin(self):
        workload, key = self.random.choice(WORKLOADS), self.random.choice(list(self.tickets))
        data = {"matchers": f"workload={workload}", "incident": key, "save": ""}
        self.teach("/rules/pin", data, kind="pin", key=key, workload=workload)

    def expected(self, workload, log):
        favouring = []
        for lesson in self.standing:
            if lesson.workload != workload or (log and lesson.log not in ("", log)):
                continue
            if lesson.kind != "reject":
                favouring.append(lesson)
            else:
                # A rejection on a log says nothing of an alert without one, but takes back a link on that log.
                is_whole = lesson.log in ("", log)
                favouring = [
                    f for f in favouring if f.key != lesson.key or not (is_whole or f.log == lesson.log)
                ]
        proofs = [lesson for lesson in favouring if log and lesson.log == log]
        is_agreed = len({lesson.key for lesson in proofs}) == 1
        if deciding := [f for f in favouring if f.kind == "pin" or (is_agreed and f in proofs)]:
            return "known", deciding[-1].key
        return ("possible", favouring[-1].key) if favouring else ("new", None)

    def check(self):
        match_pending()
        expected = {pk: self.expected(*alert) for pk, alert in self.fired.items()}
        alerts = Alert.objects.select_related("match__problem__incident")
        assert {alert.pk: outcome(alert) for alert in alerts} == expected
        gaps = self.client.get("/gaps").context["unexplained"]["rows"]
        assert sum(gap.count for gap, _ in gaps) == list(expected.values()).count(("new", None))


def outcome(alert):
    return alert.verdict, alert.match.problem and alert.match.problem.incident.key


class FixRun(Run):
    """The fix of one incident is the newest that was offered and has not been retired since."""

    def new_fix(self):
        number = next(self.numbers)
        return f"Fixed by moving shard{number} from rack{number} to hall{number}."

    def shown(self):
        [quotes] = best_quotes([self.incident.problems.get(anchor="").pk]).values()
        return quotes.fix

    def write(self):
        text = self.new_fix()
        data = {"finding_kind": "fix", "text": text}
        self.teach(f"/incidents/{self.incident.pk}/findings", data, kind="offer", text=text)

    def retire(self):
        if fix := self.shown():
            text = next(text for text in self.offered() if text in fix.text)
            data = {"kind": self.random.choice(["obsolete", "rule_out"])}
            self.teach(f"/incidents/{self.incident.pk}/findings/{fix.pk}", data, kind="retire", text=text)

    def offered(self):
        offered, drafted = [self.first_fix], self.first_fix
        for lesson in self.standing:
            if lesson.kind == "retire":
                offered = [text for text in offered if text != lesson.text]
            elif lesson.kind == "offer":
                offered.append(lesson.text)
            elif lesson.text != drafted:
                offered = [text for text in offered if text != drafted] + [lesson.text]
                drafted = lesson.text
        return offered

    def check(self):
        fix, offered = self.shown(), self.offered()
        assert (offered[-1] in fix.text) if offered else (fix is None)


class ImportedRun(FixRun):
    def __init__(self, client, seed):
        super().__init__(client, seed)
        self.first_fix = self.new_fix()
        self.reimport()

    def reimport(self):
        comments = ["Still looking."] * self.random.randrange(3) + [self.first_fix] * self.random.randint(
            1, 2
        )
        list(
            store(
                [ticket("OPS-1", "Shard is slow", f"Seen {next(self.numbers)} times.", *comments)], live=True
            )
        )
        self.incident = Incident.objects.get()

    def withdraw_and_import(self):
        withdraw([self.incident])
        self.reimport()


class WrittenRun(FixRun):
    def __init__(self, client, seed):
        super().__init__(client, seed)
        self.first_fix = self.new_fix()
        self.incident = write_incident(Draft(title="Shard is slow", fix=self.first_fix), "user-1").incident

    def edit(self):
        path = f"/incidents/{self.incident.pk}/edit"
        draft = self.client.get(path).context["form"].initial | {"title": f"Title {next(self.numbers)}"}
        if self.random.random() < 0.4:
            draft["fix"] = self.new_fix()
        self.teach(path, draft, kind="edit", text=draft["fix"])


@pytest.mark.parametrize("seed", range(3))
def test_alerts_get_what_was_taught_and_what_the_page_promised(editor, seed):
    run = AlertRun(editor, seed)
    run.walk(run.judge, run.judge, run.judge, run.pin, run.undo, run.undo, run.reimport, run.fire)


@pytest.mark.parametrize("seed", range(2))
def test_corrections_outlast_imports(editor, seed):
    run = ImportedRun(editor, seed)
    run.walk(run.write, run.retire, run.retire, run.undo, run.reimport, run.withdraw_and_import)


@pytest.mark.parametrize("seed", range(2))
def test_corrections_outlast_edits(editor, seed):
    run = WrittenRun(editor, seed)
    run.walk(run.write, run.retire, run.undo, run.edit, run.edit)
