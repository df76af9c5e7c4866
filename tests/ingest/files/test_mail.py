from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.documents import Status
from tests.support.exports import assert_named_or_refused, damaged, read, read_one, texts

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


def mail(subject, body, subtype="plain", **headers):
    message = EmailMessage()
    for name, value in {"From": "tracker@example.org", "Subject": subject, **headers}.items():
        message[name.replace("_", "-")] = value
    message["Date"] = "Sat, 15 Mar 2025 10:00:00 +0000"
    message.set_content(body, subtype, cte="quoted-printable")
    return message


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


MAILS = [JIRA_MAIL, BUGZILLA_MAIL, PHABRICATOR_MAIL]


@pytest.mark.parametrize("text", [*MAILS, str(mail("[Bug 31] Café", BUGZILLA_MAIL))], ids=range(4))
@given(data=st.data())
def test_a_damaged_mail_gives_one_named_document_or_one_refusal(text, data):
    assert_named_or_refused(data.draw(damaged(text)))


def test_bugzillas_mail_shows_a_private_comment_and_a_new_group():
    private = BUGZILLA_MAIL.replace("--- Comment", "Comment #1 is private\n\n--- Comment")
    assert read_one("a.txt", private).entries[0].private
    assert read_one(
        "a.txt", BUGZILLA_MAIL.replace("    Status|NEW     |RESOLVED", "Group| |staff")
    ).restricted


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
