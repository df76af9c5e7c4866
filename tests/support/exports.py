"""Small exports, and ways to read them."""

import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from hypothesis import strategies as st

from incidents.documents import Document
from ingest.exports.export import Options
from ingest.exports.refusals import FAULT
from ingest.files.reader import find_exports, read_export

JIRA_CSV = """\
Summary,Issue key,Issue id,Status,Resolution,Created,Labels,Labels,Description,Outward issue link (Duplicate),Comment,Comment
Café queue stalls,MQ-1,501,Closed,Fixed,14/Mar/25 2:05 PM,broker,disk,"It says ""full"":
{code}ENOSPC{code}",,14/Mar/25 3:00 PM;user-2;Old segments; never pruned.,15/Mar/25 9:00 AM;user-3;Pruned.
Queue is stuck,MQ-2,502,Closed,Duplicate,02/Apr/25 8:00 AM,,,,MQ-1,,
"""

JIRA_XML = """\
<!-- A search request -->
<rss version="0.92"><channel>
<issue start="0" end="2" total="2"/>
<item>
  <link>https://example.org/jira/browse/MQ-1</link>
  <key id="501">MQ-1</key><summary>Café queue stalls</summary><type id="1">Bug</type>
  <status>Offen</status><statusCategory key="new"/><resolution id="-1">Ohne Ergebnis</resolution>
  <reporter username="u1">user-1</reporter><assignee username="-1">Niemand</assignee>
  <created>Fri, 14 Mar 2025 14:05:00 +0100</created>
  <description>&lt;pre&gt;&#27;[31mfull&#27;[0m &amp;lt;dev&amp;gt;&#7;&lt;/pre&gt;</description>
  <comments>
    <comment id="71" author="u1" created="Fri, 14 Mar 2025 15:00:00 +0100">&lt;p&gt;Still full.&lt;/p&gt;</comment>
    <comment id="72" author="u2" rolelevel="Staff" created="Fri, 14 Mar 2025 16:00:00 +0100">Internal.</comment>
  </comments>
</item>
<item>
  <key id="502">MQ-2</key><summary>Queue is stuck</summary><resolution id="3">Duplicate</resolution>
  <security id="9">Staff</security>
  <issuelinks><issuelinktype><name>Duplicate</name>
    <outwardlinks><issuelink><issuekey>MQ-1</issuekey></issuelink></outwardlinks>
  </issuelinktype></issuelinks>
</item>
</channel></rss>
"""

BUGZILLA_XML = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE bugzilla SYSTEM "https://bugs.example.org/bugzilla.dtd">
<bugzilla urlbase="https://bugs.example.org/">
<bug>
  <bug_id>31</bug_id><short_desc>Café queue stalls</short_desc><product>Broker</product>
  <creation_ts>2025-03-14 14:05 PDT</creation_ts><token>1741957500-secret</token>
  <bug_status>VERIFIED</bug_status><resolution>FIXED</resolution><target_milestone>3.1</target_milestone>
  <long_desc isprivate="1"><commentid>92</commentid><comment_count>2</comment_count>
    <who name="user-2">u2</who><thetext>Internal.</thetext></long_desc>
  <long_desc isprivate="0"><commentid>91</commentid><comment_count>1</comment_count>
    <who>user-2</who><thetext>*** Bug 32 has been marked as a duplicate of this bug. ***</thetext></long_desc>
  <long_desc isprivate="0"><commentid>90</commentid><comment_count>0</comment_count>
    <who>user-1</who><thetext>\x1b[31mENOSPC\x1b[0m on\x08 start</thetext></long_desc>
  <attachment ispatch="0"><attachid>4</attachid><filename>broker.log</filename><type>text/plain</type>
    <data encoding="base64">ZGlzayBmdWxs</data></attachment>
  <attachment ispatch="0"><attachid>5</attachid><type>image/png</type><data>AAAA</data></attachment>
</bug>
<bug>
  <bug_id>32</bug_id><short_desc>Queue is stuck</short_desc><group>staff</group>
  <bug_status>RESOLVED</bug_status><resolution>DUPLICATE</resolution><dup_id>31</dup_id>
</bug>
</bugzilla>
"""


def jira_issue(number=1, **fields):
    return {
        "id": str(500 + number),
        "key": f"MQ-{number}",
        "self": f"https://example.org/jira/rest/api/2/issue/{500 + number}",
        "fields": {"summary": "Café queue stalls", "comment": {"comments": [], "total": 0}} | fields,
    }


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def read_path(path, **options):
    """The documents and the refusals."""
    items = [item for export in find_exports(path, Options(**options)) for item in read_export(export)]
    # Such a refusal keeps an import going, and would hide a bug from the tests.
    assert not any(FAULT in getattr(item, "cause", "") for item in items)
    documents = [item for item in items if isinstance(item, Document)]
    return documents, [item for item in items if not isinstance(item, Document)]


def read(name, content, **options):
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_path(path, **options)


def read_one(name, content, **options):
    [document], refusals = read(name, content, **options)
    assert refusals == []
    return document


def texts(document):
    return [entry.text for entry in document.entries]


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=6,
)


def assert_named_or_refused(text):
    documents, refusals = read("a.txt", text)
    assert len(documents) + len(refusals) == 1, (documents, refusals)
    assert all(document.key and document.title for document in documents), documents


@st.composite
def damaged(draw, text):
    """The text with a few stretches cut out, repeated or overwritten."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 40))
        patch = draw(
            st.sampled_from(["", text[start:end] * 2]) | st.text('<>&"{}[],;:\n\x00é 019-', max_size=6)
        )
        text = text[:start] + patch + text[end:]
    return text
