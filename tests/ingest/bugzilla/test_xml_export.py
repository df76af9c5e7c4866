import re
from datetime import UTC, datetime

from incidents.documents import Status
from ingest.files import RefusalKind
from tests.support.exports import BUGZILLA_XML, read


def test_a_bug_keeps_its_fields():
    [fixed, duplicate], refusals = read("a.xml", BUGZILLA_XML)
    assert refusals == []
    assert (fixed.url, fixed.native_id) == ("https://bugs.example.org/show_bug.cgi?id=31", "31")
    assert (fixed.status, fixed.fix_versions) == (Status.FIXED, ("3.1",))
    assert fixed.created == datetime(2025, 3, 14, 21, 5, tzinfo=UTC)
    assert (duplicate.duplicate_of, duplicate.restricted) == ("31", True)
    assert "secret" not in repr(fixed)


def test_comments_are_put_in_order_and_only_text_attachments_are_kept():
    entries = read("a.xml", BUGZILLA_XML)[0][0].entries
    assert [(entry.native_id, entry.is_bot, entry.private) for entry in entries] == [
        ("description", False, False),
        ("91", True, False),
        ("92", False, True),
        ("attachment-4", False, False),
    ]
    assert (entries[0].text, entries[3].text) == ("ENOSPC on  start", "disk full")


def test_a_bug_that_the_exporter_could_not_see_is_skipped():
    hidden = '<bug error="NotPermitted"><bug_id>33</bug_id></bug></bugzilla>'
    documents, [notice] = read("a.xml", BUGZILLA_XML.replace("</bugzilla>", hidden))
    assert (len(documents), notice.kind) == (2, RefusalKind.SKIPPED)


def test_a_huge_attachment_is_left_out_and_its_bug_kept():
    [bug, _], _ = read("a.xml", BUGZILLA_XML.replace("ZGlzayBmdWxs", "QUFB" * 2**20))
    assert len(bug.entries) == 3


def test_logs_patches_and_links_are_read_as_a_sync_reads_them():
    more = """<see_also>https://git.example.org/broker/commit/0a1b2c3d</see_also>
    <attachment ispatch="1"><attachid>6</attachid><desc>Prune</desc><type>text/plain</type></attachment>
    <attachment ispatch="1" isobsolete="1"><attachid>7</attachid></attachment>
    <attachment ispatch="1" isprivate="1"><attachid>8</attachid></attachment></bug>"""
    content = BUGZILLA_XML.replace("text/plain", "application/octet-stream").replace("</bug>", more, 1)
    [bug, _], _ = read("a.xml", content)
    assert bug.entries[-1].text == "disk full"
    assert [(change.name, change.merged) for change in bug.changes] == [
        ("0a1b2c3d", True),
        ("attachment 6", False),
    ]


def test_a_dtd_is_accepted_inline_and_never_fetched(serve):
    asked = []
    external = BUGZILLA_XML.replace("https://bugs.example.org/bugzilla.dtd", serve(asked.append))
    inline = re.sub(
        r"SYSTEM [^>]+", "[<!ELEMENT bugzilla (bug+)><!ATTLIST bug error CDATA #IMPLIED>]", external
    )
    assert read("a.xml", external) == read("a.xml", inline) == read("a.xml", BUGZILLA_XML)
    assert asked == []


def test_a_comment_tagged_as_spam_is_left_out():
    [bug, _], _ = read(
        "a.xml", BUGZILLA_XML.replace("<thetext>Internal.", "<tag>Spam</tag><thetext>Buy now.")
    )
    assert [entry.native_id for entry in bug.entries] == ["description", "91", "attachment-4"]
