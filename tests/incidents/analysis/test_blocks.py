import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis.blocks import BlockKind, split_blocks


def cut(text):
    return [(kind, text[start:end]) for kind, start, end in split_blocks(text)]


def test_each_kind_of_block_keeps_its_markers():
    text = "# Notes\n\nIt broke.\nTwice.\n\n> Did it?\n> Really?\n\n```sh\nls\n\n# not a heading\n```\nYes."

    assert cut(text) == [
        (BlockKind.HEADING, "# Notes"),
        (BlockKind.PROSE, "It broke.\nTwice."),
        (BlockKind.QUOTE, "> Did it?\n> Really?"),
        (BlockKind.LOG, "```sh\nls\n\n# not a heading\n```"),
        (BlockKind.PROSE, "Yes."),
    ]


@pytest.mark.parametrize(
    "log",
    [
        "java.io.IOException: the stream is closed\n\tat org.example.Store.read(Store.java:41)",
        "2026-01-04 10:11:12,004 WARN the peer is gone and it will not be retried",
        "Jan  4 10:11:12 web-1 sshd[88]: error: no more sessions",
        "[ 4410.120031] INFO: task backup:77 blocked for more than 120 seconds.",
        "root@web-1:~# df -i /var\n/dev/sda2 655360 655360 0 100% /var",
        'Traceback (most recent call last):\n  File "job.py", line 3, in run',
        "if (reader == null) {\n  return;\n}",
        "   Array Size : 5840999424 (5570.41 GiB)\n       State : clean",
        "enabled = true\nsigning_dir = /var/cache/app",
        "sdd 168.00 1.80 80596.80 4.40 19971.00",
        "(app.api): TRACE: Traceback (most recent call last):",
        "named[702]: zone example.org/IN: expired",
    ],
)
def test_a_log_pasted_without_a_fence_is_a_log(log):
    assert cut(f"This is what we get from it:\n{log}\nI have not seen that before.") == [
        (BlockKind.PROSE, "This is what we get from it:"),
        (BlockKind.LOG, log),
        (BlockKind.PROSE, "I have not seen that before."),
    ]


@pytest.mark.parametrize(
    "prose",
    [
        "Set `vm.swappiness=1; vm.overcommit_memory=2` everywhere.",
        "In the end vg1/data was grown with lvextend --resizefs -L +50G /dev/vg1/data",
        "- 10:04 alert fires",
        "See https://example.org/a?b=c;d=e",
        "Store.read() returns null when the file is empty.",
    ],
)
def test_prose_about_code_is_prose(prose):
    assert cut(prose) == [(BlockKind.PROSE, prose)]


def test_a_short_line_alone_is_a_heading_only_if_it_heads_something():
    kinds = [kind for kind, _ in cut("Root cause\n\nThe disk was full.\n\nRegards")]

    assert kinds == [BlockKind.HEADING, BlockKind.PROSE, BlockKind.PROSE]


def test_a_root_prompt_is_not_a_heading():
    assert cut("# cat /etc/fstab") == [(BlockKind.LOG, "# cat /etc/fstab")]


def test_an_unclosed_fence_does_not_swallow_the_prose_after_it():
    assert cut("```sh\nls -l\n\nThe disk was full.")[-1] == (BlockKind.PROSE, "The disk was full.")


def test_a_longer_fence_holds_a_shorter_one():
    text = "````\n```\nThe disk was full.\n```\n````"

    assert cut(text) == [(BlockKind.LOG, text)]


PIECES = ["\n", "\n\n", "\r\n", "```", "~~~", "> ", "# ", "- ", " ", "\t", "Cause", "It is so.", "a=b;", "`"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=40).map("".join))
def test_blocks_are_in_order_and_leave_out_only_blank_space(text):
    position = 0
    for _, start, end in split_blocks(text):
        assert position <= start < end
        assert not text[position:start].strip()
        position = end
    assert not text[position:].strip()
