from dataclasses import replace

import pytest

from incidents.analysis.findings import FindingKind, FindingState
from incidents.documents import Change, ChangeKind
from incidents.lessons import teaching
from incidents.lessons.models import InvalidLesson, Lesson, LessonKind
from incidents.lessons.written import Draft, current_draft, write_incident
from incidents.matching.answer import best_quotes
from incidents.models import Finding, Incident
from incidents.storage import reanalyse, store, withdraw
from tests.support.tickets import add, ticket

pytestmark = pytest.mark.django_db

ASIDE = "The night batch holds the `ledger` lock until dawn."
FIX = "Fixed by raising the connection limit to 400."
RELEASE = Change(kind=ChangeKind.VERSION, name="2.4.1")


def outage(*comments):
    return ticket("OPS-1", "Database is down", "It stopped answering.", *(comments or (f"Hm. {ASIDE}", FIX)))


def quotes(incident):
    problem = incident.problems.get(anchor="")
    return best_quotes([problem.pk])[problem.pk]


def mark_aside(incident, quote=ASIDE):
    return teaching.mark(incident.entries.get(native_id="1"), quote, FindingKind.CAUSE, "user-3")


@pytest.fixture
def incident():
    return add(outage())


def test_a_marked_passage_is_quoted_with_its_own_author(incident):
    mark_aside(incident)
    cause = quotes(incident).cause

    assert (cause.text, cause.author, cause.taught_by) == (ASIDE, "user-2", "user-3")
    assert cause.entry.text[cause.start : cause.end] == ASIDE
    assert cause.confidence > 1


def test_a_passage_can_be_marked_as_the_browser_shows_it(incident):
    assert mark_aside(incident, ASIDE.replace("`", "")).text == ASIDE


@pytest.mark.parametrize("quote", ["", "Words that nobody wrote there.", "lock " * 200])
def test_a_bad_passage_is_refused(incident, quote):
    with pytest.raises(InvalidLesson):
        mark_aside(incident, quote)
    assert not Lesson.objects.exists()


def test_a_mark_survives_sync_and_reanalysis(incident):
    mark_aside(incident)
    add(outage(f"Edited, so that every offset moves. {ASIDE}", FIX, "Closing."))
    reanalyse([incident])
    assert quotes(incident).cause.text == ASIDE


def test_a_mark_follows_a_small_edit(incident):
    mark_aside(incident)
    edited = ASIDE.replace("night", "nightly")
    add(outage(f"Hm. {edited} Odd.", FIX))
    assert quotes(incident).cause.text == edited


def test_text_that_leaves_the_ticket_leaves_the_lesson(incident):
    mark_aside(incident)
    add(outage("(removed)", FIX))

    assert Lesson.objects.get().text == ""
    assert not Finding.objects.exclude(taught_by="").exists()


def test_a_withdrawn_ticket_is_not_readable_through_its_lessons(incident):
    teaching.undo(mark_aside(incident), "user-3")
    teaching.write(incident, "The ledger lock.", FindingKind.CAUSE, "user-3")
    withdraw([incident])

    assert [lesson.readable_text for lesson in Lesson.objects.all()] == ["", ""]
    assert Lesson.objects.get(kind=LessonKind.MARK).text == ""


def test_the_newest_correction_wins_and_undo_brings_back_the_one_before(incident):
    mark_aside(incident)
    better = teaching.write(incident, "A lock is held all night.", FindingKind.CAUSE, "user-4")
    assert (quotes(incident).cause.text, quotes(incident).cause.author) == (better.text, "user-4")

    teaching.undo(better, "user-4")
    assert quotes(incident).cause.text == ASIDE


@pytest.mark.parametrize(
    ("kind", "state"),
    [(LessonKind.OBSOLETE, FindingState.OBSOLETE), (LessonKind.RULE_OUT, FindingState.RULED_OUT)],
)
def test_a_retired_fix_is_not_offered_until_undone(incident, kind, state):
    fix = quotes(incident).fix
    lesson = teaching.assess(kind, fix, "user-3")
    add(outage(ASIDE, FIX))

    assert quotes(incident).fix is None
    assert Finding.objects.get(taught_by="user-3").state == state
    teaching.undo(lesson, "user-3")
    assert quotes(incident).fix.text == fix.text


