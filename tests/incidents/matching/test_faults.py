"""Logs with more in them than one fault, alone and with an alert."""

import pytest

from incidents.analysis.query import Query
from incidents.documents import TicketType
from incidents.matching.answer import EvidenceKind, Verdict
from incidents.matching.matcher import match
from seenbefore.demo import FOLDER
from tests.support.tickets import add, ticket
from training.cases import documents

pytestmark = pytest.mark.django_db

FATAL = "ledger[412]: FATAL: currency table was never loaded, refusing to convert invoice totals"
CHRONIC = "spooler[8]: error: label printer tray reports an unsupported paper width"
UNEXPLAINED = "vault[9]: FATAL: unseal quorum cannot be reached, shamir shares are corrupt"
CALM = ["cron[71]: session opened for the nightly job", "sshd[5]: Accepted publickey for deploy"]
LABELS = {"alertname": "ReplicasBelowWanted", "namespace": "shop", "deployment": "till"}
NOTES = {"summary": "Deployment has not matched the expected number of replicas for fifteen minutes."}


def journal(*messages):
    return "\n".join(f"Mar  3 10:{n // 60:02}:{n % 60:02} web-1 {text}" for n, text in enumerate(messages))


def logged(key, title, message, **fields):
    thread = (f"The root cause is in the {title.lower()}.", "Fixed by the new release. Deployed today.")
    return ticket(key, title, f"It says:\n```\n{journal(message)}\n```", *thread, **fields)


def ask(text):
    return match(Query.from_text(text))


def alert(output="", **labels):
    return match(Query.from_alert(LABELS | labels, NOTES, output))


def outcome(answer):
    return answer.verdict, answer.matches[0].incident.key


@pytest.fixture(autouse=True)
def tickets():
    add(
        *documents(FOLDER / "tickets.jsonl"),
        logged("BILL-1", "Invoice export", FATAL),
        logged("SHIP-1", "Label spooler", CHRONIC),
    )


def test_the_new_error_decides_and_the_chronic_one_is_listed():
    usual = [*CALM, CHRONIC] * 200
    answer = ask(journal(*usual, FATAL, *usual[:30]))
    assert outcome(answer) == (Verdict.KNOWN, "BILL-1")
    assert [line.partition("web-1 ")[2] for line in answer.deciding_lines] == [FATAL]
    (other,) = answer.other_errors
    assert (other.line.endswith(CHRONIC), other.incident.key) == (True, "SHIP-1")


def test_an_explained_chronic_error_is_not_the_known_cause_of_a_new_fatal_one():
    answer = ask(journal(*[*CALM, CHRONIC] * 50, UNEXPLAINED))
    assert answer.verdict == Verdict.NEW
    assert answer.deciding_lines[0].endswith(UNEXPLAINED)


def test_of_two_explained_errors_in_a_long_log_neither_is_the_known_cause():
    other = CHRONIC.replace("error", "FATAL")
    assert ask(journal(*CALM * 50, FATAL, *CALM * 50, other, *CALM * 5)).verdict == Verdict.POSSIBLE


def test_a_healthy_log_has_no_error_to_match():
    add(ticket("OPS-9", "Nightly job is slow", f"```\n{journal(*CALM)}\n```"))
    answer = ask(journal(*CALM * 15))
    assert (answer.verdict, answer.no_error_found, answer.deciding_lines) == (Verdict.NEW, True, ())


def test_an_alerts_own_words_do_not_count_against_the_ticket_that_its_log_shows():
    assert alert().verdict == Verdict.NEW
    answer = alert(journal(*CALM, FATAL))
    assert outcome(answer) == (Verdict.KNOWN, "BILL-1")
    assert not answer.no_error_found


@pytest.mark.parametrize("messages", [CALM, [UNEXPLAINED]])
def test_a_ticket_that_names_the_alert_stays_possible_when_the_log_explains_nothing(messages):
    add(ticket("TILL-1", "Paged by ReplicasBelowWanted", "The alert ReplicasBelowWanted fired."))
    assert outcome(alert(journal(*messages))) == (Verdict.POSSIBLE, "TILL-1")


