import gzip
import json
import lzma
import re
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ingest.exports import json_stream, xml_stream
from ingest.exports.refusals import CUT_SHORT, MAX_RECORD
from ingest.files import Refusal, RefusalKind
from tests.support.exports import (
    BUGZILLA_XML,
    JIRA_CSV,
    JIRA_XML,
    damaged,
    jira_issue,
    json_lines,
    read,
    zipped,
)

ISSUES = [jira_issue(1), jira_issue(2)]
EXPORTS = {
    "lines.jsonl": json_lines(*ISSUES),
    "list.json": json.dumps(ISSUES, indent=1, ensure_ascii=False),
    "page.json": json.dumps({"startAt": 1234, "issues": ISSUES}),
    "pages.jsonl": json_lines({"issues": ISSUES[:1]}, {"issues": ISSUES[1:]}),
    "jira.csv": JIRA_CSV,
    "jira.xml": JIRA_XML,
    "bugzilla.xml": BUGZILLA_XML,
}
each_export = pytest.mark.parametrize("name", EXPORTS)


@each_export
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: lzma.compress(text.encode("utf-8-sig")),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: re.sub(r"\x1b\[\d+m|\x08", "", text).encode("cp1252"),
    ],
    ids=["utf-8", "gzip", "xz", "utf-16", "cp1252"],
)
def test_format_packing_and_encoding_are_told_from_the_content(name, save):
    documents, refusals = read("download", save(EXPORTS[name]))
    assert (len(documents), documents[0].title, refusals) == (2, "Café queue stalls", [])


@each_export
@given(size=st.integers(20, 200))
def test_where_a_chunk_ends_makes_no_difference(name, size):
    expected = read(name, EXPORTS[name])
    with patch.object(json_stream, "CHUNK", size), patch.object(xml_stream, "CHUNK", size):
        assert read(name, EXPORTS[name]) == expected


@each_export
def test_a_truncated_file_gives_what_is_whole_and_says_so(name):
    documents, [refusal] = read(name, EXPORTS[name][: -45 if name.endswith("xml") else -15])
    assert (len(documents), refusal.cause) == (1, CUT_SHORT)


def test_a_truncated_archive_is_refused():
    _, [refusal] = read("a.jsonl.gz", gzip.compress(EXPORTS["lines.jsonl"].encode())[:-20])
    assert refusal.cause == CUT_SHORT


@each_export
@given(data=st.data())
def test_a_damaged_export_never_raises_and_never_passes_in_silence(name, data):
    documents, refusals = read(name, data.draw(damaged(EXPORTS[name])))
    assert documents or refusals


def test_bad_lines_are_reported_and_the_rest_is_read():
    content = json_lines(ISSUES[0]) + '{"key": oops}\n\n' + json_lines({"key": "MQ-3"}, 7, ISSUES[1])
    documents, refusals = read("a.jsonl", content)
    assert (len(documents), [refusal.line for refusal in refusals]) == (2, [2, 4, 5])


def test_a_bad_record_in_a_list_is_reported_with_its_line():
    _, [refusal] = read("a.json", '[\n{"key": "A", "title": "a"},\n\n{"key": "B"}\n]')
    assert (refusal.line, refusal.cause) == (4, "“title” is missing")


@given(st.text(st.sampled_from("\ud83d\udc80\U0001f600\\udc8"), max_size=8))
@example("\udc80")
def test_half_a_surrogate_pair_reads_in_a_list_as_it_does_in_a_line(text):
    ticket = {"key": "A", "title": f"a {text}"}
    [listed], refusals = read("a.json", json.dumps([ticket]))
    assert (listed.title, refusals) == (read("a.jsonl", json.dumps(ticket))[0][0].title, [])


@pytest.mark.parametrize("slip", ["<?page break?> queue stalls", " queue stalls<x:mark/>"])
def test_a_slip_that_xml_survives_loses_no_words_and_is_no_cut(slip):
    documents, refusals = read("a.xml", BUGZILLA_XML.replace(" queue stalls", slip))
    assert (documents[0].title, refusals) == ("Café queue stalls", [])


