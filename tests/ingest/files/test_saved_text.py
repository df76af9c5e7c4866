from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.documents import Status, TicketType, Tracker
from tests.support.exports import damaged, read, read_one, texts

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
JIRA_MAIL = """\
    [ https://example.org/jira/browse/MQ-1?page=comment-tabpanel&focusedCommentId=71#comment-71 ]

user-2 resolved MQ-1.
---------------------
    Fix Version/s: 3.1
       Resolution: Fixed

Old *segments*.

> Queue
> stalls
> ------
>
>                 Key: MQ-1
>            Reporter: user-1
>
> It stalls.

--
This message was sent by Atlassian Jira
"""
BUGZILLA_MAIL = """\
https://bugs.example.org/show_bug.cgi?id=31

           What    |Removed |Added
----------------------------------
             Status|NEW     |RESOLVED
         Resolution|---     |FIXED

--- Comment #1 from user-2 <user-2@example.org> ---
Old segments.

--\x20
You are receiving this mail because:
You reported the bug.
"""
PHABRICATOR_MAIL = """\
user-2 closed this task as "Resolved".
user-2 added a comment.


  Old **segments**.

TASK DETAIL
  https://tasks.example.org/T12

To: user-1
"""
PAGES = [BUGZILLA_PAGE, JIRA_PAGE, PRINTED_JIRA_PAGE, PHABRICATOR_PAGE]


def mail(subject, body, subtype="plain", **headers):
    message = EmailMessage()
    for name, value in {"From": "tracker@example.org", "Subject": subject, **headers}.items():
        message[name.replace("_", "-")] = value
    message["Date"] = "Sat, 15 Mar 2025 10:00:00 +0000"
    message.set_content(body, subtype, cte="quoted-printable")
    return message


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


@pytest.mark.parametrize(
    ("subject", "body", "url"),
    [
        ("[jira] [Resolved] (MQ-1) Café stalls", JIRA_MAIL, "https://example.org/jira/browse/MQ-1"),
        ("[Bug 31] Café stalls", BUGZILLA_MAIL, "https://bugs.example.org/show_bug.cgi?id=31"),
        ("[Maniphest] [Closed] T12: Café stalls", PHABRICATOR_MAIL, "https://tasks.example.org/T12"),
    ],
    ids=["jira", "bugzilla", "phabricator"],
)
def test_mail_gives_its_ticket_with_or_without_its_headers(subject, body, url):
    whole = read_one("a.eml", bytes(mail(subject, body)))
    assert (whole.title, whole.entries[-1].created.day) == ("Café stalls", 15)
    for ticket in (whole, read_one("a.txt", body)):
        assert (ticket.url, ticket.status, ticket.partial) == (url, Status.FIXED, True)
        assert (ticket.entries[-1].author, ticket.entries[-1].text) == ("user-2", "Old segments.")


def test_a_bug_page_copied_as_a_table_without_headlines_keeps_its_key_and_words():
    table = "| Summary: | Stalls | | |\n| Product: | Broker | Component: | Log |\n| Status: | CLOSED FIXED |"
    ticket = read_one("page.txt", f"Bug 31\n{table}\nOld segments.")
    assert (ticket.key, ticket.title, ticket.status) == ("31", "Stalls", Status.FIXED)
    assert texts(ticket)[0].endswith("Old segments.")


def test_jira_mail_quotes_the_title_and_description():
    ticket = read_one("a.txt", JIRA_MAIL)
    assert (ticket.title, ticket.fix_versions, texts(ticket)[0]) == ("Queue stalls", ("3.1",), "It stalls.")


def test_jira_mail_in_html_loses_its_frame():
    issue = '<a href="https://example.org/browse/MQ-1">'
    body = f"""<table><tr><td><img src="a.png"></td><td><a href="https://example.org/u">user-2</a>
        <b>commented</b> on {issue}MQ-1</a></td></tr><tr><td>{issue}Re: Stalls</a></td></tr>
        <tr><td><p>Old segments.</p><pre>ENOSPC</pre></td></tr><tr><td>{issue}Add Comment</a></td></tr></table>"""
    [comment] = read_one("a.eml", bytes(mail("[JIRA] (MQ-1) Stalls", body, "html"))).entries
    assert (comment.author, comment.text) == ("user-2", "Old segments.\n\n```\nENOSPC\n```")


