import io
import tarfile

import pytest

from ingest.files import RefusalKind, archives
from tests.support.exports import JIRA_CSV, read, zipped

FILES = {
    "docs/a/README.md": "Prune.",
    "docs/b/README.rst": "Restart.",
    "docs/bugs.csv": JIRA_CSV,
    "docs/rules.yml": "groups: []",
    "docs/.git/notes.md": "Hidden.",
    "../../up.md": "Stays inside.",
}


def tarred(files, mode="w:gz", link=""):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        if link:
            member = tarfile.TarInfo("link.md")
            member.type, member.linkname = tarfile.SYMTYPE, link
            archive.addfile(member)
    return content.getvalue()


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tar.gz", tarred), ("a.tgz", tarred)])
def test_an_archive_reads_like_a_folder(name, pack):
    documents, [skipped] = read(name, pack(FILES))
    assert [document.native_id for document in documents] == [
        "docs/a/README.md",
        "docs/b/README.rst",
        "501",
        "502",
        "up.md",
    ]
    assert documents[0].origin.endswith(name.removesuffix(".gz"))
    assert (skipped.kind, skipped.file.endswith(f"{name}/docs/rules.yml")) == (RefusalKind.SKIPPED, True)


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "other.md").write_text("Elsewhere.")
    documents, _ = read("a.tgz", tarred({"a.md": "Prune."}, link=str(tmp_path / "other.md")))
    assert [document.key for document in documents] == ["a"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.zip", zipped({"a.zip": zipped(FILES)}), "within an archive"),
        ("a.zip", zipped({"a.md": "a" * 9_000_000}), "bomb"),
        ("a.zip", zipped(FILES)[:-30], "damaged"),
        ("a.tar", tarred({"a.md": "Prune.", "b.md": "Restart."}, "w")[:1024], "cut short"),
        ("a.zip", zipped(dict.fromkeys(["a.md", "b.md", "c.md"], "Prune.")), "first 2 files"),
    ],
    ids=range(5),
)
def test_what_is_left_unread_is_reported(name, content, cause, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 2)
    _, [refusal] = read(name, content)
    assert cause in refusal.cause