@pytest.mark.parametrize(
    ("later", "is_repeat"),
    [
        (FIX, True),
        ("As said above, we fixed this by raising the connection limit to 400.", True),
        ("The fix was to raise the connection limit to 400.", True),
        ("Fixed by raising the connection limit to 800.", False),
        ("Fixed by raising the memory limit to 400.", False),
    ],
)
def test_a_retired_fix_stays_retired_when_a_later_comment_repeats_it(incident, later, is_repeat):
    teaching.assess(LessonKind.OBSOLETE, quotes(incident).fix, "user-3")
    add(outage(ASIDE, FIX, later))
    found = quotes(incident)

    assert found.retired_fix.text == FIX
    assert (later in [quote.text for quote in (found.fix, *found.passages) if quote]) != is_repeat


def test_better_words_for_a_fix_keep_the_release_that_it_shipped_in():
    incident = add(replace(outage(), changes=(RELEASE,)))
    teaching.write(incident, "Allow more connections.", FindingKind.FIX, "user-3")
    assert [change["name"] for change in quotes(incident).fix.changes] == ["2.4.1"]


def test_a_fix_that_shipped_undescribed_can_be_retired():
    incident = add(replace(outage("Closing."), changes=(RELEASE,)))
    teaching.assess(LessonKind.OBSOLETE, Finding.objects.get(state=FindingState.SHIPPED), "user-3")
    assert (quotes(incident).shipped, quotes(incident).retired_fix.text) == ((), "2.4.1")


def test_a_mark_returns_with_its_passage(incident):
    mark_aside(incident)
    withdraw([incident])
    list(store([outage()], live=True))
    assert quotes(incident).cause.text == ASIDE


def test_a_written_remedy_can_be_retired(incident):
    teaching.write(incident, "Restart the pooler.", FindingKind.WORKAROUND, "user-3")
    teaching.assess(LessonKind.RULE_OUT, quotes(incident).workaround, "user-4")
    assert Finding.objects.get(text="Restart the pooler.").state == FindingState.RULED_OUT


DRAFT = Draft(title="Peer drops BGP", description="Hold timer expired", cause="A bent fibre.", fix="Swap it.")


def test_a_written_incident_quotes_exactly_what_its_author_said():
    incident = write_incident(DRAFT, "user-1").incident
    reanalyse([incident])
    found = quotes(incident)

    assert (found.cause.text, found.workaround, found.fix.text) == ("A bent fibre.", None, "Swap it.")
    assert incident.source.name == "Written here"


def test_undoing_revisions_goes_back_step_by_step():
    first = write_incident(DRAFT, "user-1")
    second = write_incident(replace(DRAFT, cause="A failing optic."), "user-2", first.incident)
    assert quotes(first.incident).cause.text == "A failing optic."

    teaching.undo(second, "user-2")
    assert current_draft(first.incident) == DRAFT
    assert quotes(first.incident).cause.text == "A bent fibre."

    teaching.undo(first, "user-2")
    assert not Incident.objects.exists()


def test_an_edit_leaves_the_corrections_and_dates_of_the_parts_that_it_did_not_touch():
    first = write_incident(DRAFT, "user-1")
    incident = first.incident
    teaching.write(incident, "A failing optic.", FindingKind.CAUSE, "user-2")
    write_incident(replace(DRAFT, title="Peer drops its session"), "user-3", incident)
    found = quotes(incident)
    assert (found.cause.text, found.fix.author, found.fix.created) == (
        "A failing optic.",
        "user-1",
        first.created,
    )

    write_incident(replace(DRAFT, cause="A loose patch cable."), "user-3", incident)
    assert quotes(incident).cause.text == "A loose patch cable."


def test_a_tracker_ticket_cannot_be_rewritten(incident):
    with pytest.raises(InvalidLesson, match="Edit it there"):
        write_incident(DRAFT, "user-1", incident)
