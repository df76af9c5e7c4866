"""None of these threads is in the training data."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis.findings import FindingState, find_quotes, split_problems
from incidents.analysis.findings.sentences import MOST_SENTENCES
from incidents.documents import Change, ChangeKind, DocumentEntry, EntryKind, Status, TicketType
from tests.support.runbooks import runbook
from tests.support.tickets import ticket

REPORT = "Since Monday the label printer in the warehouse rejects every job. The queue keeps growing."
CAUSE = "The gateway's token expired because the renewal timer was never enabled, so each job is refused."
FIX = "Enabled the renewal timer on both gateways and deployed it."


def thread(*comments, **fields):
    return ticket("OPS-1", "Label printer rejects jobs", REPORT, *comments, **fields)


def bot(text):
    return DocumentEntry(native_id=text[:40], kind=EntryKind.COMMENT, text=text, is_bot=True)


def quotes(document, state=FindingState.CONFIRMED):
    return [quote for quote in find_quotes(document, split_problems(document)[0]) if quote.state is state]


def found(document, state=FindingState.CONFIRMED):
    """The best text of each kind."""
    return {quote.kind: quote.text for quote in reversed(quotes(document, state))}


def test_cause_workaround_and_fix_are_told_apart():
    workaround = "Restarted the gateway for now, and labels are printing."

    assert found(thread("Looking.", CAUSE, workaround, FIX, "Quiet for a week. Closing.")) == {
        "cause": CAUSE,
        "workaround": workaround,
        "fix": FIX,
    }


def test_the_later_correction_beats_the_first_guess():
    guess = "This is caused by the firmware update."
    document = thread(guess, "It has nothing to do with the firmware, the spare does the same.", CAUSE, FIX)

    assert found(document)["cause"] == CAUSE
    assert found(document, FindingState.RULED_OUT)["cause"] == guess


def test_a_remedy_that_did_nothing_is_ruled_out_and_no_fix():
    attempt = "Tried replacing the network cable."
    document = thread(attempt, "That didn't help, same error.", CAUSE, status=Status.OPEN)

    assert found(document).keys() == {"cause"}
    assert found(document, FindingState.RULED_OUT) == {"fix": attempt}


def test_a_question_is_no_cause():
    assert found(thread("Is the root cause that the token expired?", status=Status.OPEN)) == {}


def test_seems_fine_now_is_neither_cause_nor_fix():
    assert found(thread("No idea why, but it went away by itself.", "Seems fine now. Closing.")) == {}


@pytest.mark.parametrize(
    "offer",
    [
        "We should enable the renewal timer on both gateways.",
        "- [ ] Enable the renewal timer",
        "TODO: enable the renewal timer.",
    ],
)
def test_a_proposal_is_listed_as_one_and_is_no_fix(offer):
    document = thread(CAUSE, offer, status=Status.OPEN)

    assert found(document).keys() == {"cause"}
    assert found(document, FindingState.PROPOSED) == {"fix": offer}


def test_an_uploaded_change_is_no_fix_until_it_is_merged():
    title = "\n\n[gateway@main] Enable the renewal timer"
    uploaded = bot(f"Change 71 had a related patch set uploaded (by user-2):{title}")
    merged = bot(f"Change 71 merged by user-2:{title}")

    assert "fix" not in found(thread(CAUSE, uploaded, status=Status.OPEN))
    assert found(thread(CAUSE, uploaded, merged, status=Status.OPEN))["fix"] == title.strip()


def test_what_a_patch_does_is_the_fix_once_the_ticket_is_fixed():
    patch = "The attached patch makes the gateway renew its token before it expires."
    comments = (CAUSE, patch, "Updated the patch to fix the style warnings.", "Looks good to me, thanks.")
    people = {"reporter": "user-1", "assignee": "user-2"}

    assert found(thread(*comments, fix_versions=("2.1",), **people))["fix"] == patch
    assert "fix" not in found(thread(*comments, status=Status.OPEN, **people))


def test_only_the_fix_carries_the_changes():
    document = thread(CAUSE, FIX, "Merged as commit 4be1c09a.", fix_versions=("2.1",))

    assert {quote.kind: [change.name for change in quote.changes] for quote in quotes(document)} == {
        "cause": [],
        "fix": ["2.1", "4be1c09a"],
    }


def test_an_action_log_is_quoted_without_its_prefix():
    logged = bot("Mentioned in SAL (#ops) [2026-03-02T10:00:00Z] <user-2> restarted the stuck gateway")

    assert found(thread(CAUSE, logged, status=Status.OPEN))["workaround"] == "restarted the stuck gateway"


def test_quoted_replies_bots_and_attachments_are_not_quoted():
    attachment = DocumentEntry(native_id="file", kind=EntryKind.ATTACHMENT, text=CAUSE)
    document = thread(f"> {CAUSE}\n\nThanks.", bot(FIX), attachment)

    assert {quote.span.entry_id for quote in quotes(document)} <= {"description"}


def test_a_quote_keeps_its_command():
    comment = "As a workaround, renew it by hand:\n\n```\ngatewayctl token renew\n```"

    assert found(thread(CAUSE, comment))["workaround"] == comment


def test_a_quote_keeps_the_sentence_that_it_leans_on():
    comment = (
        "The gateway caches its token for a month.\n\nThat is the root cause, since tokens expire sooner."
    )

    assert found(thread(comment, FIX))["cause"] == comment


def test_a_wrapped_sentence_is_quoted_whole():
    wrapped = CAUSE.replace("renewal timer ", "renewal timer\n")

    assert found(thread(wrapped, FIX))["cause"] == wrapped


def test_an_overlong_sentence_ends_between_words():
    comment = "The root cause is that " + "the token expired and " * 40 + "nobody renewed it."

    cause = found(thread(comment, FIX))["cause"]

    assert 580 < len(cause) <= 600
    assert comment.startswith(f"{cause} ")


def test_a_postmortem_is_read_by_its_headings():
    sections = runbook(
        ("Summary", "No labels were printed for two hours because the printer rejected every job."),
        ("Root cause", "An expired token."),
        ("What we ruled out", "- The firmware"),
        ("Mitigation", "A new token by hand."),
        ("Action items", "- [x] Renew tokens daily\n- [ ] Alert on token age"),
    )
    document = replace(sections, type=TicketType.INCIDENT, status=Status.FIXED)

    assert found(document) == {
        "cause": "An expired token.",
        "workaround": "A new token by hand.",
        "fix": "- [x] Renew tokens daily",
    }
    assert found(document, FindingState.RULED_OUT) == {"cause": "- The firmware"}
    assert found(document, FindingState.PROPOSED) == {"fix": "- [ ] Alert on token age"}


def test_a_cause_that_is_still_unknown_is_not_quoted():
    text = "## Summary\nNo labels for two hours.\n\n## Root cause\nStill under investigation."

    assert "cause" not in found(ticket("OPS-1", "Label outage", text))


def test_a_runbook_prescribes_its_mitigation_and_its_checks_are_no_cause():
    mitigation = "Free the oldest leases:\n\n```\ndhcpctl expire --oldest 100\n```"
    document = runbook(
        ("Meaning", "The pool is nearly empty."),
        ("Diagnosis", "Find the root cause in the lease log."),
        ("Mitigation", mitigation),
    )

    assert found(document) == {"workaround": mitigation}


@pytest.mark.parametrize("placeholder", ["TODO", "TODO: write down the steps for this."])
def test_a_placeholder_in_a_runbook_is_no_remedy(placeholder):
    assert found(runbook(("Meaning", "The pool is nearly empty."), ("Mitigation", placeholder))) == {}


def test_a_step_whose_command_is_a_placeholder_is_left_out():
    step = "Free the oldest leases:\n\n```\ndhcpctl expire\n```"
    unwritten = "Widen the pool:\n\n```shell\n# TODO: command needed\n```"

    assert found(runbook(("Mitigation", f"{step}\n\n{unwritten}"))) == {"workaround": step}


@pytest.mark.parametrize("retort", ["No, it has plenty.", "The tray is full."])
def test_a_quote_leaves_out_the_answer_to_an_earlier_question(retort):
    assert found(thread("Is it out of paper?", f"{retort} {CAUSE}", FIX))["cause"] == CAUSE


def test_a_feature_request_has_no_cause():
    assert "cause" not in found(thread(CAUSE, type=TicketType.FEATURE))


def test_each_problem_is_quoted_from_its_own_section():
    document = runbook(
        ("Leases run out", "Clients fail because the pool is too small.\n\nIncrease the range."),
        ("Relay is silent", "Clients fail because the relay has hung.\n\nRestart the relay."),
    )

    assert [[quote.text for quote in find_quotes(document, s)] for s in split_problems(document)] == [
        [],
        ["Clients fail because the pool is too small.", "Increase the range."],
        ["Clients fail because the relay has hung.", "Restart the relay."],
    ]


def test_the_conclusion_of_a_huge_thread_is_still_read():
    chatter = ["Any news? Bump. Same here. Thanks."] * MOST_SENTENCES

    assert found(thread(*chatter, f"Root cause: {CAUSE}"))["cause"] == f"Root cause: {CAUSE}"


MERGED = """Reviewed:  https://review.example.org/71
Committed: https://git.example.org/gateway/commit/4be1c09a77d1e2f3
Branch:    main

