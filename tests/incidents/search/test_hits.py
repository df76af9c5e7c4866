import pytest

from incidents.search.hits import Highlighter
from tests.support.tickets import add, ticket


@pytest.mark.parametrize(
    ("words", "text", "marked"),
    [
        (["directory"], "Two directories", ["directories"]),
        (["DiskPressure"], "disk pressure and DiskPressure", ["disk", "pressure", "DiskPressure"]),
        (["node"], "The NameNode, not the anode", ["Node"]),
        (["no", "log"], "No node logs a login, or logged one", ["No", "logs", "logged"]),
        (["GPUs"], "One GPU of two GPUs", ["GPU", "GPUs"]),
        (["the"], "the end", []),
    ],
)
def test_every_form_of_a_word_is_marked(words, text, marked):
    assert [text[mark.start : mark.end] for mark in Highlighter(words, []).marks(text)] == marked


def test_a_phrase_full_of_separators_does_not_get_lost_in_a_banner():
    text = "# " * 20_000 + "the | end"

    [mark] = Highlighter([], ["# # # # # # # the | | end"]).marks(text)

    assert text[mark.start : mark.end] == "the | end"


def test_the_snippet_is_where_most_of_the_words_meet(db):
    filler = "Nothing of note happened. " * 30
    incident = add(
        ticket("OPS-1", "Outage", "A lease.", f"A lease. {filler}The lease expired early. {filler}")
    )

    snippet = Highlighter(["lease", "expired"], []).snippets({incident.pk: incident.problems.get()})[
        incident.pk
    ]

    assert [snippet.text[mark.start : mark.end] for mark in snippet.marks] == ["lease", "expired"]
    assert snippet.text[0] == snippet.text[-1] == "…"
