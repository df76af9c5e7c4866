from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis import routine
from incidents.analysis.logs import line_template
from incidents.analysis.routine import Baseline, Line, safe_lines, split_routine, unusual_phrases, with_marks

TRACE = """\
Traceback (most recent call last):
  File "/app/main.py", line 9, in run
    {call}()
  File "/app/{call}.py", line 4, in {call}
    raise error
{error}"""
USUAL_TRACE = TRACE.format(call="poll", error="TimeoutError: the feed did not answer")
NEW_TRACE = TRACE.format(call="save", error="PermissionError: the ledger is locked")


def lines(*texts):
    return safe_lines(map(Line, texts))


def split(recent, earlier):
    return [[line.text for line in part] for part in split_routine(lines(*recent), Baseline(lines(*earlier)))]


def test_a_message_is_routine_whatever_its_time_and_numbers():
    usual = "Mar  9 03:11:02 db-7 ntpd[812]: error: no reply from 10.0.0.9"
    fresh = "Mar  9 03:11:09 db-7 kernel: EXT4-fs error on the data volume"

    assert split([usual, fresh], ["Mar  8 01:00:40 db-7 ntpd[77]: error: no reply from 10.0.3.1"]) == [
        [fresh],
        [usual],
    ]


def test_a_word_that_keeps_changing_is_no_news():
    earlier = [f"sshd: Invalid user {name} from outside" for name in ("admin", "guest", "oracle")]

    assert split(["sshd: Invalid user pi from outside"], earlier)[0] == []
    assert split(["sshd: Invalid user pi from outside"], earlier[:1])[0] != []


def test_a_new_trace_keeps_the_lines_that_it_shares_with_a_routine_one():
    assert split([USUAL_TRACE, NEW_TRACE], [USUAL_TRACE])[0] == NEW_TRACE.splitlines()


def test_a_harmless_new_line_does_not_revive_the_routine_error_before_it():
    assert split(["error: the feed is stale", "reloading the menu"], ["error: the feed is stale"])[0] == [
        "reloading the menu"
    ]


def test_repeats_are_counted():
    [line], _ = split_routine(lines(*["error: the disk is gone"] * 900), Baseline(lines("all is well")))

    assert line.count == 900


def test_a_last_crash_is_never_routine():
    crash = Line("fatal: no licence found", never_routine=True)

    assert split_routine([crash], Baseline([crash])) == ([crash], [])


def test_past_the_limit_errors_outlast_later_chatter(monkeypatch):
    monkeypatch.setattr(routine, "MAX_NEW_LINES", 3)
    chatter = [f"[info] loaded the {word}" for word in "menu cart feed index map".split()]

    assert split(["error: the disk is gone", *chatter], [])[0] == ["error: the disk is gone", *chatter[-2:]]


def test_a_key_over_several_records_is_masked_and_later_lines_keep_their_origin():
    key = ["-----BEGIN PRIVATE KEY-----", *["QUJD" * 16] * 3, "-----END PRIVATE KEY-----"]
    safe = safe_lines([*map(Line, key), Line("\x1b[31mdone\x1b[0m", origin="last")])

    assert "QUJD" not in str(safe)
    assert safe[-1] == Line("done", origin="last")


def test_an_unusual_error_is_looked_for_by_its_constant_words():
    recent = lines("worker 7: error: could not renew the lease of 10.0.0.9", "error: the feed is stale")

    assert unusual_phrases(recent, Baseline(recent[1:])) == ["could not renew the lease of"]


def test_a_mark_covers_the_trace_of_its_error_and_no_other():
    marked = with_marks(lines(USUAL_TRACE, NEW_TRACE), {line_template(USUAL_TRACE.splitlines()[-1]): 7})

    assert [line.mark_id for line in marked] == [7] * 6 + [None] * 6


@given(st.lists(st.text() | st.sampled_from([USUAL_TRACE, "error: x\r\x00", "\x00"])), st.lists(st.text()))
def test_any_text_splits_into_its_own_lines(recent, earlier):
    new, usual = split(recent, earlier)

    assert {*new, *usual} <= {line.text for line in lines(*recent)}
