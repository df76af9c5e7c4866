import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.lessons.corrections import locate

TEXT = "We looked. The pool was `too small` for\nthe nightly load. Raised it to 40."


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("The pool was too small for the nightly load", "The pool was `too small` for\nthe nightly load."),
        ("too small for the", "`too small` for\nthe"),
        ("The pool was too small for the night load.", "The pool was `too small` for\nthe nightly load."),
    ],
)
def test_a_quote_is_found_despite_markup_and_small_edits(quote, found):
    assert TEXT[slice(*locate(quote, TEXT))] == found


@pytest.mark.parametrize("quote", ["", "!!", "The disk was too slow for us", "load nightly the for small"])
def test_other_words_are_not_found(quote):
    assert locate(quote, TEXT) is None


@given(st.text("ab .`\n"), st.text("ab .`\n"))
def test_a_span_lies_within_the_text(quote, text):
    start, end = locate(quote, text) or (0, 1)
    assert 0 <= start < end <= max(len(text), 1)