LAUGHS = '<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><rss>&b;</rss>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", '<!DOCTYPE html><html><input type="password">', "login"),
        ("a.xml", LAUGHS, "entities"),
        ("a.xml", LAUGHS.replace("rss", "lolz"), "entities"),
        ("a.xml", "<rss>" + "<a>" * 3000, "depth"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.json", '{"errorMessages": ["Log in first."]}', "Log in first."),
        ("a.csv", "Id,Duplicate\n1,2\n", "Summary"),
        ("a.xlsx", b"PK\x03\x04", "damaged"),
        ("a.txt", bytes(range(256)) * 50, "not a text file"),
        ("a.gz", b"\x1f\x8bnot really packed", "damaged"),
        ("a.jsonl", "", "empty"),
        ("a.csv", '"Bug ID","Product","Status","Summary"\n7,"Broker","NEW","Stalls"\n', "export as XML"),
        ("rules.yml", "groups:\n- name: broker\n  rules:\n  - alert: QueueStalled\n", "not a ticket export"),
        ("rules", "groups:\n- name: broker\n  rules:\n  - alert: QueueStalled\n", "not a ticket export"),
        (".env", "BROKER_URL=amqp://broker\n", "not a ticket export"),
        ("Makefile", "all:\n\tgo build ./...\n", "not a ticket export"),
        ("ca", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n", "not a ticket export"),
        ("prune.py", "print('pruned')\n", "not a ticket export"),
        ("graph.svg", '<svg xmlns="http://www.w3.org/2000/svg"><text>Queue</text></svg>', "picture"),
        ("a.pdf", b"%PDF-1.7", "PDF"),
        ("a.docx", zipped({"a.txt": "Not Word."}), "Word file is damaged"),
        ("a.xlsx", zipped({"a.txt": "Not Excel."}), "workbook is damaged"),
        ("a.html", '<form>Sign in <input type="password"></form>', "login"),
        ("a.html", '<div id="bugzilla-body">Bug 31</div>', "tracker's page"),
    ],
    ids=range(24),
)
def test_what_is_no_export_is_refused_with_its_cause(name, content, cause):
    documents, [refusal] = read(name, content)
    assert (documents, refusal.kind) == ([], RefusalKind.INVALID)
    assert cause in refusal.cause


def test_a_compressed_bomb_is_refused_before_anything_is_imported():
    documents, [refusal] = read("a.jsonl.gz", gzip.compress(b'{"key": "A", "title": "a"}\n' * 500_000))
    assert documents == []
    assert "bomb" in refusal.cause


@pytest.mark.parametrize("start", ['[{"key": "', "<rss><item><a>", 'Summary,Issue key\n"'])
def test_an_endless_record_is_refused(start):
    _, [refusal] = read("download", start + "a" * (MAX_RECORD + 2**20))
    assert refusal.cause == "one record is larger than 32 MB; nothing after it was read"


def test_the_lines_after_a_huge_one_are_read(monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_RECORD", 1000)
    documents, [refusal] = read(
        "a.jsonl", json_lines(ISSUES[0], jira_issue(3, description="a" * 2500), ISSUES[1])
    )
    assert ([document.key for document in documents], refusal.line) == (["MQ-1", "MQ-2"], 2)


def test_a_large_attachment_does_not_count_towards_its_bug(monkeypatch):
    monkeypatch.setattr(xml_stream, "MAX_RECORD", 2 * xml_stream.MAX_ATTACHMENT_DATA)
    data = f'<data encoding="base64">{"AAAA" * xml_stream.MAX_ATTACHMENT_DATA}'
    assert read("a.xml", BUGZILLA_XML.replace("<data>", data)) == read("a.xml", BUGZILLA_XML)


def test_an_encoding_is_told_from_more_than_the_first_lines():
    content = "Summary,Issue key\n" + f"{'It stalls. ' * 9},MQ-1\n" * 1000 + "Café stalls,MQ-2\n"
    assert read("a.csv", content.encode("cp1252"))[0][-1].title == "Café stalls"


@pytest.mark.parametrize(
    ("keep", "origin"), [(True, "https://bugs.example.org"), (False, "https://jira.example.org")]
)
def test_a_file_from_another_tracker_than_the_one_given_says_where_it_went(keep, origin):
    [bug, _], [warning] = read("a.xml", BUGZILLA_XML, origin="https://jira.example.org", keep_own_origin=keep)
    assert (bug.origin, warning.kind) == (origin, RefusalKind.WARNING)
    assert warning.cause.endswith(f"filed under {origin}")


def test_a_refusal_cannot_send_control_codes_to_a_terminal():
    assert str(Refusal("a.csv", 2, "bad \x1b[2J")) == "a.csv:2: bad ?[2J"
