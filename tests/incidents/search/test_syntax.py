import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.search.syntax import Qualifier, parse


def test_words_phrases_and_qualifiers_are_told_apart():
    search = parse('disk "no space" -is:open project:"Edge Net" 10.0.0.7 (full)')

    assert search.words == ("disk", "full")
    assert search.phrases == ("no space", "10.0.0.7")
    assert search.qualifiers == (Qualifier("is", "open", negated=True), Qualifier("project", "Edge Net"))


def test_a_minus_excludes_a_name_with_digits_or_hyphens_but_not_a_java_option():
    search = parse("heap -ipv6 -kube-proxy, -Xmx4g -Dlog.dir=/var")

    assert [str(qualifier) for qualifier in search.qualifiers] == ["-ipv6", "-kube-proxy"]
    assert search.text == "heap -Xmx4g -Dlog.dir=/var"


def test_a_minus_excludes_a_word_but_not_a_short_or_quoted_option():
    search = parse('rm -rf -test -"dry run" "-force" --all')

    assert [str(qualifier) for qualifier in search.qualifiers] == ["-test", '-"dry run"']
    assert search.text == 'rm -rf "-force" --all'


@pytest.mark.parametrize(
    "typed",
    [
        "one line\nand another",
        "write /sys/fs/cgroup/cpuset/job/tasks: No space left on device",
        "find -name core: write /var/tmp/list: No space left on device",
        "why do the pods of the billing service restart every night at about two since the upgrade",
    ],
)
def test_logs_error_lines_and_long_questions_are_matched_whole(typed):
    assert parse(typed).log.text == typed


@given(st.text('ab "\\:-é', min_size=1, max_size=12), st.booleans())
def test_a_filter_survives_being_written_into_the_box(value, negated):
    qualifier = Qualifier("project", value, negated)

    assert parse(f"{qualifier} disk").qualifiers == (qualifier,)
