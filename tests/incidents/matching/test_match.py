"""Behaviour of the fitted model on the demo's tickets, which it was not fitted on."""

from datetime import timedelta

import pytest

from incidents.analysis.query import Query
from incidents.documents import DocumentEntry, EntryKind, Status, TicketType
from incidents.matching.answer import EvidenceKind, Verdict
from incidents.matching.matcher import match, rank
from incidents.models import Problem
from incidents.storage import store, withdraw
from seenbefore.demo import FOLDER
from tests.support.tickets import CREATED, add, ticket
from training.cases import documents

pytestmark = pytest.mark.django_db


def trace(exception, *frames):
    return "\n".join([exception, *(f"\tat org.example.billing.{frame}(Source.java:41)" for frame in frames)])


LEDGER_FRAMES = ("LedgerCache.rateFor", "InvoiceWriter.convertTotals", "NightlyExport.runBatch")
LEDGER = trace("java.lang.IllegalStateException: currency table was never loaded", *LEDGER_FRAMES)
OTHER_TRACE = trace(
    "java.lang.IllegalStateException: printer spool is locked", "SpoolGuard.acquire", "LabelJob.start"
)
THREAD = (
    "The root cause is that the ledger cache starts before the currency table is loaded.",
    "Fixed by making the export wait for the currency table. Deployed today.",
)


def ledger_ticket(key="BILL-1", **fields):
    return ticket(
        key, "Nightly invoice export dies", f"It stops with:\n```\n{LEDGER}\n```", *THREAD, **fields
    )


def ask(text, **options):
    return match(Query.from_text(text), **options)


def keys(answer):
    return [candidate.incident.key for candidate in answer.matches]


def kinds(candidate):
    return {evidence.kind for evidence in candidate.evidence}


@pytest.fixture
def demo():
    add(*documents(FOLDER / "tickets.jsonl", FOLDER / "runbooks"))


def test_an_empty_knowledge_base_calls_everything_new():
    answer = ask(LEDGER)
    assert (answer.verdict, answer.matches) == (Verdict.NEW, [])


@pytest.mark.parametrize("text", ["", "   ", "the and of", "💥", "\0", '" OR NEAR( *', "%s %(x)s"])
def test_text_without_a_telling_term_is_new(text):
    add(ledger_ticket())
    assert ask(text).verdict == Verdict.NEW


def test_a_ticket_is_found_before_the_statistics_know_it(demo):
    list(store([ledger_ticket()]))
    assert keys(ask(LEDGER))[0] == "BILL-1"


def test_a_single_ticket_is_enough():
    add(ledger_ticket())
    assert ask(LEDGER).verdict == Verdict.KNOWN


def test_a_recurrence_is_known_with_its_cause_fix_and_evidence(demo):
    add(ledger_ticket())
    answer = ask(LEDGER)
    leader = answer.matches[0]
    assert (answer.verdict, leader.incident.key) == (Verdict.KNOWN, "BILL-1")
    assert "starts before the currency table" in leader.quotes.cause.text
    assert "wait for the currency table" in leader.quotes.fix.text
    assert EvidenceKind.SIGNATURE in kinds(leader)
    confidences = [candidate.confidence for candidate in answer.matches]
    assert confidences == sorted(confidences, reverse=True)


def test_a_fault_is_found_among_hundreds_of_ordinary_lines(demo):
    add(ledger_ticket())
    noise = [
        f"2026-03-02 09:00:{n % 60:02},001 INFO Scheduler: handled request {n} for tenant{chr(97 + n % 26)}"
        for n in range(600)
    ]
    assert keys(ask("\n".join([*noise[:300], LEDGER, *noise[300:]])))[0] == "BILL-1"


def test_the_same_exception_elsewhere_is_not_known_and_says_what_differs(demo):
    add(ledger_ticket())
    answer = ask(OTHER_TRACE)
    assert answer.verdict != Verdict.KNOWN
    look_alike = answer.matches[keys(answer).index("BILL-1")]
    assert any(evidence.kind == EvidenceKind.DIFFERS and evidence.against for evidence in look_alike.evidence)


def test_a_full_disk_is_not_the_cpuset_fault(demo):
    cpuset = ask(
        "error: write pid 77 to /sys/fs/cgroup/cpuset/slurm/uid_9/job_1/cgroup.procs failed: No space left on device"
    )
    disk = ask("slurmstepd: error: write to /scratch/job-1/out.dat failed: No space left on device")
    assert "cpuset" in cpuset.matches[0].quotes.cause.text
    assert not (disk.verdict == Verdict.KNOWN and keys(disk)[0] == keys(cpuset)[0])


def test_a_bare_symptom_lists_its_causes_and_what_tells_them_apart(demo):
    add(
        ledger_ticket(),
        ticket(
            "SHIP-1",
            "Label printing dies",
            f"It stops with:\n```\n{OTHER_TRACE}\n```",
            "The root cause is a stale lock file.",
            "Fixed by removing the lock on start.",
        ),
    )
    answer = ask("java.lang.IllegalStateException")
    assert (answer.verdict, answer.ambiguous, set(keys(answer)[:2])) == (
        Verdict.POSSIBLE,
        True,
        {"BILL-1", "SHIP-1"},
    )
    assert all(EvidenceKind.TELLS_APART in kinds(candidate) for candidate in answer.matches[:2])