commit 4be1c09a77d1e2f3
Author: user-2
Date:   Mon Mar 2 10:00:00 2026 +0000

    Renew the token on start

    The problem is that the timer never fires on a fresh host, so the
    token expires.

    {}

    Change-Id: I0123
    {}: #1
"""
DOES = "This patch starts the timer from the unit itself."


def test_a_merged_message_gives_the_cause_and_the_fix_and_neither_twice():
    message = MERGED.format(DOES, "Closes-Bug")
    released = bot("This issue was fixed in the gateway 2.1.0 release.")
    document = thread(bot(message), replace(bot(message), native_id="backport"), released)
    cause, fix = quotes(document)

    assert cause.text == "The problem is that the timer never fires on a fresh host, so the\ntoken expires."
    assert fix.text == DOES
    assert [(change.name, change.title, change.url) for change in fix.changes] == [
        (
            "4be1c09a77d1",
            "Renew the token on start",
            "https://git.example.org/gateway/commit/4be1c09a77d1e2f3",
        ),
        ("2.1.0", "", ""),
    ]
    assert not any("timer" in passage.text for passage in quotes(document, FindingState.PASSAGE))


@pytest.mark.parametrize(
    "notice",
    [
        "Commit 4be1c09a77 in gateway's branch refs/heads/main from user-2\n[ https://git.example.org ]\n\n",
        "Pushed by user-2:\nhttps://hg.example.org/rev/4be1c09a77d1\n",
        "Author: user-2\nNew Revision: 4711\nURL: https://svn.example.org/4711\n\nLog:\n  ",
    ],
)
def test_other_hooks_relay_messages_too(notice):
    assert found(thread(bot(f"{notice}Renew the token on start")))["fix"] == "Renew the token on start"


def test_a_related_commit_and_one_that_a_person_pastes_are_no_fix():
    assert "fix" not in found(thread(bot(MERGED.format(DOES, "Related-Bug")), status=Status.OPEN))
    assert "fix" not in found(
        thread(f"Bisected to:\n\n{MERGED.format('', 'Closes-Bug')}", status=Status.OPEN)
    )


def test_a_shipped_change_is_a_fix_even_if_nobody_describes_it():
    change = Change(kind=ChangeKind.COMMIT, name="4be1c09", title="Renew the token on start")

    assert found(thread(changes=(change,)))["fix"] == change.title
    assert found(thread(fix_versions=("2.1",)), FindingState.SHIPPED) == {"fix": "2.1"}
    assert found(thread(fix_versions=("2.1",), status=Status.OPEN), FindingState.SHIPPED) == {}


@pytest.mark.parametrize(
    "testimony",
    [
        "Downgrading the gateway to 2.0 fixed it for me.",
        "I recreated the token file by hand and that solved the problem.",
        "Clearing the spool directory did the trick.",
    ],
)
def test_a_persons_word_that_something_fixed_it_counts_on_an_open_ticket(testimony):
    remedies = found(thread("Same here.", testimony, status=Status.OPEN))

    assert testimony in (remedies.get("fix"), remedies.get("workaround"))


def test_a_bare_confirmation_points_at_the_advice_before_it():
    advice = "Try setting `renew_before` to two days in the gateway's configuration."

    assert advice in found(thread(advice, "Thanks, that fixed it!", status=Status.OPEN)).values()
    assert advice not in found(thread(advice, "Thanks, I will.", status=Status.OPEN)).values()


def test_an_aside_about_another_fault_states_nothing():
    aside = (
        "We had this too, but for a different reason. It was caused by a dead switch. Replaced the switch."
    )

    assert found(thread(aside)) == {}


def test_what_is_not_stated_is_offered_as_key_passages_in_thread_order():
    remarks = [
        f"Maybe the {part} is stale, since it is not reloaded."
        for part in ("token", "queue", "driver", "key", "lease")
    ]
    document = thread(*remarks, status=Status.OPEN)
    passages = [quote.text for quote in find_quotes(document, split_problems(document)[0])]

    assert found(document) == {}
    assert len(passages) == 4
    assert passages == [text for text in (REPORT, *remarks) if text in passages]


@pytest.mark.parametrize(
    "output",
    [
        "spool.go:135] job was refused because the token had expired, so it was removed",
        "| fixed by | the token was replaced because it had expired |",
        "```\nRoot cause: the token had expired\nFixed by restarting\n```",
    ],
)
def test_logs_and_tables_are_never_a_cause_or_fix(output):
    assert not any("expired" in text for text in found(thread(output)).values())


def test_a_forms_leftovers_are_no_cause_or_fix():
    text = "## Root cause\n\nDescribe what led to the outage.\n\n## Resolution\n\n<what was done>"

    assert found(ticket("OPS-1", "Label outage", text, status=Status.OPEN)) == {}


def test_a_field_of_that_name_is_stated():
    fields = {"Root cause": "An expired token.", "Workaround": "Print by hand.", "Resolution": "A new timer."}
    entries = [
        DocumentEntry(native_id=name, kind=EntryKind.DESCRIPTION, title=name, text=text)
        for name, text in fields.items()
    ]

    assert found(thread(*entries, status=Status.OPEN)) == dict(
        zip(("cause", "workaround", "fix"), fields.values(), strict=True)
    )


def test_steps_under_a_plain_label_are_quoted_whole():
    steps = "$ gatewayctl stop\n\n# 2. Get a new token\n\n$ gatewayctl token renew"
    text = (
        f"Cause:\nThe token expired.\n\nSolution (on each gateway):\n\n{steps}\n\nPrevention:\nAdd a timer."
    )

    assert found(ticket("OPS-1", "Label outage", text)) == {"cause": "The token expired.", "fix": steps}


def test_a_mails_signature_is_not_read():
    assert found(thread(f"No idea.\n-- \n{CAUSE}", status=Status.OPEN)) == {}


PIECES = [
    CAUSE, FIX, "We should retry.", "I doubt it's the token.", "Root cause: ", "## Fix\n", "Mitigation\n\n",
    "Second problem\n\n", "Run this:", "\n```\nls\n```\n", "```", "\n", "\n\n", " ", "> ", "- ", "1. ", "[x] ",
    "`", "word " * 130, "x" * 700, "Change 7 merged by user-1:\n\n", "Mentioned in SAL (#ops) <user-1> ",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=14).map("".join)


@given(st.lists(texts, min_size=1, max_size=4), st.sampled_from(TicketType), st.sampled_from(Status))
def test_any_quote_is_verbatim_short_inside_its_scope_and_closes_its_fences(written, kind, status):
    document = ticket("OPS-1", "Down", *written, type=kind, status=status)
    entries = {entry.native_id: entry.text for entry in document.entries}
    scopes = split_problems(document)

    assert sum(span.end - span.start for scope in scopes for span in scope.spans) == sum(map(len, written))
    for scope in scopes:
        for quote in find_quotes(document, scope):
            at = quote.span
            if not at.entry_id:
                assert quote.changes
                continue
            assert quote.text == entries[at.entry_id][at.start : at.end]
            assert 0 < len(quote.text.strip()) <= len(quote.text) <= 600
            assert quote.text.count("```") % 2 == 0
            assert 0 <= quote.confidence <= 1
            assert any(
                s.entry_id == at.entry_id and s.start <= at.start <= at.end <= s.end for s in scope.spans
            )
