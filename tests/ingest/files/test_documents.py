from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.documents import TicketType
from ingest.files import RefusalKind, read_documents
from tests.support.exports import damaged, read, read_one, read_path, texts

SAMPLES = Path(__file__).with_name("documents")
RUNBOOK = """\
---
title: Queue Stalled
tags: [broker]
---
# QueueStalled

## Full disk
### Fix
```sh
# prune
broker prune
```
## Slow consumer
### Fix
Restart it.
"""


def test_headings_become_sections_with_anchors():
    runbook = read_one("QueueStalled.md", RUNBOOK, link_base="https://example.org/docs")
    assert (runbook.key, runbook.title, runbook.tags) == ("QueueStalled", "Queue Stalled", ("broker",))
    assert runbook.type is TicketType.RUNBOOK
    assert [entry.native_id for entry in runbook.entries] == [
        "queuestalled",
        "full-disk",
        "fix",
        "slow-consumer",
        "fix-1",
    ]
    assert runbook.entries[2].text == "```sh\n# prune\nbroker prune\n```"
    assert runbook.entries[4].url == "https://example.org/docs/QueueStalled.md#fix-1"


@pytest.mark.parametrize(
    ("front", "title"),
    [('+++\ntitle = "Stall"\n+++\n', "Stall"), ("---\ntitle: a: [\n---\n", "Heading"), ("", "Heading")],
)
def test_the_title_comes_from_front_matter_or_the_first_heading(front, title):
    assert read_one("a.md", f"{front}# Heading\nText.").title == title


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.suffix)
def test_every_format_keeps_title_sections_and_code(path):
    [runbook], refusals = read_path(path)
    assert (runbook.key, runbook.title, runbook.type, refusals) == (
        "QueueStalled",
        "Queue stalled",
        "runbook",
        [],
    )
    assert [entry.title for entry in runbook.entries[1:]] == ["Full disk", "Slow consumer"]
    assert texts(runbook)[:2] == [
        "Consumers get no messages.",
        "The broker logs this:\n\n```\nERROR segment roll failed: <ENOSPC>\n  at Log.roll(Log.java:41)\n```",
    ]
    assert texts(runbook)[2] == "Restart it with `broker restart`."


def test_a_pages_sections_link_to_its_own_anchors():
    [runbook], _ = read_path(SAMPLES / "QueueStalled.html", link_base="https://example.org")
    assert [entry.url.partition("#")[2] for entry in runbook.entries[1:]] == ["disk", "slow"]


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("faq.html", "<dl><dt>{}</dt><dd>{}</dd></dl>"),
        ("faq.html", "<details><summary>{}</summary>{}</details>"),
        ("faq.html", "<p><strong>{}</strong></p><p>{}</p>"),
        ("faq.html", "<h3><button>{}</button></h3><div hidden>{}</div>"),
        ("faq.adoc", "{}::\n{}\n\n"),
    ],
)
def test_each_question_of_an_faq_is_a_section(name, question):
    pairs = [("Why is it stalled?", "The disk is full."), ("Why is it slow?", "It swaps.")]
    faq = read_one(name, "".join(question.format(*pair) for pair in pairs))
    assert [(entry.title, entry.text) for entry in faq.entries] == pairs


@pytest.mark.parametrize(
    ("name", "directive"),
    [
        ("a.rst", ".. include:: {path}"),
        ("a.rst", ".. literalinclude:: {path}"),
        ("a.rst", ".. raw:: html\n   :file: {path}"),
        ("a.rst", ".. csv-table::\n   :file: {path}"),
        ("a.rst", "- .. include:: {path}"),
        ("a.rst", ".. image:: {path}\n   :loading: embed"),
        ("a.adoc", "include::{path}[]"),
        ("a.adoc", '[filter="cat {path}"]\n----\nx\n----\n\nsys::[cat {path}]'),
        ("a.qmd", "{{{{< include {path} >}}}}"),
        ("a.shtml", '<!--#include file="{path}" --><iframe src="file://{path}"></iframe>'),
    ],
)
def test_a_document_reads_no_other_file(name, directive, tmp_path):
    other = tmp_path / "other.svg"
    other.write_text("<text>elsewhere</text>")
    text = " ".join(texts(read_one(name, f"Before.\n\n{directive.format(path=other)}\n\nAfter.\n")))
    assert "elsewhere" not in text
    assert text.startswith("Before.")
    assert text.endswith("After.")


