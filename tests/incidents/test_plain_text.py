import pytest

from incidents.plain_text import printable, with_short_hashes


@pytest.mark.parametrize("escape", ["\x1b", "#033", "\\u001b", "^["])
def test_colours_go_however_they_were_written_out(escape):
    assert printable(f"{escape}[1;31mdisk full{escape}[0m\x07\u202e\n\tat write") == "disk full\n\tat write"


def test_a_command_keeps_the_escape_that_it_prints():
    assert printable(r"printf '\033[0m'") == r"printf '\033[0m'"


def test_only_a_commits_hash_is_shortened():
    commit, digest = "0123456789ab" + "c" * 28, "d" * 64
    assert with_short_hashes(f"commit {commit}, sha256 {digest}") == f"commit 0123456789ab, sha256 {digest}"
