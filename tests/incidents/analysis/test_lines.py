import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis.lines import unwrap
from incidents.analysis.lines.flattened import MAX_LINE


def messages(text):
    return [line.text for line in unwrap(text)]


@pytest.mark.parametrize(
    "line",
    [
        "Mar  3 10:00:01 web-1 postfix/smtpd[41]: queue drained",
        "<30>1 2026-03-03T10:00:01.120Z web-1 relay 41 - - queue drained",
        "2026-03-03T10:00:01.120+00:00 web-1 kernel: [ 4120.000131] queue drained",
        "[Tue Mar  3 10:00:01 2026] queue drained",
        "Mar 03 10:00:01 web-1 kubelet[9]: I0303 10:00:01.120331    9 queue.go:12] queue drained",
        "2026-03-03 10:00:01,120 INFO [pool-1] org.example.Relay: queue drained",
        "2026-03-03 10:00:01,120 INFO  mail.Relay (Relay.java:run(88)) - queue drained",
        "26/03/03 10:00:01 INFO mail.Relay: queue drained",
        "26/03/03 10:00:01 INFO Relay: queue drained",
        "[2026-03-03 10:00:01,120] INFO [Relay id=3] queue drained (org.example.Relay)",
        "2026-03-03 10:00:01.120 UTC [4120] LOG:  queue drained",
        "2026/03/03 10:00:01 [notice] 41#41: *7 queue drained",
        "2026-03-03T10:00:01.120331Z stdout F queue drained",
        "41:M 03 Mar 2026 10:00:01.120 * queue drained",
        '{"stream":"stdout","pod":"relay-2","log":"queue drained"}',
        'time="2026-03-03T10:00:01Z" level=info msg="queue drained"',
        json.dumps({"log": json.dumps({"level": "info", "msg": "queue drained"}), "stream": "stdout"}),
        "\x1b[32mINFO\x1b[0m queue drained",
    ],
)
def test_a_wrapped_line_gives_its_message_and_its_whole_span(line):
    (found,) = unwrap(f"\n{line}\n")

    assert (found.text, found.is_error, found.is_logged) == ("queue drained", False, True)
    assert (found.start, found.end) == (1, len(line) + 1)


@pytest.mark.parametrize(
    "line",
    [
        "[Errno 2] No such file",
        "At 10:00:01 it stopped",
        "copy C:\\Users\\new\\notes.txt",
        '{"cut": "sho',
        "a=1 b=2",
    ],
)
def test_a_line_with_no_wrapping_is_left_alone(line):
    assert messages(line) == [line]


def test_structured_fields_stay_in_the_text():
    record = {"ts": 1, "msg": "sync stopped", "err": "lease lost", "pod": {"reason": "Evicted"}}

    assert messages(json.dumps(record)) == ['sync stopped err="lease lost" reason=Evicted']


def test_a_trace_in_a_record_becomes_lines():
    record = {"message": "gave up", "stack_trace": "java.io.EOFException\n\tat a.B.c(B.java:1)"}

    assert messages(json.dumps(record)) == ["gave up", "java.io.EOFException", "at a.B.c(B.java:1)"]


def test_a_flattened_log_is_cut_where_its_lines_began():
    text = "[12.000001] Call Trace: [12.000002]  ? idle+0x1/0x2 [12.000003]  schedule+0x3/0x4"

    assert [(line.text, text[line.start : line.end]) for line in unwrap(text)] == [
        ("Call Trace:", "[12.000001] Call Trace:"),
        ("? idle+0x1/0x2", "[12.000002]  ? idle+0x1/0x2"),
        ("schedule+0x3/0x4", "[12.000003]  schedule+0x3/0x4"),
    ]


def test_escaped_newlines_and_quotes_are_undone():
    assert messages(r"open \"a\"\n\tretrying") == ['open "a"', "retrying"]


@pytest.mark.parametrize(
    ("line", "is_error"),
    [
        ("E0303 10:00:01.120331 9 queue.go:12] queue drained", True),
        ("2026-03-03 10:00:01 WARN queue drained", True),
        ('{"PRIORITY": "3", "MESSAGE": "queue drained"}', True),
        ("2026-03-03 10:00:01 INFO could not drain the queue", True),
        ("drained with 0 errors, err=nil timeout=5s", False),
        ("0 errors, but the upload failed", True),
    ],
)
def test_a_line_is_an_error_by_level_or_wording(line, is_error):
    assert [found.is_error for found in unwrap(line)] == [is_error]


def test_an_endless_line_is_cut_without_losing_words():
    lines = messages("word " * MAX_LINE)

    assert max(map(len, lines)) <= MAX_LINE
    assert " ".join(lines).split() == ["word"] * MAX_LINE


def test_json_nested_too_deeply_is_read_as_text():
    text = '{"a":' * 5000

    assert "".join(messages(text)) == text


@given(
    st.lists(st.text() | st.sampled_from(["\n", "\\n", " [1.000] ", '{"msg":"a\\nb"}', "\x1b[0m"])).map(
        "".join
    )
)
def test_lines_are_in_order_and_inside_the_text(text):
    lines = unwrap(text)

    assert all(line.text and 0 <= line.start < line.end <= len(text) for line in lines)
    assert [line.start for line in lines] == sorted(line.start for line in lines)


@pytest.mark.parametrize(
    "prefix",
    [
        "2026-03-03 10:00:0{n}.120 4120 TRACE billing.export [run: 7c1e] ",
        "{n}41 (billing): TRACE: ",
        "<<shard {n}>> exporter/main ~ ",
    ],
)
def test_what_the_lines_of_a_trace_share_is_a_prefix(prefix):
    trace = [
        "Traceback (most recent call last):",
        '  File "a.py", line 8, in run',
        "    go()",
        "Stop: at once",
    ]
    text = "\n".join(prefix.format(n=n) + line for n, line in enumerate(trace))

    assert messages(text) == [line.strip() for line in trace]


def test_the_first_column_of_a_table_is_no_prefix():
    rows = ["Warning   BackOff   kubelet", "Warning   Unhealthy   kubelet", "Warning   Failed   kubelet"]

    assert messages("\n".join(rows)) == rows