def test_rst_keeps_the_words_of_what_docutils_does_not_know():
    text = """\
.. confval:: segment_bytes
   :default: 1G

   See :ref:`the limits <limits>` of |product|.

   .. prompt:: bash $

      broker prune

.. |product| replace:: the broker

.. note::
   :unknown: option

   Mind the disk.
"""
    [section] = texts(read_one("a.rst", text))
    assert section.startswith("segment_bytes\n\nSee `the limits` of the broker.\n\n```\nbroker prune\n```")
    assert "Mind the disk." in section


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2025-03-14-postmortem.md", "It stalled."),
        ("stall.md", "## Timeline\n13:30\n## Root cause\nDisk."),
        ("stall.rst", "Timeline\n========\n13:30\n\nAction items\n============\nPrune."),
        ("stall.txt", "Timeline\n\nWe paged, we looked, I waited.\n\nRoot cause\n\nWe filled the disk."),
        ("5f1c.md", "---\ncategories:\n- postmortem\n---\nA disk filled."),
        ("5f1c.md", "---\nstart_time: 2025-03-14\nend_time: 2025-03-15\n---\nA disk filled."),
        ("stall.md", "---\ntype: incident\n---\nA disk filled."),
        ("2025-03-14-stall.qmd", "The queue was down, which caused an outage. The disk was full."),
    ],
)
def test_a_postmortem_is_known_by_its_name_content_or_front_matter(name, text):
    postmortem = read_one(name, text)
    assert (postmortem.type, postmortem.status) == (TicketType.POSTMORTEM, "fixed")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("stall.md", "## Root causes\nDisk."),
        ("postmortem-template.md", "## Timeline\n## Root cause"),
        (
            "stall.md",
            "---\nseverity: critical\ndate: 2025-03-14\ntags: [incident]\n---\nIf it was an outage, you prune.",
        ),
    ],
)
def test_a_runbook_is_no_postmortem_unless_its_source_says_so(name, text):
    assert read_one(name, text).type is TicketType.RUNBOOK
    assert read_one(name, text, postmortems=True).type is TicketType.POSTMORTEM


def test_a_story_told_in_front_matter_is_kept():
    postmortem = read_one(
        "5f1c.md", "---\ntype: postmortem\nroot_cause: Nothing pruned it.\n---\nA disk filled. Twice."
    )
    assert postmortem.title == "A disk filled"
    assert (postmortem.entries[1].title, postmortem.entries[1].text) == ("Root cause", "Nothing pruned it.")


def test_a_folder_is_the_origin_and_other_files_in_it_are_skipped(tmp_path):
    folder = tmp_path / "docs"
    for name in ("broker/Stall.md", "LICENSE", ".git/notes.md", "../secret.md"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Text.")
    (folder / "package.json").write_text('{"name": "docs"}')
    (folder / "link.md").symlink_to(tmp_path / "secret.md")

    *skipped, runbook = read_documents(folder)

    assert (runbook.origin, runbook.native_id) == (folder.as_uri(), "broker/Stall.md")
    assert [refusal.kind for refusal in skipped] == [RefusalKind.SKIPPED] * 3


@pytest.mark.parametrize("suffix", [".md", ".qmd", ".rst", ".adoc", ".html"])
@given(data=st.data())
def test_sections_have_distinct_ids_whatever_the_text(suffix, data):
    text = data.draw(damaged((SAMPLES / f"QueueStalled{suffix}").read_text()))
    documents, refusals = read(f"a{suffix}", text)
    assert len(documents) + len(refusals) == 1
    for document in documents:
        assert len({entry.native_id for entry in document.entries}) == len(document.entries)
