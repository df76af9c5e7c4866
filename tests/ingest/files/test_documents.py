import pytest
from hypothesis import given

from incidents.documents import TicketType
from ingest.files import RefusalKind, read_documents
from tests.support.exports import damaged, read, read_one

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


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("2025-03-14-postmortem.md", "It stalled.", TicketType.POSTMORTEM),
        ("stall.md", "## Timeline\n13:30\n## Root cause\nDisk.", TicketType.POSTMORTEM),
        ("stall.md", "## Root causes\nDisk.", TicketType.RUNBOOK),
        ("postmortem-template.md", "## Timeline\n## Root cause", TicketType.RUNBOOK),
    ],
)
def test_a_postmortem_is_an_incident(name, text, expected):
    assert read_one(name, text).type is expected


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


@given(damaged(RUNBOOK))
def test_sections_have_distinct_ids_whatever_the_text(text):
    documents, refusals = read("a.md", text)
    assert len(documents) + len(refusals) == 1
    for document in documents:
        assert len({entry.native_id for entry in document.entries}) == len(document.entries)
