from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.documents import Status, TicketType, Tracker
from tests.support.exports import assert_named_or_refused, damaged, read, read_one, texts

BUGZILLA_PAGE = """\
Bug 31 - Queue stalls
Status:\tRESOLVED DUPLICATE of bug 7
Product:\tBroker\tAssignee:\tuser-2 <u2>
See Also:\thttps://other.example.org/show_bug.cgi?id=8

Description user-1 2025-03-14 06:30:00 PDT
It stalls.

Comment 1 user-2 2025-03-15 10:00:00 UTC
Old segments.

You need to log in before you can comment on or make changes to this bug.
"""
JIRA_PAGE = """\
  1. Broker
  2. MQ-1

Queue stalls

Details
    • Type: Bug
    • Resolution: Fixed
    • Fix Version/s: 3.1, 4.0

    Description

      It stalls.

    Activity
    Hide
    user-2 added a comment - 15/Mar/25 10:00 AM - edited
      Old segments.
    Show
    user-2 added a comment - 15/Mar/25 10:00 AM - edited Old segments.

People
  Assignee:
  user-2
"""
PRINTED_JIRA_PAGE = """\
[MQ-1] Queue stalls Created: 14/Mar/25  Updated: 15/Mar/25
Status:\tResolved
Assignee:\tuser-2

 Description
It stalls.

 Comments
Comment by user-2 [ 15/Mar/25 10:00 ]
Old segments.
Generated at Sat Mar 15 12:00:00 UTC 2025 using Jira 9.12.
"""
PHABRICATOR_PAGE = """\
Maniphest
T12
Queue stalls
Closed, ResolvedPublic
Assigned To
\tuser-2
Authored By
\tuser-1
Description
It stalls.
Related Objects
T99 Another task
Event Timeline
user-1 created this task.Mar 14 2025, 1:30 PM
user-2 added a comment.Edited · Mar 15 2025, 10:00 AM
Comment Actions
Old segments.
user-2 closed this task as Resolved.Mar 16 2025, 9:00 AM
Log In to Comment
"""
PAGES = [BUGZILLA_PAGE, JIRA_PAGE, PRINTED_JIRA_PAGE, PHABRICATOR_PAGE]


@pytest.mark.parametrize(
    ("page", "key", "status"),
    list(zip(PAGES, ["31", "MQ-1", "MQ-1", "T12"], ["duplicate", "fixed", "fixed", "fixed"], strict=True)),
    ids=["bugzilla", "jira", "jira-printed", "phabricator"],
)
def test_a_saved_page_gives_its_ticket_and_thread(page, key, status):
    ticket = read_one("page.txt", page)
    assert (ticket.key, ticket.title, ticket.status, ticket.assignee) == (
        key,
        "Queue stalls",
        status,
        "user-2",
    )
    assert texts(ticket) == ["It stalls.", "Old segments."]
    assert (ticket.entries[1].author, ticket.entries[1].created) == (
        "user-2",
        datetime(2025, 3, 15, 10, tzinfo=UTC),
    )
    assert (ticket.partial, ticket.origin) == (True, "")


def test_a_bug_page_copied_as_a_table_without_headlines_keeps_its_key_and_words():
    table = "| Summary: | Stalls | | |\n| Product: | Broker | Component: | Log |\n| Status: | CLOSED FIXED |"
    ticket = read_one("page.txt", f"Bug 31\n{table}\nOld segments.")
    assert (ticket.key, ticket.title, ticket.status) == ("31", "Stalls", Status.FIXED)
    assert texts(ticket)[0].endswith("Old segments.")


GRAPH = """\
Description
| Status | Assigned | Task |
| Open | None | T11 Make the broker reliable |
| Resolved | user-2 | T12 Queue stalls |
Event Timeline
It stalls, as in T11.
"""


def test_a_task_graph_gives_the_key_only_with_a_second_clue():
    assert read_one("page.txt", GRAPH).key == "page"
    logged = read_one("page.txt", f"{GRAPH}Mentioned in SAL (#ops) <user-2> pruned (T12)\n")
    assert (logged.key, logged.title, logged.status) == ("T12", "Queue stalls", Status.FIXED)


def test_a_thread_without_a_key_is_an_incident_named_after_its_file():
    post = "Change 7 merged by user-2:\n\nPrune segments\n\nhttps://review.example.org/7"
    thread = read_one("stall.txt", f"The queue stalled. See the graph.\n\n{post}\n\nFine since.")
    assert (thread.key, thread.title, thread.type) == ("stall", "The queue stalled", TicketType.INCIDENT)
    assert [entry.is_bot for entry in thread.entries] == [False, True, False]


def test_headed_text_is_a_runbook_unless_people_tell_what_they_did():
    headed = "Broker\n======\n\nQueue stalls\n\n  • {}.\n\nSlow consumers\n\n{}."
    runbook = read_one("broker.txt", headed.format("Check the disk", "Restart them"))
    assert (runbook.title, runbook.type, runbook.tracker) == ("Broker", TicketType.RUNBOOK, Tracker.OTHER)
    assert [(entry.title, entry.text) for entry in runbook.entries][1] == (
        "Queue stalls",
        "- Check the disk.",
    )
    thread = read_one("broker.txt", headed.format("I checked the disk", "We restarted them"))
    assert thread.type is TicketType.INCIDENT