def test_a_log_pasted_as_a_quotation_counts():
    answer = ask(f"> {journal(FATAL)}")
    assert outcome(answer) == (Verdict.KNOWN, "BILL-1")
    assert answer.matches[0].evidence[0].kind == EvidenceKind.SIGNATURE


class TestRunbooks:
    def runbook(self, key, text):
        return ticket(key, key, text, type=TicketType.RUNBOOK)

    def test_an_alert_with_only_its_runbook_is_new(self):
        add(self.runbook("ReplicasBelowWanted", f"The alert ReplicasBelowWanted: {NOTES['summary']}"))
        answer = alert()
        assert (answer.verdict, answer.runbook.key) == (Verdict.NEW, "ReplicasBelowWanted")

    def test_another_alerts_runbook_is_no_answer(self):
        add(self.runbook("ShardsBelowWanted", NOTES["summary"]))
        answer = alert()
        assert (answer.verdict, answer.runbook) == (Verdict.NEW, None)

    def test_a_runbook_that_shows_the_logs_error_counts_like_a_ticket(self):
        add(self.runbook("Vault", f"```\n{journal(UNEXPLAINED)}\n```\nRestore the shares from the safe."))
        assert outcome(alert(journal(UNEXPLAINED))) == (Verdict.KNOWN, "Vault")


def test_why_lists_no_filler_numbers_or_generic_host_family():
    add(ticket("HEAT-1", "Chassis overheats on a worker", "Line 412: the worker chassis is very hot, 95 C."))
    notes = {"summary": "The chassis overheats and is very hot: 95 at line 412"}
    answer = match(Query.from_alert({"alertname": "Hot", "node": "worker-3"}, notes))
    why = " ".join(evidence.text for evidence in answer.matches[0].evidence)
    assert "chassis" in why
    assert not any(word in why for word in ("worker", "412", "95", "very", "line"))


def test_two_shared_symptoms_with_nothing_telling_are_not_known():
    symptoms = [
        "kernel: nfs: server files-1 not responding, still trying",
        "kernel: INFO: task backup:2138 blocked for more than 120 seconds.",
        'kernel: "echo 0 > /proc/sys/kernel/hung_task_timeout_secs" disables this message.',
    ]
    frames = ["kernel: Call Trace:", "kernel:  nfs_wb_page+0x1/0x2", "kernel:  nfs_launder_page+0x3/0x4"]
    add(ticket("NFS-1", "Backups hang", f"```\n{journal(*symptoms, *frames)}\n```", "Fixed by a reboot."))
    assert ask(journal(*symptoms)).verdict == Verdict.POSSIBLE
    assert outcome(ask(journal(*symptoms, *frames))) == (Verdict.KNOWN, "NFS-1")


def test_one_errno_on_two_files_of_the_kernel_is_not_known():
    refused = "agent[5]: error: write /sys/fs/cgroup/cpuset/jobs/{}: no space left on device"
    add(logged("CPU-1", "Job launcher", refused.format("cgroup.procs")))
    assert ask(journal(refused.format("cpuset.cpus"))).verdict != Verdict.KNOWN


def test_the_innermost_error_is_found_under_another_wrapper():
    inner = "tariff index is sealed: generation counter went backwards"
    add(
        logged(
            "TAR-1", "Tariff loader", f"loader[3]: error: nightly refresh failed: cannot open store: {inner}"
        )
    )
    verdict, key = outcome(ask(journal(f"api[9]: error: request aborted: quote lookup failed: {inner}")))
    assert (verdict != Verdict.NEW, key) == (True, "TAR-1")


def test_one_plain_word_in_common_is_not_worth_reading():
    add(ticket("ARC-1", "Archive job hangs", "It hangs at dusk."))
    assert ask("Courthouse is late\nThe notary signs no deed at dusk.").verdict == Verdict.NEW


def test_a_few_lines_that_a_ticket_shows_are_possible_though_they_name_no_failure():
    pause = "heapwatch[4]: mixed collection paused all mutator threads, tenured region compacted"
    add(logged("GC-1", "Tenured heap", pause))
    answer = alert(journal(pause))
    assert (outcome(answer), answer.no_error_found) == ((Verdict.POSSIBLE, "GC-1"), False)
