"""None of these threads is in the training data."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis.findings import FindingState, find_quotes, split_problems
from incidents.analysis.findings.sentences import MOST_SENTENCES
from incidents.documents import DocumentEntry, EntryKind, Status, TicketType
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


def test_a_placeholder_in_a_runbook_is_no_remedy():
    assert found(runbook(("Meaning", "The pool is nearly empty."), ("Mitigation", "TODO"))) == {}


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
