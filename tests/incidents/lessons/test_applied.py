import pytest

from incidents.analysis.query import Query
from incidents.documents import Status
from incidents.lessons import likeness, teaching
from incidents.lessons.likeness import Example
from incidents.lessons.models import Lesson, LessonKind
from incidents.lessons.written import Draft, write_incident
from incidents.matching.answer import Answer, Candidate, EvidenceKind, Quotes, Verdict
from incidents.matching.lessons import apply_lessons
from incidents.storage import reanalyse, withdraw
from tests.support.runbooks import runbook
from tests.support.tickets import add, ticket

pytestmark = pytest.mark.django_db

OUT_OF_HEAP = "java.lang.OutOfMemoryError: Java heap space\n\tat org.example.cart.Cache.load(Cache.java:41)"
BAD_CONFIG = "ERROR could not parse the settings file: unexpected key 'retries' in section payments"


def crash(pod="cart-59c6b8d7f4-t6q2z", log="", pasted=""):
    labels = {"alertname": "KubePodCrashLooping", "namespace": "shop", "pod": pod}
    return Example(labels, {"summary": "Pod is crash looping.", "description": log}, pasted)


def next_crash(**evidence):
    return crash("cart-7b8c9d6f5g-x2x4z", **evidence)


def answer_to(example, verdict=Verdict.NEW, *ranked, **rest):
    """What lessons make of a ranking of (incident, confidence) pairs."""
    matches = [Candidate(incident.problems.get(), confidence, Quotes()) for incident, confidence in ranked]
    query = Query.from_alert(example.labels, example.annotations, example.pasted)
    return apply_lessons(query, Answer(verdict, matches, **rest), 5)


def summary(answer):
    return answer.verdict, [candidate.incident.key for candidate in answer.matches]


def confirm(example, incident):
    return teaching.judge(LessonKind.CONFIRM, example, incident, "user-1")


def reject(example, incident):
    return teaching.judge(LessonKind.REJECT, example, incident, "user-1")


@pytest.fixture
def heap():
    return add(ticket("OPS-1", "Cart runs out of memory"))


@pytest.fixture
def config():
    return add(ticket("OPS-2", "Cart cannot read its settings"))


def test_without_lessons_two_queries_change_nothing(heap, django_assert_num_queries):
    problem = heap.problems.select_related("incident__source").get()
    answer = Answer(Verdict.KNOWN, [Candidate(problem, 0.9, Quotes())])
    with django_assert_num_queries(2):
        assert apply_lessons(Query.from_alert(crash().labels, {}), answer, 5) == answer


def test_a_confirmation_with_telling_evidence_makes_the_next_like_alert_known(heap):
    confirm(crash(log=OUT_OF_HEAP), heap)
    assert summary(answer_to(next_crash(log=OUT_OF_HEAP))) == (Verdict.KNOWN, ["OPS-1"])


def test_a_confirmation_without_telling_evidence_only_recalls_last_time(heap, config):
    confirm(crash(), heap)
    answer = answer_to(next_crash(), Verdict.KNOWN, (config, 0.9))

    assert summary(answer) == (Verdict.POSSIBLE, ["OPS-1", "OPS-2"])
    [evidence] = answer.matches[0].evidence
    assert evidence.kind == EvidenceKind.TAUGHT
    assert evidence.text.startswith("Last time this was OPS-1 (user-1")


def test_a_confirmation_does_not_lower_a_known_that_agrees(heap):
    confirm(crash(), heap)
    assert summary(answer_to(next_crash(), Verdict.KNOWN, (heap, 0.9))) == (Verdict.KNOWN, ["OPS-1"])


@pytest.mark.parametrize("how", ["log", "pasted"])
def test_one_workload_with_two_causes_keeps_them_apart(heap, config, how):
    confirm(crash(**{how: OUT_OF_HEAP}), heap)
    assert summary(answer_to(next_crash(**{how: BAD_CONFIG}))) == (Verdict.NEW, [])

    confirm(crash(**{how: BAD_CONFIG}), config)
    assert summary(answer_to(next_crash(**{how: OUT_OF_HEAP}))) == (Verdict.KNOWN, ["OPS-1"])
    assert summary(answer_to(next_crash(**{how: BAD_CONFIG}))) == (Verdict.KNOWN, ["OPS-2"])


def test_what_pasted_output_proved_is_recalled_for_a_bare_alert(heap, config):
    confirm(crash(pasted=OUT_OF_HEAP), heap)
    confirm(crash(pasted=BAD_CONFIG), config)
    reject(crash(pasted=BAD_CONFIG), heap)
    answer = answer_to(next_crash())

    assert summary(answer) == (Verdict.POSSIBLE, ["OPS-2", "OPS-1"])
    assert answer.ambiguous


def test_a_lesson_does_not_reach_another_workload(heap):
    confirm(crash(log=OUT_OF_HEAP), heap)
    assert summary(answer_to(crash("search-59c6b8d7f4-t6q2z", OUT_OF_HEAP))) == (Verdict.NEW, [])