def test_an_unrelated_fault_is_new(demo):
    assert (
        ask("postfix/smtp: 550 5.7.26 unauthenticated email is not accepted due to DMARC policy").verdict
        == Verdict.NEW
    )


def test_a_question_in_other_words_finds_the_ticket(demo):
    add(ticket("MAIL-1", "Courier stops delivering", "The courier daemon logs EMFILE and hangs."))
    assert keys(ask("courier stuck, out of file descriptors"))[0] == "MAIL-1"


def test_a_duplicates_evidence_counts_for_its_original(demo):
    add(
        ticket("BILL-1", "Wrong start order", "Services start in any order.", *THREAD),
        ticket("BILL-2", "Export dies", LEDGER, status=Status.DUPLICATE, duplicate_of="BILL-1"),
    )
    answer = ask(LEDGER)
    assert keys(answer)[0] == "BILL-1"
    assert "BILL-2" not in keys(answer)
    assert EvidenceKind.DUPLICATE in kinds(answer.matches[0])


def test_two_unlinked_tickets_with_one_cause_do_not_weaken_each_other(demo):
    add(ledger_ticket("BILL-1"), ledger_ticket("BILL-2"))
    answer = ask(LEDGER)
    assert (answer.verdict, answer.ambiguous) == (Verdict.KNOWN, False)
    assert EvidenceKind.AGREEMENT in kinds(answer.matches[0])


def test_a_feature_request_is_found_but_gives_no_verdict(demo):
    add(ledger_ticket(type=TicketType.FEATURE))
    answer = ask(LEDGER)
    assert (answer.verdict, keys(answer)[0]) == (Verdict.NEW, "BILL-1")


def test_a_bot_filed_ticket_that_nobody_answered_is_only_tracked(demo):
    filed = DocumentEntry(native_id="description", kind=EntryKind.DESCRIPTION, text=LEDGER, is_bot=True)
    add(ticket("BILL-1", "Export failed", status=Status.OPEN, entries=(filed,)))
    answer = ask(LEDGER)
    assert (answer.verdict, keys(answer)[0]) == (Verdict.NEW, "BILL-1")
    assert EvidenceKind.TRACKED in kinds(answer.matches[0])


def test_a_withdrawn_ticket_is_not_found():
    withdraw([add(ledger_ticket())])
    assert ask(LEDGER).matches == []


def test_a_filter_restricts_what_is_ranked(demo):
    add(ledger_ticket("BILL-1", project="A"), ledger_ticket("BILL-2", project="B"))
    among = Problem.objects.filter(incident__project="A")
    assert keys(ask(LEDGER, among=among)) == ["BILL-1"]
    assert rank(Query.from_text(LEDGER), among) == [among.get().pk]


class TestAlertsWithNoLog:
    def alert(self, annotations=None, **labels):
        return match(Query.from_alert({"alertname": "QuoteFeedStale"} | labels, annotations or {}))

    def named(self, key, text, **fields):
        return ticket(
            key, "Paged by QuoteFeedStale", f"The alert QuoteFeedStale fired. {text}", *THREAD, **fields
        )

    def test_a_name_alone_is_never_known(self, demo):
        add(self.named("FEED-1", ""))
        answer = self.alert()
        assert (answer.verdict, keys(answer)[0]) == (Verdict.POSSIBLE, "FEED-1")
        assert EvidenceKind.ALERT in kinds(answer.matches[0])

    def test_a_few_shared_words_are_never_known(self, demo):
        answer = self.alert({"summary": "Certificate expires soon"}, instance="api.example.org:443")
        assert (answer.verdict, keys(answer)[0]) == (Verdict.POSSIBLE, "T107")

    def test_one_shared_word_and_the_domain_are_not_worth_reading(self, demo):
        answer = self.alert({"summary": "Alerting works."}, instance="zz-1.example.org")
        assert answer.verdict == Verdict.NEW
        assert not any("example" in e.text for found in answer.matches for e in found.evidence)

    def test_the_same_workload_comes_first(self, demo):
        add(self.named("FEED-1", "It was pricing-gateway."), self.named("FEED-2", "It was tariff-loader."))
        answer = self.alert(pod="pricing-gateway-6d4b7c9f5-x2x8q")
        assert keys(answer)[:2] == ["FEED-1", "FEED-2"]
        assert EvidenceKind.PLACE in kinds(answer.matches[0])

    def test_recent_comes_before_old(self, demo):
        add(self.named("FEED-1", ""), self.named("FEED-2", "", created=CREATED - timedelta(days=900)))
        assert keys(self.alert())[:2] == ["FEED-1", "FEED-2"]

    def test_its_runbook_is_found_by_name_and_is_no_known_cause(self, demo):
        answer = self.alert({"summary": "Pod is crash looping."}, alertname="KubePodCrashLooping")
        assert (answer.verdict, answer.runbook.key) == (Verdict.POSSIBLE, "KubePodCrashLooping")

    def test_its_runbook_url_goes_before_its_name(self, demo):
        link = {"runbook_url": "https://docs.example.org/node/nodefilesystemalmostoutofspace/"}
        assert (
            self.alert(link, alertname="KubePodCrashLooping").runbook.key == "NodeFilesystemAlmostOutOfSpace"
        )