def test_mail_about_a_new_bug_has_its_description():
    body = "https://bugs.example.org/show_bug.cgi?id=31\n\n  Bug ID: 31\n Summary: Stalls\n   Group: staff\n\nIt stalls.\n"
    ticket = read_one("a.eml", bytes(mail("[Bug 31] New: Stalls", body)))
    assert (ticket.title, texts(ticket), ticket.restricted) == ("Stalls", ["It stalls."], True)


def test_the_table_of_a_blocking_bug_does_not_close_this_one():
    body = BUGZILLA_MAIL.replace("id=31\n", "id=31\nBug 31 depends on bug 8, which changed state.\n")
    assert read_one("a.eml", bytes(mail("[Bug 31] Stalls", body))).status is Status.OPEN


def test_a_mailbox_gives_each_message():
    messages = [mail("[Bug 31] Stalls", BUGZILLA_MAIL), mail("Outage", "Down."), mail("Again", "Down.")]
    mailbox = b"".join(b"From a@example.org Sat Mar 15 10:00:00 2025\n" + bytes(one) for one in messages)
    documents, _ = read("list.mbox", mailbox)
    assert [document.title for document in documents] == ["Stalls", "Outage", "Again"]
    assert len({document.native_id for document in documents}) == 3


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


MAILS = [JIRA_MAIL, BUGZILLA_MAIL, PHABRICATOR_MAIL]


@pytest.mark.parametrize("text", [*PAGES, *MAILS, str(mail("[Bug 31] Café", BUGZILLA_MAIL))], ids=range(8))
@given(data=st.data())
def test_damaged_text_gives_one_named_document_or_one_refusal(text, data):
    documents, refusals = read("a.txt", data.draw(damaged(text)))
    assert len(documents) + len(refusals) == 1
    assert all(document.key and document.title for document in documents)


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


def test_bugzillas_mail_shows_a_private_comment_and_a_new_group():
    private = BUGZILLA_MAIL.replace("--- Comment", "Comment #1 is private\n\n--- Comment")
    assert read_one("a.txt", private).entries[0].private
    assert read_one(
        "a.txt", BUGZILLA_MAIL.replace("    Status|NEW     |RESOLVED", "Group| |staff")
    ).restricted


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


@pytest.mark.parametrize(("stamps", "restricted"), [("space(S1)", False), ("", False), ("space(S4)", True)])
def test_a_mail_about_a_task_in_another_space_is_restricted(stamps, restricted):
    message = mail("T12: Stalls", PHABRICATOR_MAIL, X_Phabricator_Stamps=f"monogram(T12) {stamps}")
    assert read_one("a.eml", bytes(message)).restricted is restricted


@pytest.mark.parametrize(
    ("subject", "body"),
    [("T12: Stalls", PHABRICATOR_MAIL), ("(MQ-1) Stalls", JIRA_MAIL.replace("focusedCommentId=71", ""))],
    ids=["phabricator", "jira"],
)
def test_two_mails_of_one_author_and_minute_are_two_comments(subject, body):
    first, second = (
        read_one("a.eml", bytes(mail(subject, text))) for text in (body, body.replace("Old", "New"))
    )
    assert first.entries[-1].native_id != second.entries[-1].native_id


def test_a_jira_page_shows_a_restricted_comment_and_a_root_cause():
    page = JIRA_PAGE.replace("- edited", "- Restricted to Staff").replace(
        "• Type: Bug", "• Root cause: No pruning"
    )
    assert [(entry.title, entry.text, entry.private) for entry in read_one("a.txt", page).entries] == [
        ("", "It stalls.", False),
        ("Root cause", "No pruning", False),
        ("", "Old segments.", True),
    ]


def test_a_mail_keeps_its_own_encoding_and_its_attached_log():
    message = mail("Очередь стоит", "")
    message.set_content("Диск заполнен, брокер остановлен.", charset="koi8-r", cte="8bit")
    message.add_attachment(b"ENOSPC", "application", "octet-stream", filename="broker.log")
    thread = read_one("a.eml", bytes(message))
    assert (thread.title, texts(thread)) == ("Очередь стоит", ["Диск заполнен, брокер остановлен.", "ENOSPC"])


def test_spaces_after_a_mails_headers_change_nothing():
    message = bytes(mail("Outage", "Le café est fermé."))
    assert texts(read_one("a.eml", message.replace(b"printable\n", b"printable \n"))) == [
        "Le café est fermé."
    ]
