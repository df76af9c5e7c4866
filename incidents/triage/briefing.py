"""Everything that the page of one alert says."""

from dataclasses import replace
from functools import cached_property

from incidents.alerts.incoming import web_link
from incidents.alerts.models import Alert
from incidents.analysis.query import Query
from incidents.label_matchers import format_matchers
from incidents.lessons.models import CONFIRMATIONS, JUDGEMENTS, Lesson
from incidents.lessons.rules import IgnoreRules, Pins
from incidents.matching.answer import Answer, Candidate, Evidence, EvidenceKind, Quotes, Verdict, best_quotes
from incidents.matching.lessons import WORTH_READING, target_id
from incidents.matching.matcher import match
from incidents.triage import related_alerts
from incidents.triage.inbox import summary_of
from incidents.triage.related_alerts import place_name
from incidents.triage.suggested_commands import deciding_commands

LESSONS_SHOWN = 20


class Briefing:
    """The alert may be unsaved, when it is known from a link alone."""

    def __init__(self, alert: Alert) -> None:
        self.alert = alert
        self.query = alert.query()
        self.answer = _current_answer(alert, self.query)
        self.place = place_name(alert.labels)
        self.summary = summary_of(alert)
        self.commands = deciding_commands(alert.labels)
        self.runbook_url = web_link(self.query.runbook_url)
        self.labels = [
            (name, value, format_matchers({name: value}))
            for name, value in sorted(alert.labels.items())
            if name != "alertname"
        ]
        self.links = [
            (name, url)
            for name, note in alert.annotations.items()
            if " " not in note and (url := web_link(note))
        ]
        self.neighbours = related_alerts.neighbours(alert)
        self.past = related_alerts.past(alert, self.judgements)

    @cached_property
    def leading(self) -> list[Candidate]:
        """The answer itself: one incident, or each of the causes that share the symptom."""
        if self.answer.verdict == Verdict.NEW:
            return []
        first, rest = self.answer.matches[:1], self.answer.matches[1:]
        return first + [other for other in rest if self.answer.ambiguous and _is_rival(other)]

    @cached_property
    def common_evidence(self) -> list[Evidence]:
        first, *rest = self.leading
        return [item for item in first.evidence if all(item in other.evidence for other in rest)]

    @property
    def rivals(self) -> list[Candidate]:
        """The leading candidates, each with only the evidence that sets it apart."""

        def sets_apart(item: Evidence) -> bool:
            return item.kind != EvidenceKind.WORDS and item not in self.common_evidence

        return [replace(one, evidence=list(filter(sets_apart, one.evidence))) for one in self.leading]

    @property
    def others(self) -> list[Candidate]:
        return [candidate for candidate in self.answer.matches if candidate not in self.leading]

    @property
    def others_are_worth_reading(self) -> bool:
        return self.answer.verdict == Verdict.POSSIBLE and any(map(_is_rival, self.others))

    @cached_property
    def runbook_quotes(self) -> Quotes | None:
        """What the runbook prescribes, unless the answer is known or has said so already."""
        runbook, leaders = self.answer.runbook, [candidate.incident for candidate in self.leading]
        if not runbook or runbook in leaders or self.answer.verdict == Verdict.KNOWN:
            return None
        main_problem = runbook.problems.filter(anchor="").values_list("pk", flat=True)
        return next(iter(best_quotes(main_problem).values()), None)

    @cached_property
    def judgements(self) -> list[Lesson]:
        likeness = Query.from_alert(self.alert.labels, self.alert.annotations).likeness
        lessons = Lesson.objects.standing().filter(kind__in=JUDGEMENTS, bare_likeness=likeness)
        return list(lessons.select_related("incident").defer("pasted")[:LESSONS_SHOWN])

    @cached_property
    def lessons(self) -> list[Lesson]:
        """All that was taught and bears on it."""
        ignoring = IgnoreRules.load().covering(self.alert.labels) if self.alert.ignored else []
        return [*ignoring, *Pins.load().matching(self.query), *self.judgements]

    @cached_property
    def confirmed_ids(self) -> set[int]:
        """The incidents that were last confirmed for this very firing, on the evidence that it has now."""
        last_word = {
            target_id(lesson): lesson.kind
            for lesson in reversed(self.judgements)
            if related_alerts.was_taught_on(lesson, self.alert) and lesson.likeness == self.query.likeness
        }
        return {incident_id for incident_id, kind in last_word.items() if kind in CONFIRMATIONS}


def _current_answer(alert: Alert, query: Query) -> Answer:
    """Nobody waits for a worker: without a stored answer that still holds, one is worked out here."""
    if alert.match and not alert.match.outdated:
        return alert.match.answer()
    return match(query)


def _is_rival(candidate: Candidate) -> bool:
    kinds = {evidence.kind for evidence in candidate.evidence}
    return candidate.confidence >= WORTH_READING or EvidenceKind.TELLS_APART in kinds