def test_evidence_traced_to_two_incidents_decides_only_once_one_is_rejected(heap, config):
    example = crash(log=OUT_OF_HEAP)
    confirm(example, heap)
    confirm(example, config)
    assert summary(answer_to(example)) == (Verdict.POSSIBLE, ["OPS-2", "OPS-1"])

    reject(example, config)
    assert summary(answer_to(example)) == (Verdict.KNOWN, ["OPS-1"])


@pytest.mark.parametrize(("confidence", "verdict"), [(0.9, Verdict.POSSIBLE), (0.01, Verdict.NEW)])
def test_the_runner_up_does_not_inherit_a_rejected_known(heap, config, confidence, verdict):
    reject(crash(), heap)
    answer = answer_to(next_crash(), Verdict.KNOWN, (heap, 0.95), (config, confidence))
    assert summary(answer) == (verdict, ["OPS-2"])


def test_a_runbook_does_not_become_possible_by_a_rejection(heap):
    reject(crash(), heap)
    guide = add(runbook(("Mitigation", "Restart the relay.")))
    assert answer_to(crash(), Verdict.KNOWN, (heap, 0.9), (guide, 0.5)).verdict == Verdict.NEW


def test_an_incident_written_from_one_alert_is_no_lead_for_another_that_is_worded_alike():
    written = write_incident(Draft(title="Crash on cart", description="Pod is crash looping."), "user-1")
    assert summary(answer_to(crash(), Verdict.POSSIBLE, (written.incident, 0.5))) == (Verdict.NEW, [])


def test_rejecting_a_runner_up_keeps_the_verdict(heap, config):
    reject(crash(), config)
    answer = answer_to(next_crash(), Verdict.KNOWN, (heap, 0.95), (config, 0.3))
    assert summary(answer) == (Verdict.KNOWN, ["OPS-1"])


def test_an_undone_lesson_stops_applying_and_stays_in_the_history(heap):
    teaching.undo(reject(crash(), heap), "user-2")

    assert summary(answer_to(crash(), Verdict.KNOWN, (heap, 0.95))) == (Verdict.KNOWN, ["OPS-1"])
    assert Lesson.objects.get().undone_by == "user-2"


def test_a_double_click_teaches_once(heap):
    assert confirm(crash(), heap) == confirm(crash(), heap)


def test_a_lesson_follows_its_ticket_to_the_original(heap, config):
    confirm(crash(log=OUT_OF_HEAP), config)
    add(ticket("OPS-2", "Cart dies", status=Status.DUPLICATE, duplicate_of="OPS-1"))
    assert summary(answer_to(crash(log=OUT_OF_HEAP))) == (Verdict.KNOWN, ["OPS-1"])


def test_a_lesson_survives_sync_and_reanalysis_but_not_withdrawal(heap):
    example = crash(log=OUT_OF_HEAP)
    confirm(example, heap)
    reanalyse([add(ticket("OPS-1", "Renamed", "Rewritten."))])
    assert summary(answer_to(example)) == (Verdict.KNOWN, ["OPS-1"])

    withdraw([heap])
    assert summary(answer_to(example)) == (Verdict.NEW, [])


def test_a_likeness_from_an_older_version_is_recomputed(heap):
    confirm(crash(log=OUT_OF_HEAP), heap)
    Lesson.objects.update(likeness="0-old", bare_likeness="0-old", likeness_version="0.0")

    assert summary(answer_to(next_crash(log=OUT_OF_HEAP))) == (Verdict.KNOWN, ["OPS-1"])
    assert Lesson.objects.get().likeness_version == likeness.VERSION


def test_a_pinned_rule_says_known_without_telling_evidence(heap):
    teaching.pin('namespace="shop"', "crash loop", heap, "user-1")

    assert summary(answer_to(crash())) == (Verdict.KNOWN, ["OPS-1"])
    assert summary(answer_to(Example({"namespace": "shop"}, {"summary": "Slow"}))) == (Verdict.NEW, [])


def test_of_a_rule_and_a_rejection_the_newer_wins(heap):
    reject(crash(), heap)
    teaching.pin('namespace="shop"', "", heap, "user-1")
    assert summary(answer_to(crash())) == (Verdict.KNOWN, ["OPS-1"])

    reject(crash(), heap)
    assert summary(answer_to(crash())) == (Verdict.NEW, [])
    assert summary(answer_to(crash("search-0"))) == (Verdict.KNOWN, ["OPS-1"])


def test_rejecting_one_of_two_rival_causes_leaves_the_other(heap, config):
    reject(crash(), heap)
    answer = answer_to(crash(), Verdict.POSSIBLE, (heap, 0.15), (config, 0.1), ambiguous=True)
    assert (*summary(answer), answer.ambiguous) == (Verdict.POSSIBLE, ["OPS-2"], False)