@pytest.mark.parametrize("text", PAGES, ids=range(4))
@given(data=st.data())
def test_damaged_text_gives_one_named_document_or_one_refusal(text, data):
    assert_named_or_refused(data.draw(damaged(text)))


def test_a_jira_page_survives_the_dashes_of_a_word_processor():
    assert read_one("a.txt", JIRA_PAGE.replace(" - ", " – ")) == read_one("a.txt", JIRA_PAGE)


COPIED_BUG = """\
Bugzilla – Bug 31\tQueue stalls\tLast modified: 2025-03-15 10:00:00 UTC
Bug 31 - Queue stalls{edit}
Status:\tRESOLVED FIXED{edit}
Product:\t
Broker
Component:\tLog (show other bugs)
Assignee:\tuser-2{edit}
{notes}
{buttons}Descriptionuser-1 2025-03-14 06:30:00 PDT
It stalls.
[+]Comment 1Comment hidden (spam)
{buttons}Comment 2user-2 2025-03-15 10:00:00 UTC
Old segments.
{ending}Format For Printing  - XML  - Clone This Bug  - Top of page
"""
LOGGED_OUT = {
    "edit": "",
    "buttons": "",
    "ending": "",
    "notes": "Note\nYou need to log in before you can comment.",
}
LOGGED_IN = {
    "edit": " (edit)",
    "buttons": "[tag] [reply] [−] ",
    "ending": "Add Comment\nCollapse All Comments\n",
    "notes": "Additional Comments:\nOnly users in all of the selected groups can view this bug:\n Staff",
}


@pytest.mark.parametrize("viewer", [LOGGED_OUT, LOGGED_IN], ids=["logged out", "logged in"])
def test_a_bug_copied_from_a_browser_has_its_comments(viewer):
    bug = read_one("a.txt", COPIED_BUG.format(**viewer))
    assert (bug.title, bug.status, bug.assignee, bug.tags) == (
        "Queue stalls",
        Status.FIXED,
        "user-2",
        ("Log",),
    )
    assert [(entry.author, entry.text) for entry in bug.entries] == [
        ("user-1", "It stalls."),
        ("user-2", "Old segments."),
    ]
    assert not bug.restricted


def test_an_insiders_copy_goes_in_without_its_comments_and_says_so():
    [bug], [refusal] = read("a.txt", COPIED_BUG.format(**LOGGED_IN | {"buttons": "[reply] [−] Private"}))
    assert (bug.key, bug.entries, refusal.kind) == ("31", (), "invalid")
    assert "which are private" in refusal.cause


def test_a_copied_bug_that_is_in_a_group_is_restricted():
    notes = f"{LOGGED_IN['notes']}\nUsers in the roles selected below can always view this bug:\n Reporter"
    assert read_one("a.txt", COPIED_BUG.format(**LOGGED_IN | {"notes": notes})).restricted


COPIED_TASK = """\
Phorge
Search
Create Task ManiphestT12
Queue stalls
Resolved
{policy}
Edit Task
Assigned To
user-2
Authored By
user-1
Description\t
It stalls.
Related Objects\t
Mentioned InT7: Disks
user-1 created this task.Fri, Mar 14, 1:30 PM
user-1 added a project: Broker.
user-2 closed this task as Resolved.Sat, Mar 15, 10:00 AM
Old segments.

Your browser timezone setting differs from the timezone setting in your profile, click to reconcile.
"""


@pytest.mark.parametrize(
    ("policy", "restricted"),
    [("All Users", False), ("Public", False), ("Custom Policy", True), ("Staff", True)],
)
def test_a_task_copied_from_phorge_has_its_title_comments_and_policy(policy, restricted):
    task = read_one("a.txt", COPIED_TASK.format(policy=policy))
    assert (task.key, task.title, task.status, task.restricted) == (
        "T12",
        "Queue stalls",
        Status.FIXED,
        restricted,
    )
    assert texts(task) == ["It stalls.", "Old segments."]


def test_the_policy_may_share_a_line_with_the_status():
    assert not read_one("a.txt", PHABRICATOR_PAGE).restricted
    assert read_one("a.txt", PHABRICATOR_PAGE.replace("Public", "Custom Policy")).restricted


def test_a_jira_page_shows_a_restricted_comment_and_a_root_cause():
    page = JIRA_PAGE.replace("- edited", "- Restricted to Staff").replace(
        "• Type: Bug", "• Root cause: No pruning"
    )
    assert [(entry.title, entry.text, entry.private) for entry in read_one("a.txt", page).entries] == [
        ("", "It stalls.", False),
        ("Root cause", "No pruning", False),
        ("", "Old segments.", True),
    ]
