"""Everything that the page of one alert says."""

from dataclasses import replace
from functools import cached_property

from incidents.alerts.models import Alert
from incidents.analysis.query import Query
from incidents.analysis.sanitising import web_link
from incidents.label_matchers import format_matchers
from incidents.lessons.likeness import Taught, Traits
from incidents.lessons.models import Lesson
from incidents.lessons.rules import IgnoreRules
from incidents.matching.answer import Answer, Candidate, Evidence, EvidenceKind, Quotes, Verdict, best_quotes
from incidents.matching.lessons import is_worth_reading
from incidents.matching.matcher import match
from incidents.triage import related_alerts
from incidents.triage.alert_log import AlertLog
from incidents.triage.inbox import summary_of
from incidents.triage.suggested_commands import deciding_commands

LESSONS_SHOWN = 20


class Briefing:
    """The alert may be unsaved, when it is known from a link alone."""

    def __init__(self, alert: Alert) -> None:
        self.alert = alert
        self.query = alert.query()
        self.answer = _current_answer(alert, self.query)
        self.log = AlertLog(alert, self.query, self.answer)
        self.own_words = self.query.without_log()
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
        self.past = related_alerts.past(alert, self.taught.considered)

    @cached_property
    def leading(self) -> list[Candidate]:
        """The answer itself: one incident, or each of the causes that share the symptom."""
        if self.answer.verdict == Verdict.NEW:
            return []
        first, rest = self.answer.matches[:1], self.answer.matches[1:]
        return first + [
            other for other in rest if self.answer.ambiguous and is_worth_reading(other, self.answer)
        ]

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
        """The alert's runbook has a card of its own."""
        rest = [candidate for candidate in self.answer.matches if candidate not in self.leading]
        return [candidate for candidate in rest if candidate.incident != self.answer.runbook]

    @property
    def others_are_worth_reading(self) -> bool:
        return self.answer.verdict == Verdict.POSSIBLE and any(
            is_worth_reading(other, self.answer) for other in self.others
        )

    @cached_property
    def runbook_quotes(self) -> Quotes | None:
        """What the runbook prescribes, unless a past incident says better or one of its sections leads."""
        runbook, leaders = self.answer.runbook, [candidate.incident for candidate in self.leading]
        if not runbook or runbook in leaders or self.answer.verdict == Verdict.KNOWN:
            return None
        main_problem = runbook.problems.filter(anchor="").values_list("pk", flat=True)
        return next(iter(best_quotes(main_problem).values()), None)

    @cached_property
    def is_telling(self) -> bool:
        return (self.taught.traits or Traits.of(self.query)).is_telling

    @cached_property
    def taught(self) -> Taught:
        return Taught.about(self.query)

    @cached_property
    def lessons(self) -> list[tuple[Lesson, bool]]:
        """What was taught on its like, each with whether it applies to this alert."""
        ignoring = IgnoreRules.load().covering(self.alert.labels) if self.alert.ignored else []
        in_force = self.taught.in_force
        taught = [(lesson, lesson in in_force) for lesson in self.taught.considered[:LESSONS_SHOWN]]
        return [*((rule, True) for rule in ignoring), *taught]

    @cached_property
    def confirmed_ids(self) -> set[int]:
        """The incidents that were confirmed for this very firing, on the evidence that it has now."""
        return {
            lesson.target_id
            for lesson in (*self.taught.deciding, *self.taught.recalled)
            if related_alerts.was_taught_on(lesson, self.alert) and not self.taught.unseen_errors(lesson)
        }


def _current_answer(alert: Alert, query: Query) -> Answer:
    """Nobody waits for a worker: without a stored answer that still holds, one is worked out here."""
    if alert.match and not alert.match.outdated and alert.answer:
        return alert.answer
    return match(query)