@pytest.mark.parametrize("how", ["log", "pasted"])
@pytest.mark.parametrize(
    ("taught_on", "second_line", "verdict"),
    [
        ("Failed to load 120 prices in 3.5s", "Failed to load 98 prices in 12.1s", Verdict.KNOWN),
        ("Failed to load 120 prices", "Failed to renew the certificate", Verdict.POSSIBLE),
        ("Failed to load 120 prices", "", Verdict.POSSIBLE),
        ("Cannot connect to port 5432", "Cannot connect to port 6379", Verdict.POSSIBLE),
    ],
)
def test_only_the_same_lines_make_a_like_alert_known(heap, how, taught_on, second_line, verdict):
    confirm(crash(**{how: f"{OUT_OF_HEAP}\n{taught_on}"}), heap)
    answer = answer_to(next_crash(**{how: f"{OUT_OF_HEAP}\n{second_line}"}))
    assert (answer.verdict == Verdict.KNOWN) == (verdict == Verdict.KNOWN)


def test_the_names_of_pods_and_hosts_in_its_text_make_no_difference(heap):
    def on(pod, node):
        labels = {"alertname": "Crash", "namespace": "shop", "pod": pod, "node": f"{node}.example.org"}
        return Example(labels, {"summary": f"shop/{pod} on {node}.", "description": OUT_OF_HEAP})

    confirm(on("cart-59c6b8d7f4-t6q2z", "alder"), heap)
    assert answer_to(on("cart-7b8c9d6f5g-bxdxz", "birch")).verdict == Verdict.KNOWN


def test_what_was_taught_without_a_log_still_holds_once_logs_are_collected(heap, config):
    confirm(crash(), heap)
    reject(crash(), config)
    answer = answer_to(next_crash(pasted=BAD_CONFIG), Verdict.POSSIBLE, (config, 0.5))
    assert summary(answer) == (Verdict.POSSIBLE, ["OPS-1"])

    confirm(crash(log=OUT_OF_HEAP), heap)
    assert answer_to(next_crash(log=OUT_OF_HEAP, pasted=BAD_CONFIG)).verdict == Verdict.KNOWN


def test_a_log_that_proves_an_incident_outweighs_a_guess_from_last_time(heap, config):
    confirm(crash(), heap)
    answer = answer_to(
        next_crash(pasted=BAD_CONFIG), Verdict.KNOWN, (config, 0.9), deciding_lines=(BAD_CONFIG,)
    )
    assert (*summary(answer), answer.deciding_lines) == (Verdict.KNOWN, ["OPS-2", "OPS-1"], (BAD_CONFIG,))


def test_a_log_that_proves_a_rejected_incident_brings_it_back_as_possible_and_says_so(config):
    def proven():
        return answer_to(crash(pasted=BAD_CONFIG), Verdict.KNOWN, (config, 0.9), deciding_lines=(BAD_CONFIG,))

    reject(crash(), config)
    assert summary(proven()) == (Verdict.POSSIBLE, ["OPS-2"])
    assert proven().matches[0].evidence[-1].text.startswith("Rejected for a like alert")

    reject(crash(pasted=BAD_CONFIG), config)
    assert (*summary(proven()), proven().deciding_lines) == (Verdict.NEW, [], ())


def test_a_further_error_does_not_bring_back_what_was_overruled_on_the_deciding_one(heap, config):
    def with_a_further_error():
        example = next_crash(pasted=f"{BAD_CONFIG}\n{OUT_OF_HEAP}")
        return answer_to(example, Verdict.KNOWN, (heap, 0.9), deciding_lines=(OUT_OF_HEAP.splitlines()[0],))

    confirm(crash(pasted=OUT_OF_HEAP), config)
    assert summary(with_a_further_error()) == (Verdict.POSSIBLE, ["OPS-2", "OPS-1"])
    reject(crash(pasted=OUT_OF_HEAP), heap)
    assert summary(with_a_further_error()) == (Verdict.POSSIBLE, ["OPS-2"])


def test_a_lesson_keeps_only_the_errors_of_a_log_and_knows_them_among_other_lines(heap):
    def log(*calm):
        return "\n".join([*(f"INFO served {path}" for path in calm), OUT_OF_HEAP, "INFO shutting down"])

    assert confirm(crash(pasted=log("/basket/of/user-7")), heap).pasted == OUT_OF_HEAP
    Lesson.objects.update(likeness_version="0.0", faults=[])
    assert answer_to(next_crash(pasted=log("/prices", "/health"))).verdict == Verdict.KNOWN


def test_a_rule_on_an_exporters_workload_still_fits(heap):
    teaching.pin('workload="node-exporter"', "", heap, "user-1")
    labels = {"alertname": "NodeRAIDDegraded", "namespace": "monitoring", "pod": "node-exporter-x2x4z"}
    assert answer_to(Example(labels, {})).verdict == Verdict.KNOWN


def test_secrets_in_the_example_are_masked(heap):
    lesson = confirm(crash(log="password=hunter2hunter2", pasted="password=hunter2hunter2"), heap)
    assert "hunter2" not in f"{lesson.annotations} {lesson.pasted}"
