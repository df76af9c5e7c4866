from incidents.analysis.pipeline import analyse
from incidents.analysis.profile import Field
from incidents.documents import DocumentEntry, EntryKind, Status
from tests.support.tickets import ticket

ERROR = "2026-03-02 10:00:00,120 ERROR java.io.IOException: Too many open files"


def problem(*texts, **fields):
    return analyse(ticket("OPS-1", "Down", *texts, **fields)).problems[0]


def weight(analysed, field):
    return int(analysed.profile.counts[:, field].sum())


def test_a_log_pasted_as_a_quotation_is_evidence_where_it_stands():
    text = f"The log says:\n\n> {ERROR}"
    analysed = problem(text)

    assert analysed.signatures.keys() == problem(ERROR).signatures.keys() != set()
    assert all(text[span.start : span.end].strip() in ERROR for span in analysed.signatures.values())


def test_a_quotation_that_repeats_an_earlier_entry_is_not_counted_again():
    rewrapped = "> " + ERROR.replace(" Too", "\n> Too")

    assert weight(problem(ERROR, rewrapped), Field.COMMENTS) == 0
    assert weight(problem("It is down.", rewrapped), Field.COMMENTS) > 0


def test_a_relayed_commit_message_is_evidence_and_other_bot_talk_is_not():
    def from_bot(text):
        return problem(
            "It is down.", DocumentEntry(native_id="1", kind=EntryKind.COMMENT, text=text, is_bot=True)
        )

    assert weight(
        from_bot("Pushed by user-2:\nhttps://hg.example.org/4be1c09a\nClose the socket"), Field.COMMENTS
    )
    assert not weight(from_bot("The nightly build closed the socket"), Field.COMMENTS)


def test_ranking_gets_the_likeliest_passage_where_nothing_is_stated():
    analysed = problem(
        "It is down.", "Maybe the token is stale, since it is never reloaded.", status=Status.OPEN
    )

    assert {quote.state for quote in analysed.quotes} == {"passage"}
    assert weight(analysed, Field.FINDINGS) > 0
